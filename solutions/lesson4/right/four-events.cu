// Both GPU times from one round, with four events, as the last hint has it.
#include <chrono>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}

void timeVecAdd(const float* a, const float* b, float* c, int n, float* cpuMs, float* kernelMs,
                float* totalMs) {
  const auto before = std::chrono::steady_clock::now();
  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
  const auto after = std::chrono::steady_clock::now();
  *cpuMs = std::chrono::duration<float, std::milli>(after - before).count();

  const size_t bytes = n * sizeof(float);
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  float* d_a = nullptr;
  float* d_b = nullptr;
  float* d_c = nullptr;
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMalloc(&d_c, bytes);
  cudaEvent_t start, kernelStart, kernelStop, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&kernelStart);
  cudaEventCreate(&kernelStop);
  cudaEventCreate(&stop);

  // The first round is the warm-up. The second records the events again, and only it is used.
  for (int round = 0; round < 2; ++round) {
    cudaEventRecord(start);
    cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);
    cudaEventRecord(kernelStart);
    vecAdd<<<blocks, threads>>>(d_a, d_b, d_c, n);
    cudaEventRecord(kernelStop);
    cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
  }
  cudaEventElapsedTime(kernelMs, kernelStart, kernelStop);
  cudaEventElapsedTime(totalMs, start, stop);

  cudaEventDestroy(start);
  cudaEventDestroy(kernelStart);
  cudaEventDestroy(kernelStop);
  cudaEventDestroy(stop);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
}
