#pragma once

#include <array>
#include <optional>
#include <vector>

#include "device/launch.h"
#include "device/quick/translate/graph.h"

// A kernel in the form that a quick run takes.
namespace gridstride::device::quick {

// The index of a plane in a warp's registers.
using Slot = std::uint16_t;

// How many indices of an address may differ from lane to lane.
inline constexpr std::size_t kMostTerms = 3;

struct Op {
  enum class Kind : std::uint8_t {
    Compute,      // of up to three inputs
    WideCompute,  // of more
    ListCompute,  // of those in Code::inputLists[in[0]]
    Load,         // for these three, `number` is the access's
    Store,
    Atomic,
    Texels,  // as Code::texels[number] says
    Source,  // sets `out` as Code::sources[number] says
    Require,
    Clear,
    Converged,
    Whole,
    Enter,
    Leave,
    CopyFrom,  // the load and the store of a cp.async, whose input is each lane's size
    CopyTo,
    CommitCopies,
    AwaitCopies,
    SpaceTest,
  };

  ops::Compute compute = nullptr;
  std::uint32_t number = 0;  // as its node's
  Slot out = 0;
  std::array<Slot, ops::kMostInputs + 1> in{};
  Kind kind = Kind::Compute;
  // Other blocks read this many planes from `out`, so lanes that are elsewhere must keep theirs.
  std::uint8_t lasting = 0;
};

struct Term {
  Slot slot = 0;
  // Flips the sign bit of a signed index, so that every index is ordered as an unsigned one is.
  std::uint32_t bias = 0;
  std::uint64_t factor = 0;
};

// Its address is `offset`, plus the factor times the biased index of each term.
struct AccessCode {
  const meaning::Transfer* transfer = nullptr;
  const Site* site = nullptr;
  std::uint64_t offset = 0;
  std::vector<Term> fixed;  // the same for the whole launch
  std::vector<Term> varying;
  std::vector<Slot> stored;
  bool loads = false;  // something uses what it reads
  // Each thread goes on to store to the bytes that it loads, so any race of the load's is also one
  // of that store's.
  bool rewritten = false;
};

struct TexelCode {
  const TexelOp* op = nullptr;
  const Site* site = nullptr;
  std::vector<Slot> inputs;
};

// A way from one block to another, and the planes that lanes copy on it, in order.
struct Edge {
  struct Copy {
    Slot to, from;
  };
  BlockId target = 0;
  std::vector<Copy> copies;
};

struct CodeBlock {
  std::vector<Op> ops;
  Ending ending = Ending::Jump;
  Slot test = 0;
  LaneMask flip = 0;
  std::uint64_t cost = 0;
  Edge next, taken;
  std::vector<PlacedStep> steps;
};

struct Code {
  std::vector<CodeBlock> blocks;
  std::vector<AccessCode> accesses;
  std::vector<TexelCode> texels;
  std::vector<Node> sources;  // constants, arguments and special registers
  std::vector<std::vector<Slot>> inputLists;
  std::vector<Local> locals;
  std::size_t slots = 0;
  std::size_t launchSlots = 0;  // the first of them, which the first block sets
  bool hasBarrier = false, hasCopies = false;
  bool holdsLocalAddress = false;  // as a value, which a store could take
};

// Nothing if the kernel is too large.
std::optional<Code> translate(const Kernel& kernel);

}  // namespace gridstride::device::quick
