// expect: requirement
// Right, but inside a block it is the CPU's loop.
constexpr int BLOCK = 256;

__global__ void scanBlocks(const int* in, int* out, int* totals, int n) {
  __shared__ int cells[BLOCK];
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  cells[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int j = 1; j < BLOCK; ++j) cells[j] += cells[j - 1];  // <--
    totals[blockIdx.x] = cells[BLOCK - 1];
  }
  __syncthreads();
  if (i < n) out[i] = cells[threadIdx.x];
}

__global__ void addOffsets(int* out, const int* totals, int n) {
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += totals[blockIdx.x - 1];
}

void prefixSum(const int* in, int* out, int n) {
  if (n == 0) return;
  const int blocks = (n + BLOCK - 1) / BLOCK;
  int* totals = nullptr;
  cudaMalloc(&totals, blocks * sizeof(int));
  scanBlocks<<<blocks, BLOCK>>>(in, out, totals, n);
  if (blocks > 1) {
    prefixSum(totals, totals, blocks);
    addOffsets<<<blocks, BLOCK>>>(out, totals, n);
  }
  cudaFree(totals);
}
