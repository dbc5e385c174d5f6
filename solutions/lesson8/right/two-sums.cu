// A helper with two running sums and moving pointers.
__device__ float dot(const float* x, const float* y, int count, int yStride) {
  float even = 0, odd = 0;
  for (; count >= 2; count -= 2, x += 2, y += 2 * yStride) {
    even = fmaf(x[0], y[0], even);
    odd = fmaf(x[1], y[yStride], odd);
  }
  return even + odd + (count == 1 ? *x * *y : 0);
}

__global__ void matMul(const float* __restrict__ a, const float* __restrict__ b,
                       float* __restrict__ c, int m, int n, int k) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < m) c[y * n + x] = dot(a + y * k, b + x, k, n);
}
