// expect: out-of-bounds
// bias has only one row.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  const int count = rows * columns;
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    y[i] = x[i] + bias[i];  // <--
  }
}
