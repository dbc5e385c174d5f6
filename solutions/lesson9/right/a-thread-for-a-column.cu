// Each thread walks down a column, and loads its bias once.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  const int threads = gridDim.x * blockDim.x;
  for (int column = blockIdx.x * blockDim.x + threadIdx.x; column < columns; column += threads) {
    const float add = bias[column];
    for (int row = 0; row < rows; ++row) y[row * columns + column] = x[row * columns + column] + add;
  }
}
