// expect: requirement
// Right, but each thread takes a run of neighbouring elements.
__global__ void addBias(const float* x, const float* bias, float* y, int rows, int columns) {
  const int count = rows * columns, threads = gridDim.x * blockDim.x;
  const int run = (count + threads - 1) / threads;
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * run;
  for (int i = first; i < min(first + run, count); ++i) {
    y[i] = x[i] + bias[i % columns];  // <--
  }
}
