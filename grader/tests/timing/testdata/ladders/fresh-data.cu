// Kernels that move data: normalisation, gathers, searches, images and sums by key.
#include "ladder.h"

__global__ void normRowPerThread(const float* in, float* out, int width) {
  const float* row = in + threadIndex() * width;
  float squares = 0;
  for (int k = 0; k < width; ++k) squares += row[k] * row[k];
  float scale = rsqrtf(squares / width);
  for (int k = 0; k < width; ++k) out[threadIndex() * width + k] = row[k] * scale;
}

template <class T>
__global__ void normRowPerWarp(const float* in, float* out, int width) {
  constexpr int kEach = sizeof(T) / 4;
  const T* row = (const T*)(in + threadIndex() / 32 * width);
  T* result = (T*)(out + threadIndex() / 32 * width);
  float squares = 0;
  for (int k = threadIdx.x % 32; k < width / kEach; k += 32) {
    T v = row[k];
    for (int q = 0; q < kEach; ++q) squares += ((float*)&v)[q] * ((float*)&v)[q];
  }
  float scale = rsqrtf(warpSum(squares) / width);
  for (int k = threadIdx.x % 32; k < width / kEach; k += 32) {
    T v = row[k];
    for (int q = 0; q < kEach; ++q) ((float*)&v)[q] *= scale;
    result[k] = v;
  }
}

__global__ void normRowPerBlock(const float* in, float* out) {
  __shared__ float squares;
  if (threadIdx.x == 0) squares = 0;
  __syncthreads();
  float x = in[threadIndex()], sum = warpSum(x * x);
  if (threadIdx.x % 32 == 0) atomicAdd(&squares, sum);
  __syncthreads();
  out[threadIndex()] = x * rsqrtf(squares / blockDim.x);
}

constexpr int kFeatures = 64;

__global__ void embedRowPerThread(const float* table, const int* rows, float* out) {
  for (int k = 0; k < kFeatures; ++k) {
    out[threadIndex() * kFeatures + k] = table[rows[threadIndex()] * kFeatures + k];
  }
}

template <class T>
__global__ void embedPiecePerThread(const T* table, const int* rows, T* out) {
  constexpr int kPieces = kFeatures * 4 / sizeof(T);
  out[threadIndex()] = table[rows[threadIndex() / kPieces] * kPieces + threadIndex() % kPieces];
}

__global__ void search(const int* sorted, int count, const int* keys, int* places, int n) {
  for (int i = threadIndex(); i < n; i += threadCount()) {
    int low = 0, high = count, key = keys[i];
    while (low < high) {
      int middle = (low + high) / 2;
      if (sorted[middle] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    places[i] = low;
  }
}

__device__ unsigned char greyOf(int r, int g, int b) { return (77 * r + 150 * g + 29 * b) >> 8; }

template <bool kByRows>
__global__ void greyBytes(const unsigned char* rgb, unsigned char* grey, int side) {
  int fast = blockIdx.x * blockDim.x + threadIdx.x, slow = blockIdx.y * blockDim.y + threadIdx.y;
  int i = kByRows ? slow * side + fast : fast * side + slow;
  grey[i] = greyOf(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
}

__global__ void greyWords(const uchar4* rgb, uchar4* grey) {
  uchar4 a = rgb[3 * threadIndex()], b = rgb[3 * threadIndex() + 1], c = rgb[3 * threadIndex() + 2];
  grey[threadIndex()] = {greyOf(a.x, a.y, a.z), greyOf(a.w, b.x, b.y), greyOf(b.z, b.w, c.x),
                         greyOf(c.y, c.z, c.w)};
}

constexpr int kKeys = 64;

__global__ void byKeyGlobal(const int* keys, const float* values, float* sums) {
  atomicAdd(&sums[keys[threadIndex()] % kKeys], values[threadIndex()]);
}

__global__ void byKeyShared(const int* keys, const float* values, float* sums, int n) {
  __shared__ float own[kKeys];
  if (threadIdx.x < kKeys) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = threadIndex(); i < n; i += threadCount()) atomicAdd(&own[keys[i] % kKeys], values[i]);
  __syncthreads();
  if (threadIdx.x < kKeys) atomicAdd(&sums[threadIdx.x], own[threadIdx.x]);
}

__global__ void columnMaxPerThread(const float* in, float* out, int width, int height) {
  float most = -1;
  for (int y = 0; y < height; ++y) most = fmaxf(most, in[y * width + threadIndex()]);
  out[threadIndex()] = most;
}

__global__ void columnMaxPerTile(const float* in, float* out, int width, int height) {
  __shared__ float partial[32][33];
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  float most = -1;
  for (int y = threadIdx.y; y < height; y += blockDim.y) most = fmaxf(most, in[y * width + x]);
  partial[threadIdx.y][threadIdx.x] = most;
  __syncthreads();
  if (threadIdx.y != 0) return;
  for (int y = 1; y < blockDim.y; ++y) most = fmaxf(most, partial[y][threadIdx.x]);
  out[x] = most;
}

__global__ void columnMaxPerWarp(const float* in, float* out, int width, int height) {
  float most = -1;
  for (int y = threadIdx.x % 32; y < height; y += 32) {
    most = fmaxf(most, in[y * width + threadIndex() / 32]);
  }
  for (int step = 16; step > 0; step /= 2) most = fmaxf(most, __shfl_xor_sync(kAllLanes, most, step));
  if (threadIdx.x % 32 == 0) out[threadIndex() / 32] = most;
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 21, 1 << 21);
  float* in = ladder.input<float>(n, noise);
  float* out = ladder.array<float>(n);
  int* keys = ladder.input<int>(n / 2, [](unsigned i) { return scramble(i) % 32768; });

  ladder.job("norm", out, n);
  ladder.rung("norm-row-per-thread", normRowPerThread, {n / 512 / 64, 64}, in, out, 512);
  ladder.rung("norm-row-per-warp", normRowPerWarp<float>, {n / 512 / 4, 128}, in, out, 512);
  ladder.rung("norm-float4", normRowPerWarp<float4>, {n / 512 / 8, 256}, in, out, 512);
  ladder.rung("norm-row-per-block", normRowPerBlock, {n / 512, 512}, in, out);

  ladder.job("embed", out, n);
  ladder.rung("embed-row-per-thread", embedRowPerThread, {n / kFeatures / 128, 128}, in, keys, out);
  ladder.rung("embed-floats", embedPiecePerThread<float>, {n / 256, 256}, in, keys, out);
  ladder.rung("embed-float4", embedPiecePerThread<float4>, {n / 1024, 256}, (float4*)in, keys,
              (float4*)out);

  int* sorted = ladder.input<int>(1 << 18, [](unsigned i) { return i / 8; });
  int* places = (int*)out;
  ladder.job("search", places, n / 8);
  ladder.rung("search-each", search, {n / 8 / 256, 256}, sorted, 1 << 18, keys, places, n / 8);
  ladder.rung("search-on-64-blocks", search, {64, 128}, sorted, 1 << 18, keys, places, n / 8);

  constexpr unsigned kSide = 1536;
  auto* rgb = (unsigned char*)in;
  ladder.job("grey", places, kSide * kSide / 4);
  ladder.rung("grey-by-columns", greyBytes<false>, {{kSide / 16, kSide / 16}, {16, 16}}, rgb,
              (unsigned char*)out, kSide);
  ladder.rung("grey-by-rows", greyBytes<true>, {{kSide / 32, kSide / 8}, {32, 8}}, rgb,
              (unsigned char*)out, kSide);
  ladder.rung("grey-words", greyWords, {kSide * kSide / 4 / 256, 256}, (uchar4*)in, (uchar4*)out);

  float* trits = ladder.input<float>(n / 2, trit);
  ladder.job("by-key", out, kKeys);
  ladder.rung("by-key-global", byKeyGlobal, {n / 2 / 256, 256}, keys, trits, out);
  ladder.rung("by-key-shared-each", byKeyShared, {n / 2 / 256, 256}, keys, trits, out, n / 2);
  ladder.rung("by-key-shared-on-264", byKeyShared, {264, 512}, keys, trits, out, n / 2);

  ladder.job("column-max", out, 2048);
  ladder.rung("column-max-per-thread", columnMaxPerThread, {16, 128}, in, out, 2048, 1024);
  ladder.rung("column-max-per-warp", columnMaxPerWarp, {256, 256}, in, out, 2048, 1024);
  ladder.rung("column-max-per-tile", columnMaxPerTile, {64, {32, 32}}, in, out, 2048, 1024);
  return ladder.finish();
}
