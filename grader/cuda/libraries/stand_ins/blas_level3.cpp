// cuBLAS's routines on matrices, but for the general product.
#include <utility>

#include "cuda/libraries/stand_ins/blas_call.h"

namespace gridstride::library {
namespace {

void symm(BlasCall& call, int side, int uplo, Size m, Size n, Word alpha, Word a, Size lda, Word b,
          Size ldb, Word beta, Word c, Size ldc) {
  const Size size = side == kRight ? n : m;
  call.choice(1, "side", side);
  call.choice(2, "uplo", uplo);
  call.count(3, "m", m);
  call.count(4, "n", n);
  call.leading(7, "lda", lda, size);
  call.leading(9, "ldb", ldb, m);
  call.leading(12, "ldc", ldc, m);
  call.scalar(kAlpha, alpha);
  call.scalar(kBeta, beta);
  call.product(triangle(call.matrix("A", a, size, size, lda), uplo), call.matrix("B", b, m, n, ldb),
               call.matrix("C", c, m, n, ldc));
  call[kA].mirror = call.mirror();
  if (side == kRight) std::swap(call[kA], call[kB]);
}

// One triangle of C = alpha A B' + beta C.
void updateByRank(BlasCall& call, int uplo, int trans, Size n, Size k, Word alpha, Word a, Size lda,
                  Word b, Size ldb, Word beta, Word c, Size ldc, int positionOfLdc) {
  const int mirroring = call.conjugates ? kAdjoint : kTransposed;
  call.choice(1, "uplo", uplo);
  call.choice(2, "trans", trans, kAdjoint);
  call.require(trans == kPlain || trans == mirroring || !isComplex(call.type), 2, "trans", trans);
  call.count(3, "n", n);
  call.count(4, "k", k);
  call.leading(7, "lda", lda, trans == kPlain ? n : k);
  call.leading(9, "ldb", ldb, trans == kPlain ? n : k);
  call.leading(positionOfLdc, "ldc", ldc, n);
  call.scalar(kAlpha, alpha);
  call.scalar(kBeta, beta, call.conjugates ? realOf(call.type) : call.type);
  call.product(call.matrix("A", a, n, k, lda, trans),
               call.matrix("B", b, k, n, ldb, trans == kPlain ? mirroring : kPlain),
               triangle(call.matrix("C", c, n, n, ldc), uplo));
  call[kOut].mirror = call.mirror();
}

void syrk(BlasCall& call, int uplo, int trans, Size n, Size k, Word alpha, Word a, Size lda,
          Word beta, Word c, Size ldc) {
  updateByRank(call, uplo, trans, n, k, alpha, a, lda, a, lda, beta, c, ldc, 10);
  call[kB].name = call[kA].name;
  call[kAlpha].type = call[kBeta].type;
}

template <bool kTwice>
void syr2k(BlasCall& call, int uplo, int trans, Size n, Size k, Word alpha, Word a, Size lda,
           Word b, Size ldb, Word beta, Word c, Size ldc) {
  updateByRank(call, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, 12);
  call.job.twice = kTwice;
}

void trsm(BlasCall& call, int side, int uplo, int trans, int diag, Size m, Size n, Word alpha,
          Word a, Size lda, Word b, Size ldb) {
  const Size size = side == kRight ? n : m;
  call.choice(1, "side", side);
  call.choice(2, "uplo", uplo);
  call.choice(3, "trans", trans, kAdjoint);
  call.choice(4, "diag", diag);
  call.count(5, "m", m);
  call.count(6, "n", n);
  call.leading(9, "lda", lda, size);
  call.leading(11, "ldb", ldb, m);
  call.job.routine = Routine::Solve;
  call.job.onRight = side == kRight;
  call.scalar(kAlpha, alpha);
  const Operand both = call.matrix("B", b, m, n, ldb);
  call.product(triangle(call.matrix("A", a, size, size, lda, trans), uplo, diag), both, both);
  call[kB].inPlace = true;
  call[kC] = {};
}

void trsmListed(BlasCall& call, int side, int uplo, int trans, int diag, Size m, Size n, Word alpha,
                Word a, Size lda, Word b, Size ldb, Size batch) {
  trsm(call, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
  call.listed(12, batch);
}

void trmm(BlasCall& call, int side, int uplo, int trans, int diag, Size m, Size n, Word alpha,
          Word a, Size lda, Word b, Size ldb, Word c, Size ldc) {
  trsm(call, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
  call.leading(13, "ldc", ldc, m);
  call.job.routine = Routine::Product;
  call[kOut] = call.matrix("C", c, m, n, ldc);
  if (side == kRight) std::swap(call[kA], call[kB]);
}

void geam(BlasCall& call, int transa, int transb, Size m, Size n, Word alpha, Word a, Size lda,
          Word beta, Word b, Size ldb, Word c, Size ldc) {
  call.choice(1, "transa", transa, kAdjoint);
  call.choice(2, "transb", transb, kAdjoint);
  call.count(3, "m", m);
  call.count(4, "n", n);
  call.leading(7, "lda", lda, transa == kPlain ? m : n);
  call.leading(10, "ldb", ldb, transb == kPlain ? m : n);
  call.leading(12, "ldc", ldc, m);
  // In place, it cannot move elements.
  call.require(a != c || transa == kPlain, 0, "transa", transa);
  call.require(a != c || lda == ldc, 0, "lda", lda);
  call.require(b != c || transb == kPlain, 0, "transb", transb);
  call.require(b != c || ldb == ldc, 0, "ldb", ldb);
  call.job.routine = Routine::Sum;
  call.scalar(kAlpha, alpha);
  call.scalar(kBeta, beta);
  call.product(call.matrix("A", a, m, n, lda, transa), {}, call.matrix("B", b, m, n, ldb, transb));
  call[kA].inPlace = true;
  call[kOut] = call.matrix("C", c, m, n, ldc);
}

void dgmm(BlasCall& call, int side, Size m, Size n, Word a, Size lda, Word x, Size incx, Word c,
          Size ldc) {
  call.choice(1, "mode", side);
  call.count(2, "m", m);
  call.count(3, "n", n);
  call.leading(5, "lda", lda, m);
  call.leading(9, "ldc", ldc, m);
  call.job.routine = Routine::Diagonal;
  call.job.onRight = side == kRight;
  call[kA] = call.matrix("A", a, m, n, lda);
  call[kA].inPlace = true;
  call[kB] = call.vector("x", x, side == kRight ? n : m, incx);
  call[kOut] = call.matrix("C", c, m, n, ldc);
}

}  // namespace

GRIDSTRIDE_EVERY_TYPE(symm_v2, symm)
GRIDSTRIDE_EVERY_TYPE(syrk_v2, syrk)
GRIDSTRIDE_EVERY_TYPE(syrkx, syr2k<false>)
GRIDSTRIDE_EVERY_TYPE(syr2k_v2, syr2k<true>)
GRIDSTRIDE_EVERY_TYPE(trmm_v2, trmm)
GRIDSTRIDE_EVERY_TYPE(trsm_v2, trsm)
GRIDSTRIDE_EVERY_TYPE(trsmBatched, trsmListed)
GRIDSTRIDE_EVERY_TYPE(geam, geam)
GRIDSTRIDE_EVERY_TYPE(dgmm, dgmm)
GRIDSTRIDE_COMPLEX(hemm_v2, symm, true)
GRIDSTRIDE_COMPLEX(herk_v2, syrk, true)
GRIDSTRIDE_COMPLEX(her2k_v2, syr2k<true>, true)

}  // namespace gridstride::library
