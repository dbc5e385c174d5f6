// expect: wrong-result
// Every block starts at the same elements.
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  int first = threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += stride) {
    c[i] = a[i] + b[i];
  }
}
