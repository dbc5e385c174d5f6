// expect: misaligned-access
__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 3 < n) {
    const float4 x = *reinterpret_cast<const float4*>(a + i);  // <--
    c[i] = x.x + b[i];
  } else if (i < n) {
    c[i] = a[i] + b[i];
  }
}
