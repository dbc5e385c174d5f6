// expect: requirement
// Right, with few loads, but 255 threads wait while one makes them all.
__global__ void matMulTiled(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float tileA[16][16], tileB[16][16];
  const int top = blockIdx.y * 16, left = blockIdx.x * 16;
  float sum = 0.0f;
  for (int start = 0; start < k; start += 16) {
    for (int cell = 0; cell < 256 && threadIdx.x + threadIdx.y == 0; ++cell) {
      const int y = cell / 16, x = cell % 16;
      tileA[y][x] = top + y < m && start + x < k ? a[(top + y) * k + start + x] : 0.0f;  // <--
      tileB[y][x] = start + y < k && left + x < n ? b[(start + y) * n + left + x] : 0.0f;
    }
    __syncthreads();
    for (int i = 0; i < 16; ++i) sum += tileA[threadIdx.y][i] * tileB[i][threadIdx.x];
    __syncthreads();
  }
  const int row = top + threadIdx.y, column = left + threadIdx.x;
  if (row < m && column < n) c[row * n + column] = sum;
}
