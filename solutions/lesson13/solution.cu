// Lesson 13: races and atomics. Read it with `grader read lesson13`.

constexpr int BINS = 256;

// Adds to bins[v] the number of the n bytes of data that equal v. bins starts as zeros.
// It may be launched with any number of blocks and threads, in one dimension.
__global__ void histogram(const unsigned char* data, unsigned int* bins, int n) {
  // STUB: // TODO: count in shared memory, then add the block's counts to bins.
  // BEGIN SOLUTION
  __shared__ unsigned int counts[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
    counts[bin] = 0;
  }
  __syncthreads();

  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    atomicAdd(&counts[data[i]], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
    atomicAdd(&bins[bin], counts[bin]);
  }
  // END SOLUTION
}
