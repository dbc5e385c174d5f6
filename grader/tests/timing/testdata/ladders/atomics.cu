// Atomics whose old value is needed, a maximum, and sums into columns.
#include "ladder.h"

__global__ void keepEach(const int* in, int* kept, int* count) {
  int x = in[threadIndex()];
  if (x % 2) kept[atomicAdd(count, 1)] = x;
}

__global__ void keepPerBlock(const int* in, int* kept, int* count) {
  __shared__ int inBlock, first;
  if (threadIdx.x == 0) inBlock = 0;
  __syncthreads();
  int x = in[threadIndex()];
  int place = x % 2 ? atomicAdd(&inBlock, 1) : 0;
  __syncthreads();
  if (threadIdx.x == 0) first = atomicAdd(count, inBlock);
  __syncthreads();
  if (x % 2) kept[first + place] = x;
}

__global__ void maxEach(const int* in, int* most) { atomicMax(most, in[threadIndex()]); }

__global__ void maxPerThread(const int* in, int* most, int n) {
  int mine = 0;
  for (int i = threadIndex(); i < n; i += threadCount()) mine = max(mine, in[i]);
  atomicMax(most, mine);
}

__global__ void columnsEach(const double* in, double* sums, int columns) {
  atomicAdd(&sums[threadIndex() % columns], in[threadIndex()]);
}

// The number of threads is a multiple of the number of columns.
__global__ void columnsPerThread(const double* in, double* sums, int columns, int n) {
  double mine = 0;
  for (int i = threadIndex(); i < n; i += threadCount()) mine += in[i];
  atomicAdd(&sums[threadIndex() % columns], mine);
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 21, 1 << 25);
  int* in = ladder.input<int>(n, [](unsigned i) { return scramble(i) >> 1; });
  int* kept = ladder.array<int>(n);
  int* result = ladder.array<int>(1);

  ladder.job("compact", result, 1);
  ladder.rung("compact-each", keepEach, {n / 256, 256}, in, kept, result);
  ladder.rung("compact-per-128", keepPerBlock, {n / 128, 128}, in, kept, result);
  ladder.rung("compact-per-1024", keepPerBlock, {n / 1024, 1024}, in, kept, result);

  ladder.job("maximum", result, 1);
  ladder.rung("maximum-each", maxEach, {n / 256, 256}, in, result);
  ladder.rung("maximum-per-thread", maxPerThread, {264, 256}, in, result, n);

  constexpr int kColumns = 1024;
  double* matrix = ladder.input<double>(n, trit);
  double* sums = ladder.array<double>(kColumns);
  ladder.job("columns", sums, kColumns);
  ladder.rung("columns-each", columnsEach, {n / 256, 256}, matrix, sums, kColumns);
  ladder.rung("columns-on-4-blocks", columnsPerThread, {4, 256}, matrix, sums, kColumns, n);
  ladder.rung("columns-on-512-blocks", columnsPerThread, {512, 256}, matrix, sums, kColumns, n);
  return ladder.finish();
}
