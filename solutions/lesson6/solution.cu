// Lesson 6: the grid-stride loop. Read it with `grader read lesson6`.

// Sets c[i] = a[i] + b[i] for each i from 0 to n - 1.
// It may be launched with any number of blocks and threads, even <<<1, 1>>>.
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  // STUB: // TODO: add all the elements that belong to this thread.
  // BEGIN SOLUTION
  const size_t first = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * blockDim.x;  // all the threads of the grid
  for (size_t i = first; i < n; i += stride) {
    c[i] = a[i] + b[i];
  }
  // END SOLUTION
}
