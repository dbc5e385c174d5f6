// Lesson 15: reduction with warp shuffles. Read it with `grader read lesson15`.

constexpr unsigned ALL_LANES = 0xffffffff;

// BEGIN SOLUTION
// All 32 lanes must call it. Lane 0 gets their sum.
__device__ float warpSum(float value) {
  for (int offset = 16; offset > 0; offset /= 2) {
    value += __shfl_down_sync(ALL_LANES, value, offset);
  }
  return value;
}

// END SOLUTION
// Adds the n elements of in to *total, which starts as 0.
// It may be launched with any number of blocks, of 32, 64, 96 and so on up to 1024 threads.
__global__ void sumAll(const float* in, float* total, int n) {
  // STUB: // TODO: sum in each thread, then in each warp, then add to *total.
  // BEGIN SOLUTION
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
  sum = warpSum(lane < blockDim.x / 32 ? warpSums[lane] : 0.0f);
  if (lane == 0) atomicAdd(total, sum);
  // END SOLUTION
}
