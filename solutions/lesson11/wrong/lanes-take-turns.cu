// expect: requirement
// Right, and no request wastes a sector, because each comes from one lane.
__global__ void transpose(const float* in, float* out, int rows, int columns) {
  const int column = blockIdx.x * 32 + threadIdx.x;
  for (int turn = 0; turn < 32; ++turn) {
    for (int y = threadIdx.y; y < 32 && threadIdx.x == turn; y += 4) {
      const int row = blockIdx.y * 32 + y;
      if (row >= rows || column >= columns) continue;
      out[column * rows + row] = in[row * columns + column];  // <--
    }
    __syncwarp();
  }
}
