// expect: requirement
// Right, with no copy, but every step crosses the bus.
#include <algorithm>

__device__ float chain(float x, float w) { return (x * w + 1.0f) * 0.5f; }

__global__ void update(float* x, const float* w, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;
  float4* x4 = reinterpret_cast<float4*>(x);
  const float4* w4 = reinterpret_cast<const float4*>(w);

  for (int i = first; i < n / 4; i += stride) {
    const float4 a = x4[i], b = w4[i];
    x4[i] = make_float4(chain(a.x, b.x), chain(a.y, b.y), chain(a.z, b.z), chain(a.w, b.w));
  }
  for (int i = n / 4 * 4 + first; i < n; i += stride) {  // up to three are left
    x[i] = chain(x[i], w[i]);
  }
}

void runSteps(float* x, const float* w, int n, int steps) {
  if (n == 0) return;
  float *pinnedX = nullptr, *pinnedW = nullptr;
  cudaMallocHost(&pinnedX, n * sizeof(float));
  cudaMallocHost(&pinnedW, n * sizeof(float));
  std::copy_n(x, n, pinnedX);
  std::copy_n(w, n, pinnedW);
  for (int step = 0; step < steps; ++step) update<<<(n + 1023) / 1024, 256>>>(pinnedX, pinnedW, n);
  cudaDeviceSynchronize();
  std::copy_n(pinnedX, n, x);
  cudaFreeHost(pinnedX);
  cudaFreeHost(pinnedW);
}
