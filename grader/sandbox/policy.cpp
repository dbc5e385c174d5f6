#include "sandbox/policy.h"

namespace gridstride::sandbox {

Limits defaultLimits(Role role) {
  using std::chrono::seconds;
  if (role == Role::Compiler) {
    return {.cpuTime = seconds(30),
            .wallTime = seconds(300),
            .memoryBytes = 2048 * kMiB,
            .outputBytes = 4 * kMiB,
            .scratchBytes = 512 * kMiB,
            .tasks = 32};
  }
  return {.cpuTime = seconds(10),
          .wallTime = seconds(120),
          .memoryBytes = (role == Role::GpuWorker ? 8192 : 1024) * kMiB,
          .outputBytes = 16 * kMiB,
          .scratchBytes = 64 * kMiB,
          .tasks = 256};
}

}  // namespace gridstride::sandbox
