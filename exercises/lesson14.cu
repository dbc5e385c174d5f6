// Lesson 14: reduction in a block. Read it with `grader read lesson14`.

constexpr int BLOCK = 256;  // threads in a block

// Sets sums[b] to the sum of block b's BLOCK elements of in. The last block may have fewer.
__global__ void sumBlocks(const float* in, float* sums, int n) {
  // TODO: add the block's elements as a tree, in shared memory.
}
