// One large array, filled by a kernel and then changed in place by another.
// -DHOST_COPY fills and checks it on the host, and -DMANAGED puts it in managed memory.
#include <stdio.h>
#include <stdlib.h>

#ifndef MEGABYTES
#define MEGABYTES 640
#endif
#define BYTES (MEGABYTES * 1024L * 1024)
#define N (BYTES / 4)

__global__ void fill(float* a) {
  long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
  if (i < N) a[i] = i % 1000;
}

__global__ void twice(float* a) {
  long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
  if (i < N) a[i] *= 2;
}

int main() {
  float* d_a;
#ifdef MANAGED
  cudaMallocManaged(&d_a, BYTES);
#else
  cudaMalloc(&d_a, BYTES);
#endif
  int errors = 0;
#ifdef HOST_COPY
  float* a = (float*)malloc(BYTES);
  for (long i = 0; i < N; i++) a[i] = i % 1000;
  cudaMemcpy(d_a, a, BYTES, cudaMemcpyHostToDevice);
  twice<<<(N + 255) / 256, 256>>>(d_a);
  cudaMemcpy(a, d_a, BYTES, cudaMemcpyDeviceToHost);
  for (long i = 0; i < N; i++) errors += a[i] != 2 * (i % 1000);
  free(a);
#else
  fill<<<(N + 255) / 256, 256>>>(d_a);
  twice<<<(N + 255) / 256, 256>>>(d_a);
  float last;
  cudaMemcpy(&last, d_a + N - 1, sizeof last, cudaMemcpyDefault);
  errors += last != 2 * ((N - 1) % 1000);
#endif
  printf(errors == 0 ? "PASSED\n" : "FAILED\n");
  cudaFree(d_a);
  return errors != 0;
}
