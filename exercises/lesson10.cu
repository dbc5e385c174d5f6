// Lesson 10: shared memory and barriers. Read it with `grader read lesson10`.

constexpr int BLOCK = 256;  // threads in a block
constexpr int RADIUS = 16;

// Sets out[i] to the sum of in[i - RADIUS] to in[i + RADIUS]. Elements outside in count as 0.
__global__ void windowSum(const int* in, int* out, int n) {
  // TODO: load the block's elements and their halo into shared memory, then sum from there.
}
