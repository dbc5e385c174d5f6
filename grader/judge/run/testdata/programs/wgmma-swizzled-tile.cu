// expect: clean
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdio>

constexpr int M = 64, N = 16, K = 128, STEP = 64;  // a row of a tile is 128 bytes

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define WGMMA(...) asm volatile("wgmma." __VA_ARGS__)
#else
#define WGMMA(...) __trap()
#endif

// 1024 bytes from each eight rows to the next, with the 128-byte swizzle.
__device__ uint64_t describe(const uint4* start) {
  return (__cvta_generic_to_shared(start) & 0x3ffff) / 16 | 64ULL << 32 | 1ULL << 62;
}

__device__ void stage(uint4* tile, const half* from, int rows) {
  for (int i = threadIdx.x; i < rows * 8; i += blockDim.x) {
    tile[i ^ i / 8 % 8] = *(const uint4*)&from[i / 8 * K + i % 8 * 8];
  }
}

// One warpgroup makes C = A times the transpose of B.
__global__ void product(const half* a, const half* b, float* c) {
  __shared__ __align__(1024) uint4 left[M * 8], right[N * 8];
  float d[8] = {};
  for (int k = 0; k < K; k += STEP) {
    stage(left, a + k, M);
    stage(right, b + k, N);
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    WGMMA("fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int chunk = 0; chunk < 8; chunk += 2) {
      WGMMA("mma_async.sync.aligned.m64n16k16.f32.f16.f16 {%0, %1, %2, %3, %4, %5, %6, %7}, %8, %9, 1, 1, 1, 0, 0;"
            : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7])
            : "l"(describe(left + chunk)), "l"(describe(right + chunk)));
    }
    WGMMA("commit_group.sync.aligned;" ::: "memory");
    WGMMA("wait_group.sync.aligned 0;" ::: "memory");
    __syncthreads();
  }
  const int lane = threadIdx.x % 32, row = threadIdx.x / 32 * 16 + lane / 4;
#pragma unroll
  for (int i = 0; i < 8; i++) c[(row + i / 2 % 2 * 8) * N + i / 4 * 8 + lane % 4 * 2 + i % 2] = d[i];
}

int main() {
  half *a, *b;
  float* c;
  cudaMallocManaged(&a, M * K * sizeof(half));
  cudaMallocManaged(&b, N * K * sizeof(half));
  cudaMallocManaged(&c, M * N * sizeof(float));
  for (int i = 0; i < M * K; i++) a[i] = __int2half_rn(i * 7 % 19 - 9);
  for (int i = 0; i < N * K; i++) b[i] = __int2half_rn(i * 5 % 23 - 11);
  product<<<1, 128>>>(a, b, c);
  bool ok = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < M * N; i++) {
    float expected = 0;
    for (int k = 0; k < K; k++) expected += __half2float(a[i / N * K + k]) * __half2float(b[i % N * K + k]);
    if (c[i] != expected) ok = false;
  }
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  printf("RESULT %s\n", ok ? "ok" : "wrong");
}
