#pragma once

#include "device/engine/decoder.h"

namespace gridstride::device {

// Emits the steps for one instruction, or throws Unsupported.
using Decode = void (*)(Decoder& decoder, const ptx::Instruction& instruction);

// Each family of instructions has a file that both decodes and runs it, and claims its opcodes with
// one of these. An opcode that none claims is arithmetic.
struct Family {
  Family(std::initializer_list<std::pair<const std::string, Decode>> rows) { all().insert(rows); }
  static std::unordered_map<std::string, Decode>& all();
};

// arithmetic.cpp
void decodeArithmetic(Decoder& decoder, const ptx::Instruction& instruction);
// An instruction of the decoder's own, such as `add` of {"u32"}, into a temporary.
Reg emitOperation(Decoder& decoder, const char* opcode, std::vector<std::string> modifiers,
                  std::initializer_list<Reg> inputs);
Reg emitNegation(Decoder& decoder, Reg predicate);
Reg emitSum(Decoder& decoder, const Pointer& address);
Reg emitChoice(Decoder& decoder, Reg predicate, Reg ifTrue, Reg ifFalse);

// move.cpp
void emitMove(Decoder& decoder, Reg to, Reg from, unsigned planes);
// Between a register of that type and the bytes at `offset` of consecutive planes.
void emitExtract(Decoder& decoder, Reg to, Planes from, std::uint64_t offset, ptx::Type type);
void emitInsert(Decoder& decoder, Planes to, std::uint64_t offset, Reg from, ptx::Type type);
// Extends a value of that type, which is in a register's low bits, to fill the register.
void emitWidening(Decoder& decoder, Planes reg, ptx::Type type);

// special.cpp: false if there is no special register of that name.
bool emitSpecialRegister(Decoder& decoder, const std::string& name, Planes to);

// load_store.cpp
void emitWordStore(Decoder& decoder, const Pointer& address, Reg value, unsigned words = 1);
// One plain access, which moves a piece of that type to or from each plane.
void emitTransfer(Decoder& decoder, AccessKind kind, const Pointer& address, ptx::Type piece,
                  std::span<const Reg> planes);

// wide_atomic.cpp
void decodeWideAtomic(Decoder& decoder, const ptx::Instruction& instruction);

// branch.cpp
// Returns where to put the target.
Pc* emitJump(Decoder& decoder);
// A step that throws Error, naming `what` as something that the simulator lacks.
void emitRefusal(Decoder& decoder, const std::string& what);
// The same, from a step that is running.
[[noreturn]] void throwLimit(const Cursor& cursor, const std::string& what);

// async_copy.cpp, async_store.cpp and bulk_copy.cpp
void decodeProxyFence(Decoder& decoder, const ptx::Instruction& instruction);
void decodeAsyncStore(Decoder& decoder, const ptx::Instruction& instruction);
void decodeBulkCopy(Decoder& decoder, const ptx::Instruction& instruction);

// call.cpp
void decodeReturn(Decoder& decoder, const ptx::Instruction& instruction);

// system_calls.cpp: the functions that the driver supplies. False if there is none of that name.
bool emitSystemCall(Decoder& decoder, const std::string& name, const std::vector<Planes>& arguments,
                    const std::vector<Planes>& results);

// barrier.cpp
bool isBlockBarrier(const ptx::Instruction& instruction);
// Counts Iterations, at the end of the loop that starts at `first`.
void emitIterationCount(Decoder& decoder, Pc first);

// cluster.cpp
void decodeClusterBarrier(Decoder& decoder, const ptx::Instruction& instruction);

// collective.cpp
void decodeWarpBarrier(Decoder& decoder, const ptx::Instruction& instruction);

}  // namespace gridstride::device
