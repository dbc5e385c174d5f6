// Kernels that compute: option prices, nearest centres, hashes, a triangle of sums and wide products.
#include "ladder.h"

template <class Real>
__device__ Real normalBelow(Real x) {
  return erfc(x * Real(-0.70710678)) / 2;
}

template <class Real>
__global__ void price(const float* in, float* out, int n) {
  for (int i = threadIndex(); i < n; i += threadCount()) {
    Real spot = 30 + 10 * in[i], years = 2 + in[i], root = sqrt(years) * Real(0.3);
    Real d = (log(spot / 25) + Real(0.065) * years) / root;
    out[i] = spot * normalBelow(d) - 25 * exp(Real(-0.02) * years) * normalBelow(d - root);
  }
}

constexpr int kCentres = 32, kAxes = 8;
__constant__ float constantCentres[kCentres * kAxes];

enum Source { kGlobal, kShared, kConstant };

template <Source kSource, bool kHeld>
__global__ void nearest(const float* points, const float* centres, float* least) {
  __shared__ float tile[kCentres * kAxes];
  if (kSource == kShared) {
    for (int k = threadIdx.x; k < kCentres * kAxes; k += blockDim.x) tile[k] = centres[k];
    __syncthreads();
  }
  const float* from = kSource == kShared ? tile : kSource == kConstant ? constantCentres : centres;
  const float* point = points + threadIndex() * kAxes;
  float best = least[threadIndex()] = 1e9f;
  for (int c = 0; c < kCentres; ++c) {
    float distance = 0;
    for (int k = 0; k < kAxes; ++k) {
      float d = point[k] - from[c * kAxes + k];
      distance += d * d;
    }
    best = fminf(best, distance);
    if (!kHeld) least[threadIndex()] = best;
  }
  least[threadIndex()] = best;
}

__global__ void hashRounds(int* out, int n, int rounds) {
  for (int i = threadIndex(); i < n; i += threadCount()) {
    unsigned a = i, b = ~i;
    for (int r = 0; r < rounds; ++r) {
      a += b;
      b = (b << 13 | b >> 19) ^ a;
      a = a * 0x9e3779b1u ^ a >> 7;
    }
    out[i] = a ^ b;
  }
}

// Element i sums the products of the first i + 1 values with those before it.
__global__ void causalPerThread(const float* in, float* out) {
  int i = threadIndex();
  float sum = 0;
  for (int k = 0; k <= i; ++k) sum += in[k] * in[i - k];
  out[i] = sum;
}

__global__ void causalPerWarp(const float* in, float* out) {
  int i = threadIndex() / 32;
  float sum = 0;
  for (int k = threadIdx.x % 32; k <= i; k += 32) sum += in[k] * in[i - k];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) out[i] = sum;
}

// c = a' b, where both have `depth` rows. A block makes 16 kPatch squared, from float4s of a tile.
template <int kPatch>
__global__ void outerProducts(const float* a, const float* b, float* c, int n, int depth) {
  constexpr int kTile = 16 * kPatch, kStep = 8;
  __shared__ __align__(16) float left[kStep][kTile], right[kStep][kTile];
  int x = threadIdx.x % 16, y = threadIdx.x / 16;
  auto place = [](int index, int k) {
    return kPatch < 4 ? index * kPatch + k : k / 4 * 64 + index * 4 + k % 4;
  };
  float sums[kPatch][kPatch] = {};
  for (int first = 0; first < depth; first += kStep) {
    for (int i = threadIdx.x; i < kStep * kTile / 4; i += 256) {
      int row = i / (kTile / 4), column = i % (kTile / 4) * 4, at = (first + row) * n + column;
      *(float4*)&left[row][column] = *(const float4*)&a[at + blockIdx.y * kTile];
      *(float4*)&right[row][column] = *(const float4*)&b[at + blockIdx.x * kTile];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kStep; ++k) {
      for (int r = 0; r < kPatch; ++r) {
        for (int q = 0; q < kPatch; ++q) sums[r][q] += left[k][place(y, r)] * right[k][place(x, q)];
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < kPatch; ++r) {
    for (int q = 0; q < kPatch; ++q) {
      c[(blockIdx.y * kTile + place(y, r)) * n + blockIdx.x * kTile + place(x, q)] = sums[r][q];
    }
  }
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 20, 1 << 20);
  float* in = ladder.input<float>(n, noise);
  float* trits = ladder.input<float>(n / 4, trit);
  constexpr unsigned kSide = 1408;
  float* out = ladder.array<float>(kSide * kSide);

  ladder.job("price", out, n / 2);
  ladder.rung("price-double", price<double>, {n / 2 / 128, 128}, in, out, n / 2);
  ladder.rung("price-float", price<float>, {n / 2 / 256, 256}, in, out, n / 2);
  ladder.rung("price-on-48-blocks", price<float>, {48, 256}, in, out, n / 2);

  check(cudaMemcpyToSymbol(constantCentres, in, sizeof constantCentres, 0, cudaMemcpyDeviceToDevice));
  Shape points{n / kAxes / 256, 256};
  ladder.job("nearest", out, n / kAxes);
  ladder.rung("nearest-in-memory", nearest<kGlobal, false>, points, in, in, out);
  ladder.rung("nearest-global", nearest<kGlobal, true>, points, in, in, out);
  ladder.rung("nearest-shared", nearest<kShared, true>, points, in, in, out);
  ladder.rung("nearest-constant", nearest<kConstant, true>, points, in, in, out);

  ladder.job("hash", (int*)out, n / 8);
  ladder.rung("hash-each", hashRounds, {n / 8 / 256, 256}, (int*)out, n / 8, 256);
  ladder.rung("hash-blocks-of-8", hashRounds, {n / 64, 8}, (int*)out, n / 8, 256);
  ladder.rung("hash-warp-per-multiprocessor", hashRounds, {132, 32}, (int*)out, n / 8, 256);

  ladder.job("causal", out, 8192);
  ladder.rung("causal-per-thread", causalPerThread, {8192 / 128, 128}, trits, out);
  ladder.rung("causal-per-warp", causalPerWarp, {8192 / 8, 256}, trits, out);

  auto squares = [](unsigned patch) { return dim3(kSide / 16 / patch, kSide / 16 / patch); };
  ladder.job("outer", out, kSide * kSide);
  ladder.rung("outer-1x1", outerProducts<1>, {squares(1), 256}, trits, trits, out, kSide, 96);
  ladder.rung("outer-2x2", outerProducts<2>, {squares(2), 256}, trits, trits, out, kSide, 96);
  ladder.rung("outer-4x4", outerProducts<4>, {squares(4), 256}, trits, trits, out, kSide, 96);
  ladder.rung("outer-8x8", outerProducts<8>, {squares(8), 256}, trits, trits, out, kSide, 96);
  return ladder.finish();
}
