#pragma once

#include <optional>
#include <string>

#include "base/target.h"
#include "device/device.h"
#include "gridstride/log.h"

// Why the target would refuse a launch. The findings are `invalid-launch`es without their lines.
namespace gridstride::cuda {

struct ClusterTerms {
  bool given = false;  // the launch names a size, which is in its shape
  bool large = false;  // sizes that are not portable are allowed
};

struct LaunchTerms {
  std::optional<std::uint64_t> dynamicSharedLimit;  // where the kernel has been given its own
  bool cooperative = false;
  std::uint64_t cudaMajor = 13;
  std::uint32_t registers = 0;  // of each thread; 0 where they are no limit
  ClusterTerms clusters;
};

struct Refusal {
  Status status;
  Finding finding;
};

// Of a grid or a block that no kernel may have.
std::optional<Finding> refusalOfShape(const device::LaunchShape& shape);

std::optional<Refusal> refusalOf(const std::string& name, const device::Kernel& kernel,
                                 const device::LaunchShape& shape, const LaunchTerms& terms = {});

// The dynamic shared memory that a block of the kernel may have without asking for more.
std::uint64_t defaultSharedLimit(const device::Kernel& kernel);

}  // namespace gridstride::cuda
