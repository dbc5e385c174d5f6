#include "device/timing/workload_of.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "base/target.h"
#include "device/timing/block_replay.h"
#include "device/timing/rates.h"
#include "device/timing/time_model.h"

namespace gridstride::device {
namespace {

using OpRuns = std::vector<std::pair<const MachineOp*, double>>;

// In an order that makes their sums round alike in every run.
OpRuns runsInOrder(const WorkTally& tally, MachineCode& code) {
  OpRuns all;
  for (const auto& [instruction, runs] : tally.runs) all.emplace_back(&code[instruction], runs);
  std::ranges::sort(all, {}, [](const auto& each) { return each.first->number; });
  return all;
}

// Blocks that start together miss together. Only a later one finds what an earlier one left in L1.
BlockTimes replaySamples(const WorkTally& tally, MachineCode& code, const LaunchShape& shape,
                         const Workload& work, SampledDemands& demands) {
  const Occupancy occupancy = occupancyOf(shape, work);
  const double shared = work.staticSharedBytes + shape.dynamicSharedBytes;
  const double beside = std::min<double>(
      occupancy.blocks, std::ceil(1.0 * shape.grid.count() / kTarget.multiprocessors));
  const double cache =
      rates::kL1AndSharedBytes - std::max(rates::kL1ReservedBytes, occupancy.blocks * shared);
  BlockTimes sum;
  std::optional<MemorySystem> memory;
  for (const auto& [rank, paths] : tally.samples) {
    if (!memory || rank < occupancy.blocks * kTarget.multiprocessors)
      memory.emplace(cache / beside);
    const BlockTimes times = replayBlock(paths, code, work.assembled, *memory, demands);
    sum.cold += times.cold;
    sum.warm += times.warm;
    sum.contention += times.contention;
    sum.lostSwaps.add(times.lostSwaps);
    sum.stepsOfLongestWarp += times.stepsOfLongestWarp;
  }
  return sum;
}

// ptxas says how many spills it wrote, and not where. They are taken to run as often as a typical
// instruction does: halfway, by ratio, between the mean one of the code and the mean one of the
// run.
void addSpills(const OpRuns& all, Workload& work) {
  double count = 0, runs = 0, squares = 0;
  for (const auto& [op, times] : all) {
    count += op->cost.slots;
    runs += op->cost.slots * times;
    squares += op->cost.slots * times * times;
  }
  if (runs == 0) return;
  const double times = std::sqrt(squares / count);
  for (const auto& [role, bytes] : {std::pair{OpRole::Store, work.assembled.spillStoreBytes},
                                    {OpRole::Load, work.assembled.spillLoadBytes}}) {
    const MachineOp spill{.role = role, .space = ptx::Space::Local};
    addIssue(spill, times * bytes / 4, work.demand);
    work.demand.add(MemorySystem::serveUnseen(spill).demand, times * bytes / 4);
  }
}

double atomicCyclesOf(const WorkTally& tally, MachineCode& code) {
  AtomicTally all;
  for (const auto& [instruction, own] : tally.atomics) {
    const MachineOp op = instruction != nullptr ? code[instruction] : MachineOp();
    AtomicTally counted = own;
    if (op.combined) {
      std::ranges::transform(own.sectors, counted.passes.begin(),
                             [](std::uint64_t sectors) { return sectors * AtomicTally::kPass; });
    }
    if (!op.onReals) {
      counted.words = {};
      counted.chains = {};
    }
    all.add(counted);
  }
  return std::max(
      rates::kAtomicPass * std::ranges::max(all.passes) / AtomicTally::kPass,
      rates::kRealAtomic * std::max(std::ranges::max(all.words), std::ranges::max(all.chains)));
}

}  // namespace

void Demand::add(const Demand& other, double times) {
  for (std::size_t unit = 0; unit < kUnits; ++unit) cycles[unit] += times * other.cycles[unit];
  for (const auto member : {&Demand::sharedWavefronts, &Demand::readSectors, &Demand::readLines,
                            &Demand::writtenSectors, &Demand::partSectors, &Demand::writtenLines,
                            &Demand::localSectors}) {
    this->*member += times * other.*member;
  }
}

Unit Demand::busiest() const {
  return static_cast<Unit>(std::ranges::max_element(cycles) - cycles.begin());
}

Workload workloadOf(const WorkTally& tally, MachineCode& code, const Kernel& kernel,
                    const Launch& launch) {
  Workload work{.assembled = launch.assembled, .staticSharedBytes = kernel.staticSharedBytes};
  SampledDemands demands;
  const BlockTimes sampled = replaySamples(tally, code, launch.shape, work, demands);
  const OpRuns all = runsInOrder(tally, code);
  for (const auto& [op, runs] : all) {
    addIssue(*op, runs, work.demand);
    if (const auto found = demands.find(op); found != demands.end()) {
      work.demand.add(found->second.sum, runs / found->second.runs);
    } else if (reachesMemory(*op)) {
      work.demand.add(MemorySystem::serveUnseen(*op).demand, runs);
    }
  }
  addSpills(all, work);
  work.atomicCycles = atomicCyclesOf(tally, code);
  if (sampled.stepsOfLongestWarp == 0 || tally.ofBlocks.sum == 0) return work;

  const double steps = tally.ofLongestWarps.sum, scale = steps / sampled.stepsOfLongestWarp;
  const double blocks = launch.shape.grid.count();
  work.coldCycles = scale * sampled.cold;
  work.warmCycles = scale * sampled.warm;
  work.sharedAtomicCycles = scale * sampled.contention;
  work.demand.add(sampled.lostSwaps, scale);
  work.longestBlock = blocks * tally.ofLongestWarps.most / steps;
  work.busiestBlock = blocks * tally.ofBlocks.most / tally.ofBlocks.sum;
  work.longestWarp =
      steps * std::ceil(1.0 * launch.shape.block.count() / kWarpSize) / tally.ofBlocks.sum;
  return work;
}

}  // namespace gridstride::device
