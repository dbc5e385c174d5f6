#pragma once

#include "device/engine/work_tally.h"
#include "device/launch.h"
#include "device/timing/machine_code.h"
#include "device/workload.h"

namespace gridstride::device {

// Every instruction counts as often as it ran. What an access costs, and how long a block takes for
// each step of its longest warp, is taken from the sampled blocks.
Workload workloadOf(const WorkTally& tally, MachineCode& code, const Kernel& kernel,
                    const Launch& launch);

}  // namespace gridstride::device
