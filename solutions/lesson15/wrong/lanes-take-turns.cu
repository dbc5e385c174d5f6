// expect: requirement
// Right, with no barrier and little shared memory, but the lanes add one after another.
__global__ void sumAll(const float* in, float* total, int n) {
  __shared__ float warpSums[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, stride = gridDim.x * blockDim.x;
  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) sum += in[i];
  for (int turn = 0; turn < 32; ++turn) {
    if (lane == turn) warpSums[warp] = turn == 0 ? sum : warpSums[warp] + sum;
    __syncwarp();
  }
  if (lane == 0) atomicAdd(total, warpSums[warp]);
}
