// expect: requirement
// Right and coalesced, but every block except the first is idle.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  if (blockIdx.x > 0) return;
  for (int i = threadIdx.x; i < rows * columns; i += blockDim.x) {
    y[i] = x[i] + bias[i % columns];  // <--
  }
}
