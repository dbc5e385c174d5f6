// Sums in double, and each warp adds to one shared value.
__global__ void sumAll(const float* in, float* total, int n) {
  __shared__ double blockSum;
  if (threadIdx.x == 0) blockSum = 0;
  __syncthreads();
  double sum = 0;
  for (int base = blockIdx.x * blockDim.x; base < n; base += gridDim.x * blockDim.x) {
    if (base + threadIdx.x < n) sum += in[base + threadIdx.x];
  }
  for (int offset = 16; offset; offset >>= 1) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(&blockSum, sum);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, static_cast<float>(blockSum));
}
