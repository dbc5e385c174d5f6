#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "device/quick/code.h"
#include "device/quick/translate/passes.h"

namespace gridstride::device::quick {
namespace {

// A pointer that is kept in a local variable shows what it points at only once that is promoted.
constexpr int kMostPromotions = 6;
constexpr std::uint64_t kMostLocalBytes = 16 << 10;

void copyPair(const Plane* const* in, Plane* out, LaneMask /*active*/, std::uint32_t /*flags*/) {
  out[0] = *in[0];
  out[1] = *in[1];
}

// Gives each value its slot, and each node its op. A value that only its own block reads has its
// slot only until then, so that a warp's registers stay in the processor's nearest cache.
class Emitter {
 public:
  explicit Emitter(const Graph& graph)
      : graph_(graph), slots_(graph.makers.size()), lastingOf_(graph.makers.size()) {
    for (BlockId id = 0; id < graph.blocks.size(); ++id) {
      forEachUse(id, [&](Value value, const Node* /*user*/) {
        const Node& maker = graph.makerOf(value);
        if (maker.block != id) lastingOf_[maker.out[0]] = true;
      });
    }
    for (BlockId id = 0; id < graph.blocks.size(); ++id) {
      for (const Node* node : graph.blocks[id].nodes) {
        if (lasts(*node)) place(*node, newSlots(node->out.size()));
      }
      if (id == kLaunchBlock) code_.launchSlots = code_.slots;
    }
    for (BlockId id = 0; id < graph.blocks.size(); ++id) emitBlock(id);
    code_.locals = graph.locals;
  }

  Code take() { return std::move(code_); }

 private:
  bool lasts(const Node& node) const {
    return !node.out.empty() &&
           (node.block == kLaunchBlock || node.kind == Node::Kind::Phi || lastingOf_[node.out[0]]);
  }

  // Calls each(phi, its input) for the way from one block to another.
  template <class Each>
  void forEachPhi(BlockId from, BlockId to, Each each) const {
    const BasicBlock& block = graph_.blocks[to];
    const auto way = std::ranges::find(block.predecessors, from) - block.predecessors.begin();
    for (const Node* node : block.nodes) {
      if (node->kind == Node::Kind::Phi) each(*node, node->in[way]);
    }
  }

  // Calls each(value, its user) in order. What is read as the block ends has no user.
  template <class Each>
  void forEachUse(BlockId id, Each each) const {
    const BasicBlock& block = graph_.blocks[id];
    for (const Node* node : block.nodes) {
      if (node->kind == Node::Kind::Phi) continue;
      for (const Value input : node->in)
        each(input, node->kind == Node::Kind::Test ? nullptr : node);
    }
    for (const BlockId next : block.successors()) {
      forEachPhi(id, next, [&](const Node& /*phi*/, Value input) { each(input, nullptr); });
    }
  }

  std::size_t newSlots(std::size_t count) {
    return std::exchange(code_.slots, code_.slots + count);
  }
  std::size_t borrowSlots(std::size_t count) {
    std::vector<std::size_t>& idle = idle_[count];
    if (idle.empty()) idle.push_back(newSlots(count));
    const std::size_t first = idle.back();
    idle.pop_back();
    return first;
  }
  void place(const Node& node, std::size_t first) {
    for (const Value value : node.out) slots_[value] = first++;
  }
  void giveBack(const Node& node) { idle_[node.out.size()].push_back(slots_[node.out[0]]); }

  void emitBlock(BlockId id);
  Edge edgeOf(BlockId from, BlockId to);
  Op opOf(const Node& node);
  void describeComputation(const Node& node, Op& op);
  void describeAccess(const Node& node, Op& op);
  void describeTexels(const Node& node, Op& op);

  const Graph& graph_;
  Code code_;
  std::vector<Slot> slots_;
  std::vector<bool> lastingOf_;                           // by a node's first output
  std::map<std::size_t, std::vector<std::size_t>> idle_;  // by how many slots lie together
};

void Emitter::emitBlock(BlockId id) {
  const BasicBlock& block = graph_.blocks[id];
  std::map<const Node*, const Node*> lastUsers;
  for (const Node* node : block.nodes) {
    if (!node->out.empty() && !lasts(*node)) lastUsers[node] = node;
  }
  forEachUse(id, [&](Value value, const Node* user) {
    const auto last = lastUsers.find(&graph_.makerOf(value));
    if (last != lastUsers.end() && last->second != nullptr) last->second = user;
  });
  std::map<const Node*, std::vector<const Node*>> endingAt;
  for (const Node* node : block.nodes) {
    if (lastUsers.contains(node)) endingAt[lastUsers[node]].push_back(node);
  }

  CodeBlock& made = code_.blocks.emplace_back(CodeBlock{
      .ending = block.ending, .flip = block.flip, .cost = block.cost, .steps = block.steps});
  for (const Node* node : block.nodes) {
    if (lastUsers.contains(node)) place(*node, borrowSlots(node->out.size()));
    if (node->kind == Node::Kind::Test) {
      made.test = slots_[node->in[0]];
    } else if (node->kind != Node::Kind::Phi && node->kind != Node::Kind::Undefined) {
      made.ops.push_back(opOf(*node));
    }
    for (const Node* ended : endingAt[node]) giveBack(*ended);
  }
  if (!block.successors().empty()) made.next = edgeOf(id, block.next);
  if (block.ending == Ending::Branch) made.taken = edgeOf(id, block.taken);
  for (const Node* ended : endingAt[nullptr]) giveBack(*ended);
  code_.hasBarrier = code_.hasBarrier || block.ending == Ending::Barrier;
}

// Phis are all set at once, so one that another reads is first put aside.
Edge Emitter::edgeOf(BlockId from, BlockId to) {
  std::vector<Edge::Copy> aside, copies;
  forEachPhi(from, to, [&](const Node& phi, Value input) {
    const Node& maker = graph_.makerOf(input);
    if (&maker == &phi || maker.kind == Node::Kind::Undefined) return;
    Slot source = slots_[input];
    if (maker.kind == Node::Kind::Phi && maker.block == to) {
      source = aside.emplace_back(Edge::Copy{static_cast<Slot>(borrowSlots(1)), source}).to;
    }
    copies.push_back({slots_[phi.out[0]], source});
  });
  for (const Edge::Copy copy : aside) idle_[1].push_back(copy.to);
  copies.insert(copies.begin(), aside.begin(), aside.end());
  return {to, std::move(copies)};
}

Op Emitter::opOf(const Node& node) {
  Op op{.number = node.number};
  if (!node.out.empty()) op.out = slots_[node.out[0]];
  if (lasts(node)) op.lasting = node.out.size();
  if (!node.in.empty()) op.in[0] = slots_[node.in[0]];
  switch (node.kind) {
    case Node::Kind::Pair:
      op.compute = copyPair;
      op.in[1] = slots_[node.in[1]];
      break;
    case Node::Kind::Compute:
    case Node::Kind::Exchange: describeComputation(node, op); break;
    case Node::Kind::Access: describeAccess(node, op); break;
    case Node::Kind::Texels: describeTexels(node, op); break;
    case Node::Kind::Require: op.kind = Op::Kind::Require; break;
    case Node::Kind::Clear: op.kind = Op::Kind::Clear; break;
    case Node::Kind::Converged: op.kind = Op::Kind::Converged; break;
    case Node::Kind::Whole: op.kind = Op::Kind::Whole; break;
    case Node::Kind::Enter: op.kind = Op::Kind::Enter; break;
    case Node::Kind::Leave: op.kind = Op::Kind::Leave; break;
    case Node::Kind::CommitCopies: op.kind = Op::Kind::CommitCopies; break;
    case Node::Kind::AwaitCopies: op.kind = Op::Kind::AwaitCopies; break;
    case Node::Kind::SpaceTest:
      op.kind = Op::Kind::SpaceTest;
      op.in[1] = slots_[node.in[1]];
      break;
    default:
      op.kind = Op::Kind::Source;
      op.number = code_.sources.size();
      code_.sources.push_back(node);
      code_.holdsLocalAddress |= node.kind == Node::Kind::Constant &&
                                 node.number - Local::kFirstHighWord < graph_.locals.size();
  }
  return op;
}

void Emitter::describeComputation(const Node& node, Op& op) {
  const meaning::Compute& computation = node.computation();
  op.compute = computation.compute;

  std::vector<Slot> inputs;
  inputs.reserve(computation.widths.size());
  std::size_t plane = 0;
  for (const unsigned width : computation.widths) {
    inputs.push_back(slots_[node.in[std::exchange(plane, plane + width)]]);
  }
  if (inputs.size() > op.in.size()) {
    op.kind = Op::Kind::ListCompute;
    op.in[0] = code_.inputLists.size();
    return code_.inputLists.push_back(std::move(inputs));
  }
  std::ranges::copy(inputs, op.in.begin());
  if (inputs.size() > 3) op.kind = Op::Kind::WideCompute;
}

void Emitter::describeAccess(const Node& node, Op& op) {
  const AccessKind kind = node.transfer().kind;
  op.kind = kind == AccessKind::Read    ? Op::Kind::Load
            : kind == AccessKind::Write ? Op::Kind::Store
                                        : Op::Kind::Atomic;
  op.number = code_.accesses.size();
  AccessCode& access = code_.accesses.emplace_back(AccessCode{
      &node.transfer(), node.site, node.offset, {}, {}, {}, !node.out.empty(), node.rewritten});
  for (std::size_t k = 0; k < node.scales.size(); ++k) {
    const auto [factor, isSigned] = node.scales[k];
    const Term term{slots_[node.in[k]], isSigned ? 1U << 31 : 0, factor};
    access.offset -= term.bias * factor;
    const bool fixed = graph_.makerOf(node.in[k]).block == kLaunchBlock;
    (fixed ? access.fixed : access.varying).push_back(term);
  }
  for (std::size_t k = node.scales.size(); k < node.in.size(); ++k) {
    access.stored.push_back(slots_[node.in[k]]);
  }
  if (node.transfer().copied == kNoReg) return;
  op.kind = kind == AccessKind::Read ? Op::Kind::CopyFrom : Op::Kind::CopyTo;
  op.in[0] = access.stored.back();
  access.stored.pop_back();
  code_.hasCopies = true;
}

void Emitter::describeTexels(const Node& node, Op& op) {
  op.kind = Op::Kind::Texels;
  op.number = code_.texels.size();
  TexelCode& texels =
      code_.texels.emplace_back(TexelCode{&std::get<meaning::Texels>(*node.meaning).op, node.site});
  for (const Value input : node.in) texels.inputs.push_back(slots_[input]);
}

Graph simplified(const Graph& listing) {
  Graph graph = toSingleAssignment(listing);
  simplify(graph);
  hoistOutOfWarps(graph);
  formAddresses(graph);
  removeUnused(graph);
  return graph;
}

}  // namespace

std::optional<Code> translate(const Kernel& kernel) {
  Graph graph;
  try {
    Graph listing = listingOf(kernel);
    graph = simplified(listing);
    for (int round = 0; round < kMostPromotions && promoteLocals(graph, listing); ++round) {
      graph = simplified(listing);
    }
  } catch (const TooLarge&) {
    return std::nullopt;
  }
  guardUndefined(graph);
  pairInputs(graph);
  hoistOutOfLoops(graph);
  simplify(graph);
  removeUnused(graph);
  markRewrittenLoads(graph);

  Code code = Emitter(graph).take();
  std::uint64_t localBytes = 0;
  for (const Local& local : code.locals) localBytes += local.inRegisters ? 0 : local.size;
  const bool fits = code.slots <= std::numeric_limits<Slot>::max() && localBytes <= kMostLocalBytes;
  return fits ? std::optional(std::move(code)) : std::nullopt;
}

}  // namespace gridstride::device::quick
