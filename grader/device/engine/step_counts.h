#pragma once

#include "device/engine/routine.h"

namespace gridstride::device {

// Times that warps came to one step.
struct StepRuns {
  std::uint64_t warps = 0;
  std::uint64_t busyWarps = 0;   // in which its guard let some lanes through
  std::uint64_t splitWarps = 0;  // some, but not all
  std::uint64_t threads = 0;     // that it let through

  static StepRuns of(LaneMask lanes, LaneMask active) {
    return {1, active != 0, active != 0 && active != lanes,
            static_cast<std::uint64_t>(std::popcount(active))};
  }
  StepRuns& operator+=(const StepRuns& more) {
    warps += more.warps;
    busyWarps += more.busyWarps;
    splitWarps += more.splitWarps;
    threads += more.threads;
    return *this;
  }
};

// Most steps only add to their category's two sums, with no branch on which it is.
inline void countRuns(const Step& step, const StepRuns& runs, StepCounts& counts) {
  StepCounts::Runs& sums = counts.runs[static_cast<std::size_t>(step.category)];
  sums.warps += runs.warps;
  sums.threads += runs.threads;
  if (const TensorWork& work = step.tensor; work.instructions != 0) {
    auto& operations = work.sharedBytes != 0 ? counts.warpgroupOperations : counts.tensorOperations;
    operations[static_cast<std::size_t>(work.input)] += work.operations * runs.busyWarps;
    counts.tensorInstructions += work.instructions * runs.busyWarps;
    counts.warpgroupSharedBytes += work.sharedBytes * runs.busyWarps;
  }
  const bool branch = step.category == Category::Branch;
  const bool shuffle = step.category == Category::Shuffle;
  if (step.flops == 0 && !branch && !shuffle) return;
  counts.flops += step.flops * runs.threads;
  if (step.flops != 0) counts.flopInstructions += runs.busyWarps;
  if (shuffle) counts.shuffles += runs.busyWarps;
  if (branch) counts.divergentBranches += runs.splitWarps;
}

// What it takes from a launch's budget to use a frame again.
inline std::uint64_t stepsToClear(const Routine& routine) {
  constexpr std::uint64_t kClearedBytesOfAStep = 512;
  return routine.localBytes * 2 * kWarpSize / kClearedBytesOfAStep;
}

}  // namespace gridstride::device
