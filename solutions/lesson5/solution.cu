// Lesson 5: errors. Read it with `grader read lesson5`.

#include <cstdio>

// STUB: // TODO: write your CUDA_CHECK macro here.
// BEGIN SOLUTION
// If the call fails, says where and why, and returns its error from the function that we are in.
#define CUDA_CHECK(call)                                      \
  do {                                                        \
    cudaError_t checked = (call);                             \
    if (checked != cudaSuccess) {                             \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, \
                   cudaGetErrorString(checked));              \
      return checked;                                         \
    }                                                         \
  } while (0)

// Owns a device array, and frees it on every way out of a function.
struct DeviceFloats {
  float* data = nullptr;

  DeviceFloats() = default;
  DeviceFloats(const DeviceFloats&) = delete;  // a copy would free the array twice
  DeviceFloats& operator=(const DeviceFloats&) = delete;
  ~DeviceFloats() { cudaFree(data); }
};
// END SOLUTION

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}

// Sets c[i] = a[i] + b[i] for each i from 0 to n - 1, using blocks of blockSize threads.
// a, b and c are host pointers. n may be 0. Returns the first error, or cudaSuccess.
cudaError_t addChecked(const float* a, const float* b, float* c, int n, int blockSize) {
  // STUB: // TODO: the five steps of lesson 2. Check each one, and leak nothing.
  // STUB: return cudaSuccess;
  // BEGIN SOLUTION
  if (n == 0) return cudaSuccess;
  const size_t bytes = n * sizeof(float);

  DeviceFloats d_a, d_b, d_c;
  CUDA_CHECK(cudaMalloc(&d_a.data, bytes));
  CUDA_CHECK(cudaMalloc(&d_b.data, bytes));
  CUDA_CHECK(cudaMalloc(&d_c.data, bytes));

  CUDA_CHECK(cudaMemcpy(d_a.data, a, bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(d_b.data, b, bytes, cudaMemcpyHostToDevice));

  const int blocks = (n + blockSize - 1) / blockSize;
  vecAdd<<<blocks, blockSize>>>(d_a.data, d_b.data, d_c.data, n);
  CUDA_CHECK(cudaGetLastError());       // was the launch refused?
  CUDA_CHECK(cudaDeviceSynchronize());  // did the kernel have a fault?

  CUDA_CHECK(cudaMemcpy(c, d_c.data, bytes, cudaMemcpyDeviceToHost));
  return cudaSuccess;
  // END SOLUTION
}
