// cp.async, mbarriers and bulk copies.
#include <cassert>

#include "async_ptx.cuh"

#define T int(threadIdx.x)
#define PAIRS __cluster_dims__(2, 1, 1)

// <<<3, 64>>> clean
extern "C" __global__ void readAfterWaitAndBarrier(int* out, const int* in, int n) {
  __shared__ int tile[64];
  copy(&tile[T], &in[T + blockIdx.x]);
  commit();
  waitGroup();
  assert(tile[T] == T + blockIdx.x);
  __syncthreads();
  assert(tile[63 - T] == 63 - T + blockIdx.x);
}

// <<<1, 64>>> data-race: tile[0] is read before the asynchronous copy that writes it
// says has not waited for it
extern "C" __global__ void ownCopyNotAwaited(int* out, const int* in, int n) {
  __shared__ int tile[64];
  copy(&tile[T], &in[T]);
  commit();
  __syncthreads();
  out[T] = tile[T];  // <--
}

// <<<1, 64>>> data-race: tile[31] is read before
// says makes no other thread wait
extern "C" __global__ void noBarrierAfterTheWait(int* out, const int* in, int n) {
  __shared__ int tile[64];
  copy(&tile[T], &in[T]);
  waitAll();
  out[T] = tile[63 - T];  // <--
}

// <<<1, 64>>> data-race
extern "C" __global__ void barrierBeforeTheWait(int* out, const int* in, int n) {
  __shared__ int tile[64];
  copy(&tile[T], &in[T]);
  __syncthreads();
  waitAll();
  out[T] = tile[T ^ 1];  // <--
}

// <<<1, 64>>> clean
extern "C" __global__ void warpSyncAfterTheWait(int* out, const int* in, int n) {
  __shared__ int tile[64];
  copy(&tile[T], &in[T]);
  waitAll();
  __syncwarp();
  assert(tile[T ^ 1] == (T ^ 1));
}

// <<<1, 32>>> data-race
// says is in none yet
extern "C" __global__ void neverCommitted(int* out, const int* in, int n) {
  __shared__ int tile[32];
  copy(&tile[T], &in[T]);
  waitGroup();
  out[T] = tile[T];  // <--
}

// <<<2, 64>>> clean
extern "C" __global__ void threeStages(int* out, const int* in, int n) {
  __shared__ int tile[3][64];
  for (int k = 0; k < 2; k++) copy(&tile[k][T], &in[k * 64 + T]), commit();
  for (int k = 0; k < 10; k++) {
    waitGroup<1>();
    __syncthreads();
    if (k + 2 < 10) copy(&tile[(k + 2) % 3][T], &in[(k + 2) * 64 + T]);
    commit();
    assert(tile[k % 3][63 - T] == k * 64 + 63 - T);
  }
}

// <<<1, 64>>> data-race: tile[0][63] is read before
// says leaves the newest group in flight
extern "C" __global__ void lastLapCommitsNothing(int* out, const int* in, int n) {
  __shared__ int tile[3][64];
  for (int k = 0; k < 2; k++) copy(&tile[k][T], &in[k * 64 + T]), commit();
  for (int k = 0; k < 10; k++) {
    waitGroup<1>();
    __syncthreads();
    if (k + 2 < 10) copy(&tile[(k + 2) % 3][T], &in[(k + 2) * 64 + T]), commit();
    out[T] = tile[k % 3][63 - T];  // <--
  }
}

// <<<1, 64>>> data-race: an asynchronous copy overwrites tile[0][
extern "C" __global__ void refilledWithNoBarrier(int* out, const int* in, int n) {
  __shared__ int tile[2][64];
  copy(&tile[0][T], &in[T]), commit();
  for (int k = 0; k < 6; k++) {
    copy(&tile[(k + 1) % 2][T], &in[(k + 1) * 64 + T]), commit();  // <--
    waitGroup<1>();
    __syncthreads();
    out[T] = tile[k % 2][T < 32 ? T : T - 32];
  }
}

// <<<1, 32>>> data-race: tile[0] is written while an asynchronous copy may still be writing it
extern "C" __global__ void storedOverACopy(int* out, const int* in, int n) {
  __shared__ int tile[32];
  copy(&tile[T], &in[T]);
  tile[T] = 0;  // <--
  waitAll();
  out[T] = tile[T];
}

// <<<1, 32>>> data-race: out[0] is overwritten while an asynchronous copy may still be reading it
extern "C" __global__ void sourceOverwritten(int* out, const int* in, int n) {
  __shared__ int tile[32];
  out[T] = T;
  __syncthreads();
  copy(&tile[T], &out[T]);
  out[T] = 0;  // <--
  waitAll();
  out[32 + T] = tile[T];
}

// <<<1, 32>>> clean
extern "C" __global__ void inPlace(int* out, const int* in, int n) {
  __shared__ int tile[32];
  out[T] = T;
  __syncthreads();
  copy(&tile[T], &out[T]);
  waitAll();
  out[T] = tile[T] + 1;
}

// <<<1, 256>>> clean
extern "C" __global__ void edgesAreFilledWithZeros(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[1024], pairs[512], some[1024];
  copy<16>(&tile[4 * T], &in[4 * T], min(16, max(0, 4 * (n - 1 - 4 * T))));
  copyOrZero(T % 3 == 0, &pairs[2 * T], T % 3 == 0 ? &in[2 * T] : nullptr);
  some[4 * T] = -1;
  copyIf(T < 250, &some[4 * T], &in[4 * T]);
  waitAll();
  __syncthreads();
  for (int k = T; k < 1024; k += 256) assert(tile[k] == (k < n - 1 ? k : 0));
  assert(pairs[2 * T + 1] == (T % 3 == 0 ? 2 * T + 1 : 0) && some[4 * T] == (T < 250 ? 4 * T : -1));
}

// <<<1, 256>>> out-of-bounds: in[1000] is read
extern "C" __global__ void copiedPastTheEnd(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[1024];
  copy<16>(&tile[4 * T], &in[4 * T]);  // <--
  waitAll();
  out[T] = tile[4 * T];
}

// <<<1, 32>>> misaligned-access
extern "C" __global__ void copiedFromAnOddPlace(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[128];
  copy<16>(&tile[4 * T], &in[4 * T + 1]);  // <--
  waitAll();
  out[T] = tile[4 * T];
}

// <<<1, 32>>> uninitialized-read: out[0]
extern "C" __global__ void copiesWhatNothingSet(int* out, const int* in, int n) {
  __shared__ int tile[32];
  copy(&tile[T], &out[T]);  // <--
  waitAll();
  out[32 + T] = tile[T] + 1;
}

// One warp fills two stages in turn, and three use them.
template <int Arrivals, int Bytes, int FirstParity = 1>
struct Ring {
  alignas(16) int tile[2][64];
  Barrier full[2], empty[2];

  INLINE void setUp() {
    for (int s = 0; T == 0 && s < 2; s++) init(&full[s], 1), init(&empty[s], Arrivals);  // <--
    proxyFence();
    __syncthreads();
  }
  INLINE void produce(const int* in, int laps) {
    for (int k = 0; T == 0 && k < laps; k++) {
      wait(&empty[k % 2], (k / 2 + FirstParity) % 2);                // <--
      expect(&full[k % 2], Bytes);
      bulkLoad(tile[k % 2], &in[k % 15 * 64], 256, &full[k % 2]);  // <--
    }
  }
};

// <<<2, 128>>> clean
extern "C" __global__ void thousandsOfPhases(int* out, const int* in, int n) {
  __shared__ Ring<3, 256> ring;
  ring.setUp();
  if (T < 32) return ring.produce(in, 2 * n);
  for (int k = 0, lap = 0; k < 2 * n; k++, lap = lap == 14 ? 0 : lap + 1) {
    wait(&ring.full[k & 1], k >> 1 & 1);
    assert(ring.tile[k & 1][T & 63] == lap * 64 + (T & 63));
    __syncwarp();
    if ((T & 31) == 0) arrive(&ring.empty[k & 1]);
  }
}

// <<<1, 128>>> data-race: an asynchronous copy overwrites ring.tile[0][
extern "C" __global__ void oneLaneArrivesForItsWarp(int* out, const int* in, int n) {
  __shared__ Ring<3, 256> ring;
  ring.setUp();
  if (T < 32) return ring.produce(in, 6);
  for (int k = 0; k < 6; k++) {
    wait(&ring.full[k % 2], k / 2 % 2);
    out[T] = ring.tile[k % 2][T % 64];
    if (T % 32 == 0) arrive(&ring.empty[k % 2]);
  }
}

// <<<1, 128>>> data-race: an asynchronous copy overwrites ring.tile[0][
extern "C" __global__ void stageGivenBackBeforeItIsRead(int* out, const int* in, int n) {
  __shared__ Ring<96, 256> ring;
  ring.setUp();
  if (T < 32) return ring.produce(in, 6);
  for (int k = 0; k < 6; k++) {
    wait(&ring.full[k % 2], k / 2 % 2);
    arrive(&ring.empty[k % 2]);
    out[T] = ring.tile[k % 2][T % 64];
  }
}

// <<<1, 128>>> data-race: an asynchronous copy overwrites ring.tile[0][
extern "C" __global__ void middleWarpGivesBackEarly(int* out, const int* in, int n) {
  __shared__ Ring<96, 256> ring;
  ring.setUp();
  if (T < 32) return ring.produce(in, 6);
  for (int k = 0; k < 6; k++) {
    wait(&ring.full[k % 2], k / 2 % 2);
    if (T / 32 == 2) arrive(&ring.empty[k % 2]);
    out[T] = ring.tile[k % 2][T % 32];
    if (T / 32 != 2) arrive(&ring.empty[k % 2]);
  }
}

// <<<200, 128>>> timeout: threads wait for ever at the barrier ring.empty[0]
// says needs 128 arrivals, and has had 96
extern "C" __global__ void countIncludesTheProducer(int* out, const int* in, int n) {
  __shared__ Ring<128, 256> ring;
  ring.setUp();
  if (T < 32) return ring.produce(in, 6);
  for (int k = 0; k < 6; k++) {
    wait(&ring.full[k % 2], k / 2 % 2);
    assert(ring.tile[k % 2][0] == k * 64);
    arrive(&ring.empty[k % 2]);
  }
}

// <<<1, 128>>> timeout: threads wait for ever at the barrier ring.full[0]
// says to expect 64 bytes, and copies have brought 256
extern "C" __global__ void expectsElementsForBytes(int* out, const int* in, int n) {
  __shared__ Ring<96, 64> ring;
  ring.setUp();
  if (T < 32) return ring.produce(in, 1);
  wait(&ring.full[0], 0);  // <--
}

// <<<1, 128>>> timeout: threads wait for ever at the barrier ring.empty[0]
// says a new barrier is in phase 0
extern "C" __global__ void producerStartsOnTheWrongParity(int* out, const int* in, int n) {
  __shared__ Ring<96, 256, 0> ring;
  ring.setUp();
  if (T < 32) return ring.produce(in, 1);
  wait(&ring.full[0], 0);
}

// <<<1, 64>>> data-race: tile[0] is read before
// says phase 1 of the barrier
extern "C" __global__ void parityNeverFlips(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[64];
  __shared__ Barrier full;
  if (T == 0) init(&full, 1);
  for (int k = 0; k < 2; k++) {
    __syncthreads();
    if (T == 0) expect(&full, 256), bulkLoad(tile, &in[64 * k], 256, &full);
    wait(&full, 0);
    out[T] = tile[T];  // <--
  }
}

// <<<1, 64>>> data-race: tile[0] is read before
// says does it test again
extern "C" __global__ void testedOnlyOnce(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[64];
  __shared__ Barrier full;
  if (T == 0) init(&full, 1), expect(&full, 256), bulkLoad(tile, in, 256, &full);
  __syncthreads();
  test(&full, 0);
  out[T] = tile[T];  // <--
}

// <<<1, 64>>> data-race: b[0] is read before
extern "C" __global__ void secondCopyIsNotExpected(int* out, const int* in, int n) {
  __shared__ alignas(16) int a[64], b[64];
  __shared__ Barrier full;
  if (T == 0) init(&full, 1);
  __syncthreads();
  if (T == 0) expect(&full, 256), bulkLoad(a, in, 256, &full), bulkLoad(b, in, 256, &full);
  wait(&full, 0);
  out[T] = a[T] + b[T];  // <--
}

// <<<1, 32>>> data-race: tile[1] is read before
extern "C" __global__ void onlyOneLaneWaits(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[32];
  __shared__ Barrier full;
  if (T == 0) init(&full, 1), expect(&full, 128), bulkLoad(tile, in, 128, &full), wait(&full, 0);
  out[T] = tile[T];  // <--
}

// <<<1, 96>>> clean
extern "C" __global__ void oneWaitsAndTellsTheRest(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[96];
  __shared__ Barrier full;
  if (T == 5) init(&full, 1), expect(&full, 384), bulkLoad(tile, in, 384, &full), wait(&full, 0);
  __syncwarp();
  if (T < 64) asm volatile("bar.sync 1, 64;" ::: "memory");
  if (T >= 32) asm volatile("bar.sync 2, 64;" ::: "memory");
  assert(tile[T] == T);
}

// <<<1, 64>>> clean
extern "C" __global__ void oddLanesFeedEvenOnes(int* out, const int* in, int n) {
  __shared__ int copied[32], stored[32];
  __shared__ Barrier full, empty;
  if (T == 0) init(&full, 64), init(&empty, 32);
  __syncthreads();
  for (int k = 0; k < 8; k++) {
    if (T % 2 == 1) {
      wait(&empty, (k + 1) % 2);
      copy(&copied[T / 2], &in[32 * k + T / 2]), copiesArrive(&full);
      stored[T / 2] = k, arrive(&full);
    } else {
      wait(&full, k % 2);
      assert(copied[31 - T / 2] == 32 * k + 31 - T / 2 && stored[31 - T / 2] == k);
      arrive(&empty);
    }
  }
}

// <<<1, 64>>> data-race: tile[31] is read before
extern "C" __global__ void arrivalDoesNotCoverCopies(int* out, const int* in, int n) {
  __shared__ int tile[64];
  __shared__ Barrier full;
  if (T == 0) init(&full, 64);
  __syncthreads();
  copy(&tile[T], &in[T]);
  arrive(&full), wait(&full, 0);
  out[T] = tile[63 - T];  // <--
}

// <<<1, 64>>> data-race: one thread writes tile[
extern "C" __global__ void storedAfterArriving(int* out, const int* in, int n) {
  __shared__ int tile[64];
  __shared__ Barrier full;
  if (T == 0) init(&full, 64);
  __syncthreads();
  arrive(&full);
  tile[T] = T;  // <--
  wait(&full, 0);
  out[T] = tile[63 - T];  // <--
}

// <<<1, 64>>> clean
extern "C" __global__ void givesUpWaiting(int* out, const int* in, int n) {
  __shared__ Barrier never;
  if (T == 0) init(&never, 1);
  __syncthreads();
  for (int tries = 0; tries < 100; tries++) assert(!test(&never, 0));
}

// <<<1, 64>>> data-race: the barrier full is used before it is sure to have been set up
extern "C" __global__ void noBarrierAfterInit(int* out, const int* in, int n) {
  __shared__ Barrier full;
  if (T == 0) init(&full, 64);
  arrive(&full), wait(&full, 0);  // <--
}

// <<<1, 64>>> data-race: the barrier full is used before it is sure to have been set up
extern "C" __global__ void laterWarpSetsItUp(int* out, const int* in, int n) {
  __shared__ Barrier full;
  if (T == 32) init(&full, 64);
  arrive(&full), wait(&full, 0);  // <--
}

// <<<1, 64>>> uninitialized-read: the barrier full is used, but nothing has set it up
extern "C" __global__ void neverSetUp(int* out, const int* in, int n) {
  __shared__ Barrier full;
  arrive(&full);  // <--
  wait(&full, 0);
}

// <<<1, 1>>> use-after-free
extern "C" __global__ void usedAfterInval(int* out, const int* in, int n) {
  __shared__ Barrier full;
  init(&full, 1), inval(&full);
  arrive(&full);  // <--
}

// <<<1, 1, 512>>> uninitialized-read: the barrier
// says written over it
extern "C" __global__ void tileCoversItsBarrier(int* out, const int* in, int n) {
  extern __shared__ __align__(16) int pool[];
  Barrier* full = reinterpret_cast<Barrier*>(&pool[32]);
  init(full, 1), expect(full, 256), bulkLoad(pool, in, 256, full);  // <--
}

// <<<1, 1>>> crash: 3 arrivals come to the barrier full, whose phase needs only 2 more
extern "C" __global__ void tooManyArrivals(int* out, const int* in, int n) {
  __shared__ Barrier full;
  init(&full, 2), arrive(&full, 3);  // <--
}

// <<<2, 64>>> clean
extern "C" __global__ void storedInBulk(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[2][64];
  int* own = out + 256 * blockIdx.x;
  for (int k = 0; k < 4; k++) {
    if (T == 0) waitForBulkReads<1>();
    __syncthreads();
    tile[k % 2][T] = k + T;
    proxyFence();
    __syncthreads();
    if (T == 0) bulkStore(own + 64 * k, tile[k % 2], 256);
  }
  if (T == 0) waitForBulk(), bulkAdd(own, tile[0], 256), bulkAdd(own, tile[1], 256), waitForBulk();
  __syncthreads();
  assert(own[T] == 5 + 3 * T && own[64 + T] == 1 + T);
}

// <<<1, 64>>> data-race: tile[0] is overwritten while an asynchronous copy may still be reading it
extern "C" __global__ void reusedBeforeTheStoreHasReadIt(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[64];
  for (int k = 0; k < 2; k++) {
    tile[T] = k + T;  // <--
    proxyFence();
    __syncthreads();
    if (T == 0) bulkStore(out + 64 * k, tile, 256);
    __syncthreads();
  }
  waitForBulk();
}

// <<<1, 64>>> data-race: an asynchronous copy reads tile[0] while another thread may still be
extern "C" __global__ void storedWithNoBarrier(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[64];
  tile[T] = T;
  proxyFence();
  __syncwarp();
  if (T == 32) bulkStore(out, tile, 256), waitForBulk();  // <--
}

// <<<1, 64>>> data-race: a bulk copy reads tile[0] with no proxy fence
extern "C" __global__ void storedWithNoProxyFence(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[64];
  tile[T] = T;
  __syncthreads();
  if (T == 0) bulkStore(out, tile, 256), waitForBulk();  // <--
}

// <<<1, 64>>> clean
extern "C" __global__ void fencedByTheIssuer(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[64];
  tile[T] = T;
  __syncthreads();
  if (T == 0) proxyFence(), bulkStore(out, tile, 256), waitForBulk();
}

// <<<1, 1>>> data-race: out[2] is read before
// says has .read
extern "C" __global__ void targetReadAfterWaitingForReads(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[4];
  for (int k = 0; k < 4; k++) tile[k] = k;
  proxyFence(), bulkStore(out, tile, 16), waitForBulkReads();
  out[8] = out[2];  // <--
}

// <<<1, 1>>> caution: a block ends without waiting for a bulk copy out of tile
extern "C" __global__ void storeIsLeftBehind(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[4];
  for (int k = 0; k < 4; k++) tile[k] = k;
  proxyFence(), bulkStore(out, tile, 16);  // <--
}

// <<<2, 1>>> data-race: two threads write out[4] at once
extern "C" __global__ void blocksStoreOverOneAnother(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[8];
  for (int k = 0; k < 8; k++) tile[k] = k;
  proxyFence(), bulkStore(out + 4 * blockIdx.x, tile, 32), waitForBulk();  // <--
}

// <<<1, 1>>> out-of-bounds: in[1000] is read
extern "C" __global__ void lastChunkIsWhole(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[64];
  __shared__ Barrier full;
  init(&full, 1), expect(&full, 256), bulkLoad(tile, in + 960, 256, &full), wait(&full, 0);  // <--
}

// <<<1, 1>>> misaligned-access: a bulk copy is given a size of 40 bytes
extern "C" __global__ void sizeIsNoMultipleOf16(int* out, const int* in, int n) {
  __shared__ alignas(16) int tile[64];
  __shared__ Barrier full;
  init(&full, 1), expect(&full, 40), bulkLoad(tile, in, n / 25, &full), wait(&full, 0);  // <--
}

// Each block of a pair fetches half of each tile for both.
template <bool TellsBoth>
INLINE void shareTiles(const int* in) {
  __shared__ alignas(16) int tile[64];
  __shared__ Barrier full, empty;
  const int rank = blockIdx.x % 2;
  if (T == 0) init(&full, 1), init(&empty, TellsBoth ? 2 : 1);
  clusterSync();
  for (int k = 0; k < 6; k++) {
    if (T == 0) {
      wait(&empty, (k + 1) % 2), expect(&full, 256);
      multicast(&tile[32 * rank], &in[64 * k + 32 * rank], 128, &full, 3);  // <--
    }
    wait(&full, k % 2);
    const int got = tile[T];  // <--
    assert(!TellsBoth || got == 64 * k + T);
    __syncthreads();
    if (T == rank || (TellsBoth && T < 2)) arriveIn(T, &empty);
    if (!TellsBoth && (got < 0 || k == 1)) break;
  }
  clusterSync();
}

// <<<4, 64>>> clean
extern "C" __global__ PAIRS void multicastTiles(int* out, const int* in, int n) { shareTiles<true>(in); }

// <<<2, 64>>> data-race: tile[32] is written while an asynchronous copy may still be writing it
// then data-race: tile[32] is read before
extern "C" __global__ PAIRS void multicastWithoutAsking(int* out, const int* in, int n) { shareTiles<false>(in); }

// <<<2, 32>>> clean
extern "C" __global__ PAIRS void sentToTheOtherBlock(int* out, const int* in, int n) {
  __shared__ alignas(16) int own[32], range[32], words[32], sum;
  __shared__ Barrier full;
  const int other = 1 - blockIdx.x;
  own[T] = 100 * blockIdx.x + T;
  if (T == 0) sum = 0, init(&full, 1), expect(&full, 3 * 128);
  proxyFence();
  clusterSync();
  if (T == 0) sendRange(other, range, own, 128, &full);
  send(other, &words[T], blockIdx.x, &full), sendToAdd(other, &sum, T, &full);
  wait(&full, 0);
  assert(range[T] == 100 * other + T && words[31 - T] == other && sum == 496);
  clusterSync();
}

// <<<2, 1>>> data-race: word is read before
extern "C" __global__ PAIRS void clusterBarrierIsNoWait(int* out, const int* in, int n) {
  __shared__ int word;
  __shared__ Barrier full;
  init(&full, 1), expect(&full, 4);
  clusterSync();
  send(1 - blockIdx.x, &word, 7, &full);
  clusterSync();
  out[blockIdx.x] = word;  // <--
}

// <<<2, 1>>> data-race: the barrier full is used before it is sure to have been set up
// says does not reach another block
extern "C" __global__ PAIRS void otherBlockMayNotBeReady(int* out, const int* in, int n) {
  __shared__ Barrier full;
  init(&full, 1);
  __syncthreads();
  arriveIn(1 - blockIdx.x, &full);  // <--
  wait(&full, 0);
}
