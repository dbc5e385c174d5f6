// Graphs as wholes, and their edges.
#include <algorithm>

#include "cuda/calls/request.h"
#include "cuda/graphs/captures.h"
#include "cuda/graphs/graphs.h"

namespace gridstride::cuda {
namespace {

using protocol::Listing;

constexpr Handle kConditionHandles = Handle{0xc0d} << 40;

Status createGraph(State& state, Request<protocol::GraphCreate>& request) {
  request.reply.value = state.graphs->create(request.call).handle;
  return Status::Success;
}

Status destroyGraph(State& state, Request<protocol::GraphDestroy>& request) {
  Graph* graph = state.graphs->graph(request.graph, request.call);
  if (graph == nullptr || graph->parent != 0) return Status::InvalidValue;
  if (state.captures->into(graph->handle) != nullptr) return Status::IllegalState;
  state.graphs->destroy(*graph, request.call);
  return Status::Success;
}

Status cloneGraph(State& state, Request<protocol::GraphClone>& request) {
  Graph* graph = state.graphs->graph(request.graph, request.call);
  if (graph == nullptr) return Status::InvalidValue;
  if (graph->isUnique()) return Status::NotSupported;
  request.reply.value = state.graphs->clone(*graph, request.call).handle;
  return Status::Success;
}

Status findInClone(State& state, Request<protocol::FindInClone>& request) {
  Graph* clone = state.graphs->graph(request.clone, request.call);
  if (clone == nullptr || state.graphs->node(request.node, request.call) == nullptr) {
    return Status::InvalidValue;
  }
  const GraphNode* node = clone->find(clone->handle + request.node % kNodesOfAGraph);
  if (node == nullptr || node->original != request.node) return Status::InvalidValue;
  request.reply.value = node->handle;
  return Status::Success;
}

Status changeEdges(State& state, Request<protocol::ChangeEdges>& request) {
  Graph* graph = state.graphs->graph(request.graph, request.call);
  if (graph == nullptr) return Status::InvalidValue;
  const bool removes = request.removes != 0;
  if (removes && graph->hasMemoryNodes()) return Status::NotSupported;
  const std::vector<protocol::Edge> edges = edgesIn(request.payload);
  std::set<std::pair<Handle, Handle>> seen;
  for (const protocol::Edge& edge : edges) {
    const GraphNode* to = graph->find(edge.to);
    if (to == nullptr || graph->find(edge.from) == nullptr || edge.from == edge.to ||
        !seen.emplace(edge.from, edge.to).second ||
        (std::ranges::count(to->dependencies, edge.from, &protocol::Edge::from) != 0) != removes) {
      return Status::InvalidValue;
    }
  }
  for (const protocol::Edge& edge : edges) {
    std::vector<protocol::Edge>& own = graph->find(edge.to)->dependencies;
    std::erase_if(own, [&](const protocol::Edge& other) { return other.from == edge.from; });
    if (!removes) own.push_back(edge);
  }
  return Status::Success;
}

std::vector<protocol::Edge> listOf(const Graph& graph, Listing what, Handle of) {
  if (what == Listing::Dependencies) return graph.nodes.at(of).dependencies;
  std::vector<protocol::Edge> list;
  for (const auto& [handle, node] : graph.nodes) {
    if (what == Listing::Nodes || (what == Listing::Roots && node.dependencies.empty())) {
      list.push_back({.from = handle});
    }
    for (const protocol::Edge& edge : node.dependencies) {
      if (what == Listing::Edges) list.push_back(edge);
      if (what == Listing::Dependents && edge.from == of) list.push_back({handle, of, edge.data});
    }
  }
  return list;
}

Status listEdges(State& state, Request<protocol::ListEdges>& request) {
  Graphs& graphs = *state.graphs;
  const bool ofNode = request.what >= Listing::Dependencies;
  if (ofNode && graphs.node(request.of, request.call) == nullptr) return Status::InvalidValue;
  const Graph* graph = graphs.graph(ofNode ? graphOfNode(request.of) : request.of, request.call);
  if (graph == nullptr) return Status::InvalidValue;
  graphs.inspected = true;
  state.charge(graph->nodes.size(), request.call.where);
  const std::vector<protocol::Edge> list = listOf(*graph, request.what, request.of);
  return answerInParts(request, asText(std::as_bytes(std::span(list))));
}

Status printGraph(State& state, Request<protocol::PrintGraph>& request) {
  Graph* graph = state.graphs->graph(request.graph, request.call);
  if (graph == nullptr) return Status::InvalidValue;
  state.graphs->inspected = true;
  state.graphs->charge(graph->allNodes().size(), request.call);
  return answerInParts(request, dotOf(*graph, request.verbose != 0));
}

Status createCondition(State& state, Request<protocol::ConditionCreate>& request) {
  Graph* graph = state.graphs->graph(request.graph, request.call);
  if (graph == nullptr) return Status::InvalidValue;
  request.reply.value = kConditionHandles + ++state.graphs->conditionsMade;
  graph->conditions.push_back(std::make_shared<Condition>(
      Condition{.handle = request.reply.value,
                .firstValue = static_cast<std::uint32_t>(request.firstValue),
                .resets = request.resets != 0}));
  return Status::Success;
}

const Handlers kGraphCalls{{createGraph, CallKind::Other}, {destroyGraph, CallKind::Other},
                           {cloneGraph, CallKind::Other},  {findInClone, CallKind::Other},
                           {changeEdges, CallKind::Other}, {listEdges, CallKind::Other},
                           {printGraph, CallKind::Other},  {createCondition, CallKind::Other}};

}  // namespace
}  // namespace gridstride::cuda
