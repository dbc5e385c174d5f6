#include "judge/cases/host_call.h"

#include <algorithm>
#include <bit>
#include <csignal>
#include <deque>

#include "base/error.h"
#include "cuda/session/setup.h"

namespace gridstride::cases {
namespace {

// Host code chooses how much its kernels reach, so the memory that checks them has a limit.
constexpr std::uint64_t kLeastShadowBytes = 256 << 20, kShadowBytesOfAByte = 32;

Signature hostSignature(const cuda::HostFunction& function) {
  Signature signature{function.result, function.name, splitParameters(function.parameters),
                      function.where};
  const std::size_t named = std::min(function.parameterNames.size(), signature.parameters.size());
  for (std::size_t i = 0; i < named; ++i) signature.parameters[i].name = function.parameterNames[i];
  return signature;
}

// Calls a lesson's hook, if it has one, with the public view of the launch.
void callHook(const auto& hook, const cuda::LaunchContext& launch, const auto&... more) {
  if (!hook) return;
  LaunchContext context{
      launch.name,
      {.kernel = launch.name, .shape = launch.launch.shape, .arguments = launch.launch.arguments}};
  std::deque<DeviceMemory> memory;
  for (device::Allocation* each : launch.memory)
    context.memory.push_back(&memory.emplace_back(*each));
  hook(context, more...);
}

}  // namespace

void HostCall::AccessHook::onAccess(const device::Access& access) {
  const device::MemoryKind kind = access.allocation.kind();
  if (!isGlobal(kind)) return;
  hook({.where = access.site.where,
        .bytes = std::uint64_t{access.bytes} * std::popcount(access.lanes),
        .writes = access.kind != device::AccessKind::Read,
        .pinned = kind == device::MemoryKind::Pinned});
}

HostCall::HostCall(Case& owner, const CallOptions& options,
                   const std::function<void(cuda::SessionOptions&)>& adjust)
    : case_(owner),
      options_(options),
      buffers_(owner),
      touched_(options.beforeTouch, options.afterTouch) {
  accessHook_.hook = options.onKernelAccess;
  if (const auto timeout = owner.bench.reasonToGiveUp()) owner.endWith(*timeout);
  const bool optimised = &owner.program(options.optimised) == &owner.bench.job().optimised;
  cuda::SessionOptions session = sessionOptions();
  if (adjust) adjust(session);
  if (owner.interfere) owner.interfere(session);
  record_ = std::make_shared<HostRun::Record>(std::move(session), optimised);
  if (owner.recorder) owner.kept.push_back(record_);
}

cuda::SessionOptions HostCall::sessionOptions() {
  Workbench& bench = case_.bench;
  const exchange::Job& job = bench.job();
  const exchange::Program& program = case_.program(options_.optimised);
  if (program.object.empty()) {
    throw Error("it calls host code; give the lesson `kind: host` or `program` in course.yaml");
  }
  cuda::SessionOptions session =
      cuda::optionsToRun({.backend = job.backend,
                          .object = program.object,
                          .cudaLibrary = job.cudaLibrary,
                          .runtimeFiles = {job.runtimeFiles.begin(), job.runtimeFiles.end()},
                          .sources = program.sources});
  if (!bench.onGpu()) session.modules = bench.modulesOf(program);
  session.unconfined = job.mustConfine ? sandbox::Unconfined::Refuse : sandbox::Unconfined::GoOn;
  session.limits = bench.workerLimits();
  session.budget = bench.instructionBudget();
  session.resources = bench.resources();
  session.inject = options_.inject;
  session.wholeProgram = false;
  session.forbidden = job.forbidden;
  // What an injected failure leaves unwritten is not the student's doing.
  session.findsUndefinedOnHost = !bench.onGpu() && &program != &job.optimised && !options_.inject;
  session.timeModel = options_.timeModel;
  session.beforeLaunch = [this](const cuda::LaunchContext& context) {
    context.launch.shadowBytes = kLeastShadowBytes;
    for (const auto& [buffer, place] : placed_) {
      context.launch.shadowBytes += kShadowBytesOfAByte * buffer->bytes.size();
    }
    callHook(options_.beforeLaunch, context);
    if (accessHook_.hook) context.launch.observers.push_back(&accessHook_);
    if (touched_.wanted()) context.launch.observers.push_back(&touched_);
    if (options_.quick) return;
    buffers_.begin(context.name, context.launch, record_->session.device()->memory(),
                   options_.recordWriters);
  };
  session.afterLaunch = [this](const cuda::LaunchContext& context,
                               const device::LaunchResult& result) {
    if (!options_.quick) buffers_.end(result);
    callHook(options_.afterLaunch, context, result);
  };
  return session;
}

cuda::HostFunction HostCall::find(const Signature& wanted) {
  cuda::Session& session = record_->session;
  std::vector<cuda::HostFunction> functions = session.functions(wanted.name);
  for (const cuda::HostFunction& function : functions) {
    if (sameTypes(hostSignature(function), wanted)) return function;
  }
  if (functions.empty()) functions = session.functions();

  const cuda::Ending& ending = session.ending();
  if (ending.kind != cuda::Ending::Kind::Returned) {
    if (ending.kind == cuda::Ending::Kind::TimedOut) case_.noteTimeout(ending.wallClock);
    for (const Finding& finding : session.findings()) case_.add(finding);
    if (!session.findings().empty()) case_.end();
    case_.endWith(
        {Code::Crash, msg("case.exits-early", {{"function", wanted.name}}), ending.where});
  }
  std::vector<Signature> defined;
  std::ranges::transform(functions, std::back_inserter(defined), hostSignature);
  const exchange::Job& job = case_.bench.job();
  case_.endWith(missingFunction(wanted, defined, job.fileName, job.source));
}

std::uint64_t HostCall::place(const std::shared_ptr<BufferState>& buffer) {
  cuda::Session& session = record_->session;
  const auto [entry, isNew] = placed_.try_emplace(buffer.get());
  if (isNew) (buffer->onDevice ? record_->deviceBytes : record_->hostBytes) += buffer->bytes.size();
  if (isNew && buffer->onDevice) {
    const auto device = session.deviceBuffer(buffer->name, buffer->bytes.size(), buffer->bytes,
                                             buffer->debugType());
    if (device.allocation != nullptr) buffers_.place(buffer, *device.allocation);
    entry->second = device;
  } else if (isNew) {
    entry->second = session.hostBuffer(buffer->name, buffer->bytes, buffer->debugType());
  }
  return std::visit([](const auto& where) { return where.address; }, entry->second);
}

void HostCall::collect(const Argument::Pointer& pointer) {
  const device::Allocation* allocation = buffers_.find(pointer.buffer);
  if (allocation != nullptr && !allocation->freedAt()) return buffers_.collect(pointer);
  const BufferState& buffer = *pointer.buffer;
  cuda::Session& session = record_->session;
  auto contents =
      std::visit([&](const auto& where) { return session.read(where); }, placed_.at(&buffer));
  // It cannot be read after a fault, and must not then keep the results of an earlier run.
  if (contents.size() != buffer.bytes.size()) {
    contents = pointer.constant ? buffer.bytes : std::vector(buffer.bytes.size(), kPoison);
  }
  buffers_.collect(pointer, std::move(contents), session.log());
}

HostRun HostCall::run(const cuda::HostFunction& function, const std::vector<Argument>& arguments) {
  cuda::Session& session = record_->session;
  const auto bytes = bytesOf(arguments, [this](const auto& buffer) { return place(buffer); });
  const cuda::Ending ending = session.call(function, bytes);
  if (ending.kind == cuda::Ending::Kind::Returned) {
    for (const Argument::Pointer& pointer : pointersOf(arguments)) {
      pointer.buffer->run = describeCall(function.name, arguments);
      collect(pointer);
    }
  }
  return conclude(function, ending);
}

HostRun HostCall::runMain(const std::vector<std::string>& words) {
  const std::vector<cuda::HostFunction> mains = record_->session.functions("main");
  return conclude(mains.empty() ? cuda::HostFunction{"main"} : mains.front(),
                  record_->session.runMain(words));
}

HostRun HostCall::conclude(const cuda::HostFunction& function, const cuda::Ending& ending) {
  cuda::Session& session = record_->session;
  session.finish();
  if (session.ending().kind == cuda::Ending::Kind::TimedOut) {
    case_.noteTimeout(session.ending().wallClock);
  }
  // So the system ends a process when memory runs out, which a quieter machine may not do.
  // Filling memory takes as long as an endless loop, so later cases get as little time.
  if (ending.kind == cuda::Ending::Kind::Crashed && ending.status == 128 + SIGKILL) {
    case_.noteTimeout(true);
  }
  for (const Finding& caution : session.cautions()) case_.add(caution);
  for (const Call& call : session.log()) {
    if (call.launch) case_.noteLaunch(*call.launch, call.where, true);
  }
  std::vector<PlainFinding> findings;
  for (const Finding& finding : session.findings()) findings.push_back(toLesson(finding));
  return {.function = function.name,
          .ending = ending.kind,
          .exitStatus = ending.status,
          .endedAt = ending.where,
          .where = function.where,
          .findings = std::move(findings),
          .output = session.standardOutput() + session.standardError(),
          .returned = ending.value,
          .record = record_};
}

Message describeCall(const std::string& function, const std::vector<Argument>& arguments) {
  const std::string scalars = describeScalars(arguments);
  if (scalars.empty()) return {};
  return msg("case.call-for", {{"function", function}, {"scalars", scalars}});
}

}  // namespace gridstride::cases
