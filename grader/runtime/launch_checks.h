#pragma once

#include <optional>

#include "runtime/state.h"

namespace gridstride::runtime {

struct Refusal {
  Status status;
  Finding finding;  // an `invalid-launch`, without its line
};

// Why a GPU of compute capability 9.0 would refuse the launch, under this version of CUDA.
std::optional<Refusal> refusalOf(const LoadedKernel& kernel, const sim::Launch& launch,
                                 const DeviceProfile& device, std::uint64_t cudaMajor);

}  // namespace gridstride::runtime
