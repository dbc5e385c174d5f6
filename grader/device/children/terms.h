#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "base/target.h"
#include "device/launch.h"

namespace gridstride::device {

// What the host's side knows of the kernels that a kernel may launch.
struct ChildTerms {
  // Of the optimised build.
  struct Needs {
    std::uint64_t registers = 0, localBytes = 0, sharedBytes = 0, constantBytes = 0;
    std::uint64_t architecture = 0;  // of its PTX
  };
  using Run = std::function<LaunchResult()>;

  std::uint64_t pendingLaunches = kTarget.pendingLaunches;  // cudaLimitDevRuntimePendingLaunchCount

  std::function<std::optional<Finding>(const Kernel&, const LaunchShape&)> refusalOf;
  std::function<Needs(const Kernel&)> needsOf;
  // May add to the launch before it calls `run`, and to the result afterwards.
  std::function<LaunchResult(const Kernel&, Launch&, const Run& run)> aroundRun;
};

}  // namespace gridstride::device
