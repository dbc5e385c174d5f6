// Work bound by the arithmetic units: float, double, special functions and integer division.
#include "ladder.h"

// Each thread iterates kChains independent values.
template <class Real, int kChains>
__global__ void iterate(const float* in, float* out, int steps) {
  Real x[kChains], c[kChains];
  for (int k = 0; k < kChains; ++k) x[k] = c[k] = in[threadIndex() + k * threadCount()] / 5;
#pragma unroll 16
  for (int step = 0; step < steps; ++step) {
    for (int k = 0; k < kChains; ++k) x[k] = x[k] * x[k] + c[k];
  }
  for (int k = 0; k < kChains; ++k) out[threadIndex() + k * threadCount()] = x[k];
}

enum Precision { kFast, kFloat, kDouble };

template <Precision kPrecision>
__global__ void dampedWaves(const float* in, float* out, int terms) {
  float x = fabsf(in[threadIndex()]), sum = 0;
  for (int k = 1; k <= terms; ++k) {
    float angle = 0.1f * k * x;
    if (kPrecision == kFast) sum += __sinf(angle) * __expf(-angle);
    if (kPrecision == kFloat) sum += sinf(angle) * expf(-angle);
    if (kPrecision == kDouble) sum += sin(double(angle)) * exp(-double(angle));
  }
  out[threadIndex()] = sum;
}

template <bool kByPow>
__global__ void sumOfCubes(const float* in, float* out, int terms, float power) {
  float x = in[threadIndex()], sum = 0;
  for (int k = 1; k <= terms; ++k) sum += kByPow ? powf(x + k, power) : (x + k) * (x + k) * (x + k);
  out[threadIndex()] = sum;
}

constexpr unsigned kModulus = 65521;

template <class Integer, bool kKnownModulus>
__global__ void modularSquares(int* out, int steps, unsigned modulus) {
  Integer x = threadIndex() % kModulus;
  for (int step = 0; step < steps; ++step) x = (x * x + 1) % (kKnownModulus ? kModulus : modulus);
  out[threadIndex()] = x;
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 18, 1 << 23);
  float* in = ladder.input<float>(n, noise);
  float* out = ladder.array<float>(n);
  int* residues = ladder.array<int>(n);
  Shape each{n / 256, 256};

  ladder.job("iterate", out, n);
  ladder.rung("iterate-float", iterate<float, 1>, each, in, out, 1024);
  ladder.rung("iterate-double", iterate<double, 1>, each, in, out, 1024);
  ladder.rung("iterate-float-blocks-of-16", iterate<float, 1>, {n / 16, 16}, in, out, 1024);
  ladder.rung("iterate-double-4-chains", iterate<double, 4>, {n / 1024, 256}, in, out, 1024);

  ladder.job("waves", out, n);
  ladder.rung("waves-double", dampedWaves<kDouble>, each, in, out, 16);
  ladder.rung("waves-float", dampedWaves<kFloat>, each, in, out, 16);
  ladder.rung("waves-intrinsics", dampedWaves<kFast>, each, in, out, 16);

  ladder.job("cubes", out, n);
  ladder.rung("cubes-powf", sumOfCubes<true>, each, in, out, 16, 3.0f);
  ladder.rung("cubes-multiplied", sumOfCubes<false>, each, in, out, 16, 3.0f);

  ladder.job("modulo", residues, n);
  ladder.rung("modulo-64-bits", modularSquares<size_t, false>, each, residues, 96, kModulus);
  ladder.rung("modulo-32-bits", modularSquares<unsigned, false>, each, residues, 96, kModulus);
  ladder.rung("modulo-constant", modularSquares<unsigned, true>, each, residues, 96, kModulus);

  // The same units with too few warps to hide their latency.
  n = ladder.size(1 << 13, 1 << 16);
  ladder.job("long-iterate", out, n);
  ladder.rung("long-iterate-float", iterate<float, 1>, {n / 64, 64}, in, out, 16384);
  ladder.rung("long-iterate-double", iterate<double, 1>, {n / 64, 64}, in, out, 16384);
  ladder.rung("long-iterate-blocks-of-1024", iterate<float, 1>, {n / 1024, 1024}, in, out, 16384);
  ladder.rung("long-iterate-4-chains", iterate<float, 4>, {n / 256, 64}, in, out, 16384);
  return ladder.finish();
}
