// expect: out-of-bounds
// It has room for only 1024 columns.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  __shared__ float kept[1024];
  for (int j = threadIdx.x; j < columns; j += blockDim.x) kept[j] = bias[j];  // <--
  __syncthreads();
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < rows * columns; i += stride) {
    y[i] = x[i] + kept[i % columns];
  }
}
