// Lesson 15: reduction with warp shuffles. Read it with `grader read lesson15`.

constexpr unsigned ALL_LANES = 0xffffffff;

// Adds the n elements of in to *total, which starts as 0.
// It may be launched with any number of blocks, of 32, 64, 96 and so on up to 1024 threads.
__global__ void sumAll(const float* in, float* total, int n) {
  // TODO: sum in each thread, then in each warp, then add to *total.
}
