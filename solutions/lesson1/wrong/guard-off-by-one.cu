// expect: out-of-bounds
__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) {
    const float x = a[i];  // <--
    const float y = b[i];
    c[i] = x + y;
  }
}
