// Values that do not stay in registers, and blocks that shared memory keeps from being resident.
#include "ladder.h"

constexpr int kState = 64;

// Asking for more resident blocks leaves fewer registers for the state.
template <int kResidentBlocks>
__global__ void __launch_bounds__(256, kResidentBlocks)
    mix(const float* in, float* out, int rounds) {
  float state[kState], x = in[threadIndex()], sum = 0;
#pragma unroll
  for (int k = 0; k < kState; ++k) state[k] = x + 0.01f * k;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int k = 0; k < kState; ++k) state[k] = state[(k + 7) % kState] - 0.125f * state[k];
  }
#pragma unroll
  for (int k = 0; k < kState; ++k) sum += state[k];
  out[threadIndex()] = sum;
}

// The next three find how often the commonest of 16 digits occurs among a thread's 32.
__global__ void modeInLocal(const unsigned* in, int* out) {
  int counts[16] = {}, most = 0;
  for (int w = 0; w < 4; ++w) {
    unsigned word = in[threadIndex() + w * threadCount()];
    for (int shift = 0; shift < 32; shift += 4) ++counts[word >> shift & 15];
  }
  for (int count : counts) most = max(most, count);
  out[threadIndex()] = most;
}

__global__ void modeInShared(const unsigned* in, int* out) {
  __shared__ int counts[16][256];
  int t = threadIdx.x, most = 0;
  for (int digit = 0; digit < 16; ++digit) counts[digit][t] = 0;
  for (int w = 0; w < 4; ++w) {
    unsigned word = in[threadIndex() + w * threadCount()];
    for (int shift = 0; shift < 32; shift += 4) ++counts[word >> shift & 15][t];
  }
  for (int digit = 0; digit < 16; ++digit) most = max(most, counts[digit][t]);
  out[threadIndex()] = most;
}

__global__ void modeInRegisters(const unsigned* in, int* out) {
  int counts[16] = {}, most = 0;
  for (int w = 0; w < 4; ++w) {
    unsigned word = in[threadIndex() + w * threadCount()];
#pragma unroll
    for (unsigned digit = 0; digit < 16; ++digit) {
      unsigned differing = word ^ digit * 0x11111111u;
      differing |= differing >> 2;
      counts[digit] += 8 - __popc((differing | differing >> 1) & 0x11111111u);
    }
  }
  for (int count : counts) most = max(most, count);
  out[threadIndex()] = most;
}

// Reverses each run of 128, through a tile that is larger than it needs to be.
template <int kTile>
__global__ void reverse(const unsigned* in, int* out) {
  __shared__ unsigned tile[kTile];
  tile[threadIdx.x] = in[threadIndex()];
  __syncthreads();
  out[threadIndex()] = tile[blockDim.x - 1 - threadIdx.x];
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(1 << 18, 1 << 22);
  float* in = ladder.input<float>(n, noise);
  float* out = ladder.array<float>(n);
  unsigned* words = ladder.input<unsigned>(8 * n, scramble);
  int* results = ladder.array<int>(8 * n);

  ladder.job("mix", out, n);
  ladder.rung("mix-1-resident", mix<1>, {n / 256, 256}, in, out, 12);
  ladder.rung("mix-4-resident", mix<4>, {n / 256, 256}, in, out, 12);
  ladder.rung("mix-5-resident", mix<5>, {n / 256, 256}, in, out, 12);
  ladder.rung("mix-8-resident", mix<8>, {n / 256, 256}, in, out, 12);

  ladder.size(2 * n, 2 * n);
  ladder.job("mode", results, 2 * n);
  ladder.rung("mode-in-local", modeInLocal, {n / 128, 256}, words, results);
  ladder.rung("mode-in-shared", modeInShared, {n / 128, 256}, words, results);
  ladder.rung("mode-in-registers", modeInRegisters, {n / 128, 256}, words, results);

  ladder.size(8 * n, 8 * n);
  ladder.job("reverse", results, 8 * n);
  ladder.rung("reverse-48-kib", reverse<12288>, {n / 16, 128}, words, results);
  ladder.rung("reverse-24-kib", reverse<6144>, {n / 16, 128}, words, results);
  ladder.rung("reverse-512-bytes", reverse<128>, {n / 16, 128}, words, results);
  return ladder.finish();
}
