// Lesson 6: the grid-stride loop. Read it with `grader read lesson6`.

// Sets c[i] = a[i] + b[i] for each i from 0 to n - 1.
// It may be launched with any number of blocks and threads, even <<<1, 1>>>.
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  // TODO: add all the elements that belong to this thread.
}
