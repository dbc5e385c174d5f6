// Lesson 16: the prefix sum. Read it with `grader read lesson16`.

// STUB: // TODO: write your kernels here.
// STUB:
// BEGIN SOLUTION
constexpr int BLOCK = 256;

// Each block scans its own BLOCK elements, and stores their total.
__global__ void scanBlocks(const int* in, int* out, int* totals, int n) {
  __shared__ int cells[BLOCK];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK + t;
  int sum = i < n ? in[i] : 0;

  for (int gap = 1; gap < BLOCK; gap *= 2) {
    cells[t] = sum;
    __syncthreads();  // all have written
    if (t >= gap) sum += cells[t - gap];
    __syncthreads();  // all have read
  }
  if (i < n) out[i] = sum;
  if (t == BLOCK - 1) totals[blockIdx.x] = sum;
}

// totals[b] is now the sum of blocks 0 to b.
__global__ void addOffsets(int* out, const int* totals, int n) {
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += totals[blockIdx.x - 1];
}

// END SOLUTION
// Sets out[i] = in[0] + in[1] + ... + in[i]. Both are device pointers.
void prefixSum(const int* in, int* out, int n) {
  // STUB: // TODO: scan each block, scan the blocks' totals, then add them back.
  // BEGIN SOLUTION
  if (n == 0) return;
  const int blocks = (n + BLOCK - 1) / BLOCK;
  int* totals = nullptr;
  cudaMalloc(&totals, blocks * sizeof(int));

  scanBlocks<<<blocks, BLOCK>>>(in, out, totals, n);
  if (blocks > 1) {
    prefixSum(totals, totals, blocks);  // in place: each thread reads its element first
    addOffsets<<<blocks, BLOCK>>>(out, totals, n);
  }
  cudaFree(totals);
  // END SOLUTION
}
