// What the microbenchmarks share. Each prints rows of a name, its parameters and `unit=value`.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "../stopwatch.h"

constexpr int kMultiprocessors = 132;

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("failed: %s\n", cudaGetErrorName(status));
  std::exit(1);
}

template <class T>
T* deviceArray(size_t count, int byte = 0) {
  T* array;
  check(cudaMalloc(&array, count * sizeof(T)));
  check(cudaMemset(array, byte, count * sizeof(T)));
  return array;
}

__device__ inline unsigned threadIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline unsigned threadCount() { return gridDim.x * blockDim.x; }

static __device__ long long elapsedCycles;
static __device__ volatile unsigned sink;

// Ends a region that the whole block began at `start`.
__device__ inline void stopClock(long long start) {
  __syncthreads();
  if (threadIndex() == 0) elapsedCycles = clock64() - start;
}

// The cycles of the last launch's region.
inline double cycles() {
  long long value;
  check(cudaGetLastError());
  check(cudaMemcpyFromSymbol(&value, elapsedCycles, sizeof value));
  return value;
}
