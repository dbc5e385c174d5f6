// The toolkit's own ways to copy asynchronously, as its documents use them.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

#include <cassert>
#include <cuda/barrier>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

#define T int(threadIdx.x)

// <<<2, 64>>> clean
extern "C" __global__ void threadsPipeline(int* out, const int* in, int n) {
  __shared__ int tile[2][64];
  auto pipeline = cuda::make_pipeline();
  for (int k = 0, fetched = 0; k < 6; k++) {
    for (; fetched < min(6, k + 2); fetched++) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&tile[fetched % 2][T], &in[64 * fetched + T], sizeof(int), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    __syncthreads();
    assert(tile[k % 2][63 - T] == 64 * k + 63 - T);
    __syncthreads();
    pipeline.consumer_release();
  }
}

template <bool ReleasesLast>
__device__ void splitRoles(int* out, const int* in) {
  __shared__ int tile[2][32];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const bool produces = T % 2 == 0;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state,
                                      produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int k = 0; k < 6; k++) {
    if (produces) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&tile[k % 2][T / 2], &in[32 * k + T / 2], sizeof(int), pipeline);  // <--
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      if (!ReleasesLast) pipeline.consumer_release();
      out[T] = tile[k % 2][31 - T / 2];
      assert(!ReleasesLast || out[T] == 32 * k + 31 - T / 2);
      if (ReleasesLast) pipeline.consumer_release();
    }
  }
}

// <<<1, 64>>> clean
extern "C" __global__ void blocksPipeline(int* out, const int* in, int n) { splitRoles<true>(out, in); }

// <<<1, 64>>> data-race: an asynchronous copy overwrites tile[0][
extern "C" __global__ void releasedBeforeUse(int* out, const int* in, int n) { splitRoles<false>(out, in); }

// <<<2, 64>>> clean
extern "C" __global__ void copiesAtABarrier(int* out, const int* in, int n) {
  __shared__ alignas(16) int wide[64], narrow[64];
  __shared__ Barrier barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (T == 0) init(&barrier, 64);
  block.sync();
  for (int k = 0; k < 3; k++) {
    cuda::memcpy_async(block, wide, &in[64 * k], cuda::aligned_size_t<16>(256), barrier);
    cuda::memcpy_async(block, narrow, &in[k], 256, barrier);
    barrier.arrive_and_wait();
    assert(wide[63 - T] == 64 * k + 63 - T && narrow[63 - T] == k + 63 - T);
    barrier.wait(barrier.arrive());
  }
  if (T >= 32) return barrier.arrive_and_drop();
  barrier.arrive_and_wait();
  assert(!barrier.try_wait_parity_for(true, cuda::std::chrono::milliseconds(2)));
}

// <<<1, 64>>> timeout: threads wait for ever at the barrier barrier
// says needs 128 arrivals, and has had 64
extern "C" __global__ void barrierForALargerBlock(int* out, const int* in, int n) {
  __shared__ Barrier barrier;
  if (T == 0) init(&barrier, 128);
  __syncthreads();
  barrier.arrive_and_wait();  // <--
}

// <<<2, 64>>> clean
extern "C" __global__ void groupsCopy(int* out, const int* in, int n) {
  __shared__ int tile[2][99];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile[0], in, sizeof tile[0]);
  cg::memcpy_async(block, tile[1], in + 101, sizeof tile[1]);
  cg::wait_prior<1>(block);
  assert(tile[0][98 - T] == 98 - T);
  cg::wait(block);
  assert(tile[1][98 - T] == 199 - T);
}

// <<<1, 64>>> data-race: tile[0] is read before
extern "C" __global__ void groupOnlySyncs(int* out, const int* in, int n) {
  __shared__ int tile[64];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, sizeof tile);
  block.sync();
  out[T] = tile[T];  // <--
}

// <<<1, 32>>> misaligned-access
extern "C" __global__ void primitiveFromAnOddPlace(int* out, const int* in, int n) {
  __shared__ int4 tile[32];
  __pipeline_memcpy_async(&tile[T], &in[4 * T + 1], 16);  // <--
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[T] = tile[T].x;
}
