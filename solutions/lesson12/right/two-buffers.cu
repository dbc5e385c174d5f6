// Two pairs of tiles take turns, so one barrier a round is enough.
constexpr int TILE = 16;

__global__ void matMulTiled(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[2][TILE][TILE + 1], right[2][TILE][TILE + 1];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
  float sum = 0;
  for (int round = 0; round * TILE < k; ++round) {
    const int start = round * TILE, side = round % 2;
    if (row < m && start + x < k) left[side][y][x] = a[row * k + start + x];
    if (start + y < k && column < n) right[side][y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int i = 0; i < min(TILE, k - start); ++i) sum += left[side][y][i] * right[side][i][x];
  }
  if (row < m && column < n) c[row * n + column] = sum;
}
