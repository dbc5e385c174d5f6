// The time to fetch long code for the first time, and the rate of scattered loads from L2.
#include "micro.h"

template <int kInstructions>
__global__ void straight(int laps) {
  float x[8];
  for (int k = 0; k < 8; ++k) x[k] = threadIdx.x + k;
#pragma unroll 1
  for (int lap = 0; lap < laps; ++lap) {
#pragma unroll
    for (int k = 0; k < kInstructions; ++k) x[k % 8] = x[k % 8] * x[k % 8] + 1;
  }
  if (x[0] + x[1] + x[2] + x[3] + x[4] + x[5] + x[6] + x[7] == 0) sink = 1;
}

template <int kInstructions>
void measureStraight(Stopwatch& stopwatch) {
  for (int threads : {128, 512}) {
    std::printf("straight instructions=%d threads=%d", kInstructions, threads);
    for (int laps : {1, 2, 18}) {
      std::printf(" us_for_%d=%.2f", laps, stopwatch.median(Cache::kCold, [&] {
        straight<kInstructions><<<kMultiprocessors, threads>>>(laps);
      }));
    }
    std::printf("\n");
  }
}

// Each group of `together` lanes loads neighbouring words, at a random place in 8 MiB.
__global__ void gather(const unsigned* data, int together, int turns) {
  unsigned total = 0;
#pragma unroll 8
  for (int turn = 0; turn < turns; ++turn) {
    unsigned i = (threadIndex() / together + turn * threadCount()) * 0x9e3779b1u;
    i = (i ^ i >> 15) * 0x85ebca77u >> 11;
    total ^= __ldcg(data + (i & -together) + threadIdx.x % together);
  }
  if (total == 1) sink = total;
}

int main() {
  Stopwatch stopwatch;
  measureStraight<64>(stopwatch);
  measureStraight<512>(stopwatch);
  measureStraight<1024>(stopwatch);
  measureStraight<2048>(stopwatch);
  measureStraight<4096>(stopwatch);
  measureStraight<8192>(stopwatch);
  const unsigned* data = deviceArray<unsigned>(2 << 20);
  for (int blocks : {8, 1056}) {
    for (int together : {1, 8, 16, 32}) {
      std::printf("gather blocks=%d together=%d lines=%d us=%.2f\n", blocks, together,
                  blocks * 256 * 256 / together, stopwatch.median(Cache::kCold, [&] {
                    gather<<<blocks, 256>>>(data, together, 256);
                  }));
    }
  }
  check(cudaDeviceSynchronize());
}
