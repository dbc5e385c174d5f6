#include "cuda/graphs/captured_calls.h"

#include <utility>

#include "cuda/graphs/captures.h"
#include "cuda/graphs/graphs.h"

namespace gridstride::cuda {
namespace {

Status keepEventNode(State& state, Call& call, NodeType type, Handle event) {
  if (state.captures->of(call.stream) == nullptr) return Status::IllegalState;
  NodeContents contents = NodeContents::of(type, call);
  contents.event = event;
  state.captures->keep(call, std::move(contents));
  return Status::Success;
}

// The stream joins the capture in which the event was recorded, if it is not yet in it.
Status followCapturedEvent(State& state, const Call& call, Handle event) {
  Captures& captures = *state.captures;
  Capture* from = captures.withId(state.events.at(event).capture);
  if (from == nullptr) return Status::InvalidValue;
  if (call.stream == kDefaultStream) {
    return captures.refuse(*from, call, Status::StreamCaptureImplicit,
                           msg("capture.default-stream", {{"call", call.name}}),
                           msg("capture.advice.stream"));
  }
  if (Capture* own = captures.of(call.stream); own != nullptr && own != from) {
    from->invalid = true;
    return captures.refuse(*own, call, Status::StreamCaptureMerge, msg("capture.merge"),
                           msg("capture.advice.merge"));
  }
  if (from->invalid) return Status::StreamCaptureInvalidated;
  from->dependOn(call.stream, from->events[event]);
  return Status::Success;
}

}  // namespace

std::optional<Status> captureRecord(State& state, Call& call, Handle event, bool external) {
  if (const auto refusal = state.captures->refusalInStream(call)) return refusal;
  if (external) return keepEventNode(state, call, NodeType::RecordEvent, event);
  Capture* capture = state.captures->of(call.stream);
  if (capture == nullptr) return {};
  capture->events[event] = capture->next[call.stream];
  state.events.at(event).capture = capture->id;
  call.kind = CallKind::Other;
  call.captured = true;
  return Status::Success;
}

std::optional<Status> captureWait(State& state, Call& call, Handle event, bool external) {
  Captures& captures = *state.captures;
  if (const auto refusal = captures.refusalInStream(call)) return refusal;
  if (external) return keepEventNode(state, call, NodeType::WaitEvent, event);
  if (state.events.at(event).capture != 0) return followCapturedEvent(state, call, event);
  Capture* capture = captures.of(call.stream);
  if (capture == nullptr || !state.events.at(event).recorded) return {};
  return captures.refuse(*capture, call, Status::StreamCaptureIsolation, msg("capture.isolation"),
                         msg("capture.advice.isolation"));
}

std::optional<Status> captureHostFunction(State& state, Call& call, std::uint64_t function,
                                          std::uint64_t data) {
  Captures& captures = *state.captures;
  if (function == 0) return captures.refusalOfUncapturable(call);
  if (const auto refusal = captures.refusalInStream(call)) return refusal;
  if (captures.of(call.stream) == nullptr) return {};
  captures.keep(call, hostNode(state, call, function, data));
  return Status::Success;
}

std::optional<Status> captureAllocation(State& state, Call& call, AllocationRecord*& made) {
  Captures& captures = *state.captures;
  if (const auto refusal = call.async ? captures.refusalInStream(call) : std::nullopt)
    return refusal;
  if (!call.async || captures.of(call.stream) == nullptr) return captures.refusalOfUnsafe(call);
  if (call.bytes == 0) return Status::Success;
  std::optional<NodeContents> contents = allocationNode(state, call, call.bytes);
  if (!contents) return Status::MemoryAllocation;
  made = contents->memory;
  captures.keep(call, std::move(*contents));
  return Status::Success;
}

std::optional<Status> captureFree(State& state, Call& call, std::uint64_t address) {
  Captures& captures = *state.captures;
  if (const auto refusal = call.async ? captures.refusalInStream(call) : std::nullopt)
    return refusal;
  const Capture* capture = call.async ? captures.of(call.stream) : nullptr;
  if (capture == nullptr) return captures.refusalOfUnsafe(call);
  if (address == 0) return Status::Success;
  std::optional<NodeContents> contents = freeNode(state, call, capture->graph, address);
  if (!contents) return Status::InvalidValue;
  captures.keep(call, std::move(*contents));
  return Status::Success;
}

NodeContents hostNode(State& state, const Call& call, std::uint64_t function, std::uint64_t data) {
  NodeContents contents = NodeContents::of(NodeType::Host, call);
  contents.function = function;
  contents.data = data;
  if (data != 0 && state.allocationAt(data) == nullptr)
    contents.dataObject = state.hostObjectAt(data);
  return contents;
}

std::optional<NodeContents> allocationNode(State& state, const Call& call, std::uint64_t bytes) {
  device::Memory& memory = state.device.memory();
  device::Allocation* made =
      memory.allocate(device::MemoryKind::Device, bytes, {.allocatedAt = call.where});
  if (made == nullptr) return {};
  memory.release(*made, {});
  state.graphs->hasMemory = true;
  NodeContents contents = NodeContents::of(NodeType::Allocate, call);
  contents.memory = &(state.records[made] = {.allocation = made, .pool = protocol::kGraphPool});
  return contents;
}

std::optional<NodeContents> freeNode(State& state, const Call& call, Handle graph,
                                     std::uint64_t address) {
  AllocationRecord* record = state.recordOf(state.allocationAt(address));
  Finding finding{.code = Code::BadFree,
                  .where = call.where,
                  .details = {msg("copy.call-fails", {{"error", "cudaErrorInvalidValue"}})}};
  if (record == nullptr || record->pool != protocol::kGraphPool ||
      bitsOf(record->allocation->base()) != address) {
    finding.message = msg("graph.free-of-other", {{"call", call.name}});
    finding.advice = msg("graph.advice.free-of-other");
  } else if (record->freeingGraphs.contains(graph) ||
             record->freeingGraphs.contains(record->graph)) {
    finding.message = msg("graph.freed-twice", {{"name", state.nameOf(*record->allocation)}});
    finding.advice = msg("graph.advice.freed-twice");
  } else {
    NodeContents contents = NodeContents::of(NodeType::Free, call);
    contents.memory = record;
    return contents;
  }
  state.report(std::move(finding));
  return {};
}

}  // namespace gridstride::cuda
