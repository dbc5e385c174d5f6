#pragma once

#include <vector>

#include "device/engine/execution.h"
#include "device/engine/steps/families.h"
#include "device/engine/tensor_mistake.h"

// What the tensor cores' instructions share. All 32 lanes of a warp must come to each together.
namespace gridstride::device {

// Waits for lanes that are on their way. It stands before a call that leads to such an instruction,
// since lanes that made the call apart would have frames of their own, and never meet.
void emitGathering(Decoder& decoder);

// The first step of such an instruction: it waits likewise, and reports the lanes that never come.
void emitWholeWarp(Decoder& decoder);

// The warp makes a tile's accesses as one, so they are ordered with those of each of its lanes.
void emitWarpOrder(Decoder& decoder);

// For a step that works on separate planes.
meaning::Compute exchangeOf(ops::Compute compute, std::uint32_t flags, std::vector<Reg> inputs,
                            std::vector<Reg> outputs);

// The planes of a vector of registers. Throws Unsupported unless there are `count`.
std::vector<Reg> inputPlanes(Decoder& decoder, const ptx::Operand& vector, ptx::Type type,
                             unsigned count);
std::vector<Reg> outputPlanes(Decoder& decoder, const ptx::Operand& vector, ptx::Type type,
                              unsigned count);

// The lanes in which a plane differs from lane 0.
inline LaneMask lanesUnlikeFirst(const Plane& plane) {
  LaneMask unlike = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    unlike |= plane.lane[lane] != plane.lane[0] ? kLaneBits[lane] : 0;
  }
  return unlike;
}

// Fills in who made the mistake, and tells the observers.
void reportTensorMistake(Cursor& cursor, const Step& step, int lane, TensorMistake mistake);

// matrix_move.cpp
// An address with its constant added: one plane in the shared window, or else two.
Pointer emitWholeAddress(Decoder& decoder, const Pointer& address);
// ldmatrix or stmatrix, of as many blocks as there are planes.
void emitBlockTransfer(Decoder& decoder, AccessKind kind, const Pointer& rows,
                       const std::vector<Reg>& planes, bool transposed);
void emitTransposition(Decoder& decoder, Reg to, Reg from);

}  // namespace gridstride::device
