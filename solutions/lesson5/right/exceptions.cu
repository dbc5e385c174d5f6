// Errors travel as exceptions inside the function, and the memory is managed.
#include <cstring>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

static void check(cudaError_t error) {
  if (error != cudaSuccess) throw error;
}

struct Managed {
  float* data = nullptr;
  explicit Managed(size_t bytes) { check(cudaMallocManaged(&data, bytes)); }
  ~Managed() { cudaFree(data); }
};

cudaError_t addChecked(const float* a, const float* b, float* c, int n, int blockSize) {
  if (n < 1) return cudaSuccess;
  try {
    const size_t bytes = n * sizeof(float);
    Managed x(bytes), y(bytes), sums(bytes);
    std::memcpy(x.data, a, bytes);
    std::memcpy(y.data, b, bytes);
    vecAdd<<<(n - 1) / blockSize + 1, blockSize>>>(x.data, y.data, sums.data, n);
    check(cudaDeviceSynchronize());
    check(cudaGetLastError());
    std::memcpy(c, sums.data, bytes);
  } catch (cudaError_t error) {
    return error;
  }
  return cudaSuccess;
}
