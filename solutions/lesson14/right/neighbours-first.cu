// Adds neighbours first, with the working threads still side by side.
constexpr int BLOCK = 256;

__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ float cells[BLOCK];
  const int count = min(BLOCK, n - static_cast<int>(blockIdx.x) * BLOCK);
  if (threadIdx.x < count) cells[threadIdx.x] = in[blockIdx.x * BLOCK + threadIdx.x];
  for (int gap = 1; gap < count; gap *= 2) {
    __syncthreads();
    const int left = 2 * gap * threadIdx.x;
    if (left + gap < count) cells[left] += cells[left + gap];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = cells[0];
}
