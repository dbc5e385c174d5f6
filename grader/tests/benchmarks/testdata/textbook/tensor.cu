// The product of two square matrices of halves by WMMA, with some of it checked on the CPU. -DTILED
// stages the tiles in shared memory.
#include <mma.h>
#include <stdio.h>

#include <cmath>
#include <vector>

using namespace nvcuda;

#ifndef N
#define N 512
#endif

__global__ void multiply(const half* a, const half* b, float* c, int n) {
  int warp = threadIdx.x / 32, down = warp / 2 * 16, across = warp % 2 * 16;
  int top = blockIdx.y * 32, left = blockIdx.x * 32;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> aFragment;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> bFragment;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0f);
#ifdef TILED
  __shared__ __align__(32) half as[32][40], bs[32][40];
  int row = threadIdx.x / 4, col = threadIdx.x % 4 * 8;
  for (int k = 0; k < n; k += 32) {
    *(int4*)&as[row][col] = *(const int4*)&a[(top + row) * n + k + col];
    *(int4*)&bs[row][col] = *(const int4*)&b[(k + row) * n + left + col];
    __syncthreads();
    for (int step = 0; step < 32; step += 16) {
      wmma::load_matrix_sync(aFragment, &as[down][step], 40);
      wmma::load_matrix_sync(bFragment, &bs[step][across], 40);
      wmma::mma_sync(sums, aFragment, bFragment, sums);
    }
    __syncthreads();
  }
#else
  for (int k = 0; k < n; k += 16) {
    wmma::load_matrix_sync(aFragment, a + (top + down) * n + k, n);
    wmma::load_matrix_sync(bFragment, b + k * n + left + across, n);
    wmma::mma_sync(sums, aFragment, bFragment, sums);
  }
#endif
  wmma::store_matrix_sync(c + (top + down) * n + left + across, sums, n, wmma::mem_row_major);
}

int main() {
  std::vector<half> a(N * N), b(N * N);
  std::vector<float> c(N * N);
  for (int i = 0; i < N * N; ++i) {
    a[i] = __float2half(rand() / (float)RAND_MAX);
    b[i] = __float2half(rand() / (float)RAND_MAX);
  }

  half *d_a, *d_b;
  float* d_c;
  cudaMalloc(&d_a, N * N * sizeof(half));
  cudaMalloc(&d_b, N * N * sizeof(half));
  cudaMalloc(&d_c, N * N * sizeof(float));
  cudaMemcpy(d_a, a.data(), N * N * sizeof(half), cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b.data(), N * N * sizeof(half), cudaMemcpyHostToDevice);
  multiply<<<dim3(N / 32, N / 32), 128>>>(d_a, d_b, d_c, N);
  cudaMemcpy(c.data(), d_c, N * N * sizeof(float), cudaMemcpyDeviceToHost);

  int errors = 0;
  for (int i = 0; i < N * N; i += 257) {
    float sum = 0.0f;
    for (int k = 0; k < N; ++k) sum += __half2float(a[i / N * N + k]) * __half2float(b[k * N + i % N]);
    if (std::fabs(c[i] - sum) > 1e-3f * sum) ++errors;
  }
  printf(errors == 0 ? "PASSED\n" : "FAILED\n");

  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
  return errors != 0;
}
