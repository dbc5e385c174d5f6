// The product of two square matrices of halves, summed in floats on the tensor cores.
#include <cuda_fp16.h>
#include <mma.h>

#include "ladder.h"

namespace wmma = nvcuda::wmma;

// A warp's square of kSide by kSide fragments of the result.
template <int kSide>
struct Patch {
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[kSide][kSide];

  __device__ Patch() {
    for (auto& row : sums) {
      for (auto& sum : row) wmma::fill_fragment(sum, 0);
    }
  }

  __device__ void add(const half* a, int pitchA, const half* b, int pitchB) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left[kSide];
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right[kSide];
#pragma unroll
    for (int i = 0; i < kSide; ++i) {
      wmma::load_matrix_sync(left[i], a + 16 * i * pitchA, pitchA);
      wmma::load_matrix_sync(right[i], b + 16 * i, pitchB);
    }
#pragma unroll
    for (int i = 0; i < kSide * kSide; ++i) {
      auto& sum = sums[i / kSide][i % kSide];
      wmma::mma_sync(sum, left[i / kSide], right[i % kSide], sum);
    }
  }

  __device__ void store(float* c, int n) {
#pragma unroll
    for (int i = 0; i < kSide * kSide; ++i) {
      int row = i / kSide, column = i % kSide;
      wmma::store_matrix_sync(c + 16 * (row * n + column), sums[row][column], n,
                              wmma::mem_row_major);
    }
  }
};

template <int kSide>
__global__ void fromGlobal(const half* a, const half* b, float* c, int n) {
  int warp = threadIndex() / 32, across = n / (16 * kSide);
  int top = warp / across * 16 * kSide, left = warp % across * 16 * kSide;
  Patch<kSide> patch;
  for (int k = 0; k < n; k += 16) patch.add(a + top * n + k, n, b + k * n + left, n);
  patch.store(c + top * n + left, n);
}

// Four warps make a square of 64.
template <int kPadding>
__global__ void fromShared(const half* a, const half* b, float* c, int n) {
  constexpr int kPitch = 64 + kPadding;
  __shared__ __align__(32) half tileA[64][kPitch], tileB[64][kPitch];
  int top = blockIdx.y * 64, left = blockIdx.x * 64;
  int y = threadIdx.x / 64 * 32, x = threadIdx.x / 32 % 2 * 32;
  Patch<2> patch;
  for (int first = 0; first < n; first += 64) {
    for (int done = 0; done < 64; done += 16) {
      int row = done + threadIdx.x / 8, column = threadIdx.x % 8 * 8;
      *(int4*)&tileA[row][column] = *(const int4*)&a[(top + row) * n + first + column];
      *(int4*)&tileB[row][column] = *(const int4*)&b[(first + row) * n + left + column];
    }
    __syncthreads();
    for (int k = 0; k < 64; k += 16) patch.add(&tileA[y][k], kPitch, &tileB[k][x], kPitch);
    __syncthreads();
  }
  patch.store(c + (top + y) * n + left + x, n);
}

int main(int argc, char** argv) {
  Ladder ladder(argc, argv);
  unsigned n = ladder.size(768, 4096), fragments = n * n / 256;
  half* a = ladder.input<half>(n * n, trit);
  half* b = ladder.input<half>(n * n, [](unsigned i) { return trit(~i); });
  float* c = ladder.array<float>(n * n);

  ladder.job("wmma", c, n * n);
  ladder.rung("wmma-warp-per-block", fromGlobal<1>, {fragments, 32}, a, b, c, n);
  ladder.rung("wmma-global", fromGlobal<1>, {fragments / 8, 256}, a, b, c, n);
  ladder.rung("wmma-global-2x2", fromGlobal<2>, {fragments / 16, 128}, a, b, c, n);
  ladder.rung("wmma-global-4x4", fromGlobal<4>, {fragments / 32, 64}, a, b, c, n);
  ladder.rung("wmma-shared", fromShared<0>, {{n / 64, n / 64}, 128}, a, b, c, n);
  ladder.rung("wmma-shared-padded", fromShared<8>, {{n / 64, n / 64}, 128}, a, b, c, n);
  return ladder.finish();
}
