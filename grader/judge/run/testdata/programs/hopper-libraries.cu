// expect: clean
// The toolkit's headers take other paths from compute capability 8.0 and 9.0 on.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <curand_kernel.h>

#include <cassert>
#include <cstdio>
#include <cuda/annotated_ptr>
#include <cuda/atomic>
#include <cuda/latch>
#include <cuda/semaphore>

namespace cg = cooperative_groups;

struct __align__(16) Pair {
  long long first, second;
};

struct Totals {
  int tiles, invoked, guarded, most;
  float real;
  float4 four;
  Pair pair;
  __nv_bfloat162 brains;
};

__device__ cuda::binary_semaphore<cuda::thread_scope_device> semaphore{1};

__global__ void groups(Totals* totals) {
  const auto block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const auto large = cg::tiled_partition<64>(block);
  const int lane = warp.thread_rank();
  assert(cg::reduce(warp, lane, cg::plus<int>()) == 496);
  assert(cg::reduce(large, 0.5F, cg::plus<float>()) == 32);
  assert(cg::inclusive_scan(large, 1) == large.thread_rank() + 1);
  assert(cg::exclusive_scan(warp, 2) == 2 * lane);
  assert(large.shfl(threadIdx.x, 40) % 64 == 40);
  const auto third = cg::labeled_partition(warp, lane % 3);
  assert(cg::reduce(third, lane, cg::greater<int>()) == (lane % 3 == 2 ? 29 : 30 + lane % 3));
  assert(cg::binary_partition(warp, lane < 5).size() == (lane < 5 ? 5 : 27));
  cg::invoke_one(warp, [&] { atomicAdd(&totals->invoked, 1); });
  assert(cg::invoke_one_broadcast(warp, [] { return 7; }) == 7);
  cuda::atomic_ref<int, cuda::thread_scope_device> tiles(totals->tiles);
  cg::reduce_update_async(large, tiles, 1, cg::plus<int>());
}

__global__ void atomics(Totals* totals) {
  using Latch = cuda::latch<cuda::thread_scope_block>;
  __shared__ __align__(16) char room[sizeof(Latch)];
  __shared__ int cells[128];
  if (threadIdx.x == 0) new (room) Latch(blockDim.x);
  __syncthreads();
  cells[threadIdx.x] = threadIdx.x;
  reinterpret_cast<Latch*>(room)->arrive_and_wait();
  cuda::atomic_ref<int, cuda::thread_scope_device>(totals->most).fetch_max(cells[127 - threadIdx.x]);
  cuda::atomic_ref<float>(totals->real).fetch_add(0.5F, cuda::memory_order_relaxed);
  atomicAdd(&totals->four, make_float4(1, 2, 3, 4));
  atomicAdd(&totals->brains, __floats2bfloat162_rn(1, 0));
  for (Pair old{}, seen;; old = seen) {
    seen = atomicCAS(&totals->pair, old, Pair{old.first + 1, old.second - 2});
    if (seen.first == old.first) break;
  }
  if (threadIdx.x % 32 != 0) return;
  semaphore.acquire();
  ++totals->guarded;
  semaphore.release();
}

__device__ __noinline__ long long sumOf(const Pair* pair) { return pair->first + pair->second; }

__global__ void numbers(const __grid_constant__ Pair pair, const Totals* totals, float x, int count) {
  assert(float(__nv_fp8_e4m3(x * 100)) == 144 && float(__nv_fp8_e5m2(x * 1e6F)) == 57344);
  assert(float(__hfma_relu(__nv_bfloat16(x), __nv_bfloat16(-2), __nv_bfloat16(1))) == 0);
  assert(fabsf(float(hexp(__nv_bfloat16(x))) - 4.48F) < 0.04F);
  assert(__hisnan(__hmax_nan(__half(x), hsqrt(__half(-x)))));
  assert(__viaddmax_s16x2_relu(count, 0xfff00001, 0xffff0002) == count + 1);
  assert(__vimin3_s32(count, -4, 9) == -4 && __vmaxs4(count, 0x01800102) == 0x01000100 + count);
  assert(sumOf(&pair) == 3 && __isGridConstant(&pair));
  const cuda::annotated_ptr<const int, cuda::access_property::persisting> kept(&totals->most);
  assert(*kept == 127);

  int* own = static_cast<int*>(alloca(count * sizeof(int)));
  for (int i = 0; i < count; ++i) own[i] = i;
  assert(own[threadIdx.x % count] == threadIdx.x % count);

  curandStatePhilox4_32_10_t state;
  curand_init(1, threadIdx.x, 0, &state);
  assert(fabsf(curand_normal(&state)) < 6);
}

int main() {
  Totals *device, t;
  cudaMalloc(&device, sizeof t);
  cudaMemset(device, 0, sizeof t);
  groups<<<2, 128>>>(device);
  atomics<<<2, 128>>>(device);
  numbers<<<1, 32>>>({1, 2}, device, 1.5F, 6);
  cudaMemcpy(&t, device, sizeof t, cudaMemcpyDeviceToHost);
  cudaFree(device);
  const bool ok = t.tiles == 256 && t.invoked == 8 && t.guarded == 8 && t.real == 128 &&
                  t.four.w == 1024 && t.pair.second == -512 && float(t.brains.x) == 256;
  printf("RESULT %s\n", ok ? "ok" : "wrong");
}
