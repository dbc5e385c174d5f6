#include <cstddef>

__global__ void vecAdd(const float* __restrict__ a, const float* __restrict__ b,
                       float* __restrict__ c, const int n) {
  const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= static_cast<size_t>(n)) return;
  c[i] = __ldg(&a[i]) + __ldg(&b[i]);
}
