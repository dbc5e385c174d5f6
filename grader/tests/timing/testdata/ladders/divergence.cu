// Warps whose threads take different paths, or stay for different times.
#include "ladder.h"

// Element i takes path i % 4. With kByWarp, elements are dealt so that a warp takes only one.
template <bool kByWarp>
__global__ void fourPaths(const float* in, float* out, int steps) {
  int t = threadIndex();
  int i = kByWarp ? t / 128 * 128 + t % 32 * 4 + t / 32 % 4 : t;
  float x = in[i];
  if (i % 4 == 0) {
    for (int k = 0; k < steps; ++k) x = x * 0.99f + 0.1f;
  } else if (i % 4 == 1) {
    for (int k = 0; k < steps; ++k) x = x * x * 0.5f;
  } else if (i % 4 == 2) {
    for (int k = 0; k < steps; ++k) x = fabsf(x) - 0.3f;
  } else {
    for (int k = 0; k < steps; ++k) x = 0.25f - x * x;
  }
  out[i] = x;
}

// Element i takes 64 times as long when i % 32 is 0. With kGrouped, such elements share warps.
template <bool kGrouped>
__global__ void fewLongLoops(const float* in, float* out, int steps) {
  int t = threadIndex(), warps = threadCount() / 32;
  int i = kGrouped ? t % warps * 32 + t / warps : t;
  float x = in[i];
  for (int k = 0; k < (i % 32 == 0 ? 64 * steps : steps); ++k) x = x * 0.99f + 0.1f;
  out[i] = x;
}

__device__ int escapeTime(int column, int row, int n) {
  float cx = 3.0f * column / n - 2, cy = 3.0f * row / n - 1.5f, x = 0, y = 0;
  int steps = 0;
  for (; steps < 256 && fmaf(x, x, y * y) < 4; ++steps) {
    float next = fmaf(x, x, fmaf(-y, y, cx));
    y = fmaf(2 * x, y, cy);
    x = next;
  }
  return steps;
}

__global__ void mandelbrot(int* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = escapeTime(x, y, n);
}

__global__ void mandelbrotRowPerBlock(int* out, int n) {
  for (int x = threadIdx.x; x < n; x += blockDim.x) {
    out[blockIdx.x * n + x] = escapeTime(x, blockIdx.x, n);
  }
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 18, 1 << 23);
  float* in = ladder.input<float>(n, noise);
  float* out = ladder.array<float>(n);

  ladder.job("paths", out, n);
  ladder.rung("paths-by-lane", fourPaths<false>, {n / 256, 256}, in, out, 192);
  ladder.rung("paths-by-warp", fourPaths<true>, {n / 256, 256}, in, out, 192);

  ladder.job("uneven", out, n);
  ladder.rung("uneven-spread", fewLongLoops<false>, {n / 256, 256}, in, out, 12);
  ladder.rung("uneven-grouped", fewLongLoops<true>, {n / 256, 256}, in, out, 12);

  n = ladder.size(640, 4096);
  int* image = ladder.array<int>(n * n);
  ladder.job("mandelbrot", image, n * n);
  ladder.rung("mandelbrot-16x16", mandelbrot, {{n / 16, n / 16}, {16, 16}}, image, n);
  ladder.rung("mandelbrot-32x32", mandelbrot, {{n / 32, n / 32}, {32, 32}}, image, n);
  ladder.rung("mandelbrot-4x4", mandelbrot, {{n / 4, n / 4}, {4, 4}}, image, n);
  ladder.rung("mandelbrot-row-per-block", mandelbrotRowPerBlock, {n, 32}, image, n);
  return ladder.finish();
}
