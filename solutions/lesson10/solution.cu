// Lesson 10: shared memory and barriers. Read it with `grader read lesson10`.

constexpr int BLOCK = 256;  // threads in a block
constexpr int RADIUS = 16;

// Sets out[i] to the sum of in[i - RADIUS] to in[i + RADIUS]. Elements outside in count as 0.
__global__ void windowSum(const int* in, int* out, int n) {
  // STUB: // TODO: load the block's elements and their halo into shared memory, then sum from there.
  // BEGIN SOLUTION
  __shared__ int tile[BLOCK + 2 * RADIUS];
  const int first = blockIdx.x * BLOCK;

  // tile[j] holds in[first - RADIUS + j]. Threads without an output of their own help too.
  for (int j = threadIdx.x; j < BLOCK + 2 * RADIUS; j += BLOCK) {
    const int source = first - RADIUS + j;
    tile[j] = source >= 0 && source < n ? in[source] : 0;
  }
  __syncthreads();

  const int i = first + threadIdx.x;
  if (i >= n) return;
  int sum = 0;
  for (int j = 0; j <= 2 * RADIUS; ++j) {
    sum += tile[threadIdx.x + j];
  }
  out[i] = sum;
  // END SOLUTION
}
