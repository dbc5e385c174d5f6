// Adds nodes to graphs, and changes them there or in executable graphs.
#include <algorithm>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/graphs/captured_calls.h"
#include "cuda/graphs/graphs.h"
#include "cuda/graphs/kernel_attributes.h"

namespace gridstride::cuda {
namespace {

using protocol::ConditionForm;
using protocol::NodeParams;

constexpr std::uint64_t kMostBodies = 1 << 12;

std::vector<KeptOperation> takeDraft(State& state, const Call& call) {
  return std::exchange(state.graphs->drafts[call.thread], {});
}

// One of the graph's, or of a graph around it, that no node has yet.
std::shared_ptr<Condition> unusedCondition(State& state, Graph& graph, Handle handle) {
  for (const Graph* each : state.graphs->withParents(graph)) {
    for (const auto& condition : each->conditions) {
      if (condition->handle == handle && !condition->used) return condition;
    }
  }
  return nullptr;
}

bool isCountOfBodies(const NodeParams& params) {
  const std::uint64_t most = params.form == ConditionForm::While ? 1
                             : params.form == ConditionForm::If  ? 2
                                                                 : kMostBodies;
  return params.count >= 1 && params.count <= most;
}

// Nothing if the parameters are not valid.
std::optional<NodeContents> contentsOf(State& state, const Call& call, const NodeParams& params,
                                       Graph& graph, std::vector<KeptOperation> draft) {
  NodeContents contents = NodeContents::of(params.type, call);
  switch (params.type) {
    case NodeType::Kernel:
    case NodeType::Copy:
    case NodeType::Fill:
      if (draft.empty()) return {};
      contents.operations = std::move(draft);
      break;
    case NodeType::Host:
      if (params.subject == 0) return {};
      return hostNode(state, call, params.subject, params.data);
    case NodeType::WaitEvent:
    case NodeType::RecordEvent:
      if (!state.hasEvent(params.subject, call)) return {};
      contents.event = params.subject;
      break;
    case NodeType::Allocate: return allocationNode(state, call, params.count);
    case NodeType::Free: return freeNode(state, call, graph.handle, params.subject);
    case NodeType::Conditional:
      contents.condition = unusedCondition(state, graph, params.subject);
      contents.form = params.form;
      if (!contents.condition || !isCountOfBodies(params)) return {};
      break;
    case NodeType::Child:
    case NodeType::Empty: break;
  }
  return contents;
}

// The graph that a child graph's node in `graph` is to own.
Status childFor(State& state, const Call& call, const NodeParams& params, Graph& graph,
                Graph*& child) {
  Graphs& graphs = *state.graphs;
  child = graphs.graph(params.subject, call);
  if (child == nullptr || std::ranges::count(graphs.withParents(graph), child) != 0) {
    return Status::InvalidValue;
  }
  if (child->has(NodeType::Conditional)) return Status::NotSupported;
  if (params.moves != 0) return child->parent == 0 ? Status::Success : Status::InvalidValue;
  if (child->hasMemoryNodes()) return Status::NotSupported;
  child = &graphs.clone(*child, call);
  return Status::Success;
}

Status addNode(State& state, Request<protocol::AddNode>& request) {
  const Call& call = request.call;
  Graphs& graphs = *state.graphs;
  std::vector<KeptOperation> draft = takeDraft(state, call);
  const std::string_view payload = request.payload;
  if (request.edges > payload.size() / sizeof(protocol::Edge)) throw ProtocolViolation{};
  const std::size_t edgeBytes = request.edges * sizeof(protocol::Edge);
  const std::vector<protocol::Edge> edges = edgesIn(payload.substr(0, edgeBytes));
  Graph* graph = graphs.graph(request.graph, call);
  if (graph == nullptr || !graph->areDependencies(edges)) return Status::InvalidValue;
  auto contents = contentsOf(state, call, request, *graph, std::move(draft));
  if (!contents) {
    return request.type == NodeType::Allocate ? Status::MemoryAllocation : Status::InvalidValue;
  }
  contents->copyParameters = payload.substr(edgeBytes);
  Graph* child = nullptr;
  if (request.type == NodeType::Child) {
    const Status status = childFor(state, call, request, *graph, child);
    if (status != Status::Success) return status;
  }
  if (contents->memory != nullptr)
    request.reply.address = bitsOf(contents->memory->allocation->base());
  GraphNode& node = graphs.add(*graph, std::move(*contents), edges);
  request.reply.node = node.handle;
  if (child != nullptr) graphs.adopt(node, *child, call);
  for (std::uint64_t i = 0; request.type == NodeType::Conditional && i < request.count; ++i) {
    graphs.adopt(node, graphs.create(call), call);
    request.replyPayload += asText(std::as_bytes(std::span(&node.bodies.back()->handle, 1)));
  }
  return Status::Success;
}

Status replaceChild(State& state, const Request<protocol::SetNode>& request, GraphNode& node) {
  Graphs& graphs = *state.graphs;
  Graph* child = nullptr;
  if (request.exec != 0) {
    child = graphs.graph(request.subject, request.call);
    if (child == nullptr) return Status::InvalidValue;
    graphs.charge(child->allNodes().size(), request.call);
    const bool alike =
        update(*node.bodies.front(), *child).result == protocol::UpdateResult::Success;
    return alike ? Status::Success : Status::GraphExecUpdateFailure;
  }
  const Status status =
      childFor(state, request.call, request, *graphs.find(graphOfNode(node.handle)), child);
  if (status != Status::Success) return status;
  graphs.destroy(*std::exchange(node.bodies, {}).front(), request.call);
  graphs.adopt(node, *child, request.call);
  return Status::Success;
}

Status setNode(State& state, Request<protocol::SetNode>& request) {
  const Call& call = request.call;
  Graphs& graphs = *state.graphs;
  std::vector<KeptOperation> draft = takeDraft(state, call);
  GraphNode* node = graphs.node(request.node, call);
  if (node != nullptr && request.exec != 0) {
    const auto exec = graphs.exec(request.exec, call);
    node = exec ? exec->graph->findWithin(request.node) : nullptr;
  }
  if (node == nullptr || node->contents.type != request.type) return Status::InvalidValue;
  if (request.type == NodeType::Child) return replaceChild(state, request, *node);
  if (request.type >= NodeType::Allocate) return Status::NotSupported;
  auto contents =
      contentsOf(state, call, request, *graphs.find(graphOfNode(request.node)), std::move(draft));
  if (!contents || (request.exec != 0 && !mayReplace(node->contents, *contents))) {
    return Status::InvalidValue;
  }
  contents->copyParameters = request.payload;
  const Status status = keepAttributes(state, call, *node, *contents);
  if (status == Status::Success) node->contents = std::move(*contents);
  return status;
}

Status dropDraft(State& state, Request<protocol::DropDraft>& request) {
  takeDraft(state, request.call);
  return Status::Success;
}

Status destroyNode(State& state, Request<protocol::DestroyNode>& request) {
  GraphNode* node = state.graphs->node(request.node, request.call);
  if (node == nullptr) return Status::InvalidValue;
  Graph& graph = *state.graphs->find(graphOfNode(request.node));
  if (graph.hasMemoryNodes()) return Status::NotSupported;
  state.charge(graph.nodes.size(), request.call.where);
  state.graphs->destroy(*node, request.call);
  return Status::Success;
}

// Gives what follows the view.
std::string viewOperation(const Operation& operation, protocol::NodeView& view) {
  std::string arguments;
  if (const auto* launch = std::get_if<Launch>(&operation)) {
    const device::LaunchShape& shape = launch->shape;
    view.params.subject = launch->kernel->hostFunction;
    view.grid = {shape.grid.x, shape.grid.y, shape.grid.z};
    view.block = {shape.block.x, shape.block.y, shape.block.z};
    view.sharedBytes = shape.dynamicSharedBytes;
    for (const std::vector<std::byte>& argument : launch->arguments) {
      const std::uint64_t size = argument.size();
      arguments += asText(std::as_bytes(std::span(&size, 1)));
      arguments += asText(argument);
    }
  } else if (const auto* copy = std::get_if<Copy>(&operation)) {
    view.to = {copy->to.address, copy->to.pitch};
    view.from = {copy->from.address, copy->from.pitch};
    view.width = copy->width;
    view.height = copy->height;
    view.copyKind = copy->kind;
  } else if (const auto* fill = std::get_if<Fill>(&operation)) {
    view.to = {fill->to.address, fill->to.pitch};
    view.width = fill->width;
    view.height = fill->height;
    view.value = static_cast<std::uint32_t>(fill->value);
    view.elementSize = fill->elementSize;
  }
  return arguments;
}

Status getNode(State& state, Request<protocol::GetNode>& request) {
  const GraphNode* node = state.graphs->node(request.node, request.call);
  if (node == nullptr) return Status::InvalidValue;
  const NodeContents& contents = node->contents;
  protocol::NodeView view{.params = {contents.type, contents.function, contents.data}};
  std::string rest = contents.copyParameters;
  if (!contents.operations.empty())
    rest += viewOperation(contents.operations.front().operation, view);
  if (contents.event != 0) view.params.subject = contents.event;
  if (!node->bodies.empty()) view.params.subject = node->bodies.front()->handle;
  if (contents.memory != nullptr) {
    view.params.subject = bitsOf(contents.memory->allocation->base());
    view.params.count = contents.memory->allocation->size();
  }
  return answerInParts(request, std::string(asText(std::as_bytes(std::span(&view, 1)))) + rest);
}

const Handlers kNodeCalls{{addNode, CallKind::Other},
                          {setNode, CallKind::Other},
                          {destroyNode, CallKind::Other},
                          {getNode, CallKind::Other},
                          {dropDraft}};

}  // namespace
}  // namespace gridstride::cuda
