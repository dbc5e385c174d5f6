// expect: uninitialized-read
// A block may have fewer than 32 warps.
constexpr unsigned ALL_LANES = 0xffffffff;

__device__ float warpSum(float value) {
  for (int offset = 16; offset > 0; offset /= 2) {
    value += __shfl_down_sync(ALL_LANES, value, offset);
  }
  return value;
}

__global__ void sumAll(const float* in, float* total, int n) {
  float sum = 0.0f;
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    sum += in[i];
  }

  __shared__ float warpSums[32];
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  sum = warpSum(sum);
  if (lane == 0) warpSums[warp] = sum;
  __syncthreads();

  if (warp != 0) return;
  sum = warpSum(warpSums[lane]);  // <--
  if (lane == 0) atomicAdd(total, sum);
}
