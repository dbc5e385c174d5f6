#include <bit>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/checks/check.h"
#include "cuda/graphs/captured_calls.h"
#include "cuda/graphs/captures.h"

namespace gridstride::cuda {
namespace {

constexpr std::size_t kMostStreams = 1 << 14, kMostEvents = 1 << 17;

// After this many, the host is taken to be polling in a loop, and the clock skips to the loop's
// end.
constexpr int kPollsInVain = 3;

// A query that answers "finished" tells the host as much as waiting does.
Status poll(State& state, const Point& point) {
  if (point.time > state.now && ++state.pollsInVain <= kPollsInVain) return Status::NotReady;
  state.pollsInVain = 0;
  return state.waitFor(point);
}

Status createStream(State& state, Request<protocol::StreamCreate>& request) {
  // Only destroyed streams that the host never waited for can be cleared away.
  Schedule& schedule = state.schedule;
  if (schedule.streamCount() > kMostStreams) schedule.reach(schedule.everything());
  if (schedule.streamCount() > kMostStreams) {
    state.exceed(kMostStreams, "streams", request.call.where);
  }
  request.call.stream = state.schedule.addStream(request.nonBlocking == 0);
  request.reply.value = kStreamHandles + request.call.stream;
  return Status::Success;
}

Status destroyStream(State& state, Request<protocol::StreamDestroy>& request) {
  if (request.stream <= protocol::kPerThreadStream) return Status::InvalidResourceHandle;
  Capture* capture = state.captures->of(request.call.stream);
  if (capture != nullptr && capture->origin == request.call.stream) state.captures->end(*capture);
  state.schedule.removeStream(request.call.stream);
  return Status::Success;
}

Status synchronizeStream(State& state, Request<protocol::StreamSync>& request) {
  if (const auto refusal = state.captures->refusalOfWait(request.call)) return *refusal;
  return state.waitFor(state.schedule.endOf(request.call.stream));
}

Status queryStream(State& state, Request<protocol::StreamQuery>& request) {
  if (const auto refusal = state.captures->refusalOfWait(request.call)) return *refusal;
  return poll(state, state.schedule.endOf(request.call.stream));
}

Status makeStreamWait(State& state, Request<protocol::StreamWait>& request) {
  if (const auto kept = captureWait(state, request.call, request.event, request.external != 0)) {
    return *kept;
  }
  const std::optional<Point>& recorded = state.events.at(request.event).recorded;
  if (recorded) state.schedule.addPoint(request.call.stream, state.now, *recorded);
  return Status::Success;
}

Status hintStream(State& state, Request<protocol::StreamHint>& request) {
  if (const auto refusal = state.captures->refusalOfUncapturable(request.call)) return *refusal;
  state.schedule.addPoint(request.call.stream, state.now);
  return Status::Success;
}

Status beginCallback(State& state, Request<protocol::Callback>& request) {
  Call& call = request.call;
  if (const auto kept = captureHostFunction(state, call, request.function, request.data)) {
    request.reply.captured = 1;
    return *kept;
  }
  state.beginHostFunction(call.thread, state.schedule.addPoint(call.stream, state.now));
  request.reply.fault = static_cast<std::uint64_t>(state.fault);
  return Status::Success;
}

Status endCallback(State& state, Request<protocol::CallbackEnd>& request) {
  state.endHostFunction(request.call.thread);
  return Status::Success;
}

Status synchronizeDevice(State& state, Request<protocol::DeviceSync>& request) {
  if (const auto refusal = state.captures->refusalOfDeviceWait(request.call)) return *refusal;
  return state.waitFor(state.schedule.everything());
}

Status createEvent(State& state, Request<protocol::EventCreate>& request) {
  if (state.events.size() >= kMostEvents) state.exceed(kMostEvents, "events", request.call.where);
  request.reply.value = kEventHandles + ++state.eventsMade;
  state.events[request.reply.value].timed = request.timed != 0;
  return Status::Success;
}

Status destroyEvent(State& state, Request<protocol::EventDestroy>& request) {
  state.events.erase(request.event);
  return Status::Success;
}

Status recordEvent(State& state, Request<protocol::EventRecord>& request) {
  if (const auto kept = captureRecord(state, request.call, request.event, request.external != 0)) {
    return *kept;
  }
  state.record(state.events.at(request.event), request.call);
  return Status::Success;
}

Status synchronizeEvent(State& state, Request<protocol::EventSync>& request) {
  const Event& event = state.events.at(request.event);
  if (const auto refusal = state.captures->refusalOfWait(request.call, event)) return *refusal;
  const std::optional<Point>& recorded = event.recorded;
  return recorded ? state.waitFor(*recorded) : Status::Success;
}

Status queryEvent(State& state, Request<protocol::EventQuery>& request) {
  const Event& event = state.events.at(request.event);
  if (const auto refusal = state.captures->refusalOfWait(request.call, event)) return *refusal;
  const std::optional<Point>& recorded = event.recorded;
  return recorded ? poll(state, *recorded) : Status::Success;
}

Status elapsedTime(State& state, Request<protocol::EventElapsed>& request) {
  Call& call = request.call;
  if (!state.hasEvent(request.start, call) || !state.hasEvent(request.stop, call))
    return Status::InvalidResourceHandle;
  Event &start = state.events.at(request.start), &stop = state.events.at(request.stop);
  for (const std::uint64_t capture : {start.capture, stop.capture}) {
    if (capture == 0) continue;
    return state.captures->withId(capture) != nullptr ? Status::CapturedEvent
                                                      : Status::InvalidValue;
  }
  if (!start.recorded || !stop.recorded || !start.timed || !stop.timed)
    return Status::InvalidResourceHandle;
  state.notify(&Check::onElapsedTime, call, start, stop);
  // Even an idle card takes a moment to reach an event. This also shows who would ask again.
  if (!std::exchange(stop.asked, true) && !state.schedule.isKnownPast(stop.entry)) {
    return Status::NotReady;
  }
  const Point &first = *start.recorded, &last = *stop.recorded;
  const Status status = poll(state, first.time > last.time ? first : last);
  if (status != Status::Success) return status;
  state.schedule.reach(first);
  state.schedule.reach(last);
  call.startRecord = start.logIndex;
  call.stopRecord = stop.logIndex;
  call.elapsedMs = static_cast<float>(last.time - first.time);
  request.reply.value = std::bit_cast<std::uint32_t>(call.elapsedMs);
  return Status::Success;
}

const Handlers kStreamCalls{
    {createStream, CallKind::Other},
    {destroyStream, CallKind::Other},
    {synchronizeStream, CallKind::Sync},
    {queryStream, CallKind::Other},
    {makeStreamWait, CallKind::Other},
    {hintStream, CallKind::Other},
    {beginCallback, CallKind::Other},
    {synchronizeDevice, CallKind::Sync},
    {createEvent, CallKind::Other},
    {destroyEvent, CallKind::Other},
    {recordEvent, CallKind::EventRecord},
    {synchronizeEvent, CallKind::Sync},
    {queryEvent, CallKind::Other},
    {elapsedTime, CallKind::ElapsedTime},
    {endCallback},
};

}  // namespace
}  // namespace gridstride::cuda
