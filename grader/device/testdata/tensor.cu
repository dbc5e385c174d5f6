// WMMA, mma.sync, ldmatrix and stmatrix. tensor.txt has how each kernel ended on a card.
#include <mma.h>

#include <cassert>

using namespace nvcuda::wmma;
using Left = fragment<matrix_a, 16, 16, 16, half, row_major>;
using Right = fragment<matrix_b, 16, 16, 16, half, col_major>;
using Sums = fragment<accumulator, 16, 16, 16, float>;

// Row i of 16 holds i, as far as `rows`.
__device__ void fillRows(half* tile, int pitch, int rows = 16) {
  for (int k = threadIdx.x; k < rows * pitch; k += blockDim.x) tile[k] = k / pitch;
  __syncthreads();
}

// Of a tile from fillRows and its transpose.
__device__ void expectProduct(const Sums& sums, int rows = 16) {
  __shared__ __align__(32) float result[16][16];
  store_matrix_sync(result[0], sums, 16, mem_row_major);
  __syncwarp();
  for (int k = threadIdx.x; k < rows * 16; k += 32) {
    if (k % 16 < rows) assert(result[k / 16][k % 16] == k / 16 * (k % 16) * 16);
  }
}

#define LOAD_BOTH(tile, pitch)       \
  Left left;                         \
  Right right;                       \
  load_matrix_sync(left, tile, pitch); \
  load_matrix_sync(right, tile, pitch)

__device__ Sums productOf(const Left& left, const Right& right) {
  Sums sums;
  fill_fragment(sums, 0);
  mma_sync(sums, left, right, sums);
  return sums;
}

// <<<1, 32>>> clean
extern "C" __global__ void paddedByEight(int* out, const int* in, int n) {
  __shared__ __align__(32) half tile[16 * 24];
  fillRows(tile, 24);
  LOAD_BOTH(tile, 24);
  const Sums sums = productOf(left, right);
  expectProduct(sums);
  assert(sums.x[3] == (threadIdx.x / 4 + 8) * (threadIdx.x % 4 * 2 + 1) * 16);
}

// <<<1, 32>>> misaligned-access: the leading dimension of this load_matrix_sync is 18, which is no multiple of 8
extern "C" __global__ void paddedByTwo(int* out, const int* in, int n) {
  __shared__ __align__(32) half tile[16 * 18];
  fillRows(tile, 18);
  LOAD_BOTH(tile, 18);  // <--
  expectProduct(productOf(left, right));
}

// <<<1, 32>>> misaligned-access: the tile of this load_matrix_sync starts at tile[4], which is 8 bytes past a multiple of 32
extern "C" __global__ void tileInMidRow(int* out, const int* in, int n) {
  __shared__ __align__(32) half tile[16 * 24];
  fillRows(tile, 24);
  LOAD_BOTH(tile + in[4], 24);  // <--
  expectProduct(productOf(left, right));
}

// <<<1, 32>>> caution: the leading dimension of this load_matrix_sync is 18
// says An H200 gives the right result even so
extern "C" __global__ void evenStrideInGlobalMemory(half* out, const int* in, int n) {
  fillRows(out, 18);
  LOAD_BOTH(out, 18);  // <--
  expectProduct(productOf(left, right));
}

// <<<1, 32>>> caution: the tile of this load_matrix_sync starts at out[2]
extern "C" __global__ void evenOffsetInGlobalMemory(half* out, const int* in, int n) {
  fillRows(out, 24);
  LOAD_BOTH(out + 2, 24);  // <--
  expectProduct(productOf(left, right));
}

// <<<1, 32>>> misaligned-access: the leading dimension of this store_matrix_sync is 17, which is no multiple of 4
// then crash
extern "C" __global__ void oddStrideOfSums(float* out, const int* in, int n) {
  Sums sums;
  fill_fragment(sums, 1);
  for (int k = threadIdx.x; k < 16 * 17; k += 32) out[k] = 0;
  __syncwarp();
  store_matrix_sync(out, sums, n - 983, mem_row_major);  // <--
  __syncwarp();
  assert(out[15 * 17 + 15] == 1);  // <--
}

// <<<1, 32>>> clean
extern "C" __global__ void narrowTilesOfBytes(int* out, const int* in, int n) {
  __shared__ __align__(32) signed char bytes[16][32];
  for (int k = threadIdx.x; k < 16 * 32; k += 32) bytes[k / 32][k % 32] = k % 32 < 16 ? 1 : -2;
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, signed char, row_major> left;
  fragment<matrix_b, 16, 16, 16, signed char, row_major> right;
  fragment<accumulator, 16, 16, 16, int> sums;
  fill_fragment(sums, 5);
  load_matrix_sync(left, bytes[0], 32);
  load_matrix_sync(right, bytes[0] + 16, 32);
  mma_sync(sums, left, right, sums);
  assert(sums.x[7] == -27);
}

// <<<1, 32>>> out-of-bounds: out[1008] is written
// says A fragment is always a whole tile
extern "C" __global__ void tilePastTheEdge(float* out, const int* in, int n) {
  Sums sums;
  fill_fragment(sums, 0);
  store_matrix_sync(out + 48 * 16, sums, 16, mem_row_major);  // <--
}

// <<<1, 32>>> uninitialized-read: sums is read, but nothing has written it (debug only)
// says Should fill_fragment or load_matrix_sync have set it first?
extern "C" __global__ void sumsNeverFilled(float* out, const int* in, int n) {
  LOAD_BOTH((const half*)in, 16);
  Sums sums;
  mma_sync(sums, left, right, sums);  // <--
  store_matrix_sync(out, sums, 16, mem_row_major);
}

// <<<1, 32>>> clean
extern "C" __global__ void unusedRowsOfPadding(int* out, const int* in, int n) {
  __shared__ __align__(32) half tile[16 * 16];
  fillRows(tile, 16, 11);
  LOAD_BOTH(tile, 16);
  expectProduct(productOf(left, right), 11);
}

// <<<1, 32>>> uninitialized-read: tile[24
extern "C" __global__ void unsetPaddingInTheDepth(float* out, const int* in, int n) {
  __shared__ __align__(32) half tile[16 * 16], zeros[16 * 16];
  for (int k = threadIdx.x; k < 256; k += 32) zeros[k] = 0;
  for (int k = threadIdx.x; k < n - 756; k += 32) tile[k] = 1;
  __syncwarp();
  Left left;
  Right right;
  load_matrix_sync(left, tile, 16);  // <--
  load_matrix_sync(right, zeros, 16);
  store_matrix_sync(out, productOf(left, right), 16, mem_row_major);
}

// <<<1, 32>>> clean
extern "C" __global__ void unsetIntegersTimesZero(int* out, const int* in, int n) {
  __shared__ unsigned words[32];
  if (threadIdx.x % 4 != n % 997) words[threadIdx.x] = 0x01010101;
  __syncwarp();
  int even = 0, odd = 0;
  asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+r"(even), "+r"(odd)
               : "r"(words[threadIdx.x]), "r"(threadIdx.x % 4 != 3 ? 0x02020202 : 0));
  assert(even == 24 && odd == 24);
}

// <<<1, 32>>> divergent-barrier: only 20 of a warp's 32 threads come to this store_matrix_sync
// says Thread 20 of block 0 is not among them.
extern "C" __global__ void guardOnTheThread(float* out, const int* in, int n) {
  Sums sums;
  fill_fragment(sums, 0);
  if (threadIdx.x >= n - 980) return;
  store_matrix_sync(out, sums, 16, mem_row_major);  // <--
}

// <<<1, 32>>> divergent-barrier: only 16 of a warp's 32 threads come to this load_matrix_sync
extern "C" __global__ void loadInABranch(float* out, const int* in, int n) {
  Sums sums;
  fill_fragment(sums, 0);
  if (threadIdx.x < n - 984) load_matrix_sync(sums, (const float*)in, 16, mem_row_major);  // <--
  store_matrix_sync(out, sums, 16, mem_row_major);
}

// <<<1, 16>>> divergent-barrier: only 16 of a warp's 32 threads come to this store_matrix_sync
// says The block has 16 threads, so its last warp is not whole.
extern "C" __global__ void halfAWarp(float* out, const int* in, int n) {
  Sums sums;
  fill_fragment(sums, 0);
  store_matrix_sync(out, sums, 16, mem_row_major);  // <--
}

// <<<1, 96>>> clean
extern "C" __global__ void guardOnTheWarp(float* out, const int* in, int n) {
  if (threadIdx.x / 32 >= 2) return;
  Sums sums;
  fill_fragment(sums, 0);
  store_matrix_sync(out + threadIdx.x / 32 * 256, sums, 16, mem_row_major);
}

// <<<1, 64>>> clean
extern "C" __global__ void oneLaneFallsBehind(float* out, const int* in, int n) {
  __shared__ int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == 32) atomicExch(&flag, 1);
  if (threadIdx.x == 0) {
    for (int laps = 0; laps < 1000 * n && atomicAdd(&flag, 0) == 0; ++laps) continue;
  }
  Sums sums;
  fill_fragment(sums, 0);
  store_matrix_sync(out + threadIdx.x / 32 * 256, sums, 16, mem_row_major);
}

// <<<1, 32>>> divergent-barrier: the threads of one warp name different tiles in this store_matrix_sync
// says Thread 16 of block 0 does not give what the first thread of its warp gives.
extern "C" __global__ void tileOfTheThread(float* out, const int* in, int n) {
  Sums sums;
  fill_fragment(sums, 0);
  store_matrix_sync(out + threadIdx.x / 16 * 256, sums, 16, mem_row_major);  // <--
}

// <<<1, 64>>> data-race
extern "C" __global__ void noBarrierBeforeTheLoad(float* out, const int* in, int n) {
  __shared__ __align__(32) float tile[256];
  for (int k = threadIdx.x; k < 256; k += 64) tile[k] = k;  // <--
  Sums sums;
  load_matrix_sync(sums, tile, 16, mem_row_major);  // <--
  store_matrix_sync(out + threadIdx.x / 32 * 256, sums, 16, mem_row_major);
}

// <<<1, 32>>> clean
extern "C" __global__ void oneWarpNeedsNoBarrier(int* out, const int* in, int n) {
  __shared__ __align__(32) float tile[256];
  for (int k = threadIdx.x; k < 256; k += 32) tile[k] = k;
  Sums sums;
  load_matrix_sync(sums, tile, 16, mem_row_major);
  store_matrix_sync(tile, sums, 16, mem_col_major);
  assert(tile[threadIdx.x] == threadIdx.x % 16 * 16 + threadIdx.x / 16);
}

#define LOAD_BLOCK(word, row)                                            \
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];" \
               : "=r"(word)                                              \
               : "r"((unsigned)__cvta_generic_to_shared(row))            \
               : "memory")

// <<<1, 32>>> clean
extern "C" __global__ void laterLanesGiveNoRow(int* out, const int* in, int n) {
  __shared__ __align__(16) half tile[8 * 24];
  fillRows(tile, 24, 7);
  half2 pair;
  LOAD_BLOCK((unsigned&)pair, tile + threadIdx.x * (threadIdx.x < 8 ? 24 : 1001));
  assert((int)pair.x == threadIdx.x % 4 * 2);
  if (threadIdx.x % 4 != 3) assert((int)pair.y == threadIdx.x % 4 * 2 + 1);
}

// <<<1, 32>>> uninitialized-read: tile[168] is read
extern "C" __global__ void unsetRowOfABlock(int* out, const int* in, int n) {
  __shared__ __align__(16) half tile[8 * 24];
  fillRows(tile, 24, n - 993);
  unsigned pair;
  LOAD_BLOCK(pair, tile + threadIdx.x % 8 * 24);  // <--
  out[threadIdx.x] = pair + n;
}

// <<<1, 32>>> misaligned-access: a row of this ldmatrix starts at tile[20], which is 8 bytes past a multiple of 16
// says Thread 1 of block 0 gives that row's address.
extern "C" __global__ void rowsPaddedByFour(int* out, const int* in, int n) {
  __shared__ __align__(16) half tile[8 * 20];
  fillRows(tile, 20, 8);
  LOAD_BLOCK(out[threadIdx.x], tile + threadIdx.x % 8 * 20);  // <--
}

// <<<1, 32>>> out-of-bounds: tile[64] is read
extern "C" __global__ void rowPastTheTile(int* out, const int* in, int n) {
  __shared__ __align__(16) half tile[8 * 8];
  fillRows(tile, 8, 8);
  LOAD_BLOCK(out[threadIdx.x], tile + (threadIdx.x + 1) * 8);  // <--
}

// <<<1, 32>>> out-of-bounds: this ldmatrix is given in[0], but it can reach only shared memory
extern "C" __global__ void rowsInGlobalMemory(int* out, const int* in, int n) {
  int& word = out[threadIdx.x];
  const int* row = in + threadIdx.x * 4;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(word) : "l"(row));  // <--
}
