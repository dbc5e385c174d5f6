// The product of two square matrices of floats.
#include "ladder.h"

template <bool kCoalesced>
__global__ void naive(const float* a, const float* b, float* c, int n) {
  int fast = blockIdx.x * blockDim.x + threadIdx.x, slow = blockIdx.y * blockDim.y + threadIdx.y;
  int row = kCoalesced ? slow : fast, column = kCoalesced ? fast : slow;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void sumInMemory(const float* a, const float* b, float* c, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  for (int k = 0; k < n; ++k) c[row * n + column] += a[row * n + k] * b[k * n + column];
}

template <int kTile>
__global__ void tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float tileA[kTile][kTile], tileB[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int first = 0; first < n; first += kTile) {
    tileA[y][x] = a[row * n + first + x];
    tileB[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// A block makes a square of kTile, and each thread a patch of kRows by kColumns in registers.
template <int kTile, int kRows, int kColumns>
__global__ void patches(const float* a, const float* b, float* c, int n) {
  constexpr int kDepth = 16, kAcross = kTile / kColumns, kThreads = kAcross * kTile / kRows;
  __shared__ __align__(16) float tileA[kDepth][kTile + 4], tileB[kDepth][kTile];
  int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  int y = threadIdx.x / kAcross * kRows, x = threadIdx.x % kAcross * kColumns;
  float sums[kRows][kColumns] = {};
  for (int first = 0; first < n; first += kDepth) {
#pragma unroll
    for (int done = 0; done < kTile * kDepth; done += kThreads) {
      int i = done + threadIdx.x;
      tileA[i % kDepth][i / kDepth] = a[(top + i / kDepth) * n + first + i % kDepth];
      tileB[i / kTile][i % kTile] = b[(first + i / kTile) * n + left + i % kTile];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDepth; ++k) {
      for (int r = 0; r < kRows; ++r) {
        for (int q = 0; q < kColumns; ++q) sums[r][q] += tileA[k][y + r] * tileB[k][x + q];
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < kRows; ++r) {
    for (int q = 0; q < kColumns; ++q) c[(top + y + r) * n + left + x + q] = sums[r][q];
  }
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(384, 2048);
  float* a = ladder.input<float>(n * n, noise);
  float* b = ladder.input<float>(n * n, [](unsigned i) { return noise(~i); });
  float* c = ladder.array<float>(n * n);
  auto squares = [n](unsigned side) { return dim3(n / side, n / side); };

  ladder.job("matmul", c, n * n);
  ladder.rung("matmul-uncoalesced", naive<false>, {squares(32), {32, 32}}, a, b, c, n);
  ladder.rung("matmul-sum-in-memory", sumInMemory, {squares(16), {16, 16}}, a, b, c, n);
  ladder.rung("matmul-naive-4x4", naive<true>, {squares(4), {4, 4}}, a, b, c, n);
  ladder.rung("matmul-naive-16x16", naive<true>, {squares(16), {16, 16}}, a, b, c, n);
  ladder.rung("matmul-naive-32x32", naive<true>, {squares(32), {32, 32}}, a, b, c, n);
  ladder.rung("matmul-tiles-of-8", tiled<8>, {squares(8), {8, 8}}, a, b, c, n);
  ladder.rung("matmul-tiles-of-16", tiled<16>, {squares(16), {16, 16}}, a, b, c, n);
  ladder.rung("matmul-tiles-of-32", tiled<32>, {squares(32), {32, 32}}, a, b, c, n);
  ladder.rung("matmul-patches-4x1", patches<32, 4, 1>, {squares(32), 256}, a, b, c, n);
  ladder.rung("matmul-patches-2x2", patches<32, 2, 2>, {squares(32), 256}, a, b, c, n);
  ladder.rung("matmul-patches-4x4", patches<64, 4, 4>, {squares(64), 256}, a, b, c, n);
  ladder.rung("matmul-patches-8x8", patches<128, 8, 8>, {squares(128), 256}, a, b, c, n);
  return ladder.finish();
}
