// expect: requirement
// The sums are right, but the blocks repeat one another.
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = blockDim.x;
  for (int i = first; i < n; i += stride) {
    c[i] = a[i] + b[i];  // <--
  }
}
