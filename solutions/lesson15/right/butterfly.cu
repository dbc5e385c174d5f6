// No shared memory: each warp adds its own sum to the total.
__global__ void sumAll(const float* in, float* total, int n) {
  float mine = 0;
  for (long long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    mine += in[i];
  }
  for (int bit = 1; bit < warpSize; bit <<= 1) mine += __shfl_xor_sync(~0u, mine, bit);
  if ((threadIdx.x & 31) == 31) atomicAdd(total, mine);
}
