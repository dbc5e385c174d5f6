// expect: requirement
// Right, and each byte is loaded once, but then 256 threads look at it.
__global__ void histogram(const unsigned char* data, unsigned int* bins, int n) {
  __shared__ unsigned char tile[1024];
  __shared__ unsigned int counts[256];
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) counts[bin] = 0;
  for (int first = blockIdx.x * blockDim.x; first < n; first += gridDim.x * blockDim.x) {
    const int length = min(static_cast<int>(blockDim.x), n - first);
    if (threadIdx.x < length) tile[threadIdx.x] = data[first + threadIdx.x];
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) {
      int count = 0;
      for (int j = 0; j < length; ++j) count += tile[j] == bin;  // <--
      counts[bin] += count;
    }
    __syncthreads();
  }
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) atomicAdd(&bins[bin], counts[bin]);
}
