// A ladder is a program of jobs, and a job is done by several rungs, each of them one launch.
//
//   PROGRAM [--large] [RUNG...]
//
// An ordinary build launches each RUNG once, or every rung once. A build with -DLADDER_TIMING needs
// a card: it times each rung, and checks its result against the first rung of the same job.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

constexpr unsigned kAllLanes = 0xffffffff;

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorName(status));
  std::exit(1);
}

inline unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x9e3779b1u + 1;
  x = (x ^ x >> 15) * 0x85ebca77u;
  return x ^ x >> 13;
}

// A value in [-1, 1).
inline float noise(unsigned i) { return int(scramble(i)) / 2147483648.0f; }

// -1, 0 or 1, so that a sum is exact in any order.
inline float trit(unsigned i) { return int(scramble(i) % 3) - 1; }

__device__ inline int threadIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int threadCount() { return gridDim.x * blockDim.x; }

__device__ inline float warpSum(float x) {
  for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(kAllLanes, x, step);
  return x;
}

struct Shape {
  dim3 grid, block;
};

struct Job {
  const char* name;
  void* result;  // Zeroed before each launch.
  size_t bytes;
  enum { kExact, kFloats, kDoubles } comparison;
};

#ifdef LADDER_TIMING
#include "timing.h"
#endif

class Ladder {
 public:
  Ladder(int argc, char** argv) {
    for (int i = 1; i < argc; ++i) {
      if (argv[i] == std::string("--large")) {
        large_ = true;
      } else {
        wanted_.insert(argv[i]);
      }
    }
  }

  // Frees the arrays, and returns the program's exit status.
  int finish() {
    for (void* array : arrays_) check(cudaFree(array));
    if (launched_ < wanted_.size()) std::fprintf(stderr, "not all of those are rungs\n");
    return launched_ < wanted_.size() ? 1 : 0;
  }

  // The small size is for the simulator, and the large one for testing projections from it.
  int size(int small, int large) { return size_ = large_ ? large : small; }

  template <class T>
  T* array(size_t count) {
    T* device;
    check(cudaMalloc(&device, count * sizeof(T)));
    arrays_.push_back(device);
    return device;
  }

  template <class T, class Generator>
  T* input(size_t count, Generator valueAt) {
    std::vector<T> host(count);
    for (size_t i = 0; i < count; ++i) host[i] = valueAt(i);
    T* device = array<T>(count);
    check(cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    return device;
  }

  // Starts a job whose rungs must all leave the same values in `result`, up to rounding.
  void job(const char* name, float* result, size_t count) {
    job_ = {name, result, count * sizeof(float), Job::kFloats};
  }
  void job(const char* name, double* result, size_t count) {
    job_ = {name, result, count * sizeof(double), Job::kDoubles};
  }
  void job(const char* name, int* result, size_t count) {
    job_ = {name, result, count * sizeof(int), Job::kExact};
  }

  template <class... Parameters, class... Arguments>
  void rung(const char* name, void (*kernel)(Parameters...), Shape shape, Arguments... arguments) {
    if (!wanted_.empty() && wanted_.count(name) == 0) return;
    ++launched_;
    auto launch = [&] { kernel<<<shape.grid, shape.block>>>(arguments...); };
#ifdef LADDER_TIMING
    timer_.report(job_, name, size_, reinterpret_cast<const void*>(kernel), shape, launch);
#else
    check(cudaMemset(job_.result, 0, job_.bytes));
    launch();
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
#endif
  }

 private:
  bool large_ = false;
  size_t launched_ = 0;
  int size_ = 0;
  std::set<std::string> wanted_;
  Job job_{};
  std::vector<void*> arrays_;
#ifdef LADDER_TIMING
  RungTimer timer_;
#endif
};
