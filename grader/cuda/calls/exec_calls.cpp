// Makes, updates and launches executable graphs.
#include <algorithm>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/graphs/captures.h"
#include "cuda/graphs/graphs.h"
#include "cuda/graphs/lifetimes.h"
#include "cuda/graphs/replay.h"

namespace gridstride::cuda {
namespace {

using protocol::Instantiation;

// A conditional node's body runs without the host.
const GraphNode* nodeThatNeedsHost(Graph& graph) {
  constexpr std::array kNeedHost = {NodeType::Host, NodeType::WaitEvent, NodeType::RecordEvent,
                                    NodeType::Allocate, NodeType::Free};
  for (const GraphNode* node : graph.allNodes()) {
    if (node->contents.type != NodeType::Conditional) continue;
    for (const auto& body : node->bodies) {
      for (const GraphNode* inner : body->allNodes()) {
        if (std::ranges::count(kNeedHost, inner->contents.type) != 0) return inner;
      }
    }
  }
  return nullptr;
}

Status refuseGraph(State& state, Request<protocol::Instantiate>& request, Instantiation result,
                   Message message, const GraphNode* node = nullptr) {
  request.reply.result = result;
  Finding finding{.code = Code::InvalidLaunch,
                  .message = std::move(message),
                  .where = request.call.where,
                  .details = {msg("graph.not-instantiated")},
                  .advice = msg("graph.advice.not-instantiated")};
  if (node != nullptr) {
    request.reply.node = node->handle;
    relate(finding, node->contents.where, msg("graph.role.node"));
  }
  state.report(std::move(finding));
  return Status::InvalidValue;
}

Status instantiate(State& state, Request<protocol::Instantiate>& request) {
  const Call& call = request.call;
  Graphs& graphs = *state.graphs;
  request.reply.result = Instantiation::Error;
  Graph* graph = graphs.graph(request.graph, call);
  if (graph == nullptr) return Status::InvalidValue;
  if (Capture* capture = state.captures->into(graph->handle)) {
    return state.captures->refuse(*capture, call, Status::StreamCaptureUnsupported,
                                  msg("capture.unsafe", {{"call", call.name}}),
                                  msg("capture.advice.outside"));
  }
  if (graph->isUnique() && (graph->parent != 0 || graphs.isInstantiated(*graph))) {
    return Status::NotSupported;
  }
  const std::size_t nodes = graph->allNodes().size();
  graphs.charge(nodes, call);
  state.now += nodes * state.timeModel.instantiateNodeMs;
  std::shared_ptr<Graph> executable = graph->executable();
  if (!executable) {
    return refuseGraph(state, request, Instantiation::InvalidStructure, msg("graph.cycle"));
  }
  if (const GraphNode* node = nodeThatNeedsHost(*graph)) {
    return refuseGraph(state, request, Instantiation::NodeNotSupported, msg("graph.not-in-body"),
                       node);
  }
  if (!std::ranges::all_of(graph->allConditions(), &Condition::used)) {
    return refuseGraph(state, request, Instantiation::ConditionUnused,
                       msg("graph.unused-condition"));
  }
  request.reply = {
      graphs.add({std::move(executable), graph->handle, request.freesOnLaunch != 0}, call)};
  return Status::Success;
}

Status destroyExec(State& state, Request<protocol::ExecDestroy>& request) {
  if (!state.graphs->exec(request.exec, request.call)) return Status::InvalidValue;
  state.graphs->destroyExec(request.exec, request.call);
  return Status::Success;
}

Status flagsOfExec(State& state, Request<protocol::ExecFlags>& request) {
  const auto exec = state.graphs->exec(request.exec, request.call);
  if (!exec) return Status::InvalidValue;
  request.reply.value = exec->freesOnLaunch ? 1 : 0;
  return Status::Success;
}

Status updateExec(State& state, Request<protocol::ExecUpdate>& request) {
  const auto exec = state.graphs->exec(request.exec, request.call);
  Graph* graph = state.graphs->graph(request.graph, request.call);
  request.reply.result = protocol::UpdateResult::Error;
  if (!exec || graph == nullptr) return Status::InvalidValue;
  state.graphs->charge(graph->allNodes().size(), request.call);
  request.reply = update(*exec->graph, *graph);
  if (request.reply.result != protocol::UpdateResult::Success)
    return Status::GraphExecUpdateFailure;
  exec->source = graph->handle;
  return Status::Success;
}

Status enableNode(State& state, Request<protocol::EnableNode>& request) {
  const auto exec = state.graphs->exec(request.exec, request.call);
  if (!exec || state.graphs->node(request.node, request.call) == nullptr)
    return Status::InvalidValue;
  GraphNode* node = exec->graph->findWithin(request.node);
  if (node == nullptr || node->contents.operations.empty()) return Status::InvalidValue;
  if (request.sets != 0) node->enabled = request.enabled != 0;
  request.reply.value = node->enabled ? 1 : 0;
  return Status::Success;
}

Status uploadGraph(State& state, Request<protocol::GraphUpload>& request) {
  const auto exec = state.graphs->exec(request.exec, request.call);
  if (!exec) return Status::InvalidValue;
  if (const auto refusal = state.captures->refusalOfUncapturable(request.call)) return *refusal;
  exec->end = state.schedule.addPoint(request.call.stream, state.now, exec->end);
  return Status::Success;
}

Status launchGraph(State& state, Request<protocol::GraphLaunch>& request) {
  Call& call = request.call;
  call.async = true;
  const auto exec = state.graphs->exec(request.exec, call);
  if (!exec) return Status::InvalidValue;
  if (const auto refusal = state.captures->refusalOfUncapturable(call)) return *refusal;
  state.schedule.addPoint(call.stream, state.now, exec->end);
  if (const auto refusal = prepareMemory(state, *exec, call)) return *refusal;
  state.graphs->replays[call.thread] = std::make_unique<Replay>(state, exec, call);
  return Status::Success;
}

Status runGraph(State& state, Request<protocol::RunGraph>& request) {
  const std::uint32_t thread = request.call.thread;
  state.endHostFunction(thread);
  const auto replay = state.graphs->replays.find(thread);
  if (replay == state.graphs->replays.end()) return Status::Success;
  if (const NodeContents* host = replay->second->run()) {
    request.reply = {host->function, host->data};
  } else {
    state.graphs->replays.erase(replay);
  }
  return Status::Success;
}

const Handlers kExecCalls{{instantiate, CallKind::Other}, {destroyExec, CallKind::Other},
                          {flagsOfExec, CallKind::Other}, {updateExec, CallKind::Other},
                          {enableNode, CallKind::Other},  {uploadGraph, CallKind::Other},
                          {launchGraph, CallKind::Other}, {runGraph}};

}  // namespace
}  // namespace gridstride::cuda
