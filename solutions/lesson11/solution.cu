// Lesson 11: transposing through a tile. Read it with `grader read lesson11`.

constexpr int TILE = 32;       // a block moves TILE x TILE elements,
constexpr int BLOCK_ROWS = 4;  // with TILE x BLOCK_ROWS threads

// in has `rows` rows of `columns` floats, and out has `columns` rows of `rows` floats.
// Copies the element in row r, column c of in to row c, column r of out.
__global__ void transpose(const float* in, float* out, int rows, int columns) {
  // STUB: // TODO: read a tile along the rows of in, and write it along the rows of out.
  // BEGIN SOLUTION
  __shared__ float tile[TILE][TILE + 1];  // the spare column puts each row one bank further on
  const int firstRow = blockIdx.y * TILE;
  const int firstColumn = blockIdx.x * TILE;
  const int x = threadIdx.x;

  for (int step = 0; step < TILE; step += BLOCK_ROWS) {
    const int y = threadIdx.y + step;
    const int row = firstRow + y, column = firstColumn + x;
    if (row < rows && column < columns) tile[y][x] = in[row * columns + column];
  }
  __syncthreads();

  // Now x runs down a column of in, which is along a row of out.
  for (int step = 0; step < TILE; step += BLOCK_ROWS) {
    const int y = threadIdx.y + step;
    const int row = firstRow + x, column = firstColumn + y;
    if (row < rows && column < columns) out[column * rows + row] = tile[x][y];
  }
  // END SOLUTION
}
