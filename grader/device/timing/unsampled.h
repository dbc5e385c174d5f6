#pragma once

#include "device/engine/work_tally.h"
#include "device/timing/machine_code.h"
#include "device/workload.h"

namespace gridstride::device {

// The sampled blocks may be idle, or better behaved than the rest, and a mark must not gain by
// that. Where the launch's exact counters show far more waste or waiting than they do, the rest is
// added at the most that it can cost.
void addWhatSamplesMissed(const WorkTally& tally, MachineCode& code, const LaunchShape& shape,
                          const Counters& counters, Workload& work);

}  // namespace gridstride::device
