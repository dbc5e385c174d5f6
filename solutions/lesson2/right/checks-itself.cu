// Asserts that the GPU agrees with the CPU, and keeps the student's own main().
#include <cassert>
#include <cstdio>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

void addOnGpu(const float* a, const float* b, float* c, int n) {
  size_t bytes = n * sizeof(float);
  float *d_a, *d_b, *d_c;
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMalloc(&d_c, bytes);
  cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);
  vecAdd<<<n / 256 + 1, 256>>>(d_a, d_b, d_c, n);
  cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
  for (int i = 0; i < n; ++i) assert(c[i] == a[i] + b[i]);
}

int main() {
  float a[] = {1, 2}, b[] = {3, 4}, c[2];
  addOnGpu(a, b, c, 2);
  std::printf("%g %g\n", c[0], c[1]);
}
