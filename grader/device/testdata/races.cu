// Races between lanes, warps and blocks, and the ways of ordering that are none.
#include <cassert>
#include <cooperative_groups.h>

// <<<1, 64>>> data-race: one thread writes tile[
extern "C" __global__ void noBarrier(int* out, const int* in, int n) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[threadIdx.x];      // <--
  out[threadIdx.x] = tile[threadIdx.x ^ 32];  // <--
}

// <<<3, 64>>> data-race
extern "C" __global__ void noBarrierBeforeReuse(int* out, const int* in, int n) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < in[3]; ++round) {
    tile[threadIdx.x] = in[round * 64 + threadIdx.x];  // <--
    __syncthreads();
    sum += tile[63 - threadIdx.x];  // <--
  }
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

// <<<3, 64>>> clean
extern "C" __global__ void bothBarriers(int* out, const int* in, int n) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < in[3]; ++round) {
    tile[threadIdx.x] = in[round * 64 + threadIdx.x];
    __syncthreads();
    sum += tile[63 - threadIdx.x];
    __syncthreads();
  }
  assert(sum == 3 * (63 - threadIdx.x) + 192);
}

__device__ int total;

// <<<2, 1>>> data-race: two threads write total at once
extern "C" __global__ void lostUpdateAcrossBlocks(int* out, const int* in, int n) {
  total = blockIdx.x + 1;  // <--
}

// <<<1, 32>>> data-race
extern "C" __global__ void lostUpdateInAWarp(int* out, const int* in, int n) {
  total += 1;  // <--
}

// <<<2, 32>>> data-race
extern "C" __global__ void zeroedInTheSameLaunch(int* out, const int* in, int n) {
  if (blockIdx.x == 0 && threadIdx.x == 0) out[0] = 0;  // <--
  __syncthreads();
  atomicAdd(out, 1);  // <--
}

// <<<1, 64>>> data-race
extern "C" __global__ void everyThreadZeroesThenAdds(int* out, const int* in, int n) {
  __shared__ int count;
  count = 0;  // <--
  atomicAdd(&count, 1);  // <--
  __syncthreads();
  out[threadIdx.x] = count;
}

// <<<2, 96>>> clean
extern "C" __global__ void everyThreadWritesWhatItReads(int* out, const int* in, int n) {
  __shared__ volatile int limit;
  limit = n;
  assert(limit == 1000);
}

// <<<1, 96>>> data-race
extern "C" __global__ void someWriteAndAllRead(int* out, const int* in, int n) {
  __shared__ volatile int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x < 8) flag = 1;  // <--
  out[threadIdx.x] = flag;        // <--
}

// <<<2, 64>>> clean
extern "C" __global__ void neighbouringBytes(int* out, const int* in, int n) {
  int i = blockIdx.x * 64 + threadIdx.x;
  out[500 + i] = i;
  reinterpret_cast<char*>(out)[i] = i;
}

// <<<1, 2>>> data-race
extern "C" __global__ void byteOfAnotherThreadsWord(int* out, const int* in, int n) {
  if (threadIdx.x == 0) out[0] = 1;  // <--
  __threadfence();
  if (threadIdx.x == 1) reinterpret_cast<char*>(out)[3] = 5;  // <--
}

// <<<1, 64>>> clean
extern "C" __global__ void warpSynchronous(int* out, const int* in, int n) {
  __shared__ int part[64];
  int t = threadIdx.x;
  part[t] = 1;
  __syncthreads();
  for (int step = 32; step > 0 && t < 32; step /= 2) {
    int sum = t < step ? part[t] + part[t + step] : 0;
    __syncwarp();
    if (t < step) part[t] = sum;
    __syncwarp();
  }
  assert(t != 0 || part[0] == 64);
}

// <<<1, 32>>> data-race
extern "C" __global__ void syncOfTheWrongHalf(int* out, const int* in, int n) {
  __shared__ int part[32];
  part[threadIdx.x] = 1;  // <--
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  out[threadIdx.x] = part[threadIdx.x ^ 16];  // <--
}

// <<<1, 32>>> clean
extern "C" __global__ void syncOfEachHalf(int* out, const int* in, int n) {
  __shared__ int part[32];
  part[threadIdx.x] = 1;
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  out[threadIdx.x] = part[threadIdx.x ^ 8];
}

__device__ int lock;

// <<<3, 40>>> clean
extern "C" __global__ void lockWithFences(int* out, const int* in, int n) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  out[total] = 1;
  total += 1;
  __threadfence();
  atomicExch(&lock, 0);
}

// <<<3, 1>>> data-race
extern "C" __global__ void lockWithoutFences(int* out, const int* in, int n) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  total += 1;  // <--
  atomicExch(&lock, 0);
}

// <<<2, 1>>> data-race
extern "C" __global__ void blockFenceAcrossBlocks(int* out, const int* in, int n) {
  out[blockIdx.x] = 1;  // <--
  __threadfence_block();
  if (atomicAdd(&total, 1) == 1) out[2] = out[1 - blockIdx.x];  // <--
}

// <<<8, 64>>> clean
extern "C" __global__ void lastBlockReadsAll(int* out, const int* in, int n) {
  __shared__ bool last;
  out[blockIdx.x * 64 + threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) last = atomicAdd(&total, 1) == 7;
  __syncthreads();
  for (int block = 0; last && block < 8; ++block) assert(out[block * 64 + 63 - threadIdx.x] == 1);
}

// <<<8, 1>>> clean
extern "C" __global__ void lastBlockResetsTheTicket(int* out, const int* in, int n) {
  if (atomicAdd(&total, 1) == 7) total = 0;
}

// <<<8, 1>>> data-race
extern "C" __global__ void earlierBlockResetsTheTicket(int* out, const int* in, int n) {
  if (atomicAdd(&total, 1) == 3) total = 0;  // <--
}

__device__ volatile int ready[4];

// Each block waits for a later one, and reads what reached it only through the blocks between.
// <<<4, 1>>> clean (cooperative)
extern "C" __global__ void chainOfFlags(int* out, const int* in, int n) {
  if (blockIdx.x == 3) out[0] = 42;
  while (blockIdx.x < 3 && ready[blockIdx.x + 1] == 0) {
  }
  __threadfence();
  assert(out[0] == 42);
  __threadfence();
  ready[blockIdx.x] = 1;
}

// <<<5, 64>>> clean (cooperative)
extern "C" __global__ void gridBarrier(int* out, const int* in, int n) {
  auto grid = cooperative_groups::this_grid();
  out[grid.thread_rank()] = grid.thread_rank();
  grid.sync();
  assert(out[319 - grid.thread_rank()] == 319 - grid.thread_rank());
}

// <<<5, 64>>> crash: grid.sync() is called in a launch that is not cooperative
extern "C" __global__ void gridBarrierInAPlainLaunch(int* out, const int* in, int n) {
  cooperative_groups::this_grid().sync();  // <--
}

// <<<1, 64>>> data-race: one thread writes scale
extern "C" __global__ void noBarrierAfterAScalar(int* out, const int* in, int n) {
  __shared__ int scale;
  if (threadIdx.x == 63) scale = in[3];        // <--
  out[threadIdx.x] = in[threadIdx.x] * scale;  // <--
}

// The optimiser has every thread load the scalar.
// <<<1, 64>>> clean
extern "C" __global__ void onlyItsWriterUsesAScalar(int* out, const int* in, int n) {
  __shared__ int parts[64];
  parts[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = threadIdx.x == in[0] ? parts[0] : 7;
}

// Only the later of a thread's two reads is remembered, but the earlier is no unset read.
// <<<1, 64>>> data-race (debug only)
extern "C" __global__ void raceOutranksEveryReadOfItsWord(int* out, const int* in, int n) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  tile[t] = in[t];  // <--
  if (t < 32) out[t] = 2 * tile[t + 32];
  if (t < 32) out[t + 32] = 3 * tile[t + 32];  // <--
}

// <<<1, 32>>> data-race
extern "C" __global__ void unrolledInLockstep(int* out, const int* in, int n) {
  __shared__ volatile int part[36];
  int t = threadIdx.x;
  part[t] = part[32 + t % 4] = 1;
  __syncthreads();
  part[t] += part[t + 4];  // <--
  part[t] += part[t + 2];
  part[t] += part[t + 1];
}

// A fence for the device passes on what its thread learnt through one for the block.
// <<<2, 64>>> clean (cooperative)
extern "C" __global__ void blockFenceThenDeviceFence(int* out, const int* in, int n) {
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    out[0] = 42;
    __threadfence_block();
    atomicExch(&lock, 1);
  } else if (blockIdx.x == 0 && threadIdx.x == 32) {
    while (atomicAdd(&lock, 0) == 0) {
    }
    __threadfence();
    atomicExch(&total, 1);
  } else if (threadIdx.x == 0) {
    while (atomicAdd(&total, 0) == 0) {
    }
    __threadfence();
    assert(out[0] == 42);
  }
}

__device__ int latestOf(const int* word) { return *word; }  // <--

__device__ int doubled;

// <<<4, 32>>> clean
extern "C" __global__ void helperReadsForASwap(int* out, const int* in, int n) {
  int seen = latestOf(&doubled), expected;
  do {
    expected = seen;
    seen = atomicCAS(&doubled, expected, 2 * expected + 1);
  } while (seen != expected);
}

__device__ int counted, swapped;

// <<<4, 32>>> data-race: one thread writes counted
extern "C" __global__ void helperReadsAnotherWord(int* out, const int* in, int n) {
  if (blockIdx.x == 0) {
    atomicAdd(&counted, 1);  // <--
  } else {
    atomicCAS(&swapped, 0, latestOf(&counted));
  }
}

// <<<4, 32>>> clean (debug only)
extern "C" __global__ void readsAfreshThroughAPointer(int* out, const int* in, int n) {
  int kept[1], expected;
  kept[n - 1000] = __ldcg(&doubled);
  for (int seen = kept[0];;) {
    expected = seen;
    seen = atomicCAS(&doubled, expected, 2 * expected + 1);
    if (seen == expected) break;
  }
}
