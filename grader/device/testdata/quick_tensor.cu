// For quick/quick_runs_test.cpp, as quick.cu is.
#include <mma.h>

using namespace nvcuda::wmma;

__device__ int inBlock() { return threadIdx.y * 16 + threadIdx.x; }
__device__ int warpOfGrid() { return (blockIdx.y * 8 + blockIdx.x) * 8 + inBlock() / 32; }

// Each warp writes 128 words.
template <class Factor, class Sum, class Order>
__device__ void multiply(int* out, const void* from, int pitch, int laps = 2) {
  fragment<matrix_a, 16, 16, 16, Factor, row_major> a;
  fragment<matrix_b, 16, 16, 16, Factor, Order> b;
  fragment<accumulator, 16, 16, 16, Sum> sums;
  fill_fragment(sums, 1);
  for (int lap = 0; lap < laps; ++lap) {
    load_matrix_sync(a, (const Factor*)from + lap * 32, pitch);
    load_matrix_sync(b, (const Factor*)from + 32, pitch);
    mma_sync(sums, a, b, sums);
  }
  if constexpr (sizeof(Sum) == 2) {
    store_matrix_sync((Sum*)(out + warpOfGrid() * 128), sums, 16, mem_col_major);
  } else {
    out[warpOfGrid() * 128 + inBlock() % 32] = sums.x[0] + sums.x[7];
  }
}

extern "C" __global__ void fragmentsFromGlobalMemory(int* out, const int* in, int) {
  multiply<half, half, row_major>(out, in + warpOfGrid() * 16, 40);
}

extern "C" __global__ void fragmentsOfBytes(int* out, const int* in, int) {
  multiply<signed char, int, row_major>(out, in + warpOfGrid() * 8, 48);
}

#define SHARED_TILE(words)                                                          \
  __shared__ __align__(32) int tile[1024];                                          \
  for (int k = inBlock(); k < words; k += 256) tile[k] = in[k + blockIdx.x] * 0x10001 + 0x38003000

extern "C" __global__ void fragmentsFromSharedMemory(int* out, const int* in, int) {
  SHARED_TILE(1024);
  __syncthreads();
  multiply<half, half, col_major>(out, tile + inBlock() / 32 * 8, 72);
}

extern "C" __global__ void blocksByHand(int* out, const int* in, int) {
  SHARED_TILE(1024);
  __syncthreads();
  const unsigned row = __cvta_generic_to_shared(tile + inBlock() * 4);
  int a[4], b[2], d[2] = {};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3]) : "r"(row) : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(b[0]), "=r"(b[1]) : "r"(row ^ 1024) : "memory");
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
               : "+r"(d[0]), "+r"(d[1]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  __syncthreads();
  asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %2};" ::"r"(row), "r"(d[0]), "r"(d[1]) : "memory");
  __syncthreads();
  out[warpOfGrid() * 32 + inBlock() % 32] = tile[inBlock() * 3];
}

extern "C" __global__ void wrongWithNoBarrier(int* out, const int* in, int) {
  SHARED_TILE(1024);
  multiply<half, half, col_major>(out, tile, 72);
}

extern "C" __global__ void wrongWithUnsetRows(int* out, const int* in, int) {
  SHARED_TILE(512);
  __syncthreads();
  multiply<half, half, col_major>(out, tile, 72);
}

extern "C" __global__ void wrongStrideInOneWarp(int* out, const int* in, int) {
  multiply<half, half, row_major>(out, in, warpOfGrid() == 500 ? 42 : 40);
}

extern "C" __global__ void wrongTileOfOneThread(int* out, const int* in, int) {
  multiply<half, half, row_major>(out, in + (warpOfGrid() == 500 && inBlock() % 32 == 9) * 8, 40);
}

extern "C" __global__ void wrongLapsOfOneThread(int* out, const int* in, int) {
  multiply<half, half, row_major>(out, in, 40, warpOfGrid() == 500 && inBlock() % 32 == 9 ? 1 : 2);
}

extern "C" __global__ void wrongAfterOneThreadLeft(int* out, const int* in, int) {
  if (warpOfGrid() == 500 && inBlock() % 32 == 9) return;
  multiply<half, half, row_major>(out, in, 40);
}

// -G passes each half, and each pair, to the header's functions in parts of words.
extern "C" __global__ void halvesByValue(int* out, const int* in, int) {
  const int own = (blockIdx.y * 8 + blockIdx.x) * 256 + threadIdx.y * 16 + threadIdx.x;
  const half low = half(in[own] % 64) * half(0.5f) + half(1);
  const half2 pair = __halves2half2(low, __hneg(low));
  out[own] = __half2int_rn(__high2half(pair * pair));
}
