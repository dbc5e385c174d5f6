// expect: divergent-barrier
// Only the threads that add come to the barrier.
__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ float part[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  part[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (t < half) {
      part[t] += part[t + half];
      __syncthreads();  // <--
    }
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
