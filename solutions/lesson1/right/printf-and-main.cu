#include <cstdio>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
    printf("c[%d] = %f\n", i, c[i]);
  }
}

int main() {
  float* data;
  cudaMallocManaged(&data, 3 * sizeof(float));
  data[0] = 1;
  data[1] = 2;
  vecAdd<<<1, 1>>>(data, data + 1, data + 2, 1);
  cudaDeviceSynchronize();
  cudaFree(data);
}
