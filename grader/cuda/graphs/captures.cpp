#include "cuda/graphs/captures.h"

#include <algorithm>
#include <utility>

#include "cuda/checks/check.h"
#include "cuda/graphs/graphs.h"

namespace gridstride::cuda {
namespace {

using protocol::CaptureMode;

const char* captureErrorOf(Status status) {
  switch (status) {
    case Status::StreamCaptureMerge: return "cudaErrorStreamCaptureMerge";
    case Status::StreamCaptureUnmatched: return "cudaErrorStreamCaptureUnmatched";
    case Status::StreamCaptureUnjoined: return "cudaErrorStreamCaptureUnjoined";
    case Status::StreamCaptureIsolation: return "cudaErrorStreamCaptureIsolation";
    case Status::StreamCaptureImplicit: return "cudaErrorStreamCaptureImplicit";
    case Status::CapturedEvent: return "cudaErrorCapturedEvent";
    case Status::StreamCaptureWrongThread: return "cudaErrorStreamCaptureWrongThread";
    default: return "cudaErrorStreamCaptureUnsupported";
  }
}

NodeType nodeTypeOf(const Call& call) {
  if (call.kind == CallKind::Copy) return NodeType::Copy;
  return call.kind == CallKind::Memset ? NodeType::Fill : NodeType::Kernel;
}

// The log must not count it as work that was done.
void markCaptured(State& state, Call& call) {
  call.kind = CallKind::Other;
  call.captured = state.serving.captured = true;
}

}  // namespace

Message subjectOf(const Call& call) {
  return call.name == "launch" ? msg("capture.a-launch") : Message::plain(call.name);
}

Finding lostCapture(const Call& call, Status status, Message message, Message advice) {
  return {.code = Code::InvalidLaunch,
          .message = std::move(message),
          .where = call.where,
          .details = {msg("capture.lost", {{"error", captureErrorOf(status)}})},
          .advice = std::move(advice)};
}

void Capture::dependOn(StreamId stream, const std::vector<protocol::Edge>& edges) {
  std::vector<protocol::Edge>& own = next[stream];
  for (const protocol::Edge& edge : edges) {
    if (std::ranges::count(own, edge.from, &protocol::Edge::from) == 0) own.push_back(edge);
  }
}

Capture& Captures::begin(Capture capture) {
  capture.id = ++begun_;
  return captures_[begun_] = std::move(capture);
}

void Captures::end(Capture& capture) { captures_.erase(std::uint64_t{capture.id}); }

void Captures::endAll() {
  captures_.clear();
  draft_.reset();
}

Capture* Captures::of(StreamId stream) {
  for (auto& [id, capture] : captures_) {
    if (capture.next.contains(stream)) return &capture;
  }
  return nullptr;
}

Capture* Captures::withId(std::uint64_t id) {
  const auto found = captures_.find(id);
  return found != captures_.end() ? &found->second : nullptr;
}

Capture* Captures::into(Handle graph) {
  for (auto& [id, capture] : captures_) {
    if (capture.graph == graph) return &capture;
  }
  return nullptr;
}

StreamId Captures::draftStream() {
  if (!draft_) draft_ = state_.schedule.addHiddenStream();
  return *draft_;
}

std::optional<Status> Captures::keep(Call& call, const Operation& operation) {
  if (call.graphLaunch != 0) return {};
  if (call.stream == draft_) {
    state_.notify(&Check::onKeep, call, operation);
    state_.graphs->drafts[call.thread].push_back({call, operation});
    markCaptured(state_, call);
    call.stream = kDefaultStream;
    return Status::Success;
  }
  const NodeType type = nodeTypeOf(call);
  const bool waits = type != NodeType::Kernel && !call.async;
  if (const auto refusal = waits ? refusalOfUncapturable(call) : refusalInStream(call)) {
    return refusal;
  }
  if (of(call.stream) == nullptr) return {};
  state_.notify(&Check::onKeep, call, operation);
  NodeContents contents = NodeContents::of(type, call);
  contents.operations = {{call, operation}};
  keep(call, std::move(contents));
  return Status::Success;
}

void Captures::keep(Call& call, NodeContents contents) {
  Capture& capture = *of(call.stream);
  markCaptured(state_, call);
  Graph* graph = state_.graphs->find(capture.graph);
  if (graph == nullptr) return;  // a body, whose own graph has been destroyed
  std::vector<protocol::Edge>& next = capture.next[call.stream];
  std::erase_if(next,
                [&](const protocol::Edge& edge) { return !graph->nodes.contains(edge.from); });
  next = {{.from = state_.graphs->add(*graph, std::move(contents), next).handle}};
}

Status Captures::refuse(Capture& capture, const Call& call, Status status, Message message,
                        Message advice) {
  if (std::exchange(capture.invalid, true)) return status;
  Finding finding = lostCapture(call, status, std::move(message), std::move(advice));
  relate(finding, capture.where, msg("capture.role.beginning"));
  state_.report(std::move(finding));
  return status;
}

template <class Concerns>
std::optional<Status> Captures::refuseEach(const Call& call, Status status, Concerns concerns) {
  std::optional<Status> refusal;
  for (auto& [id, capture] : captures_) {
    if (!concerns(capture)) continue;
    const bool implicit = status == Status::StreamCaptureImplicit;
    refusal = refuse(capture, call, status,
                     implicit ? msg("capture.default-stream", {{"call", subjectOf(call)}})
                              : msg("capture.unsafe", {{"call", subjectOf(call)}}),
                     implicit ? msg("capture.advice.stream") : msg("capture.advice.outside"));
  }
  return refusal;
}

bool Captures::blocksDefaultStream(const Capture& capture) const {
  return std::ranges::any_of(
      capture.next, [&](const auto& stream) { return state_.schedule.isBlocking(stream.first); });
}

bool Captures::blockDefaultStream() const {
  return std::ranges::any_of(captures_,
                             [&](const auto& each) { return blocksDefaultStream(each.second); });
}

std::optional<Status> Captures::refusalInStream(const Call& call) {
  if (call.stream == kDefaultStream) {
    return refuseEach(call, Status::StreamCaptureImplicit,
                      [&](const Capture& capture) { return blocksDefaultStream(capture); });
  }
  const Capture* capture = of(call.stream);
  if (capture != nullptr && capture->invalid) return Status::StreamCaptureInvalidated;
  return {};
}

std::optional<Status> Captures::refusalOfUncapturable(const Call& call) {
  if (const auto refusal = refusalInStream(call)) return refusal;
  Capture* capture = of(call.stream);
  if (capture == nullptr) return {};
  return refuse(*capture, call, Status::StreamCaptureUnsupported,
                msg("capture.uncapturable", {{"call", call.name}}), msg("capture.advice.outside"));
}

std::optional<Status> Captures::refusalOfUnsafe(const Call& call) {
  if (captures_.empty()) return {};
  const CaptureMode own = threadModes[call.thread];
  return refuseEach(call, Status::StreamCaptureUnsupported, [&](const Capture& capture) {
    if (own == CaptureMode::Relaxed || capture.mode == CaptureMode::Relaxed) return false;
    return capture.thread == call.thread ||
           (own == CaptureMode::Global && capture.mode == CaptureMode::Global);
  });
}

std::optional<Status> Captures::refusalOfWait(const Call& call) {
  if (const auto refusal = refusalOfUncapturable(call)) return refusal;
  return refusalOfUnsafe(call);
}

std::optional<Status> Captures::refusalOfDeviceWait(const Call& call) {
  return refuseEach(call, Status::StreamCaptureUnsupported, [](const Capture&) { return true; });
}

std::optional<Status> Captures::refusalOfWait(const Call& call, const Event& event) {
  if (event.capture == 0) return refusalOfUnsafe(call);
  Capture* capture = withId(event.capture);
  if (capture == nullptr) return Status::InvalidValue;
  return refuse(*capture, call, Status::CapturedEvent, msg("capture.event", {{"call", call.name}}),
                msg("capture.advice.outside"));
}

}  // namespace gridstride::cuda
