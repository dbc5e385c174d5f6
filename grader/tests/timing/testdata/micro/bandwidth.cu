// The rates of L2 and DRAM, by size, by loads in flight, and by how much of a sector is used.
// Times are between events, so they include the launch.
#include "micro.h"

constexpr size_t kMiB = 1 << 20;

__device__ unsigned fold(unsigned v) { return v; }
__device__ unsigned fold(uint4 v) { return v.x ^ v.y ^ v.z ^ v.w; }

// The loads pass L1 by. A line is read by the same block in every pass.
template <class T, int kLoads>
__global__ void readAll(const T* data, unsigned count, int passes) {
  unsigned total = 0, step = threadCount();
  for (int pass = 0; pass < passes; ++pass) {
#pragma unroll 1
    for (unsigned i = threadIndex(); i + (kLoads - 1) * step < count; i += kLoads * step) {
      T held[kLoads];
      for (int k = 0; k < kLoads; ++k) held[k] = __ldcg(data + i + k * step);
      for (int k = 0; k < kLoads; ++k) total ^= fold(held[k]);
    }
  }
  if (total == 1) sink = total;
}

__global__ void writeAll(uint4* data, unsigned count, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    for (unsigned i = threadIndex(); i < count; i += threadCount()) __stcg(data + i, {i, i, i, i});
  }
}

__global__ void copy(const uint4* in, uint4* out) { out[threadIndex()] = in[threadIndex()]; }

// Touches `used` neighbouring words of every `period`. Both are powers of two.
template <bool kWrite>
__global__ void sparse(unsigned* data, int usedBits, int periodBits, unsigned count) {
  unsigned total = 0;
#pragma unroll 4
  for (unsigned i = threadIndex(); i < count; i += threadCount()) {
    unsigned* word = data + (size_t(i >> usedBits) << periodBits) + (i & ((1 << usedBits) - 1));
    if (kWrite) *word = i;
    if (!kWrite) total ^= __ldcg(word);
  }
  if (total == 1) sink = total;
}

template <class T, int kLoads>
void measureInFlight(Stopwatch& stopwatch, const void* data, int blocks, int threads) {
  constexpr int kTurns = 64;
  unsigned count = blocks * threads * kLoads * kTurns;
  auto launch = [&] {
    readAll<T, kLoads><<<blocks, threads>>>(static_cast<const T*>(data), count, 1);
  };
  std::printf("in-flight blocks=%d threads=%d bytes=%zu loads=%d turns=%d mib=%.2f", blocks,
              threads, sizeof(T), kLoads, kTurns, double(count) * sizeof(T) / kMiB);
  std::printf(" cold_us=%.2f", stopwatch.median(Cache::kCold, launch));
  std::printf(" warm_us=%.2f\n", stopwatch.median(Cache::kWarm, launch));
}

int main() {
  Stopwatch stopwatch;
  uint4* data = deviceArray<uint4>(2048 * kMiB / 16, 0x5a);
  uint4* other = deviceArray<uint4>(1024 * kMiB / 16);
  constexpr int kFull = kMultiprocessors * 8;

  for (size_t mib : {1, 2, 4, 8, 16, 32, 64, 128, 256, 1024}) {
    unsigned count = mib * kMiB / 16;
    for (Cache cache : {Cache::kCold, Cache::kDirty}) {
      std::printf("stream %s mib=%zu", cache == Cache::kCold ? "cold" : "dirty", mib);
      std::printf(" read_us=%.2f", stopwatch.median(cache, [&] {
        readAll<uint4, 1><<<kFull, 256>>>(data, count, 1);
      }));
      std::printf(" write_us=%.2f",
                  stopwatch.median(cache, [&] { writeAll<<<kFull, 256>>>(other, count, 1); }));
      std::printf(" copy_us=%.2f\n",
                  stopwatch.median(cache, [&] { copy<<<count / 256, 256>>>(data, other); }));
    }
  }
  for (size_t mib : {8, 16, 24, 32, 40, 48, 56, 64, 96}) {
    unsigned count = mib * kMiB / 16;
    constexpr int kPasses = 64;
    auto rate = [&](auto launch) {
      return mib * kMiB * kPasses / 1e3 / stopwatch.median(Cache::kWarm, launch);
    };
    std::printf("repeated mib=%zu read_gb_s=%.0f", mib,
                rate([&] { readAll<uint4, 2><<<1024, 256>>>(data, count, kPasses); }));
    std::printf(" read_words_gb_s=%.0f", rate([&] {
                  readAll<unsigned, 8><<<1024, 256>>>((unsigned*)data, 4 * count, kPasses);
                }));
    std::printf(" write_gb_s=%.0f\n",
                rate([&] { writeAll<<<1024, 256>>>(other, count, kPasses); }));
  }
  for (int blocks : {1, 8, 32, 132, 264}) {
    for (int threads : {32, 256, 1024}) {
      measureInFlight<unsigned, 1>(stopwatch, data, blocks, threads);
      measureInFlight<unsigned, 4>(stopwatch, data, blocks, threads);
      measureInFlight<unsigned, 16>(stopwatch, data, blocks, threads);
      measureInFlight<uint4, 1>(stopwatch, data, blocks, threads);
      measureInFlight<uint4, 4>(stopwatch, data, blocks, threads);
    }
  }
  const int kPatterns[][2] = {{0, 0}, {0, 1}, {0, 3}, {2, 3}, {0, 4}, {3, 4},
                              {0, 5}, {3, 5}, {4, 5}, {0, 6}, {3, 6}};
  for (size_t mib : {16, 512}) {
    for (const int* pattern : kPatterns) {
      int used = pattern[0], period = pattern[1];
      unsigned count = mib * kMiB / 4 >> period << used;
      auto reads = [&] { sparse<false><<<kFull, 256>>>((unsigned*)other, used, period, count); };
      auto writes = [&] { sparse<true><<<kFull, 256>>>((unsigned*)other, used, period, count); };
      std::printf("sparse span_mib=%zu used_bytes=%d of_every=%d", mib, 4 << used, 4 << period);
      std::printf(" read_cold_us=%.2f", stopwatch.median(Cache::kCold, reads));
      std::printf(" read_warm_us=%.2f", stopwatch.median(Cache::kWarm, reads));
      std::printf(" write_cold_us=%.2f", stopwatch.median(Cache::kCold, writes));
      std::printf(" write_warm_us=%.2f\n", stopwatch.median(Cache::kWarm, writes));
    }
  }
  check(cudaDeviceSynchronize());
}
