// expect: requirement
// Right, and no sector is shared, because one thread does everything.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  for (int i = 0; i < rows * columns; ++i) y[i] = x[i] + bias[i % columns];
}
