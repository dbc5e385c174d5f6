// expect: requirement
// Right, but every thread queues at one atomic.
constexpr int BLOCK = 256;

__global__ void sumBlocks(const float* in, float* sums, int n) {
  __shared__ float sum;
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (threadIdx.x == 0) sum = 0.0f;
  __syncthreads();
  if (i < n) atomicAdd(&sum, in[i]);  // <--
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
