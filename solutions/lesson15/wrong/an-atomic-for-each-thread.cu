// expect: requirement
// Right, with no barrier, but nothing is summed within a warp.
__global__ void sumAll(const float* in, float* total, int n) {
  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += in[i];
  }
  atomicAdd(total, sum);  // <--
}
