// The latency of dependent loads, by where they are served, and the rates of L1 and shared memory.
#include <numeric>
#include <random>

#include "micro.h"

constexpr int kSteps = 2048;
constexpr int kWordsPerLine = 32;

enum Path { kThroughL1, kPastL1, kAtomic };

template <Path kPath>
__global__ void chase(unsigned* next, int warmingSteps) {
  unsigned at = 0;
  auto step = [&] {
    if (kPath == kThroughL1) at = __ldca(next + at);
    if (kPath == kPastL1) at = __ldcg(next + at);
    if (kPath == kAtomic) at = atomicAdd(next + at, 0);
  };
  for (int i = 0; i < warmingSteps; ++i) step();
  long long start = clock64();
#pragma unroll 16
  for (int i = 0; i < kSteps; ++i) step();
  sink = at;
  stopClock(start);
}

// Links the first words of the lines in `bytes` into one cycle, in a random order.
void linkLines(unsigned* device, size_t bytes) {
  std::vector<unsigned> order(bytes / 128), next(bytes / 4);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(1));
  for (size_t i = 0; i < order.size(); ++i) {
    next[order[i] * kWordsPerLine] = order[(i + 1) % order.size()] * kWordsPerLine;
  }
  check(cudaMemcpy(device, next.data(), bytes, cudaMemcpyHostToDevice));
}

__constant__ unsigned constantZeros[1024];

template <bool kConstant>
__global__ void chaseOnChip(int stride) {
  __shared__ unsigned zeros[1024];
  for (int i = threadIdx.x; i < 1024; i += 32) zeros[i] = constantZeros[i];
  __syncthreads();
  unsigned at = 0, mine = threadIdx.x * stride;
  long long start = clock64();
#pragma unroll 16
  for (int i = 0; i < kSteps; ++i) at = kConstant ? constantZeros[at + mine] : zeros[at + mine];
  sink = at;
  stopClock(start);
}

__device__ unsigned fold(unsigned v) { return v; }
__device__ unsigned fold(uint2 v) { return v.x ^ v.y; }
__device__ unsigned fold(uint4 v) { return v.x ^ v.y ^ v.z ^ v.w; }

// Every warp loads the same elements again and again, with its lanes `stride` apart. `zero` hides
// from the compiler that they are the same.
template <class T, bool kShared>
__global__ void __launch_bounds__(1024) reload(const T* data, int stride, int zero) {
  __shared__ T tile[32768 / sizeof(T)];
  if (kShared) {
    for (int i = threadIdx.x; i < 32768 / sizeof(T); i += blockDim.x) tile[i] = data[i];
  }
  const T* mine = (kShared ? tile : data) + threadIdx.x % 32 * stride;
  unsigned total = 0;
  __syncthreads();
  long long start = clock64();
  for (int i = 0; i < kSteps; i += 8, mine += zero) {
#pragma unroll
    for (int k = 0; k < 8; ++k) total ^= fold(mine[k * 128 / sizeof(T)]);
  }
  sink = total;
  stopClock(start);
}

template <class T>
void measureReloads(const void* data) {
  for (int stride : {0, 1, 2, 4, 8, 16, 32, 33}) {
    reload<T, false><<<1, 1024>>>(static_cast<const T*>(data), stride, 0);
    double l1 = cycles() / kSteps / 32;
    reload<T, true><<<1, 1024>>>(static_cast<const T*>(data), stride, 0);
    std::printf("cycles-per-request bytes=%zu stride=%d l1=%.2f shared=%.2f\n", sizeof(T), stride,
                l1, cycles() / kSteps / 32);
  }
}

__global__ void restore(unsigned* data, int stride) {
  unsigned* mine = data + threadIdx.x * stride;
  long long start = clock64();
#pragma unroll 8
  for (int i = 0; i < kSteps; ++i)
    asm volatile("st.global.u32 [%0], %1;" ::"l"(mine + i % 8 * 65536), "r"(i));
  stopClock(start);
}

int main() {
  Stopwatch stopwatch;
  unsigned* next = deviceArray<unsigned>(64 << 20);
  for (size_t kib : {16, 128, 192, 256, 512, 4096, 16384, 24576, 32768, 49152, 65536, 262144}) {
    linkLines(next, kib << 10);
    int lines = kib * 8, warming = kib > 65536 ? 0 : lines;
    stopwatch.evict();
    chase<kThroughL1><<<1, 1>>>(next, warming);
    std::printf("chase kib=%zu warmed=%d cycles=%.1f\n", kib, warming > 0, cycles() / kSteps);
  }
  linkLines(next, 1 << 20);
  stopwatch.evict();
  chase<kPastL1><<<1, 1>>>(next, 0);
  std::printf("chase-cold kib=1024 cycles=%.1f\n", cycles() / kSteps);
  chase<kPastL1><<<1, 1>>>(next, 8192);
  std::printf("chase-l2 kib=1024 cycles=%.1f\n", cycles() / kSteps);
  chase<kAtomic><<<1, 1>>>(next, 8192);
  std::printf("chase-atomic kib=1024 cycles=%.1f\n", cycles() / kSteps);

  for (int stride : {0, 1, 2, 8, 32}) {
    chaseOnChip<false><<<1, 32>>>(stride);
    std::printf("chase-shared stride=%d cycles=%.1f\n", stride, cycles() / kSteps);
  }
  for (int stride : {0, 1}) {
    chaseOnChip<true><<<1, 32>>>(stride);
    std::printf("chase-constant stride=%d cycles=%.1f\n", stride, cycles() / kSteps);
  }
  measureReloads<unsigned>(next);
  measureReloads<uint2>(next);
  measureReloads<uint4>(next);
  for (int stride : {1, 2, 4, 8, 32}) {
    restore<<<1, 1024>>>(next, stride);
    std::printf("cycles-per-store-request stride=%d one_sm=%.2f\n", stride, cycles() / kSteps / 32);
  }
}
