// A histogram of random bytes, by atomics on global memory, and then taken back down on the CPU.
// -DSHARED counts in shared memory first.
#include <stdio.h>
#include <stdlib.h>

#ifndef MEGABYTES
#define MEGABYTES 64
#endif
#define SIZE (MEGABYTES * 1024L * 1024)

#ifdef SHARED
__global__ void histogram(unsigned char* buffer, long size, unsigned int* bins) {
  __shared__ unsigned int temp[256];
  temp[threadIdx.x] = 0;
  __syncthreads();
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  int stride = blockDim.x * gridDim.x;
  while (i < size) {
    atomicAdd(&temp[buffer[i]], 1);
    i += stride;
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], temp[threadIdx.x]);
}
#else
__global__ void histogram(unsigned char* buffer, long size, unsigned int* bins) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  int stride = blockDim.x * gridDim.x;
  while (i < size) {
    atomicAdd(&bins[buffer[i]], 1);
    i += stride;
  }
}
#endif

int main() {
  unsigned char* buffer = (unsigned char*)malloc(SIZE);
  for (long i = 0; i < SIZE; i++) buffer[i] = rand();

  unsigned char* d_buffer;
  unsigned int* d_bins;
  cudaMalloc((void**)&d_buffer, SIZE);
  cudaMemcpy(d_buffer, buffer, SIZE, cudaMemcpyHostToDevice);
  cudaMalloc((void**)&d_bins, 256 * sizeof(int));
  cudaMemset(d_bins, 0, 256 * sizeof(int));

  cudaDeviceProp prop;
  cudaGetDeviceProperties(&prop, 0);
  histogram<<<prop.multiProcessorCount * 2, 256>>>(d_buffer, SIZE, d_bins);

  unsigned int bins[256];
  cudaMemcpy(bins, d_bins, 256 * sizeof(int), cudaMemcpyDeviceToHost);
  for (long i = 0; i < SIZE; i++) bins[buffer[i]]--;
  int errors = 0;
  for (int i = 0; i < 256; i++)
    if (bins[i] != 0) errors++;
  printf(errors == 0 ? "PASSED\n" : "FAILED\n");

  cudaFree(d_bins);
  cudaFree(d_buffer);
  free(buffer);
  return errors != 0;
}
