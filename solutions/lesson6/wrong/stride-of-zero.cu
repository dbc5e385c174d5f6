// expect: timeout
// The stride uses the block's number, which is 0 in the first block.
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = blockIdx.x * blockDim.x;
  for (int i = first; i < n; i += stride) {
    c[i] = a[i] + b[i];
  }
}
