// expect: requirement
// Right, but each thread walks along a row of its own.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  for (int row = blockIdx.x * blockDim.x + threadIdx.x; row < rows; row += gridDim.x * blockDim.x) {
    for (int column = 0; column < columns; ++column) {
      y[row * columns + column] = x[row * columns + column] + bias[column];  // <--
    }
  }
}
