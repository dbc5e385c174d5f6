// Mistakes with cuBLAS, cuRAND and cuFFT, each beside a correct look-alike.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cufftXt.h>
#include <curand.h>

#include <chrono>
#include <cmath>
#include <vector>

#include "scenario.h"

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
const float one = 1, zero = 0;

// On the device, and full of `value` unless that is negative.
struct Array {
  float* p;
  explicit Array(int count, float value = 1) {
    cudaMalloc(&p, count * sizeof(float));
    if (value < 0) return;
    const std::vector<float> host(count, value);
    cudaMemcpy(p, host.data(), count * sizeof(float), cudaMemcpyHostToDevice);
  }
  ~Array() { cudaFree(p); }
  operator float*() const { return p; }
  cufftComplex* complex() const { return (cufftComplex*)p; }
  float at(int i) const {
    float value = 0;
    cudaMemcpy(&value, p + i, sizeof value, cudaMemcpyDeviceToHost);
    return value;
  }
};
constexpr float kUnset = -1;

struct Blas {
  cublasHandle_t handle;
  Blas() { cublasCreate(&handle); }
  ~Blas() { cublasDestroy(handle); }
  operator cublasHandle_t() const { return handle; }
};

struct Stream {
  cudaStream_t stream;
  Stream() { cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaDeviceSynchronize(); }
  ~Stream() { cudaStreamDestroy(stream); }
  operator cudaStream_t() const { return stream; }
};

__global__ void fill(float* x) { x[threadIdx.x] = 2; }

// Where pointers lie.

SCENARIO(hostVector, "host-pointer-on-device: cublasSaxpy uses x on the GPU") {
  Blas h;
  Array y(8);
  float x[8] = {};
  cublasSaxpy(h, 8, &one, x, 1, y, 1);  // <--
}

SCENARIO(pinnedManagedAndRegistered, "clean") {
  Blas h;
  float *x, *y;
  static float z[1024];
  cudaMallocHost(&x, 32), cudaMallocManaged(&y, 32), cudaHostRegister(z, sizeof z, 0);
  for (int i = 0; i < 8; ++i) x[i] = i, y[i] = 1, z[i] = 10;
  cublasSaxpy(h, 8, &one, x, 1, y, 1);
  cublasSaxpy(h, 8, &one, y, 1, z, 1);
  cudaDeviceSynchronize();
  CHECK(y[7] == 8 && z[7] == 18);
  cudaFreeHost(x), cudaFree(y), cudaHostUnregister(z);
}

SCENARIO(deviceAlphaInHostMode, "device-pointer-on-host: CUBLAS_POINTER_MODE_DEVICE") {
  Blas h;
  Array alpha(1), x(8);
  cublasSscal(h, 8, alpha, x, 1);  // <--
}

SCENARIO(hostAlphaInDeviceMode, "host-pointer-on-device: The pointer mode says") {
  Blas h;
  Array x(8);
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  cublasSscal(h, 8, &one, x, 1);  // <--
}

SCENARIO(hostResultInDeviceMode, "host-pointer-on-device: cublasSdot uses result on the GPU") {
  Blas h;
  Array x(8);
  float result;
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  cublasSdot(h, 8, x, 1, x, 1, &result);  // <--
}

SCENARIO(deviceResultInHostMode, "caution: device memory for its result") {
  Blas h;
  Array x(8), result(1, kUnset);
  cublasSdot(h, 8, x, 1, x, 1, result);  // <--
  CHECK(result.at(0) == 8);
}

SCENARIO(scalarsOnDevice, "clean") {
  Blas h;
  Array x(8, 2), sum(1, kUnset);
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  cublasSasum(h, 8, x, 1, sum);
  cublasSscal(h, 8, sum, x, 1);
  CHECK(x.at(7) == 32);
}

SCENARIO(resultInNewHostMemory, "clean") {
  Blas h;
  Array x(8, 2);
  float* result = (float*)malloc(sizeof(float));
  cublasSdot(h, 8, x, 1, x, 1, result);
  CHECK(*result == 32);
  free(result);
}

SCENARIO(listOnHost, "host-pointer-on-device: Where must that array lie?") {
  Blas h;
  Array a(4), c(4);
  float *as[] = {a}, *cs[] = {c};
  cublasSgemmBatched(h, N, N, 2, 2, 2, &one, as, 2, as, 2, &zero, cs, 2, 1);  // <--
}

SCENARIO(listOfHostPointers, "host-pointer-on-device: a pointer in the array A") {
  Blas h;
  Array c(4), list(4, kUnset);
  float a[4] = {}, *pointers[] = {a, c}, **onDevice = (float**)list.p;
  cudaMemcpy(list, pointers, sizeof pointers, cudaMemcpyHostToDevice);
  cublasSgemmBatched(h, N, N, 2, 2, 2, &one, onDevice, 2, onDevice, 2, &zero, onDevice + 1, 2, 1);  // <--
}

SCENARIO(misaligned, "misaligned-access: not a multiple of 4") {
  Blas h;
  Array x(8);
  cublasSscal(h, 4, &one, (float*)((char*)x.p + 2), 1);  // <--
}

SCENARIO(halfAlphaForFloatSums, "out-of-bounds: reads 4 bytes through alpha") {
  Blas h;
  Array a(8, 0), c(16);
  static half alpha = 1.0f;
  cublasGemmEx(h, N, N, 4, 4, 4, &alpha, a, CUDA_R_16F, 4, a, CUDA_R_16F, 4, &zero, c, CUDA_R_32F, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);  // <--
}

SCENARIO(floatAlphaForHalfSums, "caution: reads alpha as 0") {
  Blas h;
  Array a(8, 0), c(8);
  static float alpha = 1;
  cublasGemmEx(h, N, N, 4, 4, 4, &alpha, a, CUDA_R_16F, 4, a, CUDA_R_16F, 4, &zero, c, CUDA_R_16F, 4, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);  // <--
}

// Sizes. A is 4 by 6, B is 6 by 2 and C is 4 by 2, all row-major.

SCENARIO(rowMajorAsGiven, "out-of-bounds: sees a row-major matrix as its transpose") {
  Blas h;
  Array a(24), b(12), c(8);
  cublasSgemm(h, N, N, 4, 2, 6, &one, a, 6, b, 6, &zero, c, 4);  // <--
}

SCENARIO(rowMajorSwapped, "clean") {
  Blas h;
  Array a(24), b(12), c(8, kUnset);
  cublasSgemm(h, N, N, 2, 4, 6, &one, b, 2, a, 6, &zero, c, 2);
  CHECK(c.at(7) == 6);
}

SCENARIO(lastColumnNeedsNoPadding, "clean") {
  Blas h;
  Array a(2 * 10 + 3), x(3), y(3, kUnset);
  cublasSgemv(h, T, 3, 3, &one, a, 10, x, 1, &zero, y, 1);
  CHECK(y.at(2) == 3);
}

SCENARIO(countInBytes, "out-of-bounds: as far as element 31") {
  Blas h;
  Array x(8);
  cublasSscal(h, 8 * sizeof(float), &one, x, 1);  // <--
}

SCENARIO(batchTooLong, "out-of-bounds: The batch has 3 of these") {
  Blas h;
  Array a(4), c(8);
  cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &one, a, 2, 0, a, 2, 0, &zero, c, 2, 4, 3);  // <--
}

SCENARIO(sizesOutOfAllProportion, "out-of-bounds: cublasSgemm reads A") {
  Blas h;
  Array a(4), c(4);
  const int most = 2147483647;
  cublasSgemm(h, N, N, most, most, most, &one, a, most, a, most, &zero, c, most);  // <--
}

SCENARIO(setVectorTooLong, "bad-copy: cublasSetVector") {
  Array x(8);
  float host[16] = {};
  cublasSetVector(16, sizeof(float), host, 1, x, 1);  // <--
}

SCENARIO(matrixThereAndBack, "clean") {
  Array a(8, kUnset);
  float there[] = {1, 2, 0, 3, 4}, back[4];
  cublasSetMatrix(2, 2, sizeof(float), there, 3, a, 4);
  cublasGetMatrix(2, 2, sizeof(float), a, 4, back, 2);
  CHECK(back[1] == 2 && back[2] == 3);
  cublasGetVector(2, sizeof(float), a, 4, back, 1);
  CHECK(back[1] == 3);
}

// Statuses and handles.

SCENARIO(statusIgnored, "invalid-launch: ldc is 2, but a column of that matrix has 4") {
  Blas h;
  Array a(24), b(12), c(8);
  cublasSgemm(h, N, N, 4, 2, 6, &one, a, 4, b, 6, &zero, c, 2);  // <--
  c.at(0);
}

SCENARIO(statusHeeded, "caution: fails with CUBLAS_STATUS_NOT_SUPPORTED") {
  Blas h;
  Array a(16), c(16);
  if (cublasSgemmEx(h, N, N, 4, 4, 4, &one, a, CUDA_R_16F, 4, a, CUDA_R_32F, 4, &one, c, CUDA_R_32F, 4)) {  // <--
    cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &one, c, 4);
  }
  CHECK(c.at(0) == 5 && cudaGetLastError() == cudaSuccess);
}

SCENARIO(destroyedHandle, "use-after-free: where it was destroyed") {
  Array x(8);
  cublasHandle_t h;
  cublasCreate(&h);
  cublasDestroy(h);
  cublasSscal(h, 8, &one, x, 1);  // <--
}

SCENARIO(handleNeverMade, "uninitialized-read: was never created") {
  Array x(8);
  cublasSscal((cublasHandle_t)&x, 8, &one, x, 1);  // <--
}

SCENARIO(destroyedStream, "invalid-launch: does not exist") {
  Blas h;
  Array x(8);
  cublasSetStream(h, Stream());
  cublasSscal(h, 8, &one, x, 1);  // <--
}

// Contents.

SCENARIO(freedInput, "use-after-free: cublasScopy") {
  Blas h;
  Array y(8);
  float* x = Array(8);
  cublasScopy(h, 8, x, 1, y, 1);  // <--
}

SCENARIO(addsToUnsetOutput, "uninitialized-read: Unless beta is 0") {
  Blas h;
  Array a(16), c(16, kUnset);
  cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &one, c, 4);  // <--
}

SCENARIO(unsetManagedInput, "uninitialized-read: Part of this array has been written") {
  Blas h;
  float *x, sum;
  cudaMallocManaged(&x, 32);
  for (int i = 0; i < 7; ++i) x[i] = 1;
  cublasSasum(h, 8, x, 1, &sum);  // <--
  cudaFree(x);
}

SCENARIO(otherTriangleUnset, "clean") {
  Blas h;
  Array x(4), c(16, kUnset), y(4, kUnset);
  cublasSsyrk(h, CUBLAS_FILL_MODE_LOWER, N, 4, 1, &one, x, 4, &zero, c, 4);
  cublasSsymv(h, CUBLAS_FILL_MODE_LOWER, 4, &one, c, 4, x, 1, &zero, y, 1);
  CHECK(y.at(0) == 4);
}

SCENARIO(wrongTriangle, "uninitialized-read: cublasSsymv reads") {
  Blas h;
  Array x(4), c(16, kUnset), y(4, kUnset);
  cublasSsyrk(h, CUBLAS_FILL_MODE_LOWER, N, 4, 1, &one, x, 4, &zero, c, 4);
  cublasSsymv(h, CUBLAS_FILL_MODE_UPPER, 4, &one, c, 4, x, 1, &zero, y, 1);  // <--
}

SCENARIO(unsetIsOnlyCopied, "uninitialized-read: cublasSnrm2 reads") {
  Blas h;
  Array x(8, kUnset), y(8);
  float norm;
  cudaMemset(x, 0, 16);
  cublasScopy(h, 8, x, 1, y, 1);
  cublasSnrm2(h, 4, y, 1, &norm);
  cublasSnrm2(h, 5, y, 1, &norm);  // <--
}

SCENARIO(productInPlace, "data-race: also reads it as part of A") {
  Blas h;
  Array a(16), b(16);
  cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, b, 4, &zero, a, 4);  // <--
}

SCENARIO(blocksOfOneMatrix, "clean") {
  Blas h;
  Array a(16);
  cublasSgemm(h, N, N, 2, 2, 2, &one, a + 2, 4, a + 8, 4, &one, a + 10, 4);
  cublasSaxpy(h, 16, &one, a, 1, a, 1);
  CHECK(a.at(15) == 6);
}

SCENARIO(shiftedInPlace, "data-race: also reads it as part of x") {
  Blas h;
  Array a(16);
  cublasScopy(h, 15, a, 1, a + 1, 1);  // <--
}

SCENARIO(batchWithOneOutput, "data-race: several of its results to one place") {
  Blas h;
  Array a(8), c(4);
  cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &one, a, 2, 4, a, 2, 4, &zero, c, 2, 0, 2);  // <--
}

SCENARIO(sameProductOnNewData, "clean") {
  Blas h;
  Array a(16), c(16);
  for (int round = 0; round < 5; ++round) {
    if (round == 2) fill<<<1, 16>>>(a);
    if (round == 4) cudaMemset(c, 0, 64);
    cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &zero, c, 4);
    CHECK(c.at(5) == (round < 2 ? 4 : 16));
  }
}

// Order.

SCENARIO(handleLeftInDefaultStream, "missing-sync: cublasSscal") {
  Blas h;
  Array x(8);
  Stream stream;
  fill<<<1, 8, 0, stream>>>(x);
  cublasSscal(h, 8, &one, x, 1);  // <--
}

SCENARIO(handleInTheKernelsStream, "clean") {
  Blas h;
  Array x(8, kUnset);
  Stream stream;
  float sum;
  cublasSetStream(h, stream);
  fill<<<1, 8, 0, stream>>>(x);
  cublasSasum(h, 8, x, 1, &sum);
  CHECK(sum == 16 && x.at(0) == 2);
}

SCENARIO(hostDoesNotWait, "missing-sync: cublasScopy") {
  Blas h;
  Array x(8);
  float* y;
  cudaMallocManaged(&y, 32);
  cublasScopy(h, 8, x, 1, y, 1);
  std::printf("%g\n", y[3]);  // <--
  cudaFree(y);
}

SCENARIO(alphaNotYetWritten, "missing-sync: the kernel fill") {
  Blas h;
  Array x(8);
  float* alpha;
  cudaMallocManaged(&alpha, 4);
  fill<<<1, 1>>>(alpha);
  cublasSscal(h, 8, alpha, x, 1);  // <--
  cudaFree(alpha);
}

SCENARIO(timedWithoutWaiting, "caution: cublasSscal") {
  Blas h;
  Array x(8);
  const auto start = std::chrono::steady_clock::now();
  cublasSscal(h, 8, &one, x, 1);
  CHECK(std::chrono::steady_clock::now() >= start);  // <--
}

SCENARIO(biasTooShort, "out-of-bounds: cublasLtMatmul reads bias") {
  Array a(16), d(16), bias(3);
  cublasLtHandle_t h;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t square;
  const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_BIAS;
  cublasLtCreate(&h);
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias.p, sizeof bias.p);
  cublasLtMatrixLayoutCreate(&square, CUDA_R_32F, 4, 4, 4);
  cublasLtMatmul(h, product, &one, a, square, a, square, &zero, d, square, d, square, nullptr, nullptr, 0, 0);  // <--
}

// cuRAND.

struct Random {
  curandGenerator_t generator;
  explicit Random(bool onHost = false, curandRngType_t type = CURAND_RNG_PSEUDO_DEFAULT) {
    (onHost ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type);
  }
  ~Random() { curandDestroyGenerator(generator); }
  operator curandGenerator_t() const { return generator; }
};

SCENARIO(numbersIntoHostMemory, "host-pointer-on-device: outputPtr") {
  float x[8];
  curandGenerateUniform(Random(), x, 8);  // <--
}

SCENARIO(hostGeneratorIntoDevice, "device-pointer-on-host: curandCreateGeneratorHost") {
  curandGenerateUniform(Random(true), Array(8), 8);  // <--
}

SCENARIO(hostGeneratorOverruns, "out-of-bounds: writes 128 bytes") {
  std::vector<float> x(8);
  curandGenerateUniform(Random(true), x.data(), 32);  // <--
}

SCENARIO(negativeCount, "out-of-bounds: counts elements") {
  curandGenerateUniform(Random(), Array(8), -1);  // <--
}

SCENARIO(oddCountOfNormals, "invalid-launch: in pairs") {
  Array x(7, kUnset);
  curandGenerateNormal(Random(), x, 7, 0, 1);  // <--
  CHECK(x.at(0) != 100);
}

SCENARIO(twistersAgreeOnHostAndDevice, "clean") {
  Array x(9, kUnset);
  float* host = (float*)malloc(36);
  curandGenerateNormal(Random(false, CURAND_RNG_PSEUDO_MTGP32), x, 9, 0, 1);
  curandGenerateNormal(Random(true, CURAND_RNG_PSEUDO_MTGP32), host, 9, 0, 1);
  CHECK(host[8] != 0 && std::fabs(host[8] - x.at(8)) < 1e-5);
  free(host);
}

SCENARIO(poissonHasItsMeanAndVariance, "clean") {
  std::vector<unsigned> counts(n);
  Random generator(true);
  for (const double mean : {0.5, 30.0, 1e6}) {
    curandGeneratePoisson(generator, counts.data(), n, mean);
    double off = 0, squares = 0;
    for (const unsigned count : counts) off += count - mean, squares += (count - mean) * (count - mean);
    CHECK(std::fabs(off / n) < 4 * std::sqrt(mean / n) && std::fabs(squares / n / mean - 1) < 0.15);
  }
}

// cuFFT.

SCENARIO(spectrumTooShort, "out-of-bounds: n / 2 + 1") {
  Array signal(16), spectrum(16);
  cufftHandle plan;
  cufftPlan1d(&plan, 16, CUFFT_R2C, 1);
  cufftExecR2C(plan, signal, spectrum.complex());  // <--
}

SCENARIO(inPlaceWithPadding, "clean") {
  Array data(2 * 18, kUnset), ones(16);
  cufftHandle plan;
  for (int row = 0; row < 2; ++row) cudaMemcpy(data + 18 * row, ones, 64, cudaMemcpyDeviceToDevice);
  cufftPlan2d(&plan, 2, 16, CUFFT_R2C);
  cufftExecR2C(plan, data, data.complex());
  cufftDestroy(plan);
  CHECK(data.at(0) == 32 && data.at(35) == 0);
}

SCENARIO(planByDataTypes, "clean") {
  Array signal(16), spectrum(18, kUnset);
  cufftHandle plan;
  long long length = 16;
  size_t work;
  cufftCreate(&plan);
  cufftXtMakePlanMany(plan, 1, &length, nullptr, 1, 1, CUDA_R_32F, nullptr, 1, 1, CUDA_C_32F, 1, &work, CUDA_C_32F);
  cufftXtExec(plan, signal, spectrum, CUFFT_FORWARD);
  CHECK(spectrum.at(0) == 16 && spectrum.at(17) == 0);
}

SCENARIO(planOfAnotherType, "invalid-launch: another type of transform") {
  Array signal(18), spectrum(18);
  cufftHandle plan;
  cufftPlan1d(&plan, 16, CUFFT_R2C, 1);
  cufftExecC2R(plan, spectrum.complex(), signal);  // <--
}

SCENARIO(destroyedPlan, "use-after-free: the plan that cufftExecC2C is given") {
  Array data(32);
  cufftHandle plan;
  cufftPlan1d(&plan, 16, CUFFT_C2C, 1);
  cufftDestroy(plan);
  cufftExecC2C(plan, data.complex(), data.complex(), CUFFT_FORWARD);  // <--
}

SCENARIO(transformBesideItsInput, "missing-sync: cufftExecC2C") {
  Array data(32);
  Stream stream;
  cufftHandle plan;
  curandGenerator_t generator;
  cufftPlan1d(&plan, 16, CUFFT_C2C, 1);
  cufftSetStream(plan, stream);
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(generator, data, 32);
  cufftExecC2C(plan, data.complex(), data.complex(), CUFFT_FORWARD);  // <--
}

SCENARIO(capturedAndReplayed, "clean") {
  Blas h;
  Random generator;
  Array x(8), numbers(8, kUnset);
  Stream stream;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  float alpha = 3;
  cublasSetStream(h, stream), curandSetStream(generator, stream);
  curandGenerateUniform(generator, numbers, 8);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cublasSscal(h, 8, &alpha, x, 1);
  curandGenerateUniform(generator, numbers, 8);
  cudaStreamEndCapture(stream, &graph);
  alpha = 0;
  cudaGraphInstantiate(&replay, graph, 0);
  for (const unsigned bits : {0x78603ef1, 0x7b6f4adb}) {  // the card's
    cudaGraphLaunch(replay, stream);
    cudaStreamSynchronize(stream);
    CHECK(numbers.at(0) == bits * 0x1p-32f);
  }
  CHECK(x.at(0) == 9);
  cudaGraphExecDestroy(replay), cudaGraphDestroy(graph);
}
