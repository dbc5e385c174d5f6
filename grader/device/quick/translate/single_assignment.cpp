#include <map>
#include <utility>

#include "device/quick/translate/passes.h"

namespace gridstride::device::quick {
namespace {

constexpr std::size_t kMostNodes = 100'000;

// A variable that a block reads before it sets it gets a phi there, unless only one way leads in.
// simplify() removes those that prove needless.
class Renamer {
 public:
  explicit Renamer(const Graph& listing) : values_(listing.blocks.size()) {
    graph_.blocks = listing.blocks;
    graph_.locals = listing.locals;
    for (BasicBlock& block : graph_.blocks) block.nodes.clear();
    undefined_ = addFirst(kWarpBlock, {.kind = Node::Kind::Undefined}).out[0];
    for (BlockId block = 0; block < listing.blocks.size(); ++block) {
      for (const Node* node : listing.blocks[block].nodes) rename(block, *node);
    }
    while (!openPhis_.empty()) {
      const auto [phi, variable] = openPhis_.back();
      openPhis_.pop_back();
      for (const BlockId from : graph_.blocks[phi->block].predecessors) {
        phi->in.push_back(valueOf(variable, from));
      }
    }
  }

  Graph take() { return std::move(graph_); }

 private:
  Node& addFirst(BlockId block, Node node) {
    std::vector<Node*>& nodes = graph_.blocks[block].nodes;
    return **nodes.insert(nodes.begin(), &graph_.make(block, std::move(node), 1));
  }

  Value valueOf(Value variable, BlockId block) {
    for (; block != kLaunchBlock; block = graph_.blocks[block].predecessors[0]) {
      const auto known = values_[block].find(variable);
      if (known != values_[block].end()) return known->second;
      const std::vector<BlockId>& before = graph_.blocks[block].predecessors;
      if (before.size() == 1 && before[0] < block) continue;
      if (graph_.nodes.size() > kMostNodes) throw TooLarge{};
      Node& phi = addFirst(block, {.kind = Node::Kind::Phi});
      openPhis_.emplace_back(&phi, variable);
      return values_[block][variable] = phi.out[0];
    }
    return undefined_;
  }

  Value givenValue(const Node& node) {
    const auto& given = std::get<meaning::Given>(*node.meaning);
    const auto [known, added] = givens_.try_emplace({given.source, given.axis});
    const BlockId block =
        given.source >= meaning::Given::Source::BlockSize ? kLaunchBlock : kWarpBlock;
    return added ? known->second = addFirst(block, node).out[0] : known->second;
  }

  std::vector<Value> outputsOf(BlockId block, Node node) {
    const std::size_t count = node.out.size();
    switch (node.kind) {
      case Node::Kind::Move: return node.in;
      case Node::Kind::Constant: return {graph_.constant(node.number)};
      case Node::Kind::Undefined: return std::vector<Value>(count, undefined_);
      case Node::Kind::Given: return {givenValue(node)};
      case Node::Kind::Argument: return addFirst(kLaunchBlock, std::move(node)).out;
      default: break;
    }
    Node& made = graph_.make(block, std::move(node), count);
    graph_.blocks[block].nodes.push_back(&made);
    return made.out;
  }

  void rename(BlockId block, const Node& listed) {
    Node node = listed;
    for (Value& input : node.in) input = valueOf(input, block);
    const std::vector<Value> outputs = outputsOf(block, std::move(node));
    for (std::size_t k = 0; k < outputs.size(); ++k) values_[block][listed.out[k]] = outputs[k];
  }

  Graph graph_;
  Value undefined_ = 0;
  std::vector<std::unordered_map<Value, Value>> values_;  // of variables, so far in each block
  std::vector<std::pair<Node*, Value>> openPhis_;
  std::map<std::pair<meaning::Given::Source, unsigned>, Value> givens_;
};

}  // namespace

Graph toSingleAssignment(const Graph& listing) { return Renamer(listing).take(); }

}  // namespace gridstride::device::quick
