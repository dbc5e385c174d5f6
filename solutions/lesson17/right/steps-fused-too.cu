// All the steps happen in registers, in one launch on one allocation.
__device__ void advance(float* x, const float* w, int n, int steps) {
  for (int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x); i < n; i += 4 * gridDim.x * blockDim.x) {
    if (i + 4 > n) {
      for (int j = i; j < n; ++j) {
        for (int s = 0; s < steps; ++s) x[j] = fmaf(x[j], 0.5f * w[j], 0.5f);
      }
      return;
    }
    float4 v = *reinterpret_cast<float4*>(x + i);
    const float4 k = *reinterpret_cast<const float4*>(w + i);
    for (int s = 0; s < steps; ++s) {
      v = {(v.x * k.x + 1) / 2, (v.y * k.y + 1) / 2, (v.z * k.z + 1) / 2, (v.w * k.w + 1) / 2};
    }
    *reinterpret_cast<float4*>(x + i) = v;
  }
}

__global__ void update(float* x, const float* w, int n) { advance(x, w, n, 1); }
__global__ void updateMany(float* x, const float* w, int n, int steps) { advance(x, w, n, steps); }

void runSteps(float* x, const float* w, int n, int steps) {
  if (n < 1 || steps < 1) return;
  const int padded = (n + 63) / 64 * 64;
  float* both;
  cudaMalloc(&both, 2 * padded * sizeof(float));
  cudaMemcpy(both, x, n * sizeof(float), cudaMemcpyDefault);
  cudaMemcpy(both + padded, w, n * sizeof(float), cudaMemcpyDefault);
  updateMany<<<16, 128>>>(both, both + padded, n, steps);
  cudaMemcpy(x, both, n * sizeof(float), cudaMemcpyDefault);
  cudaFree(both);
}
