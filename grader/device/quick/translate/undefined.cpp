// A quick run follows no undefined bits. A load of any ends it, so they can only come from a
// register that nothing has set, by way of phis.
#include <algorithm>

#include "device/quick/translate/passes.h"

namespace gridstride::device::quick {
namespace {

// For each value that may be undefined, one that is true in the lanes where it is not.
std::unordered_map<Value, Value> addCompanions(Graph& graph) {
  std::unordered_map<Value, Value> companions;
  std::vector<const Node*> phis;
  for (const BasicBlock& block : graph.blocks) {
    for (const Node* node : std::vector(block.nodes)) {
      if (node->kind == Node::Kind::Undefined) companions[node->out[0]] = graph.constant(0);
      if (node->kind == Node::Kind::Phi) phis.push_back(node);
    }
  }
  const auto isDoubtful = [&](Value value) { return companions.contains(value); };
  for (std::size_t known = 0; known != companions.size();) {
    known = companions.size();
    for (const Node* phi : phis) {
      if (isDoubtful(phi->out[0]) || std::ranges::none_of(phi->in, isDoubtful)) continue;
      Node& companion = graph.make(phi->block, {.kind = Node::Kind::Phi}, 1);
      std::vector<Node*>& nodes = graph.blocks[phi->block].nodes;
      nodes.insert(nodes.begin(), &companion);
      companions[phi->out[0]] = companion.out[0];
    }
  }
  for (const Node* phi : phis) {
    if (!isDoubtful(phi->out[0])) continue;
    for (const Value input : phi->in) {
      const Value defined = isDoubtful(input) ? companions[input] : graph.constant(~0U);
      graph.makers[companions[phi->out[0]]]->in.push_back(defined);
    }
  }
  return companions;
}

}  // namespace

void guardUndefined(Graph& graph) {
  const std::unordered_map<Value, Value> companions = addCompanions(graph);
  for (BlockId id = kWarpBlock; id < graph.blocks.size(); ++id) {
    std::vector<Node*> nodes;
    for (Node* node : graph.blocks[id].nodes) {
      for (const Value input : node->in) {
        if (node->kind == Node::Kind::Phi || !companions.contains(input)) continue;
        nodes.push_back(
            &graph.make(id, {.kind = Node::Kind::Require, .in = {companions.at(input)}}, 0));
      }
      nodes.push_back(node);
    }
    graph.blocks[id].nodes = std::move(nodes);
  }
}

}  // namespace gridstride::device::quick
