// Warps share four copies of the counts, and empty bins are not merged.
__global__ void histogram(const unsigned char* data, unsigned int* bins, int n) {
  __shared__ unsigned int copies[4][256];
  for (int j = threadIdx.x; j < 4 * 256; j += blockDim.x) copies[j / 256][j % 256] = 0;
  __syncthreads();
  unsigned int* mine = copies[threadIdx.x / warpSize % 4];
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicInc(mine + data[i], 0xffffffff);
  }
  __syncthreads();
  for (int j = threadIdx.x; j < 256; j += blockDim.x) {
    const unsigned int sum = copies[0][j] + copies[1][j] + copies[2][j] + copies[3][j];
    if (sum > 0) atomicAdd(bins + j, sum);
  }
}
