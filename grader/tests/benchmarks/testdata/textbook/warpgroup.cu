// A times the transpose of B, in halves: tensor maps fetch swizzled tiles, and wgmma multiplies them.
#include <cuda.h>
#include <cuda_fp16.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef SIDE
#define SIDE 512
#endif
#define TILE 64

// -arch=sm_90a also builds for plain sm_90, which has no wgmma.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
__device__ unsigned sharedAddress(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ void fetch(half* to, const CUtensorMap& map, int top, int left, unsigned barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
      "[%0], [%1, {%2, %3}], [%4];" ::"r"(sharedAddress(to)),
      "l"(&map), "r"(left), "r"(top), "r"(barrier)
      : "memory");
}

__device__ uint64_t describe(const half* tile) {
  return (sharedAddress(tile) & 0x3ffff) / 16 | 64ull << 32 | 1ull << 62;
}

#define FOUR(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])

__device__ void multiplyTiles(float (&sums)[32], const half* a, const half* b) {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int k = 0; k < TILE; k += 16) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {%0, %1, %2, %3, %4, %5, %6, %7, %8, "
        "%9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, "
        "%27, %28, %29, %30, %31}, %32, %33, 1, 1, 1, 0, 0;"
        : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28)
        : "l"(describe(a + k)), "l"(describe(b + k))
        : "memory");
  }
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
}
#endif

__global__ void product(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                        float* c) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ alignas(1024) half tileA[TILE * TILE], tileB[TILE * TILE];
  __shared__ uint64_t full;
  const unsigned barrier = sharedAddress(&full);
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier) : "memory");
    asm volatile("fence.proxy.async;" ::: "memory");
  }
  float sums[32] = {};
  for (int step = 0; step < SIDE / TILE; step++) {
    __syncthreads();
    if (threadIdx.x == 0) {
      asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
                   "r"(4 * TILE * TILE)
                   : "memory");
      fetch(tileA, a, blockIdx.y * TILE, step * TILE, barrier);
      fetch(tileB, b, blockIdx.x * TILE, step * TILE, barrier);
    }
    for (unsigned done = 0; !done;) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
          : "=r"(done)
          : "r"(barrier), "r"(step % 2)
          : "memory");
    }
    __syncwarp();
    multiplyTiles(sums, tileA, tileB);
  }
#pragma unroll
  for (int i = 0; i < 32; i++) {
    const int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4 + i / 2 % 2 * 8;
    const int column = i / 4 * 8 + threadIdx.x % 4 * 2 + i % 2;
    c[(blockIdx.y * TILE + row) * SIDE + blockIdx.x * TILE + column] = sums[i];
  }
#endif
}

CUtensorMap mapOf(half* matrix) {
  void* encode = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, cudaEnableDefault);
  const cuuint64_t size[] = {SIDE, SIDE}, pitch[] = {SIDE * sizeof(half)};
  const cuuint32_t box[] = {TILE, TILE}, steps[] = {1, 1};
  CUtensorMap map;
  reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
      &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, matrix, size, pitch, box, steps,
      CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE,
      CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

int main() {
  half *a, *b;
  float* c;
  cudaMallocManaged(&a, SIDE * SIDE * sizeof(half));
  cudaMallocManaged(&b, SIDE * SIDE * sizeof(half));
  cudaMallocManaged(&c, SIDE * SIDE * sizeof(float));
  for (int i = 0; i < SIDE * SIDE; i++) a[i] = float(rand() % 5 - 2), b[i] = float(rand() % 5 - 2);
  product<<<dim3(SIDE / TILE, SIDE / TILE), 128>>>(mapOf(a), mapOf(b), c);
  cudaDeviceSynchronize();
  int errors = 0;
  for (int at = 0; at < SIDE * SIDE; at += 997) {
    float sum = 0;
    for (int k = 0; k < SIDE; k++) sum += float(a[at / SIDE * SIDE + k]) * float(b[at % SIDE * SIDE + k]);
    errors += sum != c[at];
  }
  printf(errors == 0 ? "PASSED\n" : "FAILED\n");
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  return errors != 0;
}
