// The program's clocks, errors and end.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "cuda/calls/request.h"

namespace gridstride::cuda {
namespace {

Status stuck(State& /*state*/, Request<protocol::Stuck>& request) {
  throw Stop{{.kind = Ending::Kind::TimedOut, .where = request.call.where}};
}

Status noteExit(State& state, Request<protocol::Exit>& request) {
  state.exit = {.kind = Ending::Kind::Exited, .where = request.call.where};
  return Status::Success;
}

Status lacks(State& /*state*/, Request<protocol::Lacks>& request) {
  const SourceLine& where = request.call.where;
  throw Error(fmt::format(
      "{}the simulator does not have {}. That is a limit of the grader, not a mistake in the "
      "program; `grader read docs/run.md` lists the calls that it has",
      where ? fmt::format("{}:{}: ", where.file, where.line) : "", request.call.name));
}

Status noSuchFile(State& state, Request<protocol::NoSuchFile>& request) {
  const std::string& path = request.payload;
  if (state.options.onMissingFile && path.size() <= protocol::kMaxFileName) {
    state.options.onMissingFile(path);
  }
  return Status::Success;
}

Status readClock(State& /*state*/, Request<protocol::ReadClock>& request) {
  request.reply.value = std::min(request.call.host.start * 1e6 + 0.5, 1e18);
  return Status::Success;
}

Status passTime(State& state, Request<protocol::Sleep>& request) {
  state.now += request.nanoseconds / 1e6;
  return Status::Success;
}

Status passOn(State& state, Request<protocol::Report>& request) {
  return request.meetsFault != 0 && state.faultSeen ? state.fault
                                                    : static_cast<Status>(request.status);
}

Status lastError(State& state, Request<protocol::LastError>& request) {
  Status& last = state.lastErrors[request.call.thread];
  return request.clear != 0 ? std::exchange(last, Status::Success) : last;
}

const Handlers kProgramCalls{stuck,
                             noteExit,
                             lacks,
                             noSuchFile,
                             {readClock, CallKind::Clock, AfterFault::GoesOn},
                             {passTime, CallKind::Sleep, AfterFault::GoesOn},
                             {passOn, CallKind::Other, AfterFault::GoesOn},
                             {lastError, CallKind::Other, AfterFault::GoesOn}};

}  // namespace
}  // namespace gridstride::cuda
