// Five-point and seven-point stencils. The input has a border of one cell, and the output has none.
#include "ladder.h"

__device__ float fivePoints(const float* centre, int pitch) {
  return 0.2f * (centre[0] + centre[-1] + centre[1] + centre[-pitch] + centre[pitch]);
}

template <bool kAlongRows>
__global__ void plane(const float* in, float* out, int n) {
  int fast = blockIdx.x * blockDim.x + threadIdx.x, slow = blockIdx.y * blockDim.y + threadIdx.y;
  int x = kAlongRows ? fast : slow, y = kAlongRows ? slow : fast;
  out[y * n + x] = fivePoints(&in[(y + 1) * (n + 2) + x + 1], n + 2);
}

__global__ void planeTiled(const float* in, float* out, int n) {
  __shared__ float tile[18 * 18];
  int left = blockIdx.x * 16, top = blockIdx.y * 16, x = threadIdx.x, y = threadIdx.y;
  for (int i = y * 16 + x; i < 18 * 18; i += 256) {
    tile[i] = in[(top + i / 18) * (n + 2) + left + i % 18];
  }
  __syncthreads();
  out[(top + y) * n + left + x] = fivePoints(&tile[(y + 1) * 18 + x + 1], 18);
}

__global__ void planeMarching(const float* __restrict__ in, float* __restrict__ out, int n) {
  int x = threadIndex(), top = blockIdx.y * 16;
  const float* cell = &in[(top + 1) * (n + 2) + x + 1];
  float above = cell[-(n + 2)], here = *cell;
  for (int k = 0; k < 16; ++k, cell += n + 2) {
    float below = cell[n + 2];
    out[(top + k) * n + x] = 0.2f * (here + cell[-1] + cell[1] + above + below);
    above = here;
    here = below;
  }
}

__global__ void volume(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z, pitch = n + 2, slice = pitch * pitch;
  const float* cell = &in[(z + 1) * slice + (y + 1) * pitch + x + 1];
  out[(z * n + y) * n + x] = fivePoints(cell, pitch) + cell[-slice] + cell[slice];
}

__global__ void volumeMarching(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int pitch = n + 2, slice = pitch * pitch;
  const float* cell = &in[slice + (y + 1) * pitch + x + 1];
  for (int z = 0; z < n; ++z, cell += slice) {
    out[(z * n + y) * n + x] = fivePoints(cell, pitch) + cell[-slice] + cell[slice];
  }
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(2048, 8192);
  float* in = ladder.input<float>((n + 2) * (n + 2), noise);
  float* out = ladder.array<float>(n * n);

  ladder.job("stencil2d", out, n * n);
  ladder.rung("stencil2d-32x8", plane<true>, {{n / 32, n / 8}, {32, 8}}, in, out, n);
  ladder.rung("stencil2d-8x8", plane<true>, {{n / 8, n / 8}, {8, 8}}, in, out, n);
  ladder.rung("stencil2d-down-columns", plane<false>, {{n / 32, n / 8}, {32, 8}}, in, out, n);
  ladder.rung("stencil2d-tiled", planeTiled, {{n / 16, n / 16}, {16, 16}}, in, out, n);
  ladder.rung("stencil2d-marching", planeMarching, {{n / 128, n / 16}, 128}, in, out, n);

  n = ladder.size(128, 384);
  ladder.job("stencil3d", out, n * n * n);
  ladder.rung("stencil3d-4x4x4", volume, {{n / 4, n / 4, n / 4}, {4, 4, 4}}, in, out, n);
  ladder.rung("stencil3d-8x8x8", volume, {{n / 8, n / 8, n / 8}, {8, 8, 8}}, in, out, n);
  ladder.rung("stencil3d-64x4x1", volume, {{n / 64, n / 4, n}, {64, 4, 1}}, in, out, n);
  ladder.rung("stencil3d-marching", volumeMarching, {{n / 32, n / 4}, {32, 4}}, in, out, n);
  return ladder.finish();
}
