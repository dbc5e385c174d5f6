// Times the calls that cuda/libraries/library_time.cpp models: the median of 11, between two events,
// behind other work so that the host's part is hidden. library-times.txt is its output.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

#include <algorithm>
#include <cstdio>

void* scratch;

template <class Call>
void time(const char* what, long size, Call call) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  float ms[11];
  call();
  for (float& each : ms) {
    cudaMemsetAsync(scratch, 0, 256 << 20);
    cudaEventRecord(start);
    call();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&each, start, stop);
  }
  std::sort(ms, ms + 11);
  std::printf("%s %ld %.4f\n", what, size, ms[5]);
}

int main() {
  float *a, *b, *c;
  for (void** pointer : {&scratch, (void**)&a, (void**)&b, (void**)&c}) cudaMalloc(pointer, 256 << 20);
  cublasHandle_t h;
  curandGenerator_t g;
  cublasCreate(&h);
  curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT);
  for (float* each : {a, b, c}) curandGenerateUniform(g, each, 64 << 20);
  const double one = 1, zero = 0;
  const float oneF = 1, zeroF = 0;
  const int oneI = 1;
  for (int n = 64; n <= 4096; n *= 2) {
    const auto gemm = [&](const char* what, const void* alpha, cudaDataType in, cudaDataType out,
                          cublasComputeType_t compute) {
      time(what, n, [&] {
        cublasGemmEx(h, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, alpha, a, in, n, b, in, n, &zero, c, out, n,
                     compute, CUBLAS_GEMM_DEFAULT);
      });
    };
    time("float", n, [&] { cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &oneF, a, n, b, n, &zeroF, c, n); });
    gemm("double", &one, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
    gemm("tf32", &oneF, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
    gemm("half", &oneF, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
    gemm("int8", &oneI, CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  }
  for (int n = 1 << 12; n <= 1 << 24; n <<= 6) {
    time("axpy", n, [&] { cublasSaxpy(h, n, &oneF, a, 1, c, 1); });
    time("random", n, [&] { curandGenerateUniform(g, c, n); });
    cufftHandle plan;
    cufftPlan1d(&plan, n, CUFFT_C2C, 1);
    time("transform", n, [&] { cufftExecC2C(plan, (cufftComplex*)a, (cufftComplex*)c, CUFFT_FORWARD); });
  }
}
