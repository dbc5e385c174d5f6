// Each thread keeps 4 x 4 sums in registers, so most blocks have nothing to do.
__global__ void matMulTiled(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float tileA[64][16], tileB[16][64];
  const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 64, left = blockIdx.x * 64;
  if (top >= m || left >= n) return;
  float sums[4][4] = {};
  for (int start = 0; start < k; start += 16) {
    for (int j = 0; j < 64; j += 16) {
      const int row = top + y + j, column = left + x + j;
      tileA[y + j][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
      tileB[y][x + j] = start + y < k && column < n ? b[(start + y) * n + column] : 0.0f;
    }
    __syncthreads();
    for (int i = 0; i < 16; ++i) {
      for (int p = 0; p < 4; ++p) {
        for (int q = 0; q < 4; ++q) sums[p][q] += tileA[y + 16 * p][i] * tileB[i][x + 16 * q];
      }
    }
    __syncthreads();
  }
  for (int p = 0; p < 4; ++p) {
    for (int q = 0; q < 4; ++q) {
      const int row = top + y + 16 * p, column = left + x + 16 * q;
      if (row < m && column < n) c[row * n + column] = sums[p][q];
    }
  }
}
