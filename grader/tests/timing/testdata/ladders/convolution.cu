// A 7 by 7 filter over an image, and the same 49 weights along a signal. Inputs have a border.
#include "ladder.h"

constexpr int kWidth = 7, kTaps = kWidth * kWidth, kHalo = kWidth - 1;
__constant__ float constantWeights[kTaps];

__global__ void imageGlobal(const float* in, const float* weights, float* out, int n, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int j = 0; j < width; ++j) {
    for (int i = 0; i < width; ++i)
      sum += weights[j * width + i] * in[(y + j) * (n + kHalo) + x + i];
  }
  out[y * n + x] = sum;
}

__device__ float filterAt(const float* corner, int pitch) {
  float sum = 0;
#pragma unroll
  for (int k = 0; k < kTaps; ++k)
    sum += constantWeights[k] * corner[k / kWidth * pitch + k % kWidth];
  return sum;
}

__global__ void imageConstant(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = filterAt(&in[y * (n + kHalo) + x], n + kHalo);
}

// A block of 32 by 8 threads, each of which makes kRows pixels of one column.
template <int kRows>
__global__ void imageTiled(const float* in, float* out, int n) {
  constexpr int kPitch = 32 + kHalo, kCells = (8 * kRows + kHalo) * kPitch;
  __shared__ float tile[kCells];
  int left = blockIdx.x * 32, top = blockIdx.y * 8 * kRows;
  for (int i = threadIdx.y * 32 + threadIdx.x; i < kCells; i += 256) {
    tile[i] = in[(top + i / kPitch) * (n + kHalo) + left + i % kPitch];
  }
  __syncthreads();
  int x = threadIdx.x, y = threadIdx.y * kRows;
  float sums[kRows];
#pragma unroll
  for (int r = 0; r < kRows; ++r) sums[r] = filterAt(&tile[(y + r) * kPitch + x], kPitch);
  for (int r = 0; r < kRows; ++r) out[(top + y + r) * n + left + x] = sums[r];
}

__global__ void signalInPlace(const float* in, const float* weights, float* out) {
  int i = threadIndex();
  for (int k = 0; k < kTaps; ++k) out[i] += weights[k] * in[i + k];
}

__global__ void signalGlobal(const float* in, const float* weights, float* out) {
  int i = threadIndex();
  float sum = 0;
  for (int k = 0; k < kTaps; ++k) sum += weights[k] * in[i + k];
  out[i] = sum;
}

__global__ void signalTiled(const float* in, float* out) {
  __shared__ float tile[256 + kTaps];
  for (int i = threadIdx.x; i < 256 + kTaps; i += 256) tile[i] = in[blockIdx.x * 256 + i];
  __syncthreads();
  out[threadIndex()] = filterAt(&tile[threadIdx.x], kWidth);
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(896, 4096);
  float* in = ladder.input<float>((n + kHalo) * (n + kHalo), noise);
  float* weights = ladder.input<float>(kTaps, noise);
  float* out = ladder.array<float>(n * n);
  check(cudaMemcpyToSymbol(constantWeights, weights, kTaps * 4, 0, cudaMemcpyDeviceToDevice));
  Shape pixels{{n / 32, n / 8}, {32, 8}};

  ladder.job("filter2d", out, n * n);
  ladder.rung("filter2d-global", imageGlobal, pixels, in, weights, out, n, kWidth);
  ladder.rung("filter2d-constant", imageConstant, pixels, in, out, n);
  ladder.rung("filter2d-constant-4x32", imageConstant, {{n / 4, n / 32}, {4, 32}}, in, out, n);
  ladder.rung("filter2d-tiled", imageTiled<1>, pixels, in, out, n);
  ladder.rung("filter2d-tiled-4-rows", imageTiled<4>, {{n / 32, n / 32}, {32, 8}}, in, out, n);

  Shape samples{n * n / 256, 256};
  ladder.job("filter1d", out, n * n);
  ladder.rung("filter1d-sum-in-memory", signalInPlace, samples, in, weights, out);
  ladder.rung("filter1d-global", signalGlobal, samples, in, weights, out);
  ladder.rung("filter1d-tiled", signalTiled, samples, in, out);
  return ladder.finish();
}
