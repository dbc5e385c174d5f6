// Blocks stride over the rows, and threads over the columns.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    for (int column = threadIdx.x; column < columns; column += blockDim.x) {
      y[row * columns + column] = x[row * columns + column] + bias[column];
    }
  }
}
