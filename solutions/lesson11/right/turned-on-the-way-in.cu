// A flat tile that is written down its columns and read along its rows.
constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 4;

__global__ void transpose(const float* in, float* out, int rows, int columns) {
  constexpr int PITCH = TILE + 3;
  __shared__ float tile[TILE * PITCH];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE;
  for (int j = threadIdx.y; j < TILE; j += blockDim.y) {
    tile[threadIdx.x * PITCH + j] = x < columns && y + j < rows ? in[(y + j) * columns + x] : 0;
  }
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE;
  if (x >= rows) return;
  for (int j = threadIdx.y; j < TILE && y + j < columns; j += blockDim.y) {
    out[(y + j) * rows + x] = tile[j * PITCH + threadIdx.x];
  }
}
