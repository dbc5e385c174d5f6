__device__ float add(float x, float y) { return x + y; }

extern "C" __global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    c[i] = add(a[i], b[i]);
  }
}
