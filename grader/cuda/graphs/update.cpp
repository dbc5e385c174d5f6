// cudaGraphExecUpdate. As CUDA does, it pairs the nodes that nothing depends on by their order, and
// the others by the order of their dependents' edges.
#include <utility>

#include "cuda/graphs/graphs.h"

namespace gridstride::cuda {
namespace {

using protocol::UpdateResult;
using UpdateReply = protocol::ExecUpdate::Reply;
using NodePairs = std::vector<std::pair<GraphNode*, GraphNode*>>;  // the old, and the new

std::vector<GraphNode*> sinksOf(Graph& graph) {
  std::set<Handle> needed;
  for (const auto& [handle, node] : graph.nodes) {
    for (const protocol::Edge& edge : node.dependencies) needed.insert(edge.from);
  }
  std::vector<GraphNode*> sinks;
  for (auto& [handle, node] : graph.nodes) {
    if (!needed.contains(handle)) sinks.push_back(&node);
  }
  return sinks;
}

UpdateResult differenceOf(const GraphNode& old, const GraphNode& node) {
  if (old.dependencies.size() != node.dependencies.size()) return UpdateResult::TopologyChanged;
  if (old.contents.type != node.contents.type) return UpdateResult::TypeChanged;
  if (!mayReplace(old.contents, node.contents) || old.bodies.size() != node.bodies.size()) {
    return UpdateResult::ParametersChanged;
  }
  return UpdateResult::Success;
}

UpdateReply pairNodes(Graph& executable, Graph& graph, NodePairs& pairs) {
  if (executable.nodes.size() != graph.nodes.size()) return {UpdateResult::TopologyChanged};
  const std::vector<GraphNode*> oldSinks = sinksOf(executable), sinks = sinksOf(graph);
  if (oldSinks.size() != sinks.size()) {
    return {UpdateResult::TopologyChanged, graph.nodes.rbegin()->first};
  }
  std::map<GraphNode*, GraphNode*> partners;  // of the old
  std::set<GraphNode*> taken;
  NodePairs work;
  const auto pair = [&](GraphNode* old, GraphNode* node) {
    const auto [known, added] = partners.try_emplace(old, node);
    if (added) work.emplace_back(old, node);
    return added ? taken.insert(node).second : known->second == node;
  };
  for (std::size_t i = 0; i < sinks.size(); ++i) pair(oldSinks[i], sinks[i]);
  while (!work.empty()) {
    const auto [old, node] = pairs.emplace_back(work.back());
    work.pop_back();
    const UpdateResult result = differenceOf(*old, *node);
    if (result != UpdateResult::Success) return {result, node->handle};
    for (std::size_t i = 0; i < node->dependencies.size(); ++i) {
      const Handle from = node->dependencies[i].from;
      if (!pair(executable.find(old->dependencies[i].from), graph.find(from))) {
        return {UpdateResult::TopologyChanged, node->handle, from};
      }
    }
    for (std::size_t i = 0; i < node->bodies.size(); ++i) {
      const UpdateReply inner = pairNodes(*old->bodies[i], *node->bodies[i], pairs);
      if (inner.result != UpdateResult::Success) return inner;
    }
  }
  return {};
}

}  // namespace

bool mayReplace(const NodeContents& old, const NodeContents& contents) {
  if (old.type != contents.type || old.form != contents.form) return false;
  return old.type != NodeType::Copy ||
         old.operations.front().call.direction == contents.operations.front().call.direction;
}

UpdateReply update(Graph& executable, Graph& from) {
  NodePairs pairs;
  const UpdateReply reply = pairNodes(executable, from, pairs);
  if (reply.result != UpdateResult::Success) return reply;
  for (const auto& [old, node] : pairs) {
    old->contents = node->contents;
    old->attributes = node->attributes;
  }
  return reply;
}

}  // namespace gridstride::cuda
