// expect: wrong-result
// The stride adds where it should multiply.
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x + blockDim.x;
  for (int i = first; i < n; i += stride) {
    c[i] = a[i] + b[i];
  }
}
