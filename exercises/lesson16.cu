// Lesson 16: the prefix sum. Read it with `grader read lesson16`.

// TODO: write your kernels here.

// Sets out[i] = in[0] + in[1] + ... + in[i]. Both are device pointers.
void prefixSum(const int* in, int* out, int n) {
  // TODO: scan each block, scan the blocks' totals, then add them back.
}
