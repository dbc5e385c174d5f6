// expect: requirement
// Right, but neighbouring threads store a whole row apart.
constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 4;

__global__ void transpose(const float* in, float* out, int rows, int columns) {
  const int column = blockIdx.x * TILE + threadIdx.x;
  for (int step = 0; step < TILE; step += BLOCK_ROWS) {
    const int row = blockIdx.y * TILE + threadIdx.y + step;
    if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];  // <--
  }
}
