// expect: requirement
// Right, with almost no divergence, because there is no tree.
constexpr int BLOCK = 256;

__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ float part[BLOCK];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK + t;
  part[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  if (t != 0) return;
  float sum = 0.0f;
  for (int j = 0; j < BLOCK; ++j) sum += part[j];  // <--
  sums[blockIdx.x] = sum;
}
