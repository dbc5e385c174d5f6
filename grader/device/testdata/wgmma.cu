// wgmma. tensor.txt has how each kernel ended on a card, but for those that could hang it.
#include <cassert>
#include <cstdint>

constexpr unsigned kTwoOnes = 0x3c003c00;  // as halves

// 64 rows of 16 halves, as blocks of 8 by 8.
struct __align__(128) Tile {
  unsigned words[64 * 8];
};

__device__ uint64_t describe(const Tile& tile, unsigned row = 0) {
  const uint64_t start = (__cvta_generic_to_shared(&tile) + row * 32) & 0x3ffff;
  return start / 16 | uint64_t{128 / 16} << 16 | uint64_t{256 / 16} << 32;
}

#define FILL(tile, word) \
  for (int at = threadIdx.x; at < 64 * 8; at += blockDim.x) tile.words[at] = word

__device__ void publish() {
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define WGMMA(...) asm volatile("wgmma." __VA_ARGS__)
#else
#define WGMMA(...) __trap()
#endif

__device__ void fence() { WGMMA("fence.sync.aligned;" ::: "memory"); }
__device__ void commit() { WGMMA("commit_group.sync.aligned;" ::: "memory"); }
template <int kNewest>
__device__ void wait() {
  WGMMA("wait_group.sync.aligned %0;" ::"n"(kNewest) : "memory");
}
__device__ void pin(float (&sums)[4]) {
  for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

#define SUMS(d) "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
#define PRODUCT "mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, "
#define START(d, a, b) WGMMA(PRODUCT "%4, %5, 1, 1, 1, 0, 0;" : SUMS(d) : "l"(a), "l"(b) : "memory")
#define START_FROM(d, a, b)                                   \
  WGMMA(PRODUCT "{%4, %5, %6, %7}, %8, 1, 1, 1, 0;" : SUMS(d) \
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b) : "memory")

#define ONES_AND_SUMS    \
  __shared__ Tile tile;  \
  FILL(tile, kTwoOnes);  \
  publish();             \
  const uint64_t ones = describe(tile); \
  float sums[4] = {}

// <<<2, 256>>> clean
extern "C" __global__ void twoGroupsInFlight(int* out, const int* in, int n) {
  ONES_AND_SUMS;
  for (int lap = 0; lap < n - 997; ++lap) {
    pin(sums);
    fence();
    START(sums, ones, ones);
    START(sums, ones, ones);
    commit();
    pin(sums);
    wait<1>();
  }
  wait<0>();
  pin(sums);
  assert(sums[0] == 96 && sums[3] == 96);
}

// <<<1, 128>>> clean
extern "C" __global__ void olderSumsWhileNewerFly(int* out, const int* in, int n) {
  ONES_AND_SUMS;
  float newer[4];
  fence();
  START(sums, ones, ones);
  commit();
  WGMMA(PRODUCT "%4, %4, 0, -1, 1, 0, 0;" : SUMS(newer) : "l"(ones) : "memory");
  commit();
  wait<1>();
  pin(sums);
  assert(sums[1] == 16);
  wait<0>();
  pin(newer);
  assert(newer[1] == -16);
}

// <<<1, 128>>> data-race: the sums of a wgmma are used before it has been waited for (debug only)
extern "C" __global__ void sumsStoredBeforeTheWait(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  fence();
  START(sums, ones, ones);
  commit();
  out[threadIdx.x] = sums[0];  // <--
  wait<0>();
}

// <<<1, 128>>> data-race: the sums of a wgmma are used before it has been waited for (debug only)
extern "C" __global__ void lastGroupLeftInFlight(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  for (int lap = 0; lap < n - 997; ++lap) {
    fence();
    START(sums, ones, ones);
    commit();
    wait<1>();
  }
  out[threadIdx.x] = 2 * sums[0];  // <--
}

// <<<1, 128>>> data-race: the sums of a wgmma are used before it has been waited for (debug only)
// says No wgmma.commit_group has followed it
extern "C" __global__ void neverCommitted(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  fence();
  START(sums, ones, ones);
  wait<0>();
  out[threadIdx.x] = sums[0];  // <--
}

// <<<1, 128>>> data-race: the sums of a wgmma are overwritten before it has been waited for (debug only)
extern "C" __global__ void sumsClearedBeforeTheWait(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  fence();
  START(sums, ones, ones);
  commit();
  sums[2] = 0;  // <--
  wait<0>();
  out[threadIdx.x] = sums[2];
}

// <<<1, 128>>> data-race: the registers of this wgmma's A get new values before it has been waited for (debug only)
extern "C" __global__ void factorsReloadedInFlight(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  unsigned a[4];
#pragma unroll 1
  for (int lap = 0; lap < n - 936; ++lap) {
    for (unsigned& word : a) word = lap % 2 * kTwoOnes;
    wait<1>();
    fence();
    START_FROM(sums, a, ones);  // <--
    commit();
  }
  wait<0>();
  pin(sums);
  out[threadIdx.x] = sums[0];
}

// <<<1, 128>>> caution: the registers of this wgmma's A get new values (debug only)
// says only if the compiler unrolls
extern "C" __global__ void factorsOfAnUnrolledLoop(float* out, const int* in, int n) {
  ONES_AND_SUMS;
#pragma unroll
  for (int lap = 0; lap < 4; ++lap) {
    const unsigned word = in[lap % 2] * kTwoOnes, a[4] = {word, word, word, word};
    fence();
    START_FROM(sums, a, ones);  // <--
  }
  commit();
  wait<0>();
  pin(sums);
  assert(sums[0] == 32);
}

__device__ __forceinline__ void startByValue(float (&sums)[4], uint4 four, uint64_t b) {
  const unsigned a[4] = {four.x, four.y, four.z, four.w};
  START_FROM(sums, a, b);
}

// <<<1, 128>>> clean
extern "C" __global__ void factorsInTwoBuffers(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  uint4 a[2];
#pragma unroll
  for (int lap = 0; lap < 6; ++lap) {
    wait<1>();
    const unsigned word = in[lap % 2] * kTwoOnes;
    a[lap % 2] = make_uint4(word, word, word, word);
    fence();
    startByValue(sums, a[lap % 2], ones);
    commit();
  }
  wait<0>();
  pin(sums);
  assert(sums[0] == 48);
}

// <<<1, 128>>> caution: no wgmma.fence stands between this wgmma and the last change of its registers (debug only)
extern "C" __global__ void sumsScaledAfterTheFence(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  fence();
  sums[1] = 0.5f * n;
  START(sums, ones, ones);  // <--
  commit();
  wait<0>();
  pin(sums);
  assert(sums[1] == 516);
}

#define MULTIPLY(a, b) (fence(), [&] { START(sums, a, b); }(), commit(), wait<0>(), pin(sums))

// <<<1, 96>>> divergent-barrier: not all four warps of a warpgroup come to this wgmma.mma_async
// says The block has 96 threads, so its last warpgroup is not whole.
extern "C" __global__ void hangsWithThreeWarps(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  MULTIPLY(ones, ones);  // <--
  out[threadIdx.x] = sums[0];
}

// <<<1, 256>>> divergent-barrier: not all four warps of a warpgroup come to this wgmma.mma_async
// says Thread 0 of block 0
extern "C" __global__ void hangsAfterAProducerWarp(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  if (threadIdx.x >= 32 && threadIdx.x < 160) MULTIPLY(ones, ones);  // <--
  __syncthreads();
  out[threadIdx.x] = sums[0];
}

// <<<1, 160>>> clean
extern "C" __global__ void producerWarpComesLast(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  if (threadIdx.x < 128) MULTIPLY(ones, ones);
  __syncthreads();
  assert(sums[0] == (threadIdx.x < 128 ? 16 : 0));
}

// <<<1, 128>>> divergent-barrier: the warps of one warpgroup name different tiles in this wgmma.mma_async
extern "C" __global__ void hangsOnEachWarpsOwnRows(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  MULTIPLY(ones, describe(tile, threadIdx.x / 32 * 16));  // <--
  out[threadIdx.x] = sums[0];
}

// <<<1, 128>>> out-of-bounds
extern "C" __global__ void tilePastItsArray(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  MULTIPLY(describe(tile, 8), ones);  // <--
  out[threadIdx.x] = sums[0];
}

// <<<1, 128>>> clean
extern "C" __global__ void unsetRowsOfPadding(float* out, const int* in, int n) {
  __shared__ Tile tile;
  if (threadIdx.x < 64) tile.words[threadIdx.x] = kTwoOnes;
  publish();
  float sums[4] = {};
  MULTIPLY(describe(tile), describe(tile));
  if (threadIdx.x < 32) assert(sums[0] == 16);
}

// <<<1, 128>>> uninitialized-read
extern "C" __global__ void unsetRowsThatAreStored(float* out, const int* in, int n) {
  __shared__ Tile tile;
  if (threadIdx.x < 64) tile.words[threadIdx.x] = kTwoOnes;
  publish();
  float sums[4] = {};
  MULTIPLY(describe(tile), describe(tile));  // <--
  out[threadIdx.x] = sums[0];
}

// <<<1, 128>>> data-race
extern "C" __global__ void tileRefilledBeforeTheWait(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  fence();
  START(sums, ones, ones);  // <--
  commit();
  __syncthreads();
  FILL(tile, 0);  // <--
  wait<0>();
  pin(sums);
  out[threadIdx.x] = sums[0];
}

// <<<1, 128>>> clean
extern "C" __global__ void tileRefilledAfterTheWait(float* out, const int* in, int n) {
  ONES_AND_SUMS;
  MULTIPLY(ones, ones);
  __syncthreads();
  FILL(tile, 0);
  publish();
  MULTIPLY(ones, ones);
  assert(sums[0] == 16);
}

// <<<1, 128>>> data-race
extern "C" __global__ void noBarrierAfterTheFill(float* out, const int* in, int n) {
  __shared__ Tile tile;
  FILL(tile, kTwoOnes);  // <--
  asm volatile("fence.proxy.async;" ::: "memory");
  float sums[4] = {};
  MULTIPLY(describe(tile), describe(tile));  // <--
  out[threadIdx.x] = sums[0];
}

// <<<1, 128>>> data-race: a wgmma reads tile
// says fence.proxy.async
extern "C" __global__ void noProxyFence(float* out, const int* in, int n) {
  __shared__ Tile tile;
  FILL(tile, kTwoOnes);  // <--
  __syncthreads();
  float sums[4] = {};
  MULTIPLY(describe(tile), describe(tile));  // <--
  assert(sums[0] == 16);
}
