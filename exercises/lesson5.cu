// Lesson 5: errors. Read it with `grader read lesson5`.

#include <cstdio>

// TODO: write your CUDA_CHECK macro here.

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}

// Sets c[i] = a[i] + b[i] for each i from 0 to n - 1, using blocks of blockSize threads.
// a, b and c are host pointers. n may be 0. Returns the first error, or cudaSuccess.
cudaError_t addChecked(const float* a, const float* b, float* c, int n, int blockSize) {
  // TODO: the five steps of lesson 2. Check each one, and leak nothing.
  return cudaSuccess;
}
