// Sums from the far end, in double precision.
__global__ void matMul(const float* a, const float* b, float* c, int m, int n, int k) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;

  double sum = 0;
  for (int i = k - 1; i >= 0; --i) {
    sum += double{a[row * k + i]} * b[i * n + column];
  }
  c[row * n + column] = sum;
}
