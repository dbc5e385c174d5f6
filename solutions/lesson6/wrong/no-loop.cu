// expect: wrong-result
// Lesson 1's kernel, which needs a thread for each element.
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}
