// A grid-stride loop over float4, and a second one over the tail.
__global__ void vecAddStride(const float* __restrict__ a, const float* __restrict__ b,
                             float* __restrict__ c, int n) {
  const int me = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = blockDim.x * gridDim.x;
  for (int i = me; i < n / 4; i += stride) {
    const float4 x = reinterpret_cast<const float4*>(a)[i];
    const float4 y = reinterpret_cast<const float4*>(b)[i];
    reinterpret_cast<float4*>(c)[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
  }
  int i = n / 4 * 4 + me;
  while (i < n) {
    c[i] = a[i] + b[i];
    i += stride;
  }
}
