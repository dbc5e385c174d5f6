#include "cuda/operations/operation.h"

#include <algorithm>
#include <utility>

#include "cuda/checks/check.h"
#include "cuda/graphs/captures.h"
#include "cuda/graphs/graphs.h"
#include "cuda/operations/steps.h"

namespace gridstride::cuda {
namespace {

Status deliver(State& state, const Call& call, Verdict verdict) {
  for (Finding& finding : verdict.findings) {
    finding.where = call.where;
    state.report(std::move(finding));
  }
  return verdict.status;
}

Engine engineOf(const Call& call) {
  if (call.kind != CallKind::Copy) return Engine::Compute;
  if (call.direction == Direction::HostToDevice) return Engine::Upload;
  if (call.direction == Direction::DeviceToHost) return Engine::Download;
  return call.direction == Direction::DeviceToDevice ? Engine::Compute : Engine::None;
}

}  // namespace

Status check(State& state, const Call& call, const Operation& operation) {
  const auto judge = [&](const auto& each) { return verdictOn(state, call, each); };
  Verdict verdict = std::visit(judge, operation);
  // What a graph allocates exists only when it runs, and then this is asked again.
  if (state.graphs->hasMemory && call.graphLaunch == 0 && state.captures->keeps(call.stream) &&
      std::ranges::count(verdict.findings, Code::UseAfterFree, &Finding::code) != 0) {
    return Status::Success;
  }
  return deliver(state, call, std::move(verdict));
}

Status enqueue(State& state, Call& call, const Operation& operation) {
  if (const auto kept = state.captures->keep(call, operation)) return *kept;
  if (state.fault != Status::Success) return Status::Success;
  state.notify(&Check::beforeRun, call, operation);
  Work work = Work::of(call);
  Verdict verdict =
      std::visit([&](const auto& each) { return run(state, call, each, work); }, operation);
  if (verdict.status != Status::Success) return deliver(state, call, std::move(verdict));

  state.notify(&Check::onQueue, call, work);
  for (Finding& finding : verdict.findings) {
    state.notify(&Check::onKernelFinding, work, finding);
    state.report(std::move(finding));
  }
  if (state.fault == Status::LaunchTimeout) {
    throw Stop{{.kind = Ending::Kind::TimedOut, .where = call.where}};
  }
  state.notify(&Check::afterRun, call, operation);
  const double duration = state.timeModel.deviceMs(call);
  call.device = state.schedule.enqueue(std::move(work), engineOf(call), duration, state.now);
  return Status::Success;
}

}  // namespace gridstride::cuda
