// What cuBLAS, cuBLASLt, cuRAND and cuFFT answer. With no argument it lists its scenarios.
// library-probe.txt is the output of:
//   nvcc library-probe.cu -lcublas -lcublasLt -lcurand -lcufft -o probe
//   for name in $(./probe); do ./probe $name; done
// Inputs are small whole numbers, so results are exact in any order, and a hash stands for them.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

#include <cmath>
#include <cstdio>
#include <cstring>

#define STATUS(...) std::printf(" %s -> %d\n", #__VA_ARGS__, int(__VA_ARGS__))

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
constexpr cublasFillMode_t LO = CUBLAS_FILL_MODE_LOWER, UP = CUBLAS_FILL_MODE_UPPER;
constexpr cublasSideMode_t LEFT = CUBLAS_SIDE_LEFT, RIGHT = CUBLAS_SIDE_RIGHT;
constexpr cublasDiagType_t UNIT = CUBLAS_DIAG_UNIT, OWN = CUBLAS_DIAG_NON_UNIT;
constexpr cudaDataType F16 = CUDA_R_16F, BF16 = CUDA_R_16BF, F32 = CUDA_R_32F, F64 = CUDA_R_64F,
                       I8 = CUDA_R_8I, I32 = CUDA_R_32I;
const float one = 1, zero = 0;
cublasHandle_t h;

unsigned hashOf(const void* bytes, size_t size) {
  unsigned hash = 2166136261;
  for (size_t i = 0; i < size; ++i) hash = (hash ^ ((const unsigned char*)bytes)[i]) * 16777619;
  return hash;
}

// Whole numbers from -3 to 3 on the device. With `powers`, only 1, -1, 2 and -2.
template <class R, int kCount = 256>
struct Numbers {
  R* data;
  R first[kCount];
  explicit Numbers(unsigned seed, bool powers = false, int parts = 1) {
    for (int i = 0; i < kCount; ++i) {
      seed = seed * 1664525 + 1013904223;
      const int power = (seed >> 20 & 1 ? 1 : 2) * (seed >> 21 & 1 ? 1 : -1);
      first[i] = R(float(!powers ? int(seed >> 20) % 7 - 3 : i % parts == 0 ? power : 0));
    }
    cudaMalloc(&data, sizeof first);
    reset();
  }
  ~Numbers() { cudaFree(data); }
  void reset() { cudaMemcpy(data, first, sizeof first, cudaMemcpyHostToDevice); }
  // Of the values, with -0 as 0 and to the nearest `step`. It puts the first ones back.
  unsigned take(double step = 1.0 / 1024) {
    R now[kCount];
    long long values[kCount];
    cudaMemcpy(now, data, sizeof now, cudaMemcpyDeviceToHost);
    for (int i = 0; i < kCount; ++i) values[i] = std::llround(double(float(now[i])) / step);
    reset();
    return hashOf(values, sizeof values);
  }
};

#define RESULT(...)                                                                           \
  {                                                                                           \
    const int status = __VA_ARGS__;                                                           \
    std::printf(" %.*s %d %08x %08x\n", int(std::strcspn(#__VA_ARGS__, "(")), #__VA_ARGS__, \
                status, cs.take(), ds.take());                                                \
  }
#define VALUE(...)                                                                         \
  {                                                                                        \
    value[0] = value[1] = index = -7;                                                      \
    const int status = __VA_ARGS__;                                                        \
    std::printf(" %s %d %.5g %.5g %d\n", #__VA_ARGS__, status, value[0], value[1], index); \
  }

#define OPERANDS(R, X)                                                      \
  Numbers<R> as(1), bs(2), cs(3), ds(4), ts(5, true, sizeof(X) / sizeof(R)); \
  X *a = (X*)as.data, *b = (X*)bs.data, *c = (X*)cs.data, *d = (X*)ds.data, *t = (X*)ts.data; \
  alignas(16) R scalars[] = {2, -1, -3, 1}, value[2];                       \
  const X *alpha = (X*)scalars, *beta = (X*)(scalars + 2);                  \
  int index;                                                                \
  X *lists[] = {a, a + 30, b + 40, b, c + 50, c}, **list;                   \
  cudaMalloc(&list, sizeof lists);                                          \
  cudaMemcpy(list, lists, sizeof lists, cudaMemcpyHostToDevice);

#define EVERY_TYPE(P, p)                                                                          \
  RESULT(cublas##P##axpy(h, 9, alpha, a, 2, c, -3));                                              \
  RESULT(cublas##P##scal(h, 9, alpha, c, 2));                                                     \
  RESULT(cublas##P##copy(h, 9, a, -1, c, 2));                                                     \
  RESULT(cublas##P##swap(h, 9, c, 1, d, 3));                                                      \
  VALUE(cublasI##p##amax(h, 20, a, 2, &index));                                                   \
  VALUE(cublasI##p##amin(h, 20, a, 2, &index));                                                   \
  RESULT(cublas##P##gemv(h, N, 5, 7, alpha, a, 6, b, 2, beta, c, 1));                             \
  RESULT(cublas##P##gemv(h, H, 5, 7, alpha, a, 6, b, -1, beta, c, 2));                            \
  RESULT(cublas##P##gemvStridedBatched(h, T, 3, 4, alpha, a, 3, 12, b, 1, 5, beta, c, 1, 6, 3));  \
  RESULT(cublas##P##gemvBatched(h, N, 3, 4, alpha, list, 3, list + 2, 1, beta, list + 4, 1, 2));  \
  RESULT(cublas##P##gbmv(h, T, 6, 7, 1, 2, alpha, a, 5, b, 1, beta, c, 1));                       \
  RESULT(cublas##P##symv(h, LO, 5, alpha, a, 6, b, 1, beta, c, 1));                               \
  RESULT(cublas##P##trmv(h, UP, H, OWN, 5, a, 6, c, 2));                                          \
  RESULT(cublas##P##tbmv(h, LO, N, UNIT, 6, 2, a, 4, c, 1));                                      \
  RESULT(cublas##P##tpmv(h, LO, T, UNIT, 5, a, c, 1));                                            \
  RESULT(cublas##P##trsv(h, LO, N, OWN, 4, t, 6, c, 1));                                          \
  RESULT(cublas##P##tbsv(h, UP, T, OWN, 5, 2, t, 3, c, 1));                                       \
  RESULT(cublas##P##tpsv(h, UP, H, UNIT, 4, a, c, -1));                                           \
  RESULT(cublas##P##syr(h, UP, 5, alpha, a, 2, c, 6));                                            \
  RESULT(cublas##P##syr2(h, LO, 5, alpha, a, 2, b, 1, c, 6));                                     \
  RESULT(cublas##P##gemm(h, N, N, 5, 6, 7, alpha, a, 6, b, 8, beta, c, 7));                       \
  RESULT(cublas##P##gemm_64(h, H, T, 5, 6, 7, alpha, a, 7, b, 6, beta, c, 5));                    \
  RESULT(cublas##P##gemmBatched(h, T, N, 3, 4, 5, alpha, list, 5, list + 2, 6, beta, list + 4, 4, 2)); \
  RESULT(cublas##P##gemmStridedBatched(h, N, T, 3, 4, 5, alpha, a, 3, 0, b, 4, 21, beta, c, 4, 17, 3)); \
  RESULT(cublas##P##symm(h, LEFT, UP, 4, 5, alpha, a, 5, b, 4, beta, c, 6));                      \
  RESULT(cublas##P##symm(h, RIGHT, LO, 4, 5, alpha, a, 5, b, 4, beta, c, 6));                     \
  RESULT(cublas##P##syrk(h, LO, T, 4, 5, alpha, a, 5, beta, c, 6));                               \
  RESULT(cublas##P##syr2k(h, UP, N, 4, 5, alpha, a, 5, b, 4, beta, c, 6));                        \
  RESULT(cublas##P##syrkx(h, UP, N, 4, 5, alpha, a, 5, a, 5, beta, c, 6));                        \
  RESULT(cublas##P##trmm(h, RIGHT, UP, H, UNIT, 4, 5, alpha, a, 5, b, 4, c, 6));                  \
  RESULT(cublas##P##trmm(h, LEFT, LO, N, OWN, 4, 5, alpha, a, 5, c, 6, c, 6));                    \
  RESULT(cublas##P##trsm(h, LEFT, UP, N, OWN, 4, 5, alpha, t, 5, c, 6));                          \
  RESULT(cublas##P##trsm(h, RIGHT, LO, H, UNIT, 5, 4, alpha, a, 5, c, 6));                        \
  RESULT(cublas##P##trsmBatched(h, LEFT, LO, T, UNIT, 3, 4, alpha, list, 3, list + 4, 3, 2));     \
  RESULT(cublas##P##geam(h, H, N, 4, 5, alpha, a, 6, beta, b, 4, c, 7));                          \
  RESULT(cublas##P##geam(h, N, T, 4, 5, alpha, c, 7, beta, b, 5, c, 7));                          \
  RESULT(cublas##P##dgmm(h, LEFT, 4, 5, a, 6, b, 2, c, 4));                                       \
  RESULT(cublas##P##dgmm(h, RIGHT, 4, 5, c, 4, b, -1, c, 4));

#define REAL(P)                                                             \
  VALUE(cublas##P##dot(h, 9, a, -1, b, 2, value));                          \
  VALUE(cublas##P##nrm2(h, 9, a, 2, value));                                \
  VALUE(cublas##P##asum(h, 9, a, 2, value));                                \
  RESULT(cublas##P##rot(h, 9, c, 1, d, 2, alpha, beta));                    \
  RESULT(cublas##P##ger(h, 4, 5, alpha, a, 1, b, 2, c, 6));                 \
  RESULT(cublas##P##sbmv(h, UP, 6, 2, alpha, a, 4, b, 1, beta, c, 1));      \
  RESULT(cublas##P##spmv(h, LO, 5, alpha, a, b, 1, beta, c, 1));            \
  RESULT(cublas##P##spr(h, UP, 5, alpha, a, 1, c));                         \
  RESULT(cublas##P##spr2(h, LO, 5, alpha, a, 1, b, 2, c));

#define COMPLEX(P, X, OfReal, ByReal)                                             \
  VALUE(cublas##P##dotu(h, 9, a, 1, b, 2, (X*)value));                            \
  VALUE(cublas##P##dotc(h, 9, a, 1, b, 2, (X*)value));                            \
  VALUE(cublas##OfReal##nrm2(h, 9, a, 2, value));                                 \
  VALUE(cublas##OfReal##asum(h, 9, a, 2, value));                                 \
  RESULT(cublas##ByReal##scal(h, 9, scalars, c, 2));                              \
  RESULT(cublas##ByReal##rot(h, 9, c, 1, d, 2, scalars, scalars + 2));            \
  RESULT(cublas##P##rot(h, 9, c, 1, d, 2, scalars, beta));                        \
  RESULT(cublas##P##geru(h, 4, 5, alpha, a, 1, b, 2, c, 6));                      \
  RESULT(cublas##P##gerc(h, 4, 5, alpha, a, 1, b, 2, c, 6));                      \
  RESULT(cublas##P##hemv(h, UP, 5, alpha, a, 6, b, 1, beta, c, 1));               \
  RESULT(cublas##P##hbmv(h, LO, 6, 2, alpha, a, 4, b, 1, beta, c, 1));            \
  RESULT(cublas##P##hpmv(h, UP, 5, alpha, a, b, 1, beta, c, 1));                  \
  RESULT(cublas##P##her(h, LO, 5, scalars, a, 2, c, 6));                          \
  RESULT(cublas##P##her2(h, UP, 5, alpha, a, 2, b, 1, c, 6));                     \
  RESULT(cublas##P##hpr(h, LO, 5, scalars, a, 1, c));                             \
  RESULT(cublas##P##hpr2(h, UP, 5, alpha, a, 1, b, 2, c));                        \
  RESULT(cublas##P##hemm(h, RIGHT, LO, 4, 5, alpha, a, 5, b, 4, beta, c, 6));     \
  RESULT(cublas##P##herk(h, LO, H, 4, 5, scalars, a, 5, scalars + 2, c, 6));      \
  RESULT(cublas##P##her2k(h, UP, N, 4, 5, alpha, a, 5, b, 4, scalars + 2, c, 6));

void inFloat() { OPERANDS(float, float) EVERY_TYPE(S, s) REAL(S) }
void inDouble() { OPERANDS(double, double) EVERY_TYPE(D, d) REAL(D) }
void inComplex() { OPERANDS(float, cuComplex) EVERY_TYPE(C, c) COMPLEX(C, cuComplex, Sc, Cs) }
void inDoubleComplex() {
  OPERANDS(double, cuDoubleComplex) EVERY_TYPE(Z, z) COMPLEX(Z, cuDoubleComplex, Dz, Zd)
}

template <class In, class Out, class Scalar>
void mixed(cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
  Numbers<In> as(1), bs(2), ds(4);
  Numbers<Out> cs(3);
  const Scalar alpha = Scalar(2.0f), beta = Scalar(-1.0f);
  RESULT(cublasGemmEx(h, T, N, 16, 16, 16, &alpha, as.data, in, 16, bs.data, in, 16, &beta, cs.data,
                      out, 16, compute, CUBLAS_GEMM_DEFAULT));
  RESULT(cublasGemmStridedBatchedEx(h, T, N, 8, 8, 16, &alpha, as.data, in, 16, 128, bs.data, in, 16,
                                    128, &beta, cs.data, out, 8, 64, 2, compute,
                                    CUBLAS_GEMM_DEFAULT_TENSOR_OP));
}

void inMixedTypes() {
  mixed<half, half, half>(F16, F16, CUBLAS_COMPUTE_16F);
  mixed<half, half, float>(F16, F16, CUBLAS_COMPUTE_32F);
  mixed<half, float, float>(F16, F32, CUBLAS_COMPUTE_32F);
  mixed<nv_bfloat16, nv_bfloat16, float>(BF16, BF16, CUBLAS_COMPUTE_32F);
  mixed<float, float, float>(F32, F32, CUBLAS_COMPUTE_32F_FAST_TF32);
  mixed<signed char, int, int>(I8, I32, CUBLAS_COMPUTE_32I);
  mixed<signed char, float, float>(I8, F32, CUBLAS_COMPUTE_32F);
  Numbers<half> as(1), bs(2), cs(3), ds(4);
  const half alpha = 2.0f, beta = -1.0f;
  RESULT(cublasHgemm(h, N, T, 5, 6, 7, &alpha, as.data, 5, bs.data, 6, &beta, cs.data, 8));
  RESULT(cublasHgemmStridedBatched(h, N, N, 4, 4, 4, &alpha, as.data, 4, 16, bs.data, 4, 16, &beta,
                                   cs.data, 4, 16, 3));
  RESULT(cublasSgemmEx(h, N, N, 8, 8, 8, &one, as.data, F16, 8, bs.data, F16, 8, &one, cs.data, F16, 8));
}

// With numbers that do round: the order of the sums, TF32's inputs, and sums in half.
void rounding() {
  constexpr int n = 64;
  float *a, *c;
  cudaMallocManaged(&a, n * n * 4), cudaMallocManaged(&c, n * n * 4);
  for (int i = 0; i < n * n; ++i) a[i] = float(i * i % 1009) / 997;
  cublasSgemm(h, N, N, n, n, n, &one, a, n, a, n, &zero, c, n);
  cudaDeviceSynchronize();
  std::printf(" %08x\n", hashOf(c, n * n * 4));
  std::memset(a, 0, n * n * 4);
  a[0] = 1, a[1] = 1 + 0x1.8p-11f, a[2] = 1 + 0x1p-11f, a[3] = 1e6;
  cublasSetMathMode(h, CUBLAS_TF32_TENSOR_OP_MATH);
  cublasSgemm(h, N, N, n, n, n, &one, a, n, a, n, &zero, c, n);
  cudaDeviceSynchronize();
  std::printf(" %a %a %a\n", c[1], c[2], c[3]);
  half *x = (half*)a, *y = x + n * n;
  const half alpha = 1.0f, beta = 0.0f;
  for (int i = 0; i < n * n; ++i) x[i] = 1.0f, y[i] = i % n == 0 ? 2048 : 0.046875f;
  cublasHgemm(h, N, N, n, n, n, &alpha, x, n, y, n, &beta, (half*)c, n);
  cudaDeviceSynchronize();
  std::printf(" %g\n", float(*(half*)c));
}

void blasStatuses() {
  Numbers<float> as(1), bs(2), cs(3);
  float *a = as.data, *b = bs.data, *c = cs.data, host[16] = {}, value[2];
  int index;
  const auto gemm = [&](int ta, int tb, int m, int n, int k, int lda, int ldb, int ldc) {
    return cublasSgemm(h, cublasOperation_t(ta), cublasOperation_t(tb), m, n, k, &one, a, lda, b, ldb,
                       &zero, c, ldc);
  };
  const auto gemmEx = [&](cudaDataType ta, cudaDataType tb, cudaDataType tc, int compute, int size = 8) {
    alignas(16) static const unsigned scalar[4] = {0x3c003c00, 0x3c003c00};  // not 0 in any type
    return cublasGemmEx(h, T, N, size, size, size, scalar, a, ta, size, b, tb, size, scalar, c, tc,
                        size, cublasComputeType_t(compute), CUBLAS_GEMM_DEFAULT);
  };
  STATUS(gemm(N, N, -1, 5, 6, 4, 6, 4));
  STATUS(gemm(N, N, 4, 5, -1, 4, 6, 4));
  STATUS(gemm(N, N, 4, 5, 6, 3, 6, 4));
  STATUS(gemm(N, N, 4, 5, 6, 4, 5, 4));
  STATUS(gemm(N, N, 4, 5, 6, 4, 6, 3));
  STATUS(gemm(T, N, 4, 5, 6, 4, 6, 4));
  STATUS(gemm(N, T, 4, 5, 6, 4, 5, 4));
  STATUS(gemm(N, N, 0, 5, 6, 1, 6, 1));
  STATUS(gemm(N, N, 0, 5, 6, 0, 6, 0));
  STATUS(gemm(N, N, 4, 5, 0, 4, 1, 4));
  STATUS(gemm(7, N, 4, 5, 6, 6, 6, 4));
  STATUS(cublasSgemm(nullptr, N, N, 4, 4, 4, &one, a, 4, b, 4, &zero, c, 4));
  STATUS(cublasSgemm(h, N, N, 4, 4, 4, &one, nullptr, 4, b, 4, &zero, c, 4));
  STATUS(cublasSgemm(h, N, N, 4, 4, 4, nullptr, a, 4, b, 4, &zero, c, 4));
  STATUS(cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, b, 4, &zero, nullptr, 4));
  STATUS(cublasSgemm(h, N, N, 4, 4, 4, &zero, nullptr, 4, nullptr, 4, &one, c, 4));
  STATUS(cublasSgemmStridedBatched(h, N, N, 4, 4, 4, &one, a, 4, 16, b, 4, 16, &zero, c, 4, 16, -1));
  STATUS(cublasSgemmStridedBatched(h, N, N, 4, 4, 4, &one, a, 4, 16, b, 4, 16, &zero, c, 4, 16, 0));
  STATUS(cublasSgemmStridedBatched(h, N, N, 4, 4, 4, &one, a, 3, 16, b, 4, 16, &zero, c, 4, 16, 2));
  STATUS(cublasSgemmBatched(h, N, N, 4, 4, 4, &one, nullptr, 4, nullptr, 4, &zero, nullptr, 4, -1));
  STATUS(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F32, 3, b, F32, 4, &zero, c, F32, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  STATUS(cublasSgemmEx(h, N, N, 4, 4, 4, &one, a, F32, 4, b, F32, 3, &zero, c, F32, 4));
  STATUS(gemmEx(F16, F16, F32, CUBLAS_COMPUTE_32F, 7));
  STATUS(gemmEx(F16, F16, F32, CUBLAS_COMPUTE_16F));
  STATUS(gemmEx(F16, F16, F32, CUBLAS_COMPUTE_32F_FAST_16F));
  STATUS(gemmEx(BF16, BF16, BF16, CUBLAS_COMPUTE_32F_FAST_16BF));
  STATUS(gemmEx(BF16, BF16, BF16, CUBLAS_COMPUTE_32F_FAST_TF32));
  STATUS(gemmEx(F16, F32, F32, CUBLAS_COMPUTE_32F));
  STATUS(gemmEx(F32, F32, F16, CUBLAS_COMPUTE_32F));
  STATUS(gemmEx(BF16, BF16, BF16, CUBLAS_COMPUTE_16F));
  STATUS(gemmEx(F32, F32, F32, CUBLAS_COMPUTE_64F));
  STATUS(gemmEx(F64, F64, F64, CUBLAS_COMPUTE_64F));
  STATUS(gemmEx(F64, F64, F64, CUBLAS_COMPUTE_32F));
  STATUS(gemmEx(F32, F32, F32, F32));
  STATUS(gemmEx(I8, I8, I32, CUBLAS_COMPUTE_32I, 7));
  STATUS(cublasSgemv(h, N, -1, 4, &one, a, 4, b, 1, &zero, c, 1));
  STATUS(cublasSgemv(h, N, 4, 4, &one, a, 3, b, 1, &zero, c, 1));
  STATUS(cublasSgemv(h, N, 4, 4, &one, a, 4, b, 0, &zero, c, 1));
  STATUS(cublasSger(h, 4, 4, &one, a, 0, b, 1, c, 4));
  STATUS(cublasSger(h, 4, 4, &one, a, 1, b, 1, c, 3));
  STATUS(cublasSsymv(h, LO, 4, &one, a, 3, b, 1, &zero, c, 1));
  STATUS(cublasSgbmv(h, N, 4, 4, 1, 1, &one, a, 2, b, 1, &zero, c, 1));
  STATUS(cublasStrsv(h, LO, N, UNIT, 4, a, 3, c, 1));
  STATUS(cublasStbmv(h, LO, N, UNIT, 4, 2, a, 2, c, 1));
  STATUS(cublasSsyr(h, LO, 4, &one, a, 1, c, 3));
  STATUS(cublasSgeam(h, T, N, 4, 4, &one, c, 4, &zero, b, 4, c, 4));
  STATUS(cublasSgeam(h, T, N, 4, 4, &one, a, 4, &zero, nullptr, 4, c, 4));
  STATUS(cublasSgeam(h, T, N, 4, 4, &one, a, 4, &zero, c, 5, c, 4));
  STATUS(cublasSgeam(h, T, N, 8, 4, &one, a, 4, &zero, a, 4, c, 8));
  STATUS(cublasSgeam(h, N, N, 4, 4, &one, a, 3, &one, b, 4, c, 4));
  STATUS(cublasSdgmm(h, LEFT, 4, 4, a, 3, b, 1, c, 4));
  STATUS(cublasSsymm(h, LEFT, LO, 4, 4, &one, a, 4, b, 3, &zero, c, 4));
  STATUS(cublasSsyrk(h, cublasFillMode_t(7), N, 4, 4, &one, a, 4, &zero, c, 4));
  STATUS(cublasSsyr2k(h, LO, N, 4, 4, &one, a, 4, b, 4, &zero, c, 3));
  STATUS(cublasStrmm(h, LEFT, LO, N, UNIT, 4, 4, &one, a, 4, b, 3, c, 4));
  STATUS(cublasStrsm(h, LEFT, LO, N, UNIT, 4, 4, &one, a, 3, c, 4));
  STATUS(cublasSaxpy(h, -1, &one, a, 1, c, 1));
  STATUS(cublasSscal(h, 4, &one, c, -1));
  STATUS(cublasSetVector(4, 4, host, 0, c, 1));
  STATUS(cublasSetVector(4, 0, host, 1, c, 1));
  STATUS(cublasSetVector(-1, 4, host, 1, c, 1));
  STATUS(cublasGetMatrix(-1, 4, 4, c, 4, host, 4));
  STATUS(cublasSetPointerMode(h, cublasPointerMode_t(2)));
  STATUS(cublasSetMathMode(h, cublasMath_t(99)));
  STATUS(cublasDestroy(nullptr));
  STATUS(cudaDeviceSynchronize());
  STATUS(cublasSetMatrix(4, 4, 4, host, 3, c, 4));
  as.reset();
  VALUE(cublasIsamax(h, 0, a, 1, &index));
  VALUE(cublasIsamax(h, 4, a, -1, &index));
  VALUE(cublasSdot(h, -1, a, 1, a, 1, value));
  VALUE(cublasSdot(h, 4, a, 0, b, 1, value));
  VALUE(cublasSasum(h, 4, a, -1, value));
  VALUE(cublasSnrm2(h, 4, a, -1, value));
  for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 99}) {
    std::printf(" %s: %s\n", cublasGetStatusName(cublasStatus_t(status)),
                cublasGetStatusString(cublasStatus_t(status)));
  }
}

void notNumbers() {
  float values[] = {NAN, NAN, 3, NAN, 3, NAN, 1, 3e30f, 4e30f}, *v, value[2];
  int index;
  cudaMalloc(&v, sizeof values);
  cudaMemcpy(v, values, sizeof values, cudaMemcpyHostToDevice);
  VALUE(cublasIsamax(h, 2, v, 1, &index));
  VALUE(cublasSnrm2(h, 2, v + 7, 1, value));
  cublasSgemm(h, N, N, 1, 1, 1, &one, v + 6, 1, v + 6, 1, &zero, v, 1);
  cublasSscal(h, 1, &zero, v + 1, 1);
  cublasSgemm(h, N, N, 1, 1, 1, &zero, v + 5, 1, v + 5, 1, &one, v + 2, 1);
  cublasSgemm(h, N, N, 1, 1, 0, &one, v + 6, 1, v + 6, 1, &zero, v + 3, 1);
  cublasSaxpy(h, 1, &zero, v + 5, 1, v + 4, 1);
  cudaMemcpy(values, v, sizeof values, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 5; ++i) std::printf(" %g\n", std::fabs(values[i]));
}

void light(cublasLtEpilogue_t epilogue, bool byRows, int batch, int lda = 8, cudaDataType bType = F32) {
  Numbers<float> as(1), bs(2), cs(3), ds(4), extra(5), bias(6);
  cublasLtHandle_t handle;
  cublasLtMatmulDesc_t matmul;
  cublasLtMatmulPreference_t preference;
  cublasLtMatrixLayout_t layouts[3];
  cublasLtCreate(&handle);
  cublasLtMatmulDescCreate(&matmul, CUBLAS_COMPUTE_32F, F32);
  cublasLtMatmulPreferenceCreate(&preference);
  const int64_t stride = 64, ld = 8;
  const cublasLtOrder_t order = byRows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL;
  cublasLtMatrixLayoutCreate(&layouts[0], F32, 4, 8, lda);
  cublasLtMatrixLayoutCreate(&layouts[1], bType, 4, 8, 8);
  cublasLtMatrixLayoutCreate(&layouts[2], F32, 8, 8, 8);
  for (cublasLtMatrixLayout_t layout : layouts) {
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, 4);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, 4);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, 8);
  }
  cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_TRANSA, &T, 4);
  if (epilogue == CUBLASLT_EPILOGUE_BGRADB) {  // which wants B transposed, and A not
    cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_TRANSA, &N, 4);
    cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_TRANSB, &T, 4);
    for (int i = 0; i < 2; ++i) {
      cublasLtMatrixLayoutDestroy(layouts[i]);
      cublasLtMatrixLayoutCreate(&layouts[i], F32, 8, 4, 8);
    }
  }
  cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, 4);
  if ((epilogue & (4 | 16 | 512)) != 0 || batch == 2) {
    cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias.data, 8);
  }
  if ((epilogue & 128) != 0) {
    cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, &extra.data, 8);
    cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, &ld, 8);
  }
  cublasLtMatmulHeuristicResult_t found;
  int count = 0;
  const int search = cublasLtMatmulAlgoGetHeuristic(handle, matmul, layouts[0], layouts[1], layouts[2],
                                                    layouts[2], preference, 1, &found, &count);
  const int status =
      cublasLtMatmul(handle, matmul, &one, as.data, layouts[0], bs.data, layouts[1], &one, cs.data,
                     layouts[2], ds.data, layouts[2], count ? &found.algo : nullptr, nullptr, 0, 0);
  std::printf(" epilogue %d, rows %d, batch %d, lda %d, B %d: %d %d %d %08x %08x %08x\n", epilogue, byRows,
              batch, lda, bType, search, count, status, ds.take(0.37), extra.take(), bias.take(0.37));
  if (lda != 8) STATUS(cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_TRANSA, &ld, 8));
}

void epilogues() {
  for (auto epilogue : {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS,
                        CUBLASLT_EPILOGUE_GELU, CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLASLT_EPILOGUE_DGELU,
                        CUBLASLT_EPILOGUE_BGRADB}) {
    light(epilogue, false, 1);
  }
  light(CUBLASLT_EPILOGUE_DEFAULT, true, 3);
  light(CUBLASLT_EPILOGUE_BIAS, false, 3);
  light(CUBLASLT_EPILOGUE_DEFAULT, false, 2);  // with a bias that it does not use
  light(CUBLASLT_EPILOGUE_BIAS, true, 1);
  light(CUBLASLT_EPILOGUE_DEFAULT, false, 1, 3);
  light(CUBLASLT_EPILOGUE_DEFAULT, false, 1, 8, F16);
}

// Each kind of call in turn, since they share the generator's place, and then after a new seed.
void draw(curandRngType_t type, bool onHost, int offset, curandOrdering_t ordering) {
  constexpr size_t kLong = 270000, kKept = 1000;  // more than any generator has subsequences
  static double host[kLong];
  void* out = host;
  if (!onHost) cudaMalloc(&out, sizeof host);
  curandGenerator_t g;
  (onHost ? curandCreateGeneratorHost : curandCreateGenerator)(&g, type);
  curandSetGeneratorOrdering(g, ordering);
  if (offset != 0) curandSetPseudoRandomGeneratorSeed(g, 0x123456789abcdef), curandSetGeneratorOffset(g, offset);
  const auto last = [&](int status, size_t count, size_t size) {
    const size_t kept = count < kKept ? count : kKept;
    cudaMemcpy(host, (char*)out + (count - kept) * size, kept * size, cudaMemcpyDefault);
    return status != 0 ? status : hashOf(host, kept * size);
  };
  float *floats = (float*)out, *gotFloats = (float*)host;
  std::printf(" %d, host %d, offset %d, ordering %d:", type, onHost, offset, ordering);
  std::printf(" %08x", last(curandGenerate(g, (unsigned*)out, 7), 7, 4));
  std::printf(" %08x", last(curandGenerateUniformDouble(g, (double*)out, kLong), kLong, 8));
  last(curandGenerateNormal(g, floats, 6, 1, 2), 6, 4);
  std::printf(" %.3f %.3f", gotFloats[0], gotFloats[5]);
  last(curandGenerateNormalDouble(g, (double*)out, 6, 1, 2), 6, 8);
  std::printf(" %.11f %.11f", host[0], host[5]);
  last(curandGenerateLogNormal(g, floats, 4, 0, 0.5f), 4, 4);
  std::printf(" %.3f", gotFloats[3]);
  last(curandGenerateLogNormalDouble(g, (double*)out, 4, 0, 0.5), 4, 8);
  std::printf(" %.11f", host[3]);
  std::printf(" %08x", last(curandGenerateUniform(g, floats, kLong), kLong, 4));
  curandSetPseudoRandomGeneratorSeed(g, 1234);
  std::printf(" %08x\n", last(curandGenerateUniform(g, floats, 999), 999, 4));
  curandDestroyGenerator(g);
}

void randomNumbers() {
  for (auto type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_MRG32K3A}) {
    draw(type, false, 0, CURAND_ORDERING_PSEUDO_DEFAULT);
    draw(type, false, 1000003, CURAND_ORDERING_PSEUDO_LEGACY);
  }
  draw(CURAND_RNG_PSEUDO_XORWOW, true, 5, CURAND_ORDERING_PSEUDO_BEST);
  curandGenerator_t g, twister, philox;
  Numbers<float> out(1);
  curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT);
  curandCreateGenerator(&twister, CURAND_RNG_PSEUDO_MTGP32);
  STATUS(curandCreateGenerator(&philox, curandRngType_t(7)));
  curandCreateGenerator(&philox, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  STATUS(curandGenerateUniform(nullptr, out.data, 4));
  STATUS(curandGenerateUniform(g, out.data, 0));
  STATUS(curandGenerateNormal(g, out.data, 3, 0, 1));
  STATUS(curandGenerateNormal(philox, out.data, 3, 0, 1));
  STATUS(curandGenerateNormal(twister, out.data, 3, 0, 1));
  STATUS(curandGeneratePoisson(g, (unsigned*)out.data, 4, 0));
  STATUS(curandGenerateLongLong(g, (unsigned long long*)out.data, 4));
  STATUS(curandSetQuasiRandomGeneratorDimensions(g, 2));
  STATUS(curandSetGeneratorOffset(twister, 1));
  STATUS(curandSetGeneratorOrdering(g, CURAND_ORDERING_QUASI_DEFAULT));
  STATUS(curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_DYNAMIC));
  STATUS(curandSetGeneratorOrdering(philox, CURAND_ORDERING_PSEUDO_SEEDED));
  STATUS(curandDestroyGenerator(nullptr));
}

void transforms() {
  Numbers<float, 1024> cs(3), ds(4);
  Numbers<double, 1024> in(5), out(6);
  cufftHandle p;
  cufftComplex *c = (cufftComplex*)cs.data, *d = (cufftComplex*)ds.data;
  cufftDoubleComplex *z = (cufftDoubleComplex*)in.data, *w = (cufftDoubleComplex*)out.data;
  int n[] = {3, 4, 2, 2}, inside[] = {4, 5}, outside[] = {3, 6};
#define TRANSFORM(plan, run)                                                                  \
  {                                                                                           \
    const int made = plan, status = run;                                                      \
    std::printf(" %s %s %d %d %08x", #plan, #run, made, status, cs.take(0.37) ^ ds.take(0.37)); \
    std::printf(" %08x\n", in.take(0.37) ^ out.take(0.37));                                   \
    cufftDestroy(p);                                                                          \
  }
  TRANSFORM(cufftPlan1d(&p, 60, CUFFT_C2C, 3), cufftExecC2C(p, c, d, CUFFT_FORWARD));
  TRANSFORM(cufftPlan1d(&p, 211, CUFFT_Z2Z, 2), cufftExecZ2Z(p, z, z, CUFFT_INVERSE));
  TRANSFORM(cufftPlan1d(&p, 1, CUFFT_C2C, 2), cufftExecC2C(p, c, d, CUFFT_FORWARD));
  TRANSFORM(cufftPlan1d(&p, 16, CUFFT_R2C, 3), cufftExecR2C(p, cs.data, d));
  TRANSFORM(cufftPlan1d(&p, 15, CUFFT_D2Z, 3), cufftExecD2Z(p, in.data, z));
  TRANSFORM(cufftPlan2d(&p, 6, 10, CUFFT_C2C), cufftExecC2C(p, c, c, CUFFT_INVERSE));
  TRANSFORM(cufftPlan2d(&p, 5, 8, CUFFT_R2C), cufftExecR2C(p, cs.data, c));
  TRANSFORM(cufftPlan2d(&p, 16, 0, CUFFT_C2C), cufftExecC2C(p, c, d, CUFFT_FORWARD));
  TRANSFORM(cufftPlan3d(&p, 3, 4, 7, CUFFT_D2Z), cufftExecD2Z(p, in.data, w));
  TRANSFORM(cufftPlanMany(&p, 2, n, inside, 2, 50, outside, 3, 1, CUFFT_C2C, 3), cufftExecC2C(p, c, d, CUFFT_FORWARD));
  TRANSFORM(cufftPlanMany(&p, 2, n, inside, 1, 20, outside, 1, 18, CUFFT_R2C, 2), cufftExecR2C(p, cs.data, d));
  TRANSFORM(cufftPlanMany(&p, 2, n, nullptr, 2, 50, outside, 3, 1, CUFFT_C2C, 3), cufftExecC2C(p, c, d, CUFFT_FORWARD));
  // The way back is defined only for a real signal's spectrum, and may spoil that.
  cufftHandle forward;
  cufftPlan2d(&forward, 6, 9, CUFFT_R2C);
  cufftExecR2C(forward, cs.data, d);
  TRANSFORM(cufftPlan2d(&p, 6, 9, CUFFT_C2R), cufftExecC2R(p, d, cs.data) + cudaMemset(d, 0, 4096));
  cufftPlan1d(&forward, 14, CUFFT_D2Z, 1);
  cufftExecD2Z(forward, in.data, z);
  TRANSFORM(cufftPlan1d(&p, 14, CUFFT_Z2D, 1), cufftExecZ2D(p, z, in.data) + cudaMemset(in.data + 14, 0, 16));

  STATUS(cufftPlan1d(&p, 0, CUFFT_C2C, 1));
  STATUS(cufftPlan1d(&p, 16, CUFFT_C2C, 0));
  STATUS(cufftPlan1d(&p, 16, cufftType(7), 1));
  STATUS(cufftPlan2d(&p, 0, 16, CUFFT_C2C));
  STATUS(cufftPlanMany(&p, 0, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&p, 4, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  STATUS(cufftCreate(&p));
  STATUS(cufftExecC2C(p, c, c, CUFFT_FORWARD));
  size_t work;
  STATUS(cufftMakePlan1d(p, 16, CUFFT_C2C, 1, &work));
  STATUS(cufftExecC2C(p, c, c, 0));
  STATUS(cufftExecR2C(p, cs.data, d));
  STATUS(cufftDestroy(p));
  STATUS(cufftExecC2C(p, c, c, CUFFT_FORWARD));
  STATUS(cufftDestroy(p));
  STATUS(cufftPlan1d(&p, 16, CUFFT_R2C, 1));
  STATUS(cufftExecR2C(p, cs.data + 1, d));
  STATUS(cufftExecR2C(p, nullptr, d));
  STATUS(cudaDeviceSynchronize());
}

void hostPointer() {
  Numbers<float> bs(2), cs(3);
  float host[16] = {};
  STATUS(cublasSgemm(h, N, N, 4, 4, 4, &one, host, 4, bs.data, 4, &zero, cs.data, 4));
  STATUS(cudaDeviceSynchronize());
  STATUS(cublasSgemm(h, N, N, 4, 4, 4, &one, bs.data, 4, bs.data, 4, &zero, cs.data, 4));
  STATUS(cublasGetVector(4, 4, cs.data, 1, host, 1));
}

void hostPointerInDot() {
  Numbers<float> bs(2);
  float host[16] = {};
  STATUS(cublasSdot(h, 4, host, 1, bs.data, 1, host + 8));
  STATUS(cudaDeviceSynchronize());
}

int main(int argc, char** argv) {
#define NAMED(function) {#function, function}
  const struct {
    const char* name;
    void (*run)();
  } scenarios[] = {NAMED(inFloat),      NAMED(inDouble),     NAMED(inComplex),  NAMED(inDoubleComplex),
                   NAMED(inMixedTypes), NAMED(rounding), NAMED(blasStatuses), NAMED(notNumbers), NAMED(epilogues),
                   NAMED(randomNumbers), NAMED(transforms),  NAMED(hostPointer), NAMED(hostPointerInDot)};
  for (const auto& scenario : scenarios) {
    if (argc > 1 && std::strcmp(argv[1], scenario.name) != 0) continue;
    std::puts(scenario.name);
    if (argc == 1) continue;
    cublasCreate(&h);
    scenario.run();
  }
}
