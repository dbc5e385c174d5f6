#include <utility>

#include "base/error.h"
#include "cuda/calls/request.h"
#include "cuda/checks/check.h"

namespace gridstride::cuda {
namespace {

// A request takes about as long here as this many warp instructions, and one more for so many
// streams and allocations.
constexpr std::uint64_t kRequestCost = 400, kObjectsPerCost = 4;

// Under real clocks, more host work than this between calls is for events to measure.
constexpr std::uint64_t kNotableWorkNs = 200'000;
constexpr std::size_t kMostThreads = 1 << 16;

void catchUpWithHost(State& state, const protocol::Header& header) {
  if (header.hostSteps > state.hostSteps) {
    state.now += (header.hostSteps - state.hostSteps) * state.timeModel.hostStepMs;
    state.hostSteps = header.hostSteps;
  }
  if (!state.options.virtualClocks && header.busyNanoseconds > kNotableWorkNs) {
    state.now += header.busyNanoseconds / 1e6;
  }
}

void carryOut(State& state, const Packet& request) {
  const protocol::Header& header = request.header;
  const auto found = allHandlers().find(header.op);
  if (found == allHandlers().end() || header.thread > kMostThreads) throw ProtocolViolation{};
  const Handler& handler = found->second;
  catchUpWithHost(state, header);
  state.serving = {.perThreadStream = header.perThreadStream != 0};
  Call call{.kind = handler.kind.value_or(CallKind::Other),
            .name = header.name,
            .where = state.channel.lineOf(header.file, header.line),
            .hostSteps = state.hostSteps,
            .host = {state.now, state.now},
            .thread = header.thread};
  const std::uint64_t objects = state.schedule.streamCount() + state.liveRecords.size();
  state.charge(kRequestCost + objects / kObjectsPerCost, call.where);
  if (handler.kind) state.now += state.timeModel.hostMs(call);
  Packet reply = handler.carryOut(state, request, call);
  reply.header.status = static_cast<std::int32_t>(call.status);
  call.host.end = state.now;
  if (call.status != Status::Success && call.status != Status::NotReady &&
      !request.is<protocol::LastError>()) {
    state.lastErrors[call.thread] = call.status;
  }
  if (handler.kind) {
    state.notify(&Check::onCall, call);
    state.addToLog(std::move(call));
  }
  state.notify(&Check::onResume);
  state.channel.reply(reply.header, reply.payload);
}

}  // namespace

std::map<std::uint32_t, Handler>& allHandlers() {
  static std::map<std::uint32_t, Handler> handlers;
  return handlers;
}

Handlers::Handlers(std::initializer_list<Handler> handlers) {
  for (const Handler& handler : handlers) {
    if (!allHandlers().emplace(handler.op, handler).second) throw Error("two handlers have one op");
  }
}

Packet serve(State& state) {
  for (;;) {
    Packet request = state.channel.receive();
    if (!request.is<protocol::Ready>()) {
      carryOut(state, request);
    } else if (state.exit) {
      throw ProtocolViolation{};
    } else {
      return request;
    }
  }
}

}  // namespace gridstride::cuda
