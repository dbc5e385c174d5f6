// Accesses that use only part of what they move: strides, structures, and tables of indices.
#include "ladder.h"

// Visits every element once, with neighbouring threads 2^shift apart. n is 2^bits.
__global__ void scaleStrided(const float* in, float* out, int shift, int bits) {
  unsigned i = threadIndex();
  unsigned j = ((i << shift) | (i >> (bits - shift))) & ((1u << bits) - 1);
  out[j] = 2 * in[j];
}

struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void energyOfStructures(const Particle* particles, float* out) {
  const Particle& p = particles[threadIndex()];
  out[threadIndex()] = 0.5f * p.mass * p.vx * p.vx;
}

__global__ void energyOfArrays(const float* mass, const float* vx, float* out) {
  int i = threadIndex();
  out[i] = 0.5f * mass[i] * vx[i] * vx[i];
}

__global__ void gather(const float* in, const int* from, float* out) {
  out[threadIndex()] = in[from[threadIndex()]];
}

__global__ void scatter(const float* in, const int* to, float* out) {
  out[to[threadIndex()]] = in[threadIndex()];
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 22, 1 << 25);
  int bits = __builtin_ctz(n);
  float* in = ladder.input<float>(n, noise);
  float* out = ladder.array<float>(n);

  ladder.job("scale", out, n);
  ladder.rung("scale-stride-1", scaleStrided, {n / 256, 256}, in, out, 0, bits);
  ladder.rung("scale-stride-2", scaleStrided, {n / 256, 256}, in, out, 1, bits);
  ladder.rung("scale-stride-4", scaleStrided, {n / 256, 256}, in, out, 2, bits);
  ladder.rung("scale-stride-8", scaleStrided, {n / 256, 256}, in, out, 3, bits);
  ladder.rung("scale-stride-32", scaleStrided, {n / 256, 256}, in, out, 5, bits);
  ladder.rung("scale-stride-1024", scaleStrided, {n / 256, 256}, in, out, 10, bits);

  unsigned count = n / 4;
  float* fields = ladder.input<float>(8 * count, noise);
  float* mass = ladder.input<float>(count, [](unsigned i) { return noise(8 * i + 6); });
  float* vx = ladder.input<float>(count, [](unsigned i) { return noise(8 * i + 3); });
  ladder.job("energy", out, count);
  ladder.rung("energy-structures", energyOfStructures, {count / 256, 256}, (Particle*)fields, out);
  ladder.rung("energy-arrays", energyOfArrays, {count / 256, 256}, mass, vx, out);

  // Multiplying by an odd number permutes the indices, and the two factors are inverses.
  constexpr unsigned kFactor = 0x9e3779b1, kInverse = 0x0e8b2f51;
  static_assert(kFactor * kInverse == 1);
  int* from = ladder.input<int>(n, [n](unsigned i) { return i * kFactor % n; });
  int* to = ladder.input<int>(n, [n](unsigned i) { return i * kInverse % n; });
  ladder.job("permute", out, n);
  ladder.rung("permute-gather", gather, {n / 256, 256}, in, from, out);
  ladder.rung("permute-scatter", scatter, {n / 256, 256}, in, to, out);
  return ladder.finish();
}
