// The calls that begin, end and steer a capture.
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/graphs/captures.h"
#include "cuda/graphs/graphs.h"

namespace gridstride::cuda {
namespace {

// The values of cudaStreamCaptureStatus.
constexpr std::uint64_t kCaptureActive = 1, kCaptureInvalidated = 2;

Status beginCapture(State& state, Request<protocol::BeginCapture>& request) {
  const Call& call = request.call;
  if (call.stream == kDefaultStream) {
    state.report(lostCapture(call, Status::StreamCaptureUnsupported,
                             msg("capture.of-default-stream"),
                             msg("capture.advice.of-default-stream")));
    return Status::StreamCaptureUnsupported;
  }
  if (state.captures->keeps(call.stream)) return Status::IllegalState;
  Graphs& graphs = *state.graphs;
  const Graph* graph =
      request.graph == 0 ? &graphs.create(call) : graphs.graph(request.graph, call);
  const std::vector<protocol::Edge> edges = edgesIn(request.payload);
  if (graph == nullptr || !graph->areDependencies(edges)) return Status::InvalidValue;
  state.captures->begin({.graph = graph->handle,
                         .madeItsGraph = request.graph == 0,
                         .mode = request.mode,
                         .thread = call.thread,
                         .origin = call.stream,
                         .where = call.where,
                         .next = {{call.stream, edges}}});
  return Status::Success;
}

// The last node of another stream, if the capture's own stream does not come after it.
const GraphNode* unjoinedNode(const Capture& capture, Graph& graph) {
  std::vector<Handle> last = capture.dropped;
  for (const protocol::Edge& edge : capture.next.at(capture.origin)) last.push_back(edge.from);
  const std::set<Handle> joined = graph.withAncestors(std::move(last));
  for (const auto& [stream, edges] : capture.next) {
    for (const protocol::Edge& edge : edges) {
      const GraphNode* node = graph.find(edge.from);
      if (node != nullptr && !joined.contains(edge.from)) return node;
    }
  }
  return nullptr;
}

Status verdictOnEnd(State& state, const Call& call, Capture& capture, Graph* graph) {
  if (capture.mode != protocol::CaptureMode::Relaxed && capture.thread != call.thread) {
    return state.captures->refuse(capture, call, Status::StreamCaptureWrongThread,
                                  msg("capture.wrong-thread"), msg("capture.advice.wrong-thread"));
  }
  if (capture.invalid || graph == nullptr) return Status::StreamCaptureInvalidated;
  const GraphNode* loose = unjoinedNode(capture, *graph);
  if (loose == nullptr) return Status::Success;
  Finding finding = lostCapture(call, Status::StreamCaptureUnjoined, msg("capture.unjoined"),
                                msg("capture.advice.unjoined"));
  finding.code = Code::MissingSync;
  relate(finding, loose->contents.where, msg("sync.role.other-stream"));
  state.report(std::move(finding));
  return Status::StreamCaptureUnjoined;
}

Status endCapture(State& state, Request<protocol::EndCapture>& request) {
  const Call& call = request.call;
  Capture* capture = state.captures->of(call.stream);
  if (capture == nullptr) return Status::IllegalState;
  if (capture->origin != call.stream) {
    return state.captures->refuse(*capture, call, Status::StreamCaptureUnmatched,
                                  msg("capture.unmatched"), msg("capture.advice.unjoined"));
  }
  Graph* graph = state.graphs->find(capture->graph);
  const Status status = verdictOnEnd(state, call, *capture, graph);
  if (status == Status::Success) {
    request.reply.value = capture->graph;
  } else if (graph != nullptr && capture->madeItsGraph) {
    state.graphs->destroy(*graph, call);
  }
  state.captures->end(*capture);
  return status;
}

Status describeCapture(State& state, Request<protocol::CaptureInfo>& request) {
  const StreamId stream = request.call.stream;
  if (stream == kDefaultStream && state.captures->blockDefaultStream()) {
    return Status::StreamCaptureImplicit;
  }
  const Capture* capture = state.captures->of(stream);
  if (capture == nullptr) return Status::Success;
  request.reply = {capture->invalid ? kCaptureInvalidated : kCaptureActive, capture->id,
                   capture->graph};
  request.replyPayload =
      asText(std::as_bytes(std::span(capture->next.at(stream)))).substr(0, protocol::kMaxPayload);
  return Status::Success;
}

Status setCaptureEdges(State& state, Request<protocol::SetCaptureEdges>& request) {
  const StreamId stream = request.call.stream;
  Capture* capture = state.captures->of(stream);
  if (capture == nullptr) return Status::IllegalState;
  const Graph* graph = state.graphs->find(capture->graph);
  if (capture->invalid || graph == nullptr) return Status::StreamCaptureInvalidated;
  const std::vector<protocol::Edge> edges = edgesIn(request.payload);
  if (!graph->areDependencies(edges)) return Status::InvalidValue;
  if (request.replaces != 0) {
    for (const protocol::Edge& edge : std::exchange(capture->next[stream], {})) {
      capture->dropped.push_back(edge.from);
    }
  }
  capture->dependOn(stream, edges);
  return Status::Success;
}

Status exchangeCaptureMode(State& state, Request<protocol::ExchangeCaptureMode>& request) {
  protocol::CaptureMode& mode = state.captures->threadModes[request.call.thread];
  request.reply.value = static_cast<std::uint64_t>(std::exchange(mode, request.mode));
  return Status::Success;
}

const Handlers kCaptureCalls{{beginCapture, CallKind::Other},
                             {endCapture, CallKind::Other},
                             {describeCapture, CallKind::Other, AfterFault::GoesOn},
                             {setCaptureEdges, CallKind::Other},
                             {exchangeCaptureMode, CallKind::Other, AfterFault::GoesOn}};

}  // namespace
}  // namespace gridstride::cuda
