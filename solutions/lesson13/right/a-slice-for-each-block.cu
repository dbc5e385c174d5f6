// Each block counts one slice, and its first thread zeroes and merges.
__global__ void histogram(const unsigned char* data, unsigned int* bins, int n) {
  __shared__ int counts[256];
  if (threadIdx.x == 0) memset(counts, 0, sizeof counts);
  __syncthreads();
  const int slice = (n + gridDim.x - 1) / gridDim.x;
  const int end = min(n, static_cast<int>(blockIdx.x + 1) * slice);
  for (int i = blockIdx.x * slice + threadIdx.x; i < end; i += blockDim.x) {
    atomicAdd(&counts[data[i]], 1);
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int v = 0; v < 256; ++v) atomicAdd(&bins[v], counts[v]);
}
