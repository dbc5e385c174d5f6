// The transpose of a square matrix.
#include "ladder.h"

__global__ void stridedStores(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * n + y] = in[y * n + x];
}

__global__ void stridedLoads(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = in[x * n + y];
}

__global__ void rowPerThread(const float* in, float* out, int n) {
  int y = threadIndex();
  for (int x = 0; x < n; ++x) out[x * n + y] = in[y * n + x];
}

// A block of 32 by kRows threads moves a tile of 32 by 32.
template <int kRows, int kPadding>
__global__ void tiled(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + kPadding];
  int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x;
  for (int k = 0; k < 32; k += kRows) {
    int y = threadIdx.y + k;
    tile[y][x] = in[(top + y) * n + left + x];
  }
  __syncthreads();
  for (int k = 0; k < 32; k += kRows) {
    int y = threadIdx.y + k;
    out[(left + y) * n + top + x] = tile[x][y];
  }
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(2048, 8192);
  float* in = ladder.input<float>(n * n, noise);
  float* out = ladder.array<float>(n * n);
  dim3 tiles(n / 32, n / 32);

  ladder.job("transpose", out, n * n);
  ladder.rung("transpose-stores-32x32", stridedStores, {tiles, {32, 32}}, in, out, n);
  ladder.rung("transpose-stores-256x1", stridedStores, {{n / 256, n}, {256, 1}}, in, out, n);
  ladder.rung("transpose-stores-16x16", stridedStores, {{n / 16, n / 16}, {16, 16}}, in, out, n);
  ladder.rung("transpose-stores-8x32", stridedStores, {{n / 8, n / 32}, {8, 32}}, in, out, n);
  ladder.rung("transpose-loads-32x8", stridedLoads, {{n / 32, n / 8}, {32, 8}}, in, out, n);
  ladder.rung("transpose-loads-256x1", stridedLoads, {{n / 256, n}, {256, 1}}, in, out, n);
  ladder.rung("transpose-row-per-thread", rowPerThread, {n / 64, 64}, in, out, n);
  ladder.rung("transpose-tile", tiled<32, 0>, {tiles, {32, 32}}, in, out, n);
  ladder.rung("transpose-tile-padded", tiled<32, 1>, {tiles, {32, 32}}, in, out, n);
  ladder.rung("transpose-tile-coarse", tiled<8, 0>, {tiles, {32, 8}}, in, out, n);
  ladder.rung("transpose-tile-coarse-padded", tiled<8, 1>, {tiles, {32, 8}}, in, out, n);
  return ladder.finish();
}
