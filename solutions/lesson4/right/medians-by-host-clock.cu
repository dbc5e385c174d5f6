// Host clocks only: the median of five runs, of which the first is the warm-up.
#include <algorithm>
#include <chrono>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

static double nowMs() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

template <class Work>
static float medianMs(Work work) {
  double times[5];
  for (double& time : times) {
    cudaDeviceSynchronize();
    const double before = nowMs();
    work();
    cudaDeviceSynchronize();
    time = nowMs() - before;
  }
  std::sort(times, times + 5);
  return times[2];
}

void timeVecAdd(const float* a, const float* b, float* c, int n, float* cpuMs, float* kernelMs,
                float* totalMs) {
  size_t bytes = n * sizeof(float);
  float *d_a, *d_b, *d_c;
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMalloc(&d_c, bytes);
  *totalMs = medianMs([&] {
    cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);
    vecAdd<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n);
    cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost);
  });
  *kernelMs = medianMs([&] { vecAdd<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n); });
  *cpuMs = medianMs([&] {
    for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
  });
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
}
