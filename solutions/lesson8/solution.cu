// Lesson 8: the matrix product. Read it with `grader read lesson8`.

// Sets c to the product of a and b. All three are stored row after row.
// a has m rows and k columns, b has k rows and n columns, and c has m rows and n columns.
__global__ void matMul(const float* a, const float* b, float* c, int m, int n, int k) {
  // STUB: // TODO: compute this thread's element of c.
  // BEGIN SOLUTION
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;

  float sum = 0.0f;
  for (int i = 0; i < k; ++i) {
    sum += a[row * k + i] * b[i * n + column];
  }
  c[row * n + column] = sum;
  // END SOLUTION
}
