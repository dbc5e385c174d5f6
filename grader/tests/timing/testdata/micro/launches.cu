// The fixed cost of a launch, the rate at which blocks start, and the tail of a last wave.
#include "micro.h"

__global__ void nothing() {}
__global__ void storeOne(int* data) { data[threadIndex()] = 1; }
__global__ void copyOne(int* data) { data[threadIndex()] = data[threadIndex() + (1 << 20)]; }

__global__ void stay(int turns) {
  float x = threadIdx.x;
#pragma unroll 16
  for (int turn = 0; turn < turns; ++turn) x = x * x + 1;
  if (x == 0) sink = 1;
}

int main() {
  Stopwatch stopwatch;
  int* data = deviceArray<int>(2 << 20);
  auto report = [&](const char* name, auto launch) {
    std::printf("%s cold_us=%.2f", name, stopwatch.median(Cache::kCold, launch));
    std::printf(" dirty_us=%.2f", stopwatch.median(Cache::kDirty, launch));
    std::printf(" idle_us=%.2f\n", stopwatch.median(Cache::kWarm, launch));
  };
  report("events-alone", [] {});
  report("empty-launch", [] { nothing<<<1, 32>>>(); });
  report("one-store", [&] { storeOne<<<1, 32>>>(data); });
  report("one-load-and-store", [&] { copyOne<<<1, 32>>>(data); });
  report("one-wave-of-loads-and-stores", [&] { copyOne<<<kMultiprocessors * 8, 256>>>(data); });
  for (int launches : {2, 10, 100}) {
    std::printf("launches=%d ", launches);
    report("in-a-row", [&] {
      for (int i = 0; i < launches; ++i) nothing<<<1, 32>>>();
    });
  }
  for (int threads : {32, 64, 128, 256, 512, 1024}) {
    for (int shared : {0, 16384, 49152}) {
      std::printf("empty-blocks threads=%d shared=%d", threads, shared);
      for (int blocks : {132, 4096, 65536, 1048576}) {
        std::printf(" us_for_%d=%.2f", blocks, stopwatch.median(Cache::kCold, [&] {
          nothing<<<blocks, threads, shared>>>();
        }));
      }
      std::printf("\n");
    }
  }
  for (int threads : {32, 128, 1024}) {
    for (int blocks : {1, 66, 132, 133, 264, 265, 396, 528, 529, 1056, 2112, 2113}) {
      std::printf("waves-of-8192-fmas threads=%d blocks=%d us=%.2f\n", threads, blocks,
                  stopwatch.median(Cache::kCold, [&] { stay<<<blocks, threads>>>(8192); }));
    }
  }
  check(cudaDeviceSynchronize());
}
