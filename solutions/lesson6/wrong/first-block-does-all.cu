// expect: requirement
// Each element is written once, but only by block 0.
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  if (blockIdx.x > 0) return;
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = blockDim.x;
  for (int i = first; i < n; i += stride) {
    c[i] = a[i] + b[i];  // <--
  }
}
