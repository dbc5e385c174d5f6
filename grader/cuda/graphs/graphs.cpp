#include "cuda/graphs/graphs.h"

#include <algorithm>
#include <utility>

#include "cuda/graphs/replay.h"

namespace gridstride::cuda {
namespace {

constexpr Handle kGraphHandles = Handle{0x6a} << 48;
constexpr std::size_t kMostGraphs = 1 << 17, kMostNodes = 1 << 20, kDeepestGraph = 100;
constexpr std::size_t kDestroyedRemembered = 1 << 12;

// Copying a node takes about as long as this many warp instructions.
constexpr std::uint64_t kNodeCost = 100;

}  // namespace

Graphs::Graphs(State& state) : state_(state) {}

Graphs::~Graphs() = default;

Handle Graphs::newHandle(const Call& call) {
  if (graphs_.size() + execs_.size() >= kMostGraphs) {
    state_.exceed(kMostGraphs, "graphs", call.where);
  }
  return kGraphHandles + ++made_ * kNodesOfAGraph;
}

Graph& Graphs::create(const Call& call) {
  const Handle handle = newHandle(call);
  return *(graphs_[handle] = std::make_shared<Graph>(Graph{.handle = handle}));
}

Graph& Graphs::clone(const Graph& graph, const Call& call) {
  charge(graph.nodes.size(), call);
  Graph& copy = create(call);
  copy.nodesMade = graph.nodesMade;
  const auto moved = [&](Handle node) { return node - graph.handle + copy.handle; };
  for (const auto& [handle, original] : graph.nodes) {
    GraphNode& node = copy.nodes[moved(handle)] = original;
    node.handle = moved(handle);
    node.original = handle;
    for (protocol::Edge& edge : node.dependencies)
      edge = {moved(edge.from), node.handle, edge.data};
    for (auto& body : node.bodies) {
      body = graphs_.at(clone(*body, call).handle);
      body->parent = copy.handle;
    }
  }
  return copy;
}

GraphNode& Graphs::add(Graph& graph, NodeContents contents, std::vector<protocol::Edge> edges) {
  if (graph.nodes.size() >= kMostNodes || graph.nodesMade + 1 == kNodesOfAGraph) {
    state_.exceed(kMostNodes, "nodes of a graph", contents.where);
  }
  const Handle handle = graph.handle + ++graph.nodesMade;
  for (protocol::Edge& edge : edges) edge.to = handle;
  if (contents.type == NodeType::Allocate) contents.memory->graph = graph.handle;
  if (contents.type == NodeType::Free) contents.memory->freeingGraphs.insert(graph.handle);
  if (contents.condition) contents.condition->used = true;
  return graph.nodes[handle] = {
             .handle = handle, .contents = std::move(contents), .dependencies = std::move(edges)};
}

void Graphs::adopt(GraphNode& node, Graph& body, const Call& call) {
  Graph& parent = *graphs_.at(graphOfNode(node.handle));
  if (withParents(parent).size() + body.depth() > kDeepestGraph) {
    state_.exceed(kDeepestGraph, "graphs inside each other", call.where);
  }
  body.parent = parent.handle;
  node.bodies.push_back(graphs_.at(body.handle));
}

Handle Graphs::add(GraphExec exec, const Call& call) {
  const Handle handle = newHandle(call);
  execs_[handle] = std::make_shared<GraphExec>(std::move(exec));
  return handle;
}

Graph* Graphs::find(Handle handle) {
  const auto found = graphs_.find(handle);
  return found != graphs_.end() ? found->second.get() : nullptr;
}

Graph* Graphs::graph(Handle handle, const Call& call) {
  reportIfDestroyed(handle, "graph", call);
  return find(handle);
}

GraphNode* Graphs::node(Handle handle, const Call& call) {
  reportIfDestroyed(handle, "node", call);
  reportIfDestroyed(graphOfNode(handle), "nodeOfGraph", call);
  Graph* holder = find(graphOfNode(handle));
  return holder != nullptr ? holder->find(handle) : nullptr;
}

std::shared_ptr<GraphExec> Graphs::exec(Handle handle, const Call& call) {
  reportIfDestroyed(handle, "exec", call);
  const auto found = execs_.find(handle);
  return found != execs_.end() ? found->second : nullptr;
}

std::vector<Graph*> Graphs::withParents(Graph& graph) {
  std::vector<Graph*> all;
  for (Graph* each = &graph; each != nullptr; each = find(each->parent)) all.push_back(each);
  return all;
}

bool Graphs::isInstantiated(const Graph& graph) const {
  return std::ranges::any_of(execs_,
                             [&](const auto& exec) { return exec.second->source == graph.handle; });
}

void Graphs::destroy(Graph& graph, const Call& call) {
  for (const auto& [handle, node] : graph.nodes) {
    for (const auto& body : node.bodies) destroy(*body, call);
  }
  const Handle handle = graph.handle;
  noteDestroyed(handle, call);
  graphs_.erase(handle);
}

void Graphs::destroy(GraphNode& node, const Call& call) {
  const Handle handle = node.handle;
  Graph& holder = *graphs_.at(graphOfNode(handle));
  for (const auto& body : node.bodies) destroy(*body, call);
  noteDestroyed(handle, call);
  holder.nodes.erase(handle);
  for (auto& [key, other] : holder.nodes) {
    std::erase_if(other.dependencies,
                  [&](const protocol::Edge& edge) { return edge.from == handle; });
  }
}

void Graphs::destroyExec(Handle handle, const Call& call) {
  for (const StreamId branch : std::exchange(execs_.at(handle)->branches, {})) {
    state_.schedule.removeStream(branch);
  }
  noteDestroyed(handle, call);
  execs_.erase(handle);
}

void Graphs::destroyExecs(const Call& call) {
  replays.clear();
  while (!execs_.empty()) destroyExec(execs_.begin()->first, call);
}

void Graphs::charge(std::size_t nodes, const Call& call) {
  state_.charge(nodes * kNodeCost, call.where);
}

void Graphs::noteDestroyed(Handle handle, const Call& call) {
  if (destroyedAt_.size() == kDestroyedRemembered) destroyedAt_.erase(destroyedAt_.begin());
  destroyedAt_[handle] = call.where;
}

void Graphs::reportIfDestroyed(Handle handle, const char* thing, const Call& call) {
  const auto found = destroyedAt_.find(handle);
  if (found == destroyedAt_.end()) return;
  Finding finding{.code = Code::UseAfterFree,
                  .message = msg("graph.destroyed", {{"call", call.name}, {"thing", thing}}),
                  .where = call.where,
                  .details = {msg("copy.call-fails", {{"error", "cudaErrorInvalidValue"}})},
                  .advice = msg("graph.advice.destroyed")};
  relate(finding, found->second, msg("graph.role.destruction"));
  state_.report(std::move(finding));
}

}  // namespace gridstride::cuda
