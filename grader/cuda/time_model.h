#pragma once

#include "base/target.h"
#include "device/workload.h"
#include "gridstride/log.h"

// The times of device/timing, for what a session logs.
namespace gridstride::cuda {

struct Footprint;

// Gives the record what a launch did, with what its footprint shows of DRAM.
void recordWork(LaunchRecord& record, device::Workload workload, const Footprint& footprint);

double kernelMs(const LaunchRecord& launch, const Target& target = kTarget, double scale = 1);

}  // namespace gridstride::cuda
