// Each thread takes one piece of the array, instead of every stride-th element.
__global__ void vecAddStride(const float* a, const float* b, float* c, int n) {
  const long long threads = 1LL * gridDim.x * blockDim.x;
  const long long me = 1LL * blockIdx.x * blockDim.x + threadIdx.x;
  for (long long i = me * n / threads; i < (me + 1) * n / threads; ++i) c[i] = a[i] + b[i];
}
