// expect: requirement
// Right, but every block adds up all the totals before its own.
constexpr int BLOCK = 1024;

__global__ void scanBlocks(const int* in, int* out, int* totals, int n) {
  __shared__ int cells[BLOCK];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK + t;
  int sum = i < n ? in[i] : 0;

  for (int gap = 1; gap < BLOCK; gap *= 2) {
    cells[t] = sum;
    __syncthreads();
    if (t >= gap) sum += cells[t - gap];
    __syncthreads();
  }
  if (i < n) out[i] = sum;
  if (t == BLOCK - 1) totals[blockIdx.x] = sum;
}

__global__ void addOffsets(int* out, const int* totals, int n) {
  __shared__ int offset;
  if (threadIdx.x == 0) {
    int sum = 0;
    for (int b = 0; b < blockIdx.x; ++b) sum += totals[b];  // <--
    offset = sum;
  }
  __syncthreads();
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (i < n) out[i] += offset;
}

void prefixSum(const int* in, int* out, int n) {
  if (n == 0) return;
  const int blocks = (n + BLOCK - 1) / BLOCK;
  int* totals = nullptr;
  cudaMalloc(&totals, blocks * sizeof(int));
  scanBlocks<<<blocks, BLOCK>>>(in, out, totals, n);
  addOffsets<<<blocks, BLOCK>>>(out, totals, n);
  cudaFree(totals);
}
