// cuBLAS's general product, in all its forms.
#include "cuda/libraries/stand_ins/blas_gemm.h"

#include <algorithm>

#include "cuda/libraries/stand_ins/blas_call.h"

namespace gridstride::library {
namespace {

// The values of cublasComputeType_t. Each of the first four has a pedantic twin after it.
constexpr int kIn16F = 64, kIn32F = 68, kIn64F = 70, kIn32I = 72;
constexpr int kFast16F = 74, kFast16BF = 75, kFastTf32 = 77, kEmulated32F = 78, kEmulated64F = 79;

// Old programs give a cudaDataType.
int computeTypeOf(int given) {
  switch (realOf(numberOf(given))) {
    case Number::Half: return kIn16F;
    case Number::Float: return kIn32F;
    case Number::Double: return kIn64F;
    case Number::Int32: return kIn32I;
    default: return given;
  }
}

bool allowsTf32(const BlasHandle& settings) {
  constexpr int kTensorOp = 1, kTf32 = 3, kModeBits = 15;
  const int mode = settings.mathMode & kModeBits;
  return mode == kTensorOp || mode == kTf32;
}

// cuBLAS looks at alpha only to excuse a null pointer, so this does no more.
bool isZeroOnHost(const Operand& scalar) {
  const auto* bytes = reinterpret_cast<const char*>(scalar.address);
  return scalar.lies == Lies::OnHost && bytes != nullptr &&
         std::all_of(bytes, bytes + sizeOf(scalar.type), [](char byte) { return byte == 0; });
}

struct GemmMatrix {
  Word address;
  Size leading;
  Number type;
};

void multiplyMatrices(BlasCall& call, int transa, int transb, Size m, Size n, Size k, Word alpha,
                      GemmMatrix a, GemmMatrix b, Word beta, GemmMatrix c, int computeType) {
  const int types = call.type == Number::None ? 1 : 0;  // each is a parameter, and moves the rest
  call.choice(1, "transa", transa, kAdjoint);
  call.choice(2, "transb", transb, kAdjoint);
  call.count(3, "m", m);
  call.count(4, "n", n);
  call.count(5, "k", k);
  call.leading(8 + types, "lda", a.leading, transa == kPlain ? m : k);
  call.leading(10 + 2 * types, "ldb", b.leading, transb == kPlain ? k : n);
  call.leading(13 + 3 * types, "ldc", c.leading, m);
  call.product(call.matrix("A", a.address, m, k, a.leading, transa),
               call.matrix("B", b.address, k, n, b.leading, transb),
               call.matrix("C", c.address, m, n, c.leading));
  call[kA].type = a.type;
  call[kB].type = b.type;
  call[kC].type = call[kOut].type = c.type;

  computeType = computeTypeOf(computeType);
  if (computeType == kIn32F && allowsTf32(call.settings)) computeType = kFastTf32;
  const auto arithmetic = arithmeticOf(computeType, a.type, b.type, c.type);
  const bool inWords = (a.address | a.leading | b.address | b.leading) % 4 == 0;
  if (!arithmetic || (c.type == Number::Int32 && !inWords)) return call.refuseTypes();
  call.job.sums = arithmetic->sums;
  call.scalar(kAlpha, alpha, arithmetic->scalar);
  call.scalar(kBeta, beta, arithmetic->scalar);
  call[kAlpha].untyped = call[kBeta].untyped = types;
}

// After the batch is known, since an empty one needs no matrices.
void requirePointers(BlasCall& call) {
  if (call.job.batch == 0 || call[kOut].extent[0] == 0 || call[kOut].extent[1] == 0) return;
  call.require(call[kOut].address != 0, 0, "C", 0);
  for (const Slot slot : {kA, kB}) {
    const Operand& input = call[slot];
    call.require(input.address != 0 || input.extent[0] == 0 || input.extent[1] == 0 ||
                     isZeroOnHost(call[kAlpha]),
                 0, input.name.data(), 0);
  }
}

int computeTypeFor(Number type) {
  if (type == Number::Half) return kIn16F;
  return realOf(type) == Number::Float ? kIn32F : kIn64F;
}

void multiplyAlike(BlasCall& call, int transa, int transb, Size m, Size n, Size k, Word alpha,
                   Word a, Size lda, Word b, Size ldb, Word beta, Word c, Size ldc) {
  const Number type = call.type;
  multiplyMatrices(call, transa, transb, m, n, k, alpha, {a, lda, type}, {b, ldb, type}, beta,
                   {c, ldc, type}, computeTypeFor(type));
}

void gemm(BlasCall& call, int transa, int transb, Size m, Size n, Size k, Word alpha, Word a,
          Size lda, Word b, Size ldb, Word beta, Word c, Size ldc) {
  multiplyAlike(call, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  requirePointers(call);
}

void gemmListed(BlasCall& call, int transa, int transb, Size m, Size n, Size k, Word alpha, Word a,
                Size lda, Word b, Size ldb, Word beta, Word c, Size ldc, Size batch) {
  multiplyAlike(call, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  call.listed(14, batch);
  requirePointers(call);
}

void gemmStrided(BlasCall& call, int transa, int transb, Size m, Size n, Size k, Word alpha, Word a,
                 Size lda, long long strideA, Word b, Size ldb, long long strideB, Word beta,
                 Word c, Size ldc, long long strideC, Size batch) {
  multiplyAlike(call, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  call.strided(14, batch, strideA, strideB, strideC);
  requirePointers(call);
}

void gemmEx(BlasCall& call, int transa, int transb, Size m, Size n, Size k, Word alpha, Word a,
            int aType, Size lda, Word b, int bType, Size ldb, Word beta, Word c, int cType,
            Size ldc, int computeType, int /*algorithm*/) {
  multiplyMatrices(call, transa, transb, m, n, k, alpha, {a, lda, numberOf(aType)},
                   {b, ldb, numberOf(bType)}, beta, {c, ldc, numberOf(cType)}, computeType);
  requirePointers(call);
}

void sgemmEx(BlasCall& call, int transa, int transb, Size m, Size n, Size k, Word alpha, Word a,
             int aType, Size lda, Word b, int bType, Size ldb, Word beta, Word c, int cType,
             Size ldc) {
  multiplyMatrices(call, transa, transb, m, n, k, alpha, {a, lda, numberOf(aType)},
                   {b, ldb, numberOf(bType)}, beta, {c, ldc, numberOf(cType)}, kIn32F);
  requirePointers(call);
}

void gemmStridedEx(BlasCall& call, int transa, int transb, Size m, Size n, Size k, Word alpha,
                   Word a, int aType, Size lda, long long strideA, Word b, int bType, Size ldb,
                   long long strideB, Word beta, Word c, int cType, Size ldc, long long strideC,
                   Size batch, int computeType, int /*algorithm*/) {
  multiplyMatrices(call, transa, transb, m, n, k, alpha, {a, lda, numberOf(aType)},
                   {b, ldb, numberOf(bType)}, beta, {c, ldc, numberOf(cType)}, computeType);
  call.strided(17, batch, strideA, strideB, strideC);
  requirePointers(call);
}

void gemmListedEx(BlasCall& call, int transa, int transb, Size m, Size n, Size k, Word alpha,
                  Word a, int aType, Size lda, Word b, int bType, Size ldb, Word beta, Word c,
                  int cType, Size ldc, Size batch, int computeType, int algorithm) {
  gemmStridedEx(call, transa, transb, m, n, k, alpha, a, aType, lda, 0, b, bType, ldb, 0, beta, c,
                cType, ldc, 0, batch, computeType, algorithm);
  call.listed(17, 1);
}

}  // namespace

std::optional<Arithmetic> arithmeticOf(int computeType, Number a, Number b, Number c) {
  using enum Number;
  const auto given = [&](bool exists, Number scalar, Sums sums) {
    return exists && a == b ? std::optional(Arithmetic{scalar, sums}) : std::nullopt;
  };
  const bool fast = computeType == kFast16F || computeType == kFast16BF || computeType == kFastTf32;
  if (fast || computeType == kEmulated32F || computeType / 2 == kIn32F / 2) {
    const bool narrow = a == Half || a == Bfloat16;
    // A card takes TF32 for each of the fast types.
    return given(a == c ? narrow || realOf(a) == Float : c == Float && (narrow || a == Int8),
                 isComplex(a) ? ComplexFloat : Float,
                 fast && a == Float ? Sums::Tf32 : Sums::Float);
  }
  if (computeType == kEmulated64F || computeType / 2 == kIn64F / 2) {
    return given(a == c && realOf(a) == Double, a, Sums::Double);
  }
  if (computeType / 2 == kIn16F / 2) return given(a == Half && c == Half, Half, Sums::Half);
  return given(computeType / 2 == kIn32I / 2 && a == Int8 && c == Int32, Int32, Sums::Double);
}

GRIDSTRIDE_EVERY_TYPE(gemm_v2, gemm)
GRIDSTRIDE_EVERY_TYPE(gemmBatched, gemmListed)
GRIDSTRIDE_EVERY_TYPE(gemmStridedBatched, gemmStrided)
GRIDSTRIDE_COMPLEX(gemm3m, gemm, false)
GRIDSTRIDE_BLAS(Hgemm, gemm, Half, false)
GRIDSTRIDE_BLAS(HgemmBatched, gemmListed, Half, false)
GRIDSTRIDE_BLAS(HgemmStridedBatched, gemmStrided, Half, false)
GRIDSTRIDE_BLAS(SgemmEx, sgemmEx, Float, false)
GRIDSTRIDE_BLAS(GemmEx, gemmEx, None, false)
GRIDSTRIDE_BLAS(GemmBatchedEx, gemmListedEx, None, false)
GRIDSTRIDE_BLAS(GemmStridedBatchedEx, gemmStridedEx, None, false)

}  // namespace gridstride::library
