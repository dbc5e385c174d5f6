// expect: data-race
// A round starts before the last one has ended.
constexpr int BLOCK = 256;

__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ float part[BLOCK];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK + t;
  part[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half];  // <--
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
