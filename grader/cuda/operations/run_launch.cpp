#include <algorithm>
#include <optional>
#include <utility>

#include "base/machine_memory.h"
#include "cuda/graphs/graphs.h"
#include "cuda/operations/child_terms.h"
#include "cuda/operations/launch_refusal.h"
#include "cuda/operations/repeats.h"
#include "cuda/operations/steps.h"
#include "cuda/resources/stack_limit.h"
#include "cuda/streams/early_start.h"

namespace gridstride::cuda {
namespace {

// Of the kernels' text that waits for the host, however large a buffer the program asks for.
constexpr std::uint64_t kMostPrinted = 64 << 20;

// Setting up a launch's checks takes about as long as this many warp instructions.
constexpr std::uint64_t kLaunchCost = 800;

Status faultOf(device::Outcome outcome) {
  switch (outcome) {
    case device::Outcome::Completed: return Status::Success;
    case device::Outcome::IllegalAddress:
    case device::Outcome::StackOverflow: return Status::IllegalAddress;
    case device::Outcome::MisalignedAddress: return Status::MisalignedAddress;
    case device::Outcome::IllegalInstruction: return Status::IllegalInstruction;
    case device::Outcome::Assertion: return Status::Assert;
    case device::Outcome::Timeout: return Status::LaunchTimeout;
    case device::Outcome::Trap: break;
  }
  return Status::LaunchFailure;
}

// Registered memory stays in the worker, so a kernel works on a mirror of it.
void fillMirrors(State& state, const SourceLine& where) {
  if (state.registeredBytes == 0) return;
  state.charge(state.registeredBytes / 256, where);
  for (const auto& [address, record] : state.liveRecords) {
    if (record->registered)
      state.channel.read(address, {record->mirror.data(), record->mirror.size()});
  }
}

void writeBackMirrors(State& state, const Footprint& footprint) {
  if (state.registeredBytes == 0) return;
  const RangeSet written = footprint.written();
  for (const auto& [address, record] : state.liveRecords) {
    if (!record->registered) continue;
    for (const Range& range : written.ranges()) {
      const std::uint64_t first = std::max(range.begin, address);
      const std::uint64_t end = std::min(range.end, address + record->mirror.size());
      if (first < end)
        state.channel.write(first, {record->mirror.data() + first - address, end - first});
    }
  }
}

std::vector<device::Allocation*> liveMemory(const State& state) {
  std::vector<device::Allocation*> memory;
  memory.reserve(state.liveRecords.size());
  for (const auto& [address, record] : state.liveRecords) memory.push_back(record->allocation);
  for (std::size_t i = 0; i < state.modules.size(); ++i) {
    const device::Program* program = state.modules[i].program;
    for (const ptx::Variable& variable : state.options.modules[i]->variables) {
      if (program == nullptr || variable.managed || variable.space == ptx::Space::Shared) continue;
      if (auto* found = device::Device::variable(*program, variable.name)) memory.push_back(found);
    }
  }
  return memory;
}

device::ChildTerms termsOfChildren(State& state, const LoadedKernel& parent) {
  const auto sharedLimit = [&state](const device::Kernel& child) {
    const auto loaded = std::ranges::find(state.kernels, &child, &LoadedKernel::code);
    return loaded != state.kernels.end() ? std::optional(loaded->dynamicSharedLimit) : std::nullopt;
  };
  device::ChildTerms terms = childTermsFor({.module = *state.options.modules.at(parent.module),
                                            .source = parent.module,
                                            .resources = state.options.resources.get(),
                                            .stackLimit = [&state] { return stackLimit(state); },
                                            .dynamicSharedLimit = sharedLimit});
  terms.pendingLaunches = state.pendingLaunches;
  return terms;
}

// `early` is null unless the kernel may start before the one ahead of it has ended.
Simulation simulate(State& state, const Launch& operation, const SourceLine& where,
                    const Footprint& others, EarlyStart* early) {
  FootprintTracker tracker(others);
  const LoadedKernel& kernel = *operation.kernel;
  device::Launch launch{.shape = operation.shape,
                        .arguments = operation.arguments,
                        .where = where,
                        .cooperative = operation.cooperative,
                        .heapBytes = state.heapBytes,
                        .stackBytes = state.stackBytes,
                        .budget = state.budgetLeft,
                        .count = state.options.count || state.eventsMade > 0,
                        .observers = {&tracker}};
  const device::ChildTerms childTerms = termsOfChildren(state, kernel);
  launch.childTerms = &childTerms;
  if (early != nullptr) launch.observers.push_back(early);
  const std::uint64_t room = std::min(state.printBufferBytes, kMostPrinted);
  bool printed = false, cut = false;
  launch.print = [&](std::string_view text) {
    printed = true;
    cut = cut || state.printed.size() + text.size() > room;
    if (!cut) state.printed += text;
  };
  launch.conditionsSet = &state.graphs->conditionsSet;
  const std::vector<device::Allocation*> memory = liveMemory(state);
  const LaunchContext context{kernel.name, *kernel.code, launch, memory};
  if (state.options.beforeLaunch) state.options.beforeLaunch(context);
  launch.progress = [shown = std::move(launch.progress)](std::uint64_t blocksDone) {
    expectMemoryUse();
    if (shown) shown(blocksDone);
  };
  Resources* resources = state.options.resources.get();
  CallStack* stack = resources != nullptr ? resources->stackOf(codeOf(state, kernel)) : nullptr;
  if (stack != nullptr) stack->begin(stackLimit(state));
  launch.stack = stack;
  if (resources != nullptr && launch.count)
    launch.assembled = resources->assembled(codeOf(state, kernel));
  const bool watched = launch.observers.size() > 1;
  Simulation simulation = state.repeats->run(kernel, launch, watched, others, [&] {
    return Simulation{state.device.run(*kernel.code, launch),
                      tracker.footprint(),
                      tracker.clashes(),
                      tracker.firstLines(),
                      tracker.signalsHost(),
                      printed};
  });
  device::LaunchResult& result = simulation.result;
  if (stack != nullptr) stack->explain(result);
  if (state.options.afterLaunch) state.options.afterLaunch(context, result);
  if (cut && result.outcome == device::Outcome::Completed) {
    state.report({.code = Code::Caution,
                  .message = msg("call.output-cut", {{"name", kernel.name}, {"bytes", room}}),
                  .where = where,
                  .details = {msg("call.print-buffer")},
                  .advice = msg("call.advice.output-cut")});
  }
  state.budgetLeft -= std::min(state.budgetLeft, result.warpInstructions);
  return simulation;
}

}  // namespace

Verdict verdictOn(State& state, const Call& /*call*/, const Launch& launch) {
  const LoadedKernel& kernel = *launch.kernel;
  LaunchTerms terms{kernel.dynamicSharedLimit, launch.cooperative, launch.cudaMajor};
  terms.clusters = launch.clusters;
  if (const auto& resources = state.options.resources) {
    terms.registers =
        resources->limitingRegisters(codeOf(state, kernel), launch.shape, launch.cooperative);
  }
  const auto refusal = refusalOf(kernel.name, *kernel.code, launch.shape, terms);
  return refusal ? Verdict{refusal->status, {refusal->finding}} : Verdict{};
}

Verdict run(State& state, Call& call, const Launch& launch, Work& work) {
  LoadedKernel& kernel = *launch.kernel;
  kernel.sizedStack = true;
  const std::vector<const Work*> beside = state.schedule.unorderedWith(call.stream);
  state.charge(kLaunchCost + beside.size(), call.where);
  fillMirrors(state, call.where);
  const Work* ahead =
      launch.startsEarly ? EarlyStart::kernelAhead(state.schedule, call.stream) : nullptr;
  std::optional<EarlyStart> early;
  if (ahead != nullptr) early.emplace(*ahead);
  Simulation simulation =
      simulate(state, launch, call.where, footprintOf(beside), early ? &*early : nullptr);
  device::LaunchResult& result = simulation.result;
  if (early) {
    for (Finding& finding : early->findings(launch.shape, call.where))
      state.report(std::move(finding));
  }

  work.what = msg("session.kernel", {{"name", kernel.name}});
  work.footprint = std::move(simulation.footprint);
  work.clashes = std::move(simulation.clashes);
  work.firstLines = std::move(simulation.firstLines);
  const bool atomics = kernel.sharesAtomics && !work.footprint[device::AccessKind::Atomic].empty();
  work.watched = !atomics && !simulation.signalsHost && work.footprint.reachesHost();
  for (const Finding& finding : result.findings) {
    if (finding.code == Code::UninitializedRead) work.undefinedReads.push_back(finding.where);
  }
  for (Finding& caution : result.cautions) state.report(std::move(caution));
  writeBackMirrors(state, work.footprint);
  state.printedErrors += result.errorOutput;
  state.fault = faultOf(result.outcome);
  if (state.fault != Status::Success && !result.findings.empty())
    result.findings.back().facts.fatal = true;

  const std::shared_ptr<LaunchRecord> record = launch.newRecord();
  record->ran = true;
  record->first = !std::exchange(kernel.hasRun, true);
  record->result = {result.counters, std::move(result.lines)};
  recordWork(*record, result.workload, work.footprint);
  call.launch = record;
  return {Status::Success, std::move(result.findings)};
}

}  // namespace gridstride::cuda
