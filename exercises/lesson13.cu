// Lesson 13: races and atomics. Read it with `grader read lesson13`.

constexpr int BINS = 256;

// Adds to bins[v] the number of the n bytes of data that equal v. bins starts as zeros.
// It may be launched with any number of blocks and threads, in one dimension.
__global__ void histogram(const unsigned char* data, unsigned int* bins, int n) {
  // TODO: count in shared memory, then add the block's counts to bins.
}
