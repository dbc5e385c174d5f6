// Times one launch between two events, with the L2 cache in a chosen state.
#pragma once

#include <algorithm>
#include <vector>

enum class Cache {
  kCold,   // Full of clean lines of other data. The launch is queued while the card is still busy.
  kDirty,  // Full of written lines of other data, which have to be written back. Queued likewise.
  kWarm,   // As the same launch left it. The card is idle, so the host's latency is in the time.
};

static __global__ void readThrough(int4* data, size_t count) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int4 v = data[i];
  if (v.x + v.y + v.z + v.w == 1) data[i].x = 0;  // Never true: it keeps the load.
}

struct Spread {
  float least, median, most;
};

class Stopwatch {
 public:
  Stopwatch() {
    cudaMalloc(&filler_, kFillerBytes);
    cudaMemset(filler_, 0x22, kFillerBytes);
    cudaEventCreate(&start_);
    cudaEventCreate(&stop_);
  }

  void evict() { readThrough<<<kFillerBytes / 16 / 256, 256>>>(filler_, kFillerBytes / 16); }

  // Microseconds over `repeats` launches, after one that is not counted.
  template <class Prepare, class Launch>
  Spread time(Cache cache, int repeats, Prepare prepare, Launch launch) {
    std::vector<float> times;
    for (int i = 0; i <= repeats; ++i) {
      prepare();
      if (cache == Cache::kCold) evict();
      if (cache == Cache::kDirty) cudaMemsetAsync(filler_, 0x22, kFillerBytes);
      if (cache == Cache::kWarm) cudaDeviceSynchronize();
      cudaEventRecord(start_);
      launch();
      cudaEventRecord(stop_);
      cudaEventSynchronize(stop_);
      float ms = 0;
      cudaEventElapsedTime(&ms, start_, stop_);
      if (i > 0) times.push_back(ms * 1000);
    }
    std::sort(times.begin(), times.end());
    return {times.front(), times[times.size() / 2], times.back()};
  }

  template <class Launch>
  float median(Cache cache, Launch launch) {
    return time(
               cache, 9, [] {}, launch)
        .median;
  }

 private:
  static constexpr size_t kFillerBytes = 512 << 20;  // The H200's L2 is 60 MiB.
  int4* filler_;
  cudaEvent_t start_, stop_;
};
