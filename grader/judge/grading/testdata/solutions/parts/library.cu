// Prints the library's sum or, with an argument, the host's own.
#include <cublas_v2.h>

#include <cstdio>

int main(int argc, char**) {
  float values[] = {1, 2, 4}, *x, sum = 0;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cudaMalloc(&x, sizeof values);
  cublasSetVector(3, sizeof(float), values, 1, x, 1);
  cublasSasum(handle, 3, x, 1, &sum);
  std::printf("sum: %g\n", argc > 1 ? values[0] + values[1] + values[2] : sum);
  cudaFree(x);
  cublasDestroy(handle);
}
