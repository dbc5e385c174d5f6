#include <bit>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/checks/check.h"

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
  state.schedule.removeStream(request.call.stream);
  return Status::Success;
}

Status synchronizeStream(State& state, Request<protocol::StreamSync>& request) {
  return state.waitFor(state.schedule.endOf(request.call.stream));
}

Status queryStream(State& state, Request<protocol::StreamQuery>& request) {
  return poll(state, state.schedule.endOf(request.call.stream));
}

Status makeStreamWait(State& state, Request<protocol::StreamWait>& request) {
  const std::optional<Point>& recorded = state.events.at(request.event).recorded;
  if (recorded) state.schedule.addPoint(request.call.stream, state.now, *recorded);
  return Status::Success;
}

Status hintStream(State& state, Request<protocol::StreamHint>& request) {
  state.schedule.addPoint(request.call.stream, state.now);
  return Status::Success;
}

// A callback may use what came before it, and may tell any thread so in ways that we cannot see.
Status beginCallback(State& state, Request<protocol::Callback>& request) {
  state.schedule.stopWatching(state.schedule.addPoint(request.call.stream, state.now));
  state.flushPrinted();
  request.reply.value = static_cast<std::uint64_t>(state.fault);
  const std::uint32_t thread = request.call.thread;
  state.inHostFunction[thread] = std::exchange(state.lastErrors[thread], Status::Success);
  return Status::Success;
}

// It has run on the caller's thread here, but has one of its own on a real machine.
Status endCallback(State& state, Request<protocol::CallbackEnd>& request) {
  const auto caller = state.inHostFunction.extract(request.call.thread);
  if (caller) state.lastErrors[caller.key()] = caller.mapped();
  return Status::Success;
}

Status synchronizeDevice(State& state, Request<protocol::DeviceSync>& /*request*/) {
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
  Event& event = state.events.at(request.event);
  const Point& point =
      event.recorded.emplace(state.schedule.addPoint(request.call.stream, state.now));
  event.logIndex = state.log.size();
  event.entry = state.schedule.lastEntryOf(request.call.stream);
  event.asked = false;
  request.call.device = {point.time, point.time};
  return Status::Success;
}

Status synchronizeEvent(State& state, Request<protocol::EventSync>& request) {
  const std::optional<Point>& recorded = state.events.at(request.event).recorded;
  return recorded ? state.waitFor(*recorded) : Status::Success;
}

Status queryEvent(State& state, Request<protocol::EventQuery>& request) {
  const std::optional<Point>& recorded = state.events.at(request.event).recorded;
  return recorded ? poll(state, *recorded) : Status::Success;
}

Status elapsedTime(State& state, Request<protocol::EventElapsed>& request) {
  Call& call = request.call;
  if (!state.hasEvent(request.start, call) || !state.hasEvent(request.stop, call))
    return Status::InvalidResourceHandle;
  Event &start = state.events.at(request.start), &stop = state.events.at(request.stop);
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
