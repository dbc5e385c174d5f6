#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "device/ptx/module.h"

// What PTX's arithmetic, logic, comparison and conversion instructions compute, for a whole warp at
// once. These are pure functions: masks, memory and control flow are the simulator's.
namespace gridstride::ops {

inline constexpr int kWarpSize = 32;

// One bit for each lane of a warp.
using LaneMask = std::uint32_t;

// Calls visit(lane) for each lane of the mask, lowest first.
template <class Visit>
[[gnu::always_inline]] inline void forEachLane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

// 32 bits of a register, for every lane. A 64-bit value is two consecutive planes, low half first.
// A predicate is 0 or 0xffffffff. An 8- or 16-bit value is in the low bits; the bits above it are
// ignored when it is read and zero when it is written.
struct alignas(32) Plane {
  std::array<std::uint32_t, kWarpSize> lane;
};

// in[k] is the first plane of input k. The outputs follow one another in `out`, which overlaps no
// input. Only the `active` lanes matter, but the others hold arbitrary bits and may be computed
// too.
using Compute = void (*)(const Plane* const* in, Plane* out, LaneMask active, std::uint32_t flags);

inline constexpr int kMostInputs = 5;
inline constexpr int kMostOutputPlanes = 4;

struct Operation {
  Compute compute = nullptr;
  std::uint32_t flags = 0;  // handed to compute

  // The operands, in the order that the instruction writes them. setp has two outputs if it is
  // written with p|q.
  std::vector<ptx::Type> outputs;
  std::vector<ptx::Type> inputs;

  // The carry flag is a further input, or a further output, after those above: one plane of 0 or 1.
  bool readsCarry = false;
  bool writesCarry = false;

  // Bit k is set if the bits of input k are only moved, or masked by and/or, on their way to the
  // result: the value of a shift, prmt, bfe, bfi, selp or an integer cvt, but not the amount or the
  // selector. Undefined bits are followed exactly through such inputs.
  std::uint8_t movedInputs = 0;

  // Floating-point operations for each lane: 2 for fma, 0 for integer work and conversions.
  std::uint8_t flops = 0;
};

// Nothing if the instruction is not of this kind or has a modifier that is not understood. The
// simulator does mov and cvta itself, and negates a !p input before it gets here.
std::optional<Operation> findOperation(const ptx::Instruction& instruction);

// The value that an atom or red instruction leaves in memory, from the old value and its operands.
// Above the type's width `old` is zero, and the operands and the result may hold any bits.
using Combine = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c, bool shared);

// Of each element, for a vector. Null if the instruction's operation or type is not understood.
Combine findAtomic(const ptx::Instruction& instruction);

}  // namespace gridstride::ops
