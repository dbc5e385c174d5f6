// Lesson 12: the tiled matrix product. Read it with `grader read lesson12`.

constexpr int TILE = 16;  // a block has TILE x TILE threads

// Sets c to the product of a and b. All three are stored row after row.
// a has m rows and k columns, b has k rows and n columns, and c has m rows and n columns.
__global__ void matMulTiled(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: walk along k one tile at a time, through shared memory.
}
