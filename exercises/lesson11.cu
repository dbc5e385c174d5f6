// Lesson 11: transposing through a tile. Read it with `grader read lesson11`.

constexpr int TILE = 32;       // a block moves TILE x TILE elements,
constexpr int BLOCK_ROWS = 4;  // with TILE x BLOCK_ROWS threads

// in has `rows` rows of `columns` floats, and out has `columns` rows of `rows` floats.
// Copies the element in row r, column c of in to row c, column r of out.
__global__ void transpose(const float* in, float* out, int rows, int columns) {
  // TODO: read a tile along the rows of in, and write it along the rows of out.
}
