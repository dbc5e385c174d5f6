#pragma once

#include <array>
#include <deque>
#include <vector>

#include "device/counters/request_cost.h"
#include "device/observer.h"
#include "gridstride/counters.h"

namespace gridstride::device {

// Counts what each source line asks of the machine.
class LineCounter final : public Observer {
 public:
  // A request's sectors or passes beyond the fewest. A line's stride is that of its first worst
  // one.
  struct Waste {
    std::uint32_t amount = 0;
    std::int64_t stride = 0;
    std::uint64_t block = 0;
  };

  void add(std::uint32_t site, AccessKind kind, bool shared, const RequestSums& sums);
  void noteWaste(std::uint32_t site, bool shared, const Waste& waste);
  // What other blocks of the launch have counted.
  void add(const LineCounter& other);

  void onAccess(const Access& access) override;
  void onSteps(std::span<const StepCounts> counts) override;
  void onTexelCost(const Site& site, const TexelCost& cost) override;
  void onBarrier(std::uint64_t block, const Site& site) override;

  // Code with no line of the student's counts towards the total only.
  void report(const std::deque<Site>& sites, LaunchCounts& counts) const;

 private:
  struct Line {
    Counters counters;
    std::array<Waste, 2> worst;  // in global and in shared memory
  };

  Line& lineOf(std::uint32_t site);

  std::vector<Line> lines_;  // by site
};

}  // namespace gridstride::device
