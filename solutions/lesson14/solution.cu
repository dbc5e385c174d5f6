// Lesson 14: reduction in a block. Read it with `grader read lesson14`.

constexpr int BLOCK = 256;  // threads in a block

// Sets sums[b] to the sum of block b's BLOCK elements of in. The last block may have fewer.
__global__ void sumBlocks(const float* in, float* sums, int n) {
  // STUB: // TODO: add the block's elements as a tree, in shared memory.
  // BEGIN SOLUTION
  __shared__ float part[BLOCK];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK + t;
  part[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  // The working threads stay side by side, so whole warps work or rest together.
  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
  // END SOLUTION
}
