#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <chrono>

// For harnesses: the median time of `work` and of all that it queues, after a warm-up.
template <class Work>
double medianMs(Work work) {
  std::array<double, 7> times{};
  work();
  cudaDeviceSynchronize();
  for (double& ms : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    cudaDeviceSynchronize();
    ms =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}
