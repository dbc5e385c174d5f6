// A histogram whose bins are spread over the shared memory of a cluster's blocks.
#include <cooperative_groups.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef COUNT
#define COUNT (1 << 22)
#endif
#define BLOCKS 4
#define BINS_EACH 1024

namespace cg = cooperative_groups;

__global__ __cluster_dims__(BLOCKS, 1, 1) void histogram(const int* values, int* bins) {
  __shared__ int own[BINS_EACH];
  cg::cluster_group cluster = cg::this_cluster();
  for (int i = threadIdx.x; i < BINS_EACH; i += blockDim.x) own[i] = 0;
  cluster.sync();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < COUNT; i += gridDim.x * blockDim.x) {
    atomicAdd(cluster.map_shared_rank(own, values[i] / BINS_EACH) + values[i] % BINS_EACH, 1);
  }
  cluster.sync();
  for (int i = threadIdx.x; i < BINS_EACH; i += blockDim.x) {
    atomicAdd(&bins[cluster.block_rank() * BINS_EACH + i], own[i]);
  }
}

int main() {
  int *values, *bins, errors = 0;
  cudaMallocManaged(&values, COUNT * sizeof(int));
  cudaMallocManaged(&bins, BLOCKS * BINS_EACH * sizeof(int));
  for (int i = 0; i < COUNT; i++) values[i] = rand() % (BLOCKS * BINS_EACH);
  cudaMemset(bins, 0, BLOCKS * BINS_EACH * sizeof(int));
  histogram<<<128, 256>>>(values, bins);
  cudaDeviceSynchronize();
  for (int i = 0; i < COUNT; i++) bins[values[i]]--;
  for (int i = 0; i < BLOCKS * BINS_EACH; i++) errors += bins[i] != 0;
  printf(errors == 0 ? "PASSED\n" : "FAILED\n");
  cudaFree(values);
  cudaFree(bins);
  return errors != 0;
}
