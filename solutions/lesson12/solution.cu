// Lesson 12: the tiled matrix product. Read it with `grader read lesson12`.

constexpr int TILE = 16;  // a block has TILE x TILE threads

// Sets c to the product of a and b. All three are stored row after row.
// a has m rows and k columns, b has k rows and n columns, and c has m rows and n columns.
__global__ void matMulTiled(const float* a, const float* b, float* c, int m, int n, int k) {
  // STUB: // TODO: walk along k one tile at a time, through shared memory.
  // BEGIN SOLUTION
  __shared__ float tileA[TILE][TILE];
  __shared__ float tileB[TILE][TILE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * TILE + x;
  const int row = blockIdx.y * TILE + y;

  float sum = 0.0f;
  for (int start = 0; start < k; start += TILE) {
    // Cells outside a matrix get 0, which adds nothing to a sum.
    tileA[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
    tileB[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : 0.0f;
    __syncthreads();  // the tiles are full

    for (int i = 0; i < TILE; ++i) {
      sum += tileA[y][i] * tileB[i][x];
    }
    __syncthreads();  // everyone has finished with them
  }
  if (row < m && column < n) c[row * n + column] = sum;
  // END SOLUTION
}
