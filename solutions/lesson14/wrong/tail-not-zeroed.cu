// expect: uninitialized-read
// The last block leaves cells empty.
constexpr int BLOCK = 256;

__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ float part[BLOCK];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK + t;
  if (i < n) part[t] = in[i];
  __syncthreads();

  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half];  // <--
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
