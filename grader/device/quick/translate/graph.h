#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "device/engine/routine.h"

// A kernel with all its calls inlined, while it is being translated.
namespace gridstride::device::quick {

// One plane. In a listing it is a variable, which many nodes may set; after toSingleAssignment just
// one does.
using Value = std::uint32_t;
using BlockId = std::uint32_t;

// What is the same for a whole launch is worked out once, in the first block. The second begins a
// warp.
inline constexpr BlockId kLaunchBlock = 0, kWarpBlock = 1;

// How a plane goes into an address: extended to 64 bits, and multiplied.
struct Scale {
  std::uint64_t factor = 1;
  bool isSigned = false;

  bool operator==(const Scale&) const = default;
};

struct Node {
  enum class Kind : std::uint8_t {
    // These only give values.
    Move,  // each input to its output; in a listing only
    Constant,
    Undefined,
    Given,
    Argument,  // its word `number`
    Phi,       // an input for each of the block's predecessors
    Pair,      // puts two planes side by side
    Compute,
    // These stay where they are, even if nothing uses their values.
    Exchange,   // a Compute that depends on which lanes are there
    Access,     // the inputs that `scales` has, what it stores, and a copy's size
    Texels,     // a fetch, or an access to a surface
    Require,    // that its input is true
    Clear,      // that its input has none of the bits of `number`
    Converged,  // that its input names the lanes that are there
    Whole,      // that all 32 are
    Test,       // the condition of its block's branch
    Enter,      // the life of the local variable `number` begins
    Leave,
    CommitCopies,
    AwaitCopies,  // all but the newest `number` groups
    SpaceTest,    // whether its address is in shared memory if `number` is 1, else in global
  };

  Kind kind = Kind::Move;
  std::vector<Value> in, out;
  std::uint32_t number = 0;  // for a computation, its flags
  const Meaning* meaning = nullptr;

  // An access's address is this plus each scaled input.
  std::uint64_t offset = 0;
  std::vector<Scale> scales;
  const Site* site = nullptr;
  bool rewritten = false;  // see AccessCode

  BlockId block = 0;
  std::size_t position = 0;  // in the listing's `nodes`

  bool isPure() const { return kind <= Kind::Compute; }
  bool isMovable() const { return kind == Kind::Pair || kind == Kind::Compute; }
  const meaning::Compute& computation() const {
    if (const auto* whole = std::get_if<meaning::WholeWarp>(meaning)) return whole->exchange;
    return kind == Kind::Exchange ? std::get<meaning::Collective>(*meaning).exchange
                                  : std::get<meaning::Compute>(*meaning);
  }
  const meaning::Transfer& transfer() const { return std::get<meaning::Transfer>(*meaning); }
};

enum class Ending : std::uint8_t { Jump, Branch, Barrier, Exit, GiveUp };

// A step of the engine's, and the line that it counts for.
struct PlacedStep {
  const Step* step = nullptr;
  const Site* site = nullptr;
};

// Blocks keep the order of the engine's steps, so that lanes part and meet where they do there.
struct BasicBlock {
  std::vector<Node*> nodes;
  Ending ending = Ending::Jump;
  BlockId next = 0, taken = 0;
  LaneMask flip = 0;  // all ones if the branch is taken where its test is false
  std::vector<BlockId> predecessors;
  std::vector<PlacedStep> steps;  // that it stands for
  std::uint64_t cost = 0;         // to the launch's budget

  std::vector<BlockId> successors() const {
    if (ending == Ending::Branch) return {next, taken};
    return ending == Ending::Jump || ending == Ending::Barrier ? std::vector{next}
                                                               : std::vector<BlockId>();
  }
};

// A local variable of one inlined call. The high word of its address tells it from all others.
struct Local {
  static constexpr std::uint32_t kFirstHighWord = 0xa11c'0000;
  static std::size_t numberAt(std::uint64_t address) { return (address >> 32) - kFirstHighWord; }

  std::uint64_t base = 0, size = 0;
  std::size_t enter = 0, leave = ~std::size_t{0};  // positions
  bool inRegisters = false;
};

struct Graph {
  Graph() = default;
  Graph(Graph&&) noexcept = default;
  Graph& operator=(Graph&&) = default;

  Value newValues(std::size_t count) {
    makers.resize(makers.size() + count);
    return makers.size() - count;
  }
  // Gives the node that many new outputs. The caller puts it among its block's nodes.
  Node& make(BlockId block, Node node, std::size_t outputs);
  Value constant(std::uint32_t bits);
  const Node& makerOf(Value value) const { return *makers[value]; }

  std::deque<Node> nodes;
  std::vector<BasicBlock> blocks;
  std::vector<Local> locals;
  std::vector<Node*> makers;  // by value, once each has only one
  std::unordered_map<std::uint32_t, Value> constants;
};

}  // namespace gridstride::device::quick
