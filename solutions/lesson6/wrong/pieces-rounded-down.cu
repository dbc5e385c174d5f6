// expect: wrong-result
// Each thread takes one piece, and the remainder is lost.
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  int piece = n / (gridDim.x * blockDim.x);
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * piece;
  for (int i = first; i < first + piece; ++i) c[i] = a[i] + b[i];
}
