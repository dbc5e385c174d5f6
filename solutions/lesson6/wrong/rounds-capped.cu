// expect: wrong-result
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < 1024 && i < n; ++round, i += gridDim.x * blockDim.x) {
    c[i] = a[i] + b[i];  // <--
  }
}
