// Clusters, and the shared memory of one another's blocks.
#include <cooperative_groups.h>

#include <cassert>

namespace cg = cooperative_groups;

#define IN_FOURS __cluster_dims__(4, 1, 1)

// <<<8, 64>>> clean
extern "C" __global__ IN_FOURS void passAlong(int* out, const int* in, int n) {
  __shared__ int tile[64];
  cg::cluster_group cluster = cg::this_cluster();
  const unsigned next = (cluster.block_rank() + 1) % 4;
  int* theirs = cluster.map_shared_rank(tile, next);
  assert(cluster.query_shared_rank(theirs) == next && cluster.block_rank() == blockIdx.x % 4);
  assert(__isClusterShared(theirs) && !__isCtaShared(theirs) && __isCtaShared(tile));
  tile[threadIdx.x] = blockIdx.x;
  for (int round = 0; round < 5; round++) {
    cluster.sync();
    const int value = theirs[63 - threadIdx.x];
    cluster.sync();
    tile[threadIdx.x] = value;
  }
  assert(tile[threadIdx.x] == blockIdx.x / 4 * 4 + next);
}

// <<<8, 64>>> data-race: one thread writes tile[
// says in the shared memory of block
extern "C" __global__ IN_FOURS void blockBarrierForCluster(int* out, const int* in, int n) {
  __shared__ int tile[64];
  cg::cluster_group cluster = cg::this_cluster();
  tile[threadIdx.x] = 0;
  cluster.sync();
  tile[threadIdx.x] = in[threadIdx.x];  // <--
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(tile, 3)[threadIdx.x];  // <--
  cluster.sync();
}

// <<<8, 64>>> use-after-free: tile[0] is used in another block, which may already have left
extern "C" __global__ IN_FOURS void readsOneThatHasLeft(int* out, const int* in, int n) {
  __shared__ int tile[64];
  cg::cluster_group cluster = cg::this_cluster();
  tile[threadIdx.x] = in[threadIdx.x];
  cluster.sync();
  if (cluster.block_rank() != 3) return;
  out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(tile, 0)[threadIdx.x];  // <--
}

// <<<8, 64>>> use-after-free: tile[
extern "C" __global__ IN_FOURS void readsOneThatLeavesLater(int* out, const int* in, int n) {
  __shared__ int tile[64];
  cg::cluster_group cluster = cg::this_cluster();
  tile[threadIdx.x] = in[threadIdx.x];
  cluster.sync();
  if (cluster.block_rank() != 0) return;
  out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(tile, 3)[threadIdx.x];  // <--
}

// <<<8, 64>>> clean
extern "C" __global__ IN_FOURS void othersMayLeave(int* out, const int* in, int n) {
  __shared__ int sums[4];
  cg::cluster_group cluster = cg::this_cluster();
  cluster.sync();
  if (threadIdx.x == 0) cluster.map_shared_rank(sums, 0)[cluster.block_rank()] = blockIdx.x;
  cluster.sync();
  if (cluster.block_rank() == 0) assert(sums[threadIdx.x % 4] == blockIdx.x + threadIdx.x % 4);
}

// <<<4, 32>>> data-race: cell[0] is used in another block, which may not have started
extern "C" __global__ IN_FOURS void writesBeforeItStarts(int* out, const int* in, int n) {
  __shared__ int cell[32];
  cg::cluster_group cluster = cg::this_cluster();
  cluster.map_shared_rank(cell, cluster.block_rank() ^ 1)[threadIdx.x] = 1;  // <--
  cluster.sync();
  out[blockIdx.x * 32 + threadIdx.x] = cell[threadIdx.x];
}

// <<<8, 64, 32>>> clean
extern "C" __global__ IN_FOURS void spreadHistogram(int* out, const int* in, int n) {
  extern __shared__ int bins[];
  cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x < 8) bins[threadIdx.x] = 0;
  cluster.sync();
  const int bin = in[threadIdx.x] % 32;
  atomicAdd(cluster.map_shared_rank(bins, bin / 8) + bin % 8, 1);
  cluster.sync();
  assert(bins[threadIdx.x % 8] == 8);
}

// <<<4, 64>>> clean
extern "C" __global__ IN_FOURS void worksBetweenArrivalAndWait(int* out, const int* in, int n) {
  __shared__ int early[64], late[64];
  cg::cluster_group cluster = cg::this_cluster();
  early[threadIdx.x] = threadIdx.x;
  cluster.barrier_arrive();
  late[threadIdx.x] = 1;
  cluster.barrier_wait();
  assert(cluster.map_shared_rank(early, 2)[63 - threadIdx.x] + late[threadIdx.x] == 64 - threadIdx.x);
  cluster.sync();
}

// <<<4, 64>>> data-race: one thread writes late[
extern "C" __global__ IN_FOURS void writesAfterItsArrival(int* out, const int* in, int n) {
  __shared__ int late[64];
  cg::cluster_group cluster = cg::this_cluster();
  cluster.barrier_arrive();
  late[threadIdx.x] = 1;  // <--
  cluster.barrier_wait();
  out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(late, 2)[63 - threadIdx.x];  // <--
  cluster.sync();
}

// <<<4, 64>>> data-race: one thread writes tile[
extern "C" __global__ IN_FOURS void arrivesWithNoRelease(int* out, const int* in, int n) {
  __shared__ int tile[64];
  cg::cluster_group cluster = cg::this_cluster();
  tile[threadIdx.x] = 1;  // <--
  __cluster_barrier_arrive_relaxed();
  cluster.barrier_wait();
  out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(tile, 2)[threadIdx.x];  // <--
  cluster.sync();
}

__device__ unsigned clustersDone;

// <<<12, 32>>> clean
extern "C" __global__ IN_FOURS void lastClusterGathers(int* out, const int* in, int n) {
  __shared__ bool last;
  cg::cluster_group cluster = cg::this_cluster();
  out[blockIdx.x * 32 + threadIdx.x] = blockIdx.x;
  cluster.sync();
  if (cluster.thread_rank() == 0) {
    __threadfence();
    last = atomicInc(&clustersDone, 2) == 2;
    __threadfence();
  }
  cluster.sync();
  if (*cluster.map_shared_rank(&last, 0)) {
    for (int block = 0; block < 12; block++) assert(out[block * 32 + threadIdx.x] == block);
  }
  cluster.sync();
}

// <<<8, 32>>> data-race: one thread writes out[
extern "C" __global__ IN_FOURS void readsAnotherCluster(int* out, const int* in, int n) {
  out[blockIdx.x * 32 + threadIdx.x] = 1;  // <--
  cg::this_cluster().sync();
  if (blockIdx.x == 7) out[500 + threadIdx.x] = out[threadIdx.x];  // <--
}

// <<<4, 32>>> clean
extern "C" __global__ IN_FOURS void waitsForAFlag(int* out, const int* in, int n) {
  __shared__ int flag, value;
  cg::cluster_group cluster = cg::this_cluster();
  flag = 0;
  cluster.sync();
  if (threadIdx.x != 0) return;
  if (cluster.block_rank() == 3) {
    *cluster.map_shared_rank(&value, 0) = 7;
    __threadfence();
    atomicExch(cluster.map_shared_rank(&flag, 0), 1);
  } else if (cluster.block_rank() == 0) {
    while (atomicAdd(&flag, 0) == 0) continue;
    __threadfence();
    assert(value == 7);
  }
}

// <<<8, 32>>> out-of-bounds: the shared memory of the block of rank 4 is used, but the cluster has 4
extern "C" __global__ IN_FOURS void gridIndexForRank(int* out, const int* in, int n) {
  __shared__ int cell;
  cg::cluster_group cluster = cg::this_cluster();
  cell = 1;
  cluster.sync();
  out[blockIdx.x * 32 + threadIdx.x] = *cluster.map_shared_rank(&cell, blockIdx.x);  // <--
  cluster.sync();
}

// <<<4, 32>>> out-of-bounds: tile[32] is read
extern "C" __global__ IN_FOURS void pastAnothersTile(int* out, const int* in, int n) {
  __shared__ int tile[32];
  cg::cluster_group cluster = cg::this_cluster();
  tile[threadIdx.x] = 1;
  cluster.sync();
  out[blockIdx.x * 32 + threadIdx.x] = cluster.map_shared_rank(tile, 1)[threadIdx.x + 1];  // <--
  cluster.sync();
}

// <<<4, 64>>> divergent-barrier: only some threads
// says cluster.sync()
extern "C" __global__ IN_FOURS void hangsAtTwoBarriers(int* out, const int* in, int n) {
  if (threadIdx.x < 32) {
    cg::this_cluster().sync();  // <--
  } else {
    __syncthreads();  // <--
  }
}

// <<<4, 32>>> divergent-barrier: a thread waits at the cluster's barrier without
extern "C" __global__ IN_FOURS void hangsWithoutArriving(int* out, const int* in, int n) {
  cg::this_cluster().barrier_wait();  // <--
}
