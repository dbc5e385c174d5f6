// A matrix times a vector: dense, and sparse with rows of 1 to 31 entries.
#include "ladder.h"

__global__ void denseRowPerThread(const float* a, const float* x, float* y, int n) {
  int row = threadIndex();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * x[k];
  y[row] = sum;
}

__global__ void denseRowPerWarp(const float* a, const float* x, float* y, int n) {
  int row = threadIndex() / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < n; k += 32) sum += a[row * n + k] * x[k];
  sum = warpSum(sum);
  if (lane == 0) y[row] = sum;
}

__global__ void denseRowPerBlock(const float4* a, const float4* x, float* y, int quads) {
  float sum = 0;
  for (int k = threadIdx.x; k < quads; k += blockDim.x) {
    float4 u = a[blockIdx.x * quads + k], v = x[k];
    sum += u.x * v.x + u.y * v.y + u.z * v.z + u.w * v.w;
  }
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(&y[blockIdx.x], sum);
}

// Compressed rows, with kLanes threads for each.
template <int kLanes>
__global__ void sparse(const int* starts, const int* columns, const float* values, const float* x,
                       float* y) {
  int row = threadIndex() / kLanes, lane = threadIdx.x % kLanes;
  float sum = 0;
  for (int k = starts[row] + lane; k < starts[row + 1]; k += kLanes)
    sum += values[k] * x[columns[k]];
  for (int step = kLanes / 2; step > 0; step /= 2) sum += __shfl_xor_sync(kAllLanes, sum, step);
  if (lane == 0) y[row] = sum;
}

__global__ void sparseEntryPerThread(const int* rows, const int* columns, const float* values,
                                     const float* x, float* y, int entries) {
  int k = threadIndex();
  if (k < entries) atomicAdd(&y[rows[k]], values[k] * x[columns[k]]);
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(2048, 8192), height = n * n / 32;
  float* a = ladder.input<float>(n * n, trit);
  float* x = ladder.input<float>(height, [](unsigned i) { return trit(~i); });
  float* y = ladder.array<float>(height);

  ladder.job("matvec", y, n);
  ladder.rung("matvec-row-per-thread", denseRowPerThread, {n / 128, 128}, a, x, y, n);
  ladder.rung("matvec-row-per-warp", denseRowPerWarp, {n / 4, 128}, a, x, y, n);
  ladder.rung("matvec-row-per-block", denseRowPerBlock, {n, 128}, (float4*)a, (float4*)x, y, n / 4);

  std::vector<int> startOf{0}, rowOf;
  for (unsigned row = 0; row < height; ++row) {
    rowOf.insert(rowOf.end(), 1 + scramble(row) % 31, row);
    startOf.push_back(rowOf.size());
  }
  unsigned entries = rowOf.size();
  int* starts = ladder.input<int>(height + 1, [&](unsigned i) { return startOf[i]; });
  int* rows = ladder.input<int>(entries, [&](unsigned k) { return rowOf[k]; });
  int* columns = ladder.input<int>(entries, [&](unsigned k) { return scramble(k) % height; });

  ladder.size(height, height);
  ladder.job("spmv", y, height);
  ladder.rung("spmv-row-per-thread", sparse<1>, {height / 256, 256}, starts, columns, a, x, y);
  ladder.rung("spmv-row-per-8-lanes", sparse<8>, {height / 32, 256}, starts, columns, a, x, y);
  ladder.rung("spmv-row-per-warp", sparse<32>, {height / 8, 256}, starts, columns, a, x, y);
  ladder.rung("spmv-entry-per-thread", sparseEntryPerThread, {(entries + 255) / 256, 256}, rows,
              columns, a, x, y, entries);
  return ladder.finish();
}
