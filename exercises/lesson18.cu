// Lesson 18: pinned memory and streams. Read it with `grader read lesson18`.

#include <algorithm>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

// Returns host memory for n floats, where n is at least 1.
float* allocateHost(int n) {
  return new float[n];  // TODO: make it pinned.
}

// Frees what allocateHost returned.
void freeHost(float* memory) {
  delete[] memory;  // TODO: match allocateHost.
}

// Sets c[i] = a[i] + b[i] on the GPU. All three arrays come from allocateHost.
// The sums are in c when it returns.
void addPipelined(const float* a, const float* b, float* c, int n) {
  // TODO: cut the arrays into chunks, and overlap their copies and kernels in streams.
}
