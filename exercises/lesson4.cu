// Lesson 4: the speedup. Read it with `grader read lesson4`.

#include <algorithm>
#include <chrono>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}

// Adds a and b on the CPU and on the GPU, leaves the sums in c, and stores three times:
//   *cpuMs     the CPU's loop
//   *kernelMs  the kernel alone
//   *totalMs   the two copies in, the kernel and the copy out
// All the pointers are host pointers, and n is at least 1.
void timeVecAdd(const float* a, const float* b, float* c, int n, float* cpuMs, float* kernelMs,
                float* totalMs) {
  // TODO: time the CPU's loop. Then warm up, and time the GPU.
}
