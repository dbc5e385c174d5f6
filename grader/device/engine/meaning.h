#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "device/engine/registers.h"
#include "device/textures/texel_op.h"

namespace gridstride::device {

// Consecutive planes: a register, or a .param variable.
struct Planes {
  Reg first = kNoReg;
  std::uint32_t count = 0;
};

// A register plus a constant.
struct Pointer {
  Reg base = kNoReg;
  std::uint64_t offset = 0;
  bool shared = false;  // the sum is 32 bits wide, and lies in the shared window
};

// A field of under 32 bits, on its way from one word to another.
struct Field {
  enum class Rest : std::uint8_t { Zero, Sign, Keep };  // the target's other bits

  std::uint32_t moved(std::uint32_t to, std::uint32_t from) const {
    const std::uint32_t top = from << (32 - width - fromBit);
    if (rest == Rest::Sign) return static_cast<std::int32_t>(top) >> (32 - width);
    const std::uint32_t kept = rest == Rest::Keep ? to & ~(((1U << width) - 1) << toBit) : 0;
    return kept | top >> (32 - width) << toBit;
  }

  std::uint8_t toBit, fromBit, width;
  Rest rest;
};

// What a step does when nothing is wrong, as data that quick/ can translate.
namespace meaning {

// Only the step itself can do it, so a launch that reaches it is run by the engine.
struct Unknown {};

// It only keeps notes for a report.
struct Nothing {};

struct Move {
  Reg to = kNoReg, from = kNoReg;
  unsigned planes = 0;
};

struct Compute {
  ops::Compute compute = nullptr;
  std::uint32_t flags = 0;
  std::string spelling;              // "add.s64"; or "field", whose flags are a Field
  std::vector<Reg> inputs, outputs;  // plane by plane
  std::vector<std::uint8_t> widths;  // how many planes each input has
};

// Done by all the lanes that `members` names, at once. `exchange`, if there is one, writes a plane
// after its outputs, which is true in each lane that got a value.
struct Collective {
  Reg members = kNoReg;
  Compute exchange;
};

// Done by all 32 lanes of a warp, each of which may read the others' registers. It may have any
// number of inputs. With no `exchange`, the lanes only have to be there.
struct WholeWarp {
  Compute exchange;
};

// One plane that comes with the launch.
struct Given {
  enum class Source : std::uint8_t { ThreadIndex, BlockIndex, Lane, BlockSize, GridSize };
  Reg to = kNoReg;
  Source source = Source::Lane;
  unsigned axis = 0;
};

struct Argument {
  Reg to = kNoReg;
  std::span<const std::byte> bytes;
};

// A load, a store or an atomic that orders nothing.
struct Transfer {
  AccessKind kind = AccessKind::Read;
  Pointer pointer;
  unsigned bytes = 0;               // of each lane
  std::vector<Reg> loaded, stored;  // an atomic's old value and its operand
  ops::Combine combine = nullptr;
  Reg copied = kNoReg;  // in one half of a cp.async: how many of those bytes each lane moves
  const ptx::Instruction* instruction = nullptr;  // which Decoder::describe fills in
};

struct CommitCopies {};
struct AwaitCopies {
  std::uint32_t newest = 0;  // groups that stay in flight
};

// Whether a 64-bit address is in shared memory, or else in global memory.
struct SpaceTest {
  Reg to = kNoReg, from = kNoReg;
  bool shared = false;
};

// A fetch from a texture, or an access to a surface.
struct Texels {
  TexelOp op;
  std::vector<Reg> inputs, outputs;
};

// The low plane of an address that must be a multiple of 8.
struct Aligned {
  Reg low = kNoReg;
};

// To the step's one successor.
struct Jump {};

struct Call {
  const ptx::Function* function = nullptr;
  std::vector<Planes> arguments, results;
};

struct Return {};
struct Exit {};

// __syncthreads(), if both its operands are 0.
struct Barrier {
  Reg number = kNoReg, threads = kNoReg;
};

}  // namespace meaning

using Meaning =
    std::variant<meaning::Unknown, meaning::Nothing, meaning::Move, meaning::Compute,
                 meaning::Collective, meaning::WholeWarp, meaning::Given, meaning::Argument,
                 meaning::Transfer, meaning::Aligned, meaning::Jump, meaning::Call, meaning::Return,
                 meaning::Exit, meaning::Barrier, meaning::CommitCopies, meaning::AwaitCopies,
                 meaning::SpaceTest, meaning::Texels>;

}  // namespace gridstride::device
