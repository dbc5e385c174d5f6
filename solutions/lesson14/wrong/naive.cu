// expect: requirement
// Right, but the working threads are spread over all the warps.
constexpr int BLOCK = 256;

__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ float part[BLOCK];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK + t;
  part[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  for (int gap = 1; gap < BLOCK; gap *= 2) {
    if (t % (2 * gap) == 0) part[t] += part[t + gap];  // <--
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
