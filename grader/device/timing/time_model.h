#pragma once

#include <cstdint>

#include "base/target.h"
#include "device/workload.h"
#include "gridstride/counters.h"

// Every time here is modelled, in milliseconds, and is labelled so wherever it is shown.
namespace gridstride::device {

struct Occupancy {
  enum class Limit : std::uint8_t { Warps, Blocks, Registers, SharedMemory };

  std::uint64_t blocks = 1;  // that one multiprocessor holds at once
  double theoretical = 0;    // their warps, as a part of the most that it could hold
  Limit limit = Limit::Warps;
};

Occupancy occupancyOf(const LaunchShape& shape, const Workload& work,
                      const Target& target = kTarget);

// What takes the most of a launch's time.
enum class Bound : std::uint8_t {
  Launch,  // the fixed cost of any launch
  BlockStarts,
  MemoryLatency,
  Dependencies,  // instructions wait for the results of others
  Imbalance,     // one block takes far longer than the rest
  Dram,
  L2,
  L1,
  SharedMemory,
  Atomics,
  Issue,
  Integer,
  Double,
  Special,
  Tensor,
};

struct Estimate {
  double ms = 0;
  Bound bound = Bound::Launch;
  Occupancy occupancy;
  double waves = 0;  // the grid, in what the card holds at once
  // How much of the time the busiest unit of each kind is at work, from 0 to 1.
  double computeThroughput = 0, memoryThroughput = 0;
};

// What two events round the launch would measure, with its code loaded and L2 cold. `scale`
// extrapolates to that many times the blocks, each with the same work.
Estimate estimateOf(const LaunchShape& shape, const Workload& work, const Target& target = kTarget,
                    double scale = 1);

enum class CopyPath : std::uint8_t { WithinDevice, Pinned, Pageable };

double copyMs(std::uint64_t bytes, CopyPath path, const Target& target = kTarget);
double fillMs(std::uint64_t bytes, const Target& target = kTarget);

}  // namespace gridstride::device
