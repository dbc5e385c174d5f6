// expect: requirement
// Right, but the running sum lives in global memory.
__global__ void matMul(const float* a, const float* b, float* c, int m, int n, int k) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;

  c[row * n + column] = 0.0f;
  for (int i = 0; i < k; ++i) {
    c[row * n + column] += a[row * k + i] * b[i * n + column];
  }
}
