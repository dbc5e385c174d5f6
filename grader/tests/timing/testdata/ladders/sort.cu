// Sorts each run of 256 integers. A block has one run.
#include "ladder.h"

constexpr int kRun = 256;

__device__ void order(int& low, int& high) {
  int a = low, b = high;
  if (a > b) low = b, high = a;
}

// For kRun / 2 threads.
__device__ void bitonic(int* keys) {
  for (int size = 2; size <= kRun; size *= 2) {
    for (int gap = size / 2; gap > 0; gap /= 2) {
      __syncthreads();
      int i = 2 * threadIdx.x - (threadIdx.x & (gap - 1));
      bool rising = (i & size) == 0;
      order(keys[rising ? i : i + gap], keys[rising ? i + gap : i]);
    }
  }
  __syncthreads();
}

__device__ void copyRun(const int* from, int* to) {
  for (int i = threadIdx.x; i < kRun; i += kRun / 2) to[i] = from[i];
}

__global__ void bitonicInGlobal(const int* in, int* out) {
  copyRun(in + blockIdx.x * kRun, out + blockIdx.x * kRun);
  bitonic(out + blockIdx.x * kRun);
}

__global__ void bitonicInShared(const int* in, int* out) {
  __shared__ int keys[kRun];
  copyRun(in + blockIdx.x * kRun, keys);
  bitonic(keys);
  copyRun(keys, out + blockIdx.x * kRun);
}

__global__ void oddEven(const int* in, int* out) {
  __shared__ int keys[kRun];
  copyRun(in + blockIdx.x * kRun, keys);
  for (int phase = 0; phase < kRun; ++phase) {
    __syncthreads();
    int i = 2 * threadIdx.x + phase % 2;
    if (i + 1 < kRun) order(keys[i], keys[i + 1]);
  }
  __syncthreads();
  copyRun(keys, out + blockIdx.x * kRun);
}

__global__ void byRank(const int* in, int* out) {
  __shared__ int keys[kRun];
  int t = threadIdx.x, mine = keys[t] = in[threadIndex()], rank = 0;
  __syncthreads();
  for (int i = 0; i < kRun; ++i) rank += keys[i] < mine;
  out[blockIdx.x * kRun + rank] = mine;
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 17, 1 << 22);
  // The low byte keeps the keys of a run distinct.
  int* in = ladder.input<int>(n, [](unsigned i) { return scramble(i) << 8 | i % kRun; });
  int* out = ladder.array<int>(n);

  ladder.job("sort", out, n);
  ladder.rung("sort-odd-even", oddEven, {n / kRun, kRun / 2}, in, out);
  ladder.rung("sort-by-rank", byRank, {n / kRun, kRun}, in, out);
  ladder.rung("sort-bitonic-global", bitonicInGlobal, {n / kRun, kRun / 2}, in, out);
  ladder.rung("sort-bitonic-shared", bitonicInShared, {n / kRun, kRun / 2}, in, out);
  return ladder.finish();
}
