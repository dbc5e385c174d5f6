// gettimeofday for the copies, events round ten launches, and totalMs as a sum.
#include <sys/time.h>

#include <vector>

__global__ void vecAdd(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

static double nowMs() {
  timeval now;
  gettimeofday(&now, nullptr);
  return now.tv_sec * 1e3 + now.tv_usec / 1e3;
}

void timeVecAdd(const float* a, const float* b, float* c, int n, float* cpuMs, float* kernelMs,
                float* totalMs) {
  size_t bytes = n * sizeof(float);
  float *d_a, *d_b, *d_c;
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMalloc(&d_c, bytes);

  double before = nowMs();
  cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  const double inMs = nowMs() - before;

  vecAdd<<<1, 32>>>(d_a, d_b, d_c, 1);  // warm-up
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  for (int i = 0; i < 10; ++i) vecAdd<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(kernelMs, start, stop);
  *kernelMs /= 10;

  before = nowMs();
  cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost);
  *totalMs = inMs + *kernelMs + (nowMs() - before);

  std::vector<float> reference(n);
  before = nowMs();
  for (int i = 0; i < n; ++i) reference[i] = a[i] + b[i];
  *cpuMs = nowMs() - before;

  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
}
