#pragma once

#include <deque>

#include "sim/engine/routine.h"
#include "sim/launch.h"

namespace gridstride::sim {

// Counts what each source line asks of the machine.
class Tally final : public Observer {
 public:
  void onAccess(const Access& access) override;
  void onBarrier(std::uint64_t block, const Site& site) override;

  // `active` is those of `lanes` that the step's guard lets through.
  void onStep(const Site& site, const Step& step, LaneMask lanes, LaneMask active) {
    Counters& counters = lineOf(site).counters;
    const unsigned threads = std::popcount(active);
    counters.flops += step.flops * threads;
    if (step.flops != 0 && active != 0) ++counters.flopInstructions;
    if (step.category == Category::Glue) return;
    ++counters.warpInstructions;
    counters.threadInstructions += threads;
    if (step.category == Category::Arithmetic) counters.arithmetic += threads;
    if (step.category == Category::Shuffle && active != 0) ++counters.shuffles;
    if (step.category != Category::Branch) return;
    ++counters.branches;
    if (active != 0 && active != lanes) ++counters.divergentBranches;
  }

  // Code with no line of the student's counts towards the total only.
  void report(const std::deque<Site>& sites, LaunchResult& result) const;

 private:
  struct Line : LineCounters {
    std::uint32_t mostSpareSectors = 0, mostConflicts = 0;
  };

  Line& lineOf(const Site& site) {
    if (site.id >= known_) grow(site.id);
    return lines_[site.id];
  }
  void grow(std::uint32_t id);

  std::vector<Line> lines_;  // by site
  std::uint32_t known_ = 0;
};

}  // namespace gridstride::sim
