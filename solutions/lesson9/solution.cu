// Lesson 9: warps and coalescing. Read it with `grader read lesson9`.

// x and y have `rows` rows of `columns` floats. Adds bias[column] to each element of x, into y.
// It may be launched with any number of blocks and threads, in one dimension.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  // STUB: // TODO: mend this. It is slow, and it misses rows when there are fewer threads than rows.
  // STUB: const int row = blockIdx.x * blockDim.x + threadIdx.x;
  // STUB: if (row >= rows) return;
  // STUB: for (int column = 0; column < columns; ++column) {
  // STUB:   y[row * columns + column] = x[row * columns + column] + bias[column];
  // STUB: }
  // BEGIN SOLUTION
  // Neighbouring threads take neighbouring elements, whichever rows those are in.
  const int count = rows * columns;
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    y[i] = x[i] + bias[i % columns];
  }
  // END SOLUTION
}
