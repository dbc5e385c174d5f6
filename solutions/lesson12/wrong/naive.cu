// expect: requirement
// Right, but every thread loads its own row and column.
constexpr int TILE = 16;

__global__ void matMulTiled(const float* a, const float* b, float* c, int m, int n, int k) {
  const int column = blockIdx.x * TILE + threadIdx.x;
  const int row = blockIdx.y * TILE + threadIdx.y;
  if (row >= m || column >= n) return;
  float sum = 0.0f;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];  // <--
  c[row * n + column] = sum;
}
