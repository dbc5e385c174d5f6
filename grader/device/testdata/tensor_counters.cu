// Uses of the tensor cores whose counters are held to Nsight Compute's. Each is run as <<<2, 128>>>.
#include <mma.h>

using namespace nvcuda::wmma;
using Byte = signed char;
using Tf32 = precision::tf32;

#define KERNEL(name) extern "C" __global__ void name(int* out, const int* in, int n)

// Fills the tile without conflicts.
#define TILE                                                               \
  __shared__ __align__(1024) int tile[2048];                               \
  _Pragma("unroll 1") for (int k = threadIdx.x; k < n + 1048; k += 128) tile[k] = n; \
  asm volatile("fence.proxy.async;" ::: "memory");                         \
  __syncthreads();                                                         \
  const int thread = blockIdx.x * 128 + threadIdx.x, lane = threadIdx.x % 32

template <class Parts>
__device__ int folded(const Parts& parts) {
  int sum = 0;
  for (unsigned k = 0; k < sizeof parts / 4; ++k) sum = sum * 3 + ((const int*)&parts)[k];
  return sum;
}

#define FRAGMENTS(name, from, pitch, rows, columns, depth, Factor, Stored, Sum, left, right, order) \
  KERNEL(name) {                                                                        \
    TILE;                                                                               \
    fragment<matrix_a, rows, columns, depth, Factor, left> a;                           \
    fragment<matrix_b, rows, columns, depth, Factor, right> b;                          \
    fragment<accumulator, rows, columns, depth, Sum> sums;                              \
    load_matrix_sync(a, (const Stored*)from, pitch);                                    \
    load_matrix_sync(b, (const Stored*)(from + 8), pitch);                              \
    load_matrix_sync(sums, (const Sum*)(from + 16), pitch, order);                      \
    mma_sync(sums, a, b, sums);                                                         \
    store_matrix_sync((Sum*)(out + thread / 32 * 2048), sums, pitch, order);            \
  }

FRAGMENTS(globalHalves, in, 16, 16, 16, 16, half, half, float, row_major, col_major, mem_row_major)
FRAGMENTS(globalTurned, in, 24, 16, 16, 16, half, half, float, col_major, row_major, mem_col_major)
FRAGMENTS(globalWide, in, 40, 8, 32, 16, half, half, half, row_major, row_major, mem_row_major)
FRAGMENTS(globalBytes, in, 48, 16, 16, 16, Byte, Byte, int, row_major, row_major, mem_row_major)
FRAGMENTS(globalTf32, in, 16, 16, 16, 8, Tf32, float, float, row_major, row_major, mem_row_major)
FRAGMENTS(globalDoubles, in, 8, 8, 8, 4, double, double, double, row_major, row_major, mem_row_major)
FRAGMENTS(sharedHalves, tile, 16, 16, 16, 16, half, half, float, row_major, col_major, mem_row_major)
FRAGMENTS(sharedPadded, tile, 24, 16, 16, 16, half, half, float, row_major, row_major, mem_row_major)
FRAGMENTS(sharedLongRows, tile, 64, 16, 16, 16, half, half, half, col_major, row_major, mem_col_major)
FRAGMENTS(sharedTall, tile, 32, 32, 8, 16, half, half, float, row_major, row_major, mem_col_major)
FRAGMENTS(sharedBytes, tile, 64, 16, 16, 16, Byte, Byte, int, row_major, row_major, mem_row_major)
FRAGMENTS(sharedTf32, tile, 32, 16, 16, 8, Tf32, float, float, row_major, row_major, mem_row_major)
FRAGMENTS(sharedDoubles, tile, 16, 8, 8, 4, double, double, double, row_major, row_major, mem_row_major)

// %0 to %3 are results, %4 to %7 hold numbers, %8 is the address of a row and %9 a descriptor.
#define INLINE(name, rowBytes, text)                                                        \
  KERNEL(name) {                                                                            \
    TILE;                                                                                   \
    int d[4] = {n, n + 1, n + 2, n + 3};                                                    \
    const unsigned start = __cvta_generic_to_shared(tile);                                  \
    asm volatile(text                                                                       \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                           \
                 : "r"(lane), "r"(thread), "r"(lane * n), "r"(thread * n),                  \
                   "r"(start + threadIdx.x / 32 * 16 + lane * rowBytes),                    \
                   "l"(start / 16 | 0x1000080000ULL)                                        \
                 : "memory");                                                               \
    __syncthreads();                                                                        \
    out[thread] = folded(d) + tile[thread];                                                 \
  }

#define FOUR " {%0, %1, %2, %3}"
INLINE(fourBlocks, 16, "ldmatrix.sync.aligned.m8n8.x4.shared.b16" FOUR ", [%8];")
INLINE(fourBlocksInOneBank, 128, "ldmatrix.sync.aligned.m8n8.x4.shared.b16" FOUR ", [%8];")
INLINE(twoTurnedBlocks, 64, "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%8];")
INLINE(oneBlock, 32, "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%8];")
INLINE(oneRowForAll, 0, "ldmatrix.sync.aligned.m8n8.x4.shared.b16" FOUR ", [%8];")
INLINE(storedBlocks, 80, "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%8]," FOUR ";")
INLINE(storedInOneBank, 128, "stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%8], {%0, %1};")

#define LARGE(form) "mma.sync.aligned." form FOUR ", {%4, %5, %6, %7}, {%7, %4}," FOUR ";"
#define SMALL(form) "mma.sync.aligned." form " {%0, %1}, {%4}, {%7}, {%0, %1};"
INLINE(mmaHalves, 0, LARGE("m16n8k16.row.col.f32.f16.f16.f32"))
INLINE(mmaBfloats, 0, LARGE("m16n8k16.row.col.f32.bf16.bf16.f32"))
INLINE(mmaTf32, 0, LARGE("m16n8k8.row.col.f32.tf32.tf32.f32"))
INLINE(mmaFp8, 0, LARGE("m16n8k32.row.col.f32.e4m3.e4m3.f32"))
INLINE(mmaBytes, 0, LARGE("m16n8k32.row.col.s32.s8.s8.s32"))
INLINE(mmaFewBytes, 0, SMALL("m8n8k16.row.col.s32.s8.s8.s32"))
INLINE(mmaNibbles, 0, LARGE("m16n8k64.row.col.s32.s4.s4.s32"))
INLINE(mmaAnd, 0, LARGE("m16n8k256.row.col.s32.b1.b1.s32.and.popc"))
INLINE(mmaXor, 0, LARGE("m16n8k256.row.col.s32.b1.b1.s32.xor.popc"))

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define WAITED(text)                                                 \
  "wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned." text ";" \
  "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
#else
#define WAITED(text) "trap;"
#endif
INLINE(wgmmaHalves, 0, WAITED("m64n16k16.f16.f16.f16" FOUR ", %9, %9, 1, 1, 1, 0, 0"))
INLINE(wgmmaFp8, 0, WAITED("m64n8k32.f32.e4m3.e4m3" FOUR ", {%4, %5, %6, %7}, %9, 1, 1, 1"))
INLINE(wgmmaBytes, 0, WAITED("m64n8k32.s32.s8.s8" FOUR ", %9, %9, 1"))
