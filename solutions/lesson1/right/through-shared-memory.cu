__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  __shared__ float sums[1024];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[threadIdx.x] = a[i] + b[i];
  __syncthreads();
  if (i < n) c[i] = sums[threadIdx.x];
}
