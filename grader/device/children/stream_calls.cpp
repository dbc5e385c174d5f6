// Streams and events in a kernel.
#include <algorithm>
#include <utility>

#include "device/children/runtime_call.h"

namespace gridstride::device {
namespace {

// Handles, as NVIDIA's headers have them. 0 and 1 are the block's own stream.
constexpr std::uint64_t kThreadsStream = 2, kTailStream = 3, kForgottenStream = 4;
constexpr std::uint64_t kFirstHandle = 0x5d00'0000'0000;
constexpr std::uint64_t kOfABlock = std::uint64_t{1} << 62, kOfAThread = std::uint64_t{2} << 62;

constexpr std::uint64_t kNonBlockingFlag = 1, kDisableTimingFlag = 2;

// Setting up a launch's checks takes about as long as this many warp instructions.
constexpr std::uint64_t kStepsForALaunch = 800;

std::uint64_t newHandle(GridTree& tree) { return kFirstHandle + ++tree.handlesMade; }

// Its key among the running grid's streams. Nothing, and a finding, for any other grid's.
std::optional<std::uint64_t> streamWith(const Caller& caller, std::uint64_t handle) {
  const WarpId warp = caller.cursor.warp.id;
  if (handle < kThreadsStream) return kOfABlock | warp.block;
  if (handle == kThreadsStream)
    return kOfAThread | warp.block << 10 | (warp.firstThread + caller.lane);
  if (handle == kTailStream) return handle;
  if (handle == kForgottenStream) return newHandle(treeOf(caller));
  if (treeOf(caller).running.streams.contains(handle)) return handle;
  reportCall(caller, {.code = Code::InvalidLaunch,
                      .message = msg("child.foreign-stream"),
                      .details = {msg("child.foreign-stream.scope")},
                      .advice = msg("child.advice.foreign-stream")});
  return {};
}

// Null for a stream that takes no events.
StreamClock* clockForEvents(const Caller& caller, std::uint64_t handle) {
  if (handle == kTailStream || handle == kForgottenStream) return nullptr;
  const auto stream = streamWith(caller, handle);
  return stream ? &treeOf(caller).running.streams[*stream] : nullptr;
}

RuntimeError createHandle(const Caller& caller, std::map<std::uint64_t, StreamClock>& all) {
  const std::uint64_t handle = newHandle(treeOf(caller));
  all[handle];
  caller.write(Address{caller.argument(0)}, handle, sizeof handle);
  return RuntimeError::None;
}

RuntimeError createStream(const Caller& caller) {
  if (caller.argument(1) > kNonBlockingFlag) return RuntimeError::InvalidValue;
  return createHandle(caller, treeOf(caller).running.streams);
}

RuntimeError createEvent(const Caller& caller) {
  if ((caller.argument(1) & kDisableTimingFlag) == 0) return RuntimeError::InvalidValue;
  return createHandle(caller, treeOf(caller).running.events);
}

// What has been queued goes on, and a card may keep the handle good for long.
RuntimeError destroyHandle(const Caller& caller) {
  return caller.argument(0) > kForgottenStream ? RuntimeError::None : RuntimeError::InvalidValue;
}

RuntimeError recordEvent(const Caller& caller) {
  auto& events = treeOf(caller).running.events;
  const auto event = events.find(caller.argument(0));
  const StreamClock* stream = clockForEvents(caller, caller.argument(1));
  if (event == events.end() || stream == nullptr) return RuntimeError::InvalidValue;
  event->second = *stream;
  return RuntimeError::None;
}

RuntimeError awaitEvent(const Caller& caller) {
  const auto& events = treeOf(caller).running.events;
  const auto event = events.find(caller.argument(1));
  StreamClock* stream = clockForEvents(caller, caller.argument(0));
  if (event == events.end() || stream == nullptr) return RuntimeError::InvalidValue;
  caller.cursor.execution.steps += event->second.size();
  for (const auto& [other, count] : event->second) {
    (*stream)[other] = std::max((*stream)[other], count);
  }
  return RuntimeError::None;
}

constexpr SystemFunction kStreamFunctions[] = {
    {"__cudaCDP2StreamCreateWithFlags", 2, keepingError<createStream>},
    {"__cudaCDP2StreamDestroy", 1, keepingError<destroyHandle>},
    {"__cudaCDP2StreamWaitEvent", 3, keepingError<awaitEvent>},
    {"__cudaCDP2EventCreateWithFlags", 2, keepingError<createEvent>},
    {"__cudaCDP2EventRecord", 2, keepingError<recordEvent>},
    {"__cudaCDP2EventRecordWithFlags", 3, keepingError<recordEvent>},
    {"__cudaCDP2EventDestroy", 1, keepingError<destroyHandle>},
};
const SystemFunctions kStreamCalls{kStreamFunctions};

}  // namespace

RuntimeError queueInStream(const Caller& caller, Grid work, std::uint64_t handle) {
  GridTree& tree = treeOf(caller);
  const auto stream = streamWith(caller, handle);
  if (!stream) return RuntimeError::InvalidValue;
  StreamClock& clock = tree.running.streams[*stream];
  clock.try_emplace(*stream);
  caller.cursor.execution.steps += kStepsForALaunch + clock.size();
  work.launcher = tree.order().launcherOf(caller.cursor.siteOf(caller.step), caller.cursor.warp.id,
                                          caller.lane);
  work.tail = handle == kTailStream;
  work.stream = *stream;
  work.after = clock;
  if (!tree.queue(std::move(work))) return RuntimeError::PendingCountExceeded;
  ++clock[*stream];
  return RuntimeError::None;
}

}  // namespace gridstride::device
