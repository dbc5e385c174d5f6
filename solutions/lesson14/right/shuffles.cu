// Shuffles, where every warp also adds up the warps' sums. Each warp diverges twice.
__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ float part[8];
  int i = blockIdx.x * 256 + threadIdx.x, lane = threadIdx.x % 32;
  float v = i < n ? in[i] : 0.f;
  for (int o = 16; o; o /= 2) v += __shfl_xor_sync(~0u, v, o);
  if (lane == 0) part[threadIdx.x / 32] = v;
  __syncthreads();
  v = lane < 8 ? part[lane] : 0;
  for (int o = 16; o; o /= 2) v += __shfl_xor_sync(~0u, v, o);
  if (threadIdx.x == 0) sums[blockIdx.x] = v;
}
