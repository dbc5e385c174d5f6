// Each round covers 64 values of k.
constexpr int TILE = 16;

__global__ void matMulTiled(const float* a, const float* b, float* c, int m, int n, int k) {
  constexpr int DEPTH = 64;
  __shared__ float rowsOfA[TILE * DEPTH], columnsOfB[DEPTH * TILE];
  const int t = threadIdx.y * TILE + threadIdx.x;
  const int top = blockIdx.y * TILE, side = blockIdx.x * TILE;
  float total = 0;
  for (int start = 0; start < k; start += DEPTH) {
    __syncthreads();
    for (int j = t; j < TILE * DEPTH; j += TILE * TILE) {
      const int r = top + j / DEPTH, ka = start + j % DEPTH;
      const int kb = start + j / TILE, col = side + j % TILE;
      rowsOfA[j] = r < m && ka < k ? a[r * k + ka] : 0;
      columnsOfB[j] = kb < k && col < n ? b[kb * n + col] : 0;
    }
    __syncthreads();
    float part = 0;
    for (int i = 0; i < DEPTH; ++i) {
      part += rowsOfA[threadIdx.y * DEPTH + i] * columnsOfB[i * TILE + threadIdx.x];
    }
    total += part;
  }
  const int row = top + threadIdx.y, column = side + threadIdx.x;
  if (row < m && column < n) c[row * n + column] = total;
}
