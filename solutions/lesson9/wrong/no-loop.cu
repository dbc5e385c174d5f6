// expect: wrong-result
// One element for each thread is not enough.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * columns) y[i] = x[i] + bias[i % columns];
}
