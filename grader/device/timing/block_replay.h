#pragma once

#include <array>
#include <span>
#include <unordered_map>

#include "device/engine/work_tally.h"
#include "device/timing/machine_code.h"
#include "device/timing/memory_system.h"

namespace gridstride::device {

// What the sampled executions of each access asked of memory.
struct SampledDemand {
  Demand sum;
  double runs = 0;
};
using SampledDemands = std::unordered_map<const MachineOp*, SampledDemand>;

// Of a block that has a multiprocessor to itself, as far as its paths go.
struct BlockTimes {
  double cold = 0, warm = 0;  // cycles; see Workload
  double contention = 0;      // of those, for a word of shared memory
  Demand lostSwaps;
  double stepsOfLongestWarp = 0;
};

// Runs the paths of a block's warps side by side, from barrier to barrier.
BlockTimes replayBlock(std::span<const WarpPath> paths, MachineCode& code,
                       const Assembled& assembled, MemorySystem& memory, SampledDemands& demands);

// What the op asks of its multiprocessor, apart from memory.
void addIssue(const MachineOp& op, double runs, Demand& demand);

bool reachesMemory(const MachineOp& op);

}  // namespace gridstride::device
