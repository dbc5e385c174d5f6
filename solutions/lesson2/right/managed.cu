// One managed allocation for the three arrays, filled and read by the host.
#include <algorithm>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

void addOnGpu(const float* a, const float* b, float* c, int n) {
  if (n <= 0) return;
  float* all = nullptr;
  cudaMallocManaged(&all, 3 * sizeof(float) * n);
  std::copy_n(a, n, all);
  std::copy_n(b, n, all + n);
  vecAdd<<<1 + (n - 1) / 128, 128>>>(all, all + n, all + 2 * n, n);
  cudaDeviceSynchronize();
  std::copy_n(all + 2 * n, n, c);
  cudaFree(all);
}
