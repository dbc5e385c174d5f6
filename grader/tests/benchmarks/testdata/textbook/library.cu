// A product of random matrices by cuBLAS, timed over ten calls, with one element checked.
#include <cublas_v2.h>
#include <curand.h>

#include <cmath>
#include <cstdio>
#include <vector>

#ifndef N
#define N 1024
#endif

int main() {
  const size_t count = size_t(N) * N, bytes = count * sizeof(float);
  float *a, *b, *c;
  cudaMalloc(&a, bytes), cudaMalloc(&b, bytes), cudaMalloc(&c, bytes);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(generator, a, count);
  curandGenerateUniform(generator, b, count);

  cublasHandle_t handle;
  cudaEvent_t start, stop;
  cublasCreate(&handle), cudaEventCreate(&start), cudaEventCreate(&stop);
  const float one = 1, zero = 0;
  cudaEventRecord(start);
  for (int i = 0; i < 10; ++i) {
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, a, N, b, N, &zero, c, N);
  }
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms, first, expected = 0;
  cudaEventElapsedTime(&ms, start, stop);

  std::vector<float> row(N), column(N);
  cublasGetVector(N, sizeof(float), a, N, row.data(), 1);
  cublasGetVector(N, sizeof(float), b, 1, column.data(), 1);
  cublasGetVector(1, sizeof(float), c, 1, &first, 1);
  for (int k = 0; k < N; ++k) expected += row[k] * column[k];
  std::printf("%.1f TFLOP/s\n", 2e-8 * N * N * N / ms);
  cublasDestroy(handle), curandDestroyGenerator(generator);
  cudaFree(a), cudaFree(b), cudaFree(c);
  return std::fabs(first - expected) < 1e-4f * expected ? 0 : 1;
}
