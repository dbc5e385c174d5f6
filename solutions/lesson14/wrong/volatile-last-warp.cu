// expect: data-race
// It trusts the lanes of the last warp to keep in step.
__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ volatile float part[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  part[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int half = 128; half > 32; half /= 2) {
    if (t < half) part[t] = part[t] + part[t + half];
    __syncthreads();
  }
  if (t >= 32) return;
  for (int half = 32; half > 0; half /= 2) part[t] = part[t] + part[t + half];  // <--
  if (t == 0) sums[blockIdx.x] = part[0];
}
