// Lesson 9: warps and coalescing. Read it with `grader read lesson9`.

// x and y have `rows` rows of `columns` floats. Adds bias[column] to each element of x, into y.
// It may be launched with any number of blocks and threads, in one dimension.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  // TODO: mend this. It is slow, and it misses rows when there are fewer threads than rows.
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int column = 0; column < columns; ++column) {
    y[row * columns + column] = x[row * columns + column] + bias[column];
  }
}
