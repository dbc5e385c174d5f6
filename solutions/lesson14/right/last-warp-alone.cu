// One warp folds the block to 32 sums, and finishes with __syncwarp.
constexpr int BLOCK = 256;

__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ float cells[BLOCK];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  cells[t] = i < n ? in[i] : 0;
  __syncthreads();
  if (t >= 32) return;
  float sum = 0;
  for (int j = t; j < BLOCK; j += 32) sum += cells[j];
  for (int half = 16; half > 0; half >>= 1) {
    cells[t] = sum;
    __syncwarp();
    sum += cells[t ^ half];
    __syncwarp();
  }
  if (t == 0) sums[blockIdx.x] = sum;
}
