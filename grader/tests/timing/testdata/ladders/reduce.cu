// The sum of an array. Each rung ends with atomic additions, so that it is one launch.
#include "ladder.h"

constexpr int kBlock = 256;

__global__ void atomicEach(const float* in, float* sum) { atomicAdd(sum, in[threadIndex()]); }

__global__ void atomicPerWarp(const float* in, float* sum) {
  float total = warpSum(in[threadIndex()]);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, total);
}

__global__ void sharedAtomics(const float* in, float* sum) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, in[threadIndex()]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(sum, total);
}

__global__ void treeByModulo(const float* in, float* sum) {
  __shared__ float part[kBlock];
  unsigned t = threadIdx.x;
  part[t] = in[threadIndex()];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (t % (2 * step) == 0) part[t] += part[t + step];
    __syncthreads();
  }
  if (t == 0) atomicAdd(sum, part[0]);
}

__global__ void treeWithConflicts(const float* in, float* sum) {
  __shared__ float part[kBlock];
  part[threadIdx.x] = in[threadIndex()];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    unsigned at = 2 * step * threadIdx.x;
    if (at < blockDim.x) part[at] += part[at + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(sum, part[0]);
}

__device__ void addByHalving(float mine, float* sum) {
  __shared__ float part[kBlock];
  unsigned t = threadIdx.x;
  part[t] = mine;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(sum, part[0]);
}

__device__ void addByShuffles(float mine, float* sum) {
  __shared__ float ofWarp[kBlock / 32];
  mine = warpSum(mine);
  if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = mine;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  float total = warpSum(threadIdx.x < kBlock / 32 ? ofWarp[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(sum, total);
}

__global__ void treeByHalving(const float* in, float* sum) { addByHalving(in[threadIndex()], sum); }

__global__ void treeOfPairs(const float* in, float* sum) {
  addByHalving(in[threadIndex()] + in[threadIndex() + threadCount()], sum);
}

__global__ void shuffles(const float* in, float* sum) { addByShuffles(in[threadIndex()], sum); }

__global__ void gridStride(const float* in, float* sum, int n) {
  float mine = 0;
  for (int i = threadIndex(); i < n; i += threadCount()) mine += in[i];
  addByHalving(mine, sum);
}

__global__ void gridStrideWide(const float4* in, float* sum, int n) {
  float mine = 0;
  for (int i = threadIndex(); i < n; i += threadCount()) {
    float4 v = in[i];
    mine += v.x + v.y + v.z + v.w;
  }
  addByShuffles(mine, sum);
}

__global__ void chunkPerThread(const float* in, float* sum, int chunk) {
  float mine = 0;
  for (int k = 0; k < chunk; ++k) mine += in[threadIndex() * chunk + k];
  addByShuffles(mine, sum);
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 22, 1 << 25);
  float* in = ladder.input<float>(n, trit);
  float* sum = ladder.array<float>(1);
  Shape each{n / kBlock, kBlock};

  ladder.job("sum", sum, 1);
  ladder.rung("sum-atomic-each", atomicEach, each, in, sum);
  ladder.rung("sum-atomic-per-warp", atomicPerWarp, each, in, sum);
  ladder.rung("sum-shared-atomics", sharedAtomics, each, in, sum);
  ladder.rung("sum-tree-modulo", treeByModulo, each, in, sum);
  ladder.rung("sum-tree-conflicts", treeWithConflicts, each, in, sum);
  ladder.rung("sum-tree-halving", treeByHalving, each, in, sum);
  ladder.rung("sum-tree-pairs", treeOfPairs, {n / kBlock / 2, kBlock}, in, sum);
  ladder.rung("sum-shuffles", shuffles, each, in, sum);
  ladder.rung("sum-on-1-block", gridStride, {1, kBlock}, in, sum, n);
  ladder.rung("sum-on-8-blocks", gridStride, {8, kBlock}, in, sum, n);
  ladder.rung("sum-on-132-blocks", gridStride, {132, kBlock}, in, sum, n);
  ladder.rung("sum-on-1056-blocks", gridStride, {1056, kBlock}, in, sum, n);
  ladder.rung("sum-float4", gridStrideWide, {528, kBlock}, (float4*)in, sum, n / 4);
  ladder.rung("sum-chunks-of-128", chunkPerThread, {n / 128 / kBlock, kBlock}, in, sum, 128);
  return ladder.finish();
}
