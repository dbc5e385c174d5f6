// expect: wrong-result
// There may be more columns than threads.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  for (int row = 0; row < rows; ++row) {
    y[row * columns + column] = x[row * columns + column] + bias[column];
  }
}
