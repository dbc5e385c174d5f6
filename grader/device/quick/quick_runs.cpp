#include "device/quick/quick_runs.h"

#include <algorithm>

#include "base/cores.h"
#include "base/error.h"
#include "device/engine/execution.h"
#include "device/memory/storage.h"
#include "device/quick/crew.h"

namespace gridstride::device::quick {
namespace {

// A backup may keep this much in memory, or this part of what the device holds.
constexpr std::uint64_t kLeastBackupBytes = 64 << 20, kBackupShare = 4;

// Each retry may learn of only one access, so once they have cost this much, the next watches all.
constexpr std::uint64_t kMostStepsLost = 1 << 20, kStepsOfARetry = 1 << 14;

// What all threads did to one allocation.
struct Combined {
  Allocation* allocation = nullptr;
  std::array<ByteSet, kKindsOfAccess> touched;
  std::array<Region::First, kKindsOfAccess> first;
  Writes writes;
  bool races = false;

  void add(Region& region) {
    allocation = region.allocation;
    for (const AccessKind kind : {AccessKind::Write, AccessKind::Atomic}) {
      races = races || region.fetched.meets(region.touched[indexOf(kind)]);
    }
    region.touched[indexOf(AccessKind::Read)].add(std::move(region.fetched));
    for (std::size_t ours = 0; ours < kKindsOfAccess; ++ours) {
      for (std::size_t theirs = 0; theirs < kKindsOfAccess; ++theirs) {
        races = races || (ours != theirs && touched[ours].meets(region.touched[theirs]));
      }
    }
    const std::size_t written = indexOf(AccessKind::Write);
    writes.add(region.writes);
    writes.overlap =
        writes.overlap || region.writes.overlap || touched[written].meets(region.touched[written]);
    races = races || (writes.overlap && !writes.areAlike());
    for (std::size_t kind = 0; kind < kKindsOfAccess; ++kind) {
      touched[kind].add(std::move(region.touched[kind]));
      const Region::First other = region.first[kind];
      if (other.site == nullptr) continue;
      if (first[kind].site == nullptr || other.block < first[kind].block) first[kind] = other;
    }
  }
};

struct Aftermath {
  std::vector<Reached> reached;  // by address
  bool clean = true;
};

Aftermath aftermathOf(const std::vector<Runner*>& runners) {
  Aftermath aftermath;
  std::map<Address, Combined> all;
  for (Runner* runner : runners) {
    for (auto& [allocation, region] : runner->accesses().globals()) {
      if (region.space != Region::Space::Global) continue;

      all[allocation->base()].add(region);
    }
  }
  for (auto& [address, combined] : all) {
    aftermath.clean = aftermath.clean && !combined.races;
    for (const AccessKind kind : {AccessKind::Read, AccessKind::Write, AccessKind::Atomic}) {
      ByteSet& bytes = combined.touched[indexOf(kind)];
      if (bytes.empty()) continue;
      aftermath.reached.push_back(
          {combined.allocation, kind, combined.first[indexOf(kind)].site, std::move(bytes)});
    }
  }
  return aftermath;
}

bool allAccept(const Launch& launch, std::span<const Reached> reached) {
  return std::ranges::all_of(launch.observers,
                             [&](const Observer* one) { return one->acceptsSummary(reached); });
}

LaunchResult commit(const Attempt& attempt, const std::vector<Runner*>& runners,
                    std::span<const Reached> reached) {
  for (const Reached& one : reached) {
    if (one.kind != AccessKind::Write || Storage(*one.allocation).allDefined()) continue;
    one.bytes.forEachRange([&](std::uint64_t first, std::uint64_t count) {
      one.allocation->setDefined(first, count, true);
    });
  }
  for (Observer* observer : attempt.launch.observers) observer->onSummary(reached);
  LaunchResult result;
  result.quick = true;
  result.warpInstructions = attempt.steps;
  LineCounter counter;
  for (Runner* runner : runners) counter.add(runner->accesses().counter());
  counter.report(attempt.kernel.program->sites(), result);
  return result;
}

std::optional<Code> translateIfPossible(const Kernel& kernel) {
  try {
    return translate(kernel);
  } catch (const Error&) {  // in a function that the launch may never call
    return std::nullopt;
  }
}

}  // namespace

struct QuickRuns::Prepared {
  std::optional<Code> code;
  std::deque<Runner> runners;
  // A kernel that the engine has had to run is left to it for twice as many launches each time.
  std::uint64_t pause = 0, pauseLeft = 0;
};

QuickRuns::QuickRuns() : backup_(std::make_unique<Backup>()) {}

QuickRuns::~QuickRuns() = default;

std::optional<LaunchResult> QuickRuns::run(const Kernel& kernel, const Launch& launch,
                                           WorkTally& tally) {
  if (!kernel.waits.empty() || launch.stack != nullptr || !allAccept(launch, {})) {
    return std::nullopt;
  }
  std::unique_ptr<Prepared>& prepared = prepared_[{kernel.program, kernel.function}];
  if (!prepared) prepared = std::make_unique<Prepared>(Prepared{translateIfPossible(kernel)});
  if (!prepared->code) return std::nullopt;
  if (prepared->pauseLeft != 0) {
    --prepared->pauseLeft;
    return std::nullopt;
  }
  std::optional<LaunchResult> result = runPrepared(*prepared, kernel, launch, tally);
  backup_->reset(0);
  prepared->pauseLeft = result ? 0 : prepared->pause;
  prepared->pause = result ? 0 : 2 * prepared->pause + 1;
  return result;
}

std::optional<LaunchResult> QuickRuns::runPrepared(Prepared& prepared, const Kernel& kernel,
                                                   const Launch& launch, WorkTally& tally) {
  const unsigned threads = launch.threads != 0 ? launch.threads : usableCores();
  std::uint64_t stepsLost = 0;
  for (;;) {
    backup_->reset(std::max(kLeastBackupBytes, kernel.program->memory().used() / kBackupShare));
    Attempt attempt(kernel, launch, threads, *backup_);
    Crew crew(*prepared.code, prepared.runners, attempt, threads);
    const std::vector<Runner*> runners = crew.run();
    const Aftermath aftermath = aftermathOf(runners);
    if (attempt.setback() == Setback::None && attempt.steps < launch.budget && aftermath.clean &&
        allAccept(launch, aftermath.reached)) {
      for (Runner* runner : runners) tally.add(std::move(runner->accesses().tally()));
      return commit(attempt, runners, aftermath.reached);
    }
    for (const Reached& one : aftermath.reached) {
      if (one.kind != AccessKind::Read) backup_->of(*one.allocation).restore(one.bytes);
    }
    if (crew.failure()) std::rethrow_exception(crew.failure());
    if (attempt.setback() != Setback::Retry) return std::nullopt;
    if (stepsLost > kMostStepsLost) runners[0]->accesses().watchAll();
    stepsLost += attempt.steps + kStepsOfARetry;
  }
}

}  // namespace gridstride::device::quick
