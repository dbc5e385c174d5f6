#include "cuda/graphs/graph.h"

#include <algorithm>
#include <utility>

namespace gridstride::cuda {
namespace {

// What a host function touches, and the value of a condition, are checked only against work that
// has run, and freed memory says less than a missing edge. So these wait as long as they can.
bool runsLate(const GraphNode& node) {
  const NodeType type = node.contents.type;
  return type == NodeType::Host || type == NodeType::Free || !node.bodies.empty();
}

// False if the edges make a cycle.
bool takeTurns(Graph& graph) {
  std::map<Handle, std::vector<GraphNode*>> dependents;
  std::map<Handle, std::vector<std::size_t>> after;
  std::set<std::pair<bool, Handle>> ready;
  for (auto& [handle, node] : graph.nodes) {
    for (const protocol::Edge& edge : node.dependencies) dependents[edge.from].push_back(&node);
    if (node.dependencies.empty()) ready.emplace(runsLate(node), handle);
  }
  while (!ready.empty()) {
    const Handle next = ready.extract(ready.begin()).value().second;
    for (const GraphNode* dependent : dependents[next]) {
      std::vector<std::size_t>& earlier = after[dependent->handle];
      earlier.push_back(graph.turns.size());
      if (earlier.size() < dependent->dependencies.size()) continue;
      ready.emplace(runsLate(*dependent), dependent->handle);
    }
    graph.turns.push_back({graph.find(next), std::move(after[next])});
  }
  return graph.turns.size() == graph.nodes.size();
}

}  // namespace

Launch* NodeContents::launch() {
  return operations.empty() ? nullptr : std::get_if<Launch>(&operations.front().operation);
}

GraphNode* Graph::find(Handle node) {
  const auto found = nodes.find(node);
  return found != nodes.end() ? &found->second : nullptr;
}

GraphNode* Graph::findWithin(Handle node) {
  if (graphOfNode(node) == handle) return find(node);
  for (auto& [key, each] : nodes) {
    for (const auto& body : each.bodies) {
      if (GraphNode* found = body->findWithin(node)) return found;
    }
  }
  return nullptr;
}

std::vector<GraphNode*> Graph::allNodes() {
  std::vector<GraphNode*> all;
  for (auto& [key, node] : nodes) {
    all.push_back(&node);
    for (const auto& body : node.bodies) {
      const std::vector<GraphNode*> inner = body->allNodes();
      all.insert(all.end(), inner.begin(), inner.end());
    }
  }
  return all;
}

std::vector<std::shared_ptr<Condition>> Graph::allConditions() {
  std::vector<std::shared_ptr<Condition>> all = conditions;
  for (const GraphNode* node : allNodes()) {
    for (const auto& body : node->bodies) {
      all.insert(all.end(), body->conditions.begin(), body->conditions.end());
    }
  }
  return all;
}

bool Graph::has(NodeType type) {
  return std::ranges::any_of(allNodes(),
                             [&](const GraphNode* node) { return node->contents.type == type; });
}

std::size_t Graph::depth() const {
  std::size_t deepest = 0;
  for (const auto& [key, node] : nodes) {
    for (const auto& body : node.bodies) deepest = std::max(deepest, body->depth());
  }
  return deepest + 1;
}

bool Graph::areDependencies(const std::vector<protocol::Edge>& edges) const {
  std::set<Handle> seen;
  return std::ranges::all_of(edges, [&](const protocol::Edge& edge) {
    return nodes.contains(edge.from) && seen.insert(edge.from).second;
  });
}

std::set<Handle> Graph::withAncestors(std::vector<Handle> of) const {
  std::set<Handle> all;
  while (!of.empty()) {
    const auto node = nodes.find(of.back());
    of.pop_back();
    if (node == nodes.end() || !all.insert(node->first).second) continue;
    for (const protocol::Edge& edge : node->second.dependencies) of.push_back(edge.from);
  }
  return all;
}

std::shared_ptr<Graph> Graph::executable() const {
  auto copy = std::make_shared<Graph>(*this);
  for (auto& [key, node] : copy->nodes) {
    for (auto& body : node.bodies) {
      body = body->executable();
      if (body == nullptr) return nullptr;
    }
  }
  return takeTurns(*copy) ? copy : nullptr;
}

std::vector<protocol::Edge> edgesIn(std::string_view payload) {
  std::vector<protocol::Edge> edges(payload.size() / sizeof(protocol::Edge));
  payload.copy(reinterpret_cast<char*>(edges.data()), edges.size() * sizeof(protocol::Edge));
  return edges;
}

}  // namespace gridstride::cuda
