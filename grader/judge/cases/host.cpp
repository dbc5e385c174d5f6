#include "gridstride/host.h"

#include "base/error.h"
#include "base/target.h"
#include "judge/cases/host_call.h"

namespace gridstride::cases {
namespace {

const char* workOf(const Call& call) {
  if (call.kind == CallKind::Launch || call.kind == CallKind::Library) return "kernel";
  if (call.kind == CallKind::Memset) return "memset";
  if (call.direction == Direction::HostToDevice) return "in";
  return call.direction == Direction::DeviceToHost ? "out" : "copy";
}

Finding exitFinding(const HostRun& run) {
  return {.code = Code::Crash,
          .message = msg("case.exits", {{"status", run.exitStatus}, {"function", run.function}}),
          .where = run.endedAt,
          .advice = msg("case.exits.advice")};
}

}  // namespace

TimeModel usualTimeModel() { return TimeModel::of(kTarget); }

const std::vector<Call>& HostRun::log() const {
  Case::current().skipOnGpu("case.needs-simulator.log");
  return record->session.log();
}

std::vector<Profile> HostRun::profiles() const {
  const std::vector<Call>& calls = log();
  if (!record->optimised) throw Error("profiles() needs a call with .optimised = true");
  std::vector<Profile> profiles;
  for (const Call& call : calls) {
    if (call.launch && call.launch->ran) profiles.push_back(profileOf(call.launch));
  }
  return profiles;
}

void skipUnlessHonoured(Case& owner, const CallOptions& options) {
  if (options.inject) owner.skipOnGpu("case.needs-simulator.failures");
  if (options.timeModel) owner.skipOnGpu("case.needs-simulator.intervals");
  if (options.beforeLaunch || options.afterLaunch || options.onKernelAccess ||
      options.beforeTouch || options.afterTouch) {
    owner.skipOnGpu("case.needs-simulator.launches");
  }
}

HostRun callFunction(const CallOptions& options, const std::string& function,
                     const std::type_info& result, const std::vector<Argument>& arguments) {
  Case& owner = Case::current();
  skipUnlessHonoured(owner, options);

  Signature wanted{typeName(result), function};
  for (const Argument& argument : arguments) {
    wanted.parameters.push_back({typeName(*argument.type), argument.name});
  }
  owner.beginTrying(function, arguments);
  HostCall call(owner, options);
  HostRun run = call.run(call.find(wanted), arguments);
  // A kernel that has failed on its own also spoils the results of the host code that launches it.
  for (const Call& made : run.record->session.log()) {
    if (!made.launch || !owner.bench.faulty.contains(made.launch->kernel)) continue;
    owner.countAs(function, made.launch->kernel, arguments);
    break;
  }
  if (options.judgeMyself) return run;

  owner.print(run.output);
  for (Finding finding : run.record->session.findings()) {
    finding.details.push_back(describeCall(function, arguments));
    owner.add(std::move(finding));
  }
  if (run.ending == HostRun::Ending::Exited) owner.add(exitFinding(run));
  if (run.ending != HostRun::Ending::Returned) owner.end();
  return run;
}

void failReturned(const HostRun& run, const std::string& actual, const std::string& expected) {
  Case& owner = Case::current();
  owner.add(
      {.code = Code::WrongResult,
       .message = msg("result.returned",
                      {{"function", run.function}, {"actual", actual}, {"expected", expected}}),
       .where = run.where,
       .facts = {.function = owner.countsAs(run.function)}});
}

std::string requireFunction(const std::string& function, const std::type_info& result,
                            const std::vector<const std::type_info*>& parameters) {
  Signature wanted{typeName(result), function};
  for (const std::type_info* type : parameters) wanted.parameters.push_back({typeName(*type)});
  Case::current().beginTrying(function, {});
  const CallOptions options;
  return HostCall(Case::current(), options).find(wanted).symbol;
}

Chart timeline(std::string title, const HostRun& run) {
  Chart chart{.kind = ChartKind::Timeline, .title = std::move(title), .xLabel = "ms"};
  std::optional<double> origin;
  for (const Call& call : run.log()) {
    if (!call.device || call.device->length() <= 0) continue;
    if (!origin) origin = call.device->start;
    chart.spans.push_back({toLesson(msg("case.timeline.stream", {{"stream", call.stream}})),
                           toLesson(msg("case.timeline.work", {{"work", workOf(call)}})),
                           call.device->start - *origin, call.device->end - *origin});
  }
  return chart;
}

}  // namespace gridstride::cases

const gridstride::Target& gridstride::runtime::h100() { return kTarget; }
