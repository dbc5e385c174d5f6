// cuBLAS's routines on a matrix and vectors.
#include <algorithm>

#include "cuda/libraries/stand_ins/blas_call.h"

namespace gridstride::library {
namespace {

// A band is stored with each diagonal in a row, and the main one in row `above`.
Operand banded(Operand matrix, Size above) {
  matrix.start = above;
  matrix.step[1] -= 1;
  return matrix;
}

Operand bandedTriangle(const Operand& matrix, int fill, int diagonal, Size width) {
  return banded(triangle(matrix, fill, diagonal, width), fill == kLower ? 0 : width);
}

Operand packedTriangle(const BlasCall& call, Word address, Size n, int fill, int diagonal = 0,
                       int operation = kPlain) {
  Operand matrix = triangle(call.matrix("AP", address, n, n, n, operation), fill, diagonal);
  matrix.packed = true;
  return matrix;
}

// y = alpha A x + beta y. With no rows or no columns it leaves y alone.
void timesVector(BlasCall& call, const Operand& a, Word alpha, Word x, Size incx, Word beta, Word y,
                 Size incy) {
  const Size rows = a.extent[a.transposed], columns = a.extent[1 - a.transposed];
  call.scalar(kAlpha, alpha);
  call.scalar(kBeta, beta);
  call.product(a, call.vector("x", x, columns, incx), call.vector("y", y, rows, incy));
  if (columns == 0) call.job.batch = 0;
}

Operand general(const BlasCall& call, int trans, Size m, Size n, Word a, Size lda) {
  return call.matrix("A", a, trans == kPlain ? m : n, trans == kPlain ? n : m, lda, trans);
}

void gemv(BlasCall& call, int trans, Size m, Size n, Word alpha, Word a, Size lda, Word x,
          Size incx, Word beta, Word y, Size incy) {
  call.choice(0, "trans", trans, kAdjoint);
  call.leading(0, "lda", lda, m);
  timesVector(call, general(call, trans, m, n, a, lda), alpha, x, incx, beta, y, incy);
}

void gemvListed(BlasCall& call, int trans, Size m, Size n, Word alpha, Word a, Size lda, Word x,
                Size incx, Word beta, Word y, Size incy, Size batch) {
  gemv(call, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
  call.listed(0, batch);
}

void gemvStrided(BlasCall& call, int trans, Size m, Size n, Word alpha, Word a, Size lda,
                 long long strideA, Word x, Size incx, long long strideX, Word beta, Word y,
                 Size incy, long long strideY, Size batch) {
  gemv(call, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
  call.strided(0, batch, strideA, strideX, strideY);
}

void gbmv(BlasCall& call, int trans, Size m, Size n, Size kl, Size ku, Word alpha, Word a, Size lda,
          Word x, Size incx, Word beta, Word y, Size incy) {
  call.choice(1, "trans", trans, kAdjoint);
  call.count(2, "m", m);
  call.count(3, "n", n);
  call.count(4, "kl", kl);
  call.count(5, "ku", ku);
  call.leading(8, "lda", lda, Word(kl) + ku + 1);
  call.increment(10, "incx", incx);
  call.increment(13, "incy", incy);
  Operand band = banded(general(call, trans, m, n, a, lda), ku);
  band.below = std::min(kl, Operand::kWhole);
  band.above = std::min(ku, Operand::kWhole);
  timesVector(call, band, alpha, x, incx, beta, y, incy);
}

void mirroredTimesVector(BlasCall& call, int uplo, Size n, Operand a, Word alpha, Word x, Size incx,
                         Word beta, Word y, Size incy) {
  call.choice(0, "uplo", uplo);
  call.count(0, "n", n);
  call.increment(0, "incx", incx);
  call.increment(0, "incy", incy);
  a.mirror = call.mirror();
  timesVector(call, a, alpha, x, incx, beta, y, incy);
}

void symv(BlasCall& call, int uplo, Size n, Word alpha, Word a, Size lda, Word x, Size incx,
          Word beta, Word y, Size incy) {
  const Operand half = triangle(call.matrix("A", a, n, n, lda), uplo);
  mirroredTimesVector(call, uplo, n, half, alpha, x, incx, beta, y, incy);
  call.leading(0, "lda", lda, n);
}

void sbmv(BlasCall& call, int uplo, Size n, Size k, Word alpha, Word a, Size lda, Word x, Size incx,
          Word beta, Word y, Size incy) {
  const Operand half = bandedTriangle(call.matrix("A", a, n, n, lda), uplo, 0, k);
  mirroredTimesVector(call, uplo, n, half, alpha, x, incx, beta, y, incy);
  call.count(3, "k", k);
  call.leading(6, "lda", lda, Word(k) + 1);
}

void spmv(BlasCall& call, int uplo, Size n, Word alpha, Word a, Word x, Size incx, Word beta,
          Word y, Size incy) {
  mirroredTimesVector(call, uplo, n, packedTriangle(call, a, n, uplo), alpha, x, incx, beta, y,
                      incy);
}

// x = A x or, to solve, the inverse.
void byTriangle(BlasCall& call, Routine routine, int uplo, int trans, int diag, Size n,
                const Operand& a, Word x, Size incx) {
  call.choice(1, "uplo", uplo);
  call.choice(2, "trans", trans, kAdjoint);
  call.choice(3, "diag", diag);
  call.count(4, "n", n);
  call.job.routine = routine;
  call[kA] = a;
  call[kB] = call[kOut] = call.vector("x", x, n, incx);
  call[kB].inPlace = true;
}

template <Routine kRoutine>
void wholeTriangle(BlasCall& call, int uplo, int trans, int diag, Size n, Word a, Size lda, Word x,
                   Size incx) {
  const Operand half = triangle(call.matrix("A", a, n, n, lda, trans), uplo, diag);
  byTriangle(call, kRoutine, uplo, trans, diag, n, half, x, incx);
  call.leading(6, "lda", lda, n);
  call.increment(8, "incx", incx);
}

template <Routine kRoutine>
void triangleInBand(BlasCall& call, int uplo, int trans, int diag, Size n, Size k, Word a, Size lda,
                    Word x, Size incx) {
  const Operand half = bandedTriangle(call.matrix("A", a, n, n, lda, trans), uplo, diag, k);
  byTriangle(call, kRoutine, uplo, trans, diag, n, half, x, incx);
  call.count(5, "k", k);
  call.leading(7, "lda", lda, Word(k) + 1);
  call.increment(9, "incx", incx);
}

template <Routine kRoutine>
void trianglePacked(BlasCall& call, int uplo, int trans, int diag, Size n, Word a, Word x,
                    Size incx) {
  byTriangle(call, kRoutine, uplo, trans, diag, n, packedTriangle(call, a, n, uplo, diag, trans), x,
             incx);
  call.increment(7, "incx", incx);
}

// A += alpha x y'.
void addOuterProduct(BlasCall& call, Word alpha, Word x, Size incx, Operand y, const Operand& a) {
  call.increment(5, "incx", incx);
  call.increment(7, "incy", y.step[0]);
  y.transposed = true;
  y.conjugated = call.conjugates;
  call.scalar(kAlpha, alpha);
  call.product(call.vector("x", x, a.extent[0], incx), y, a);
}

void ger(BlasCall& call, Size m, Size n, Word alpha, Word x, Size incx, Word y, Size incy, Word a,
         Size lda) {
  call.count(1, "m", m);
  call.count(2, "n", n);
  addOuterProduct(call, alpha, x, incx, call.vector("y", y, n, incy),
                  call.matrix("A", a, m, n, lda));
  call.leading(9, "lda", lda, m);
}

// With no y, it is x again.
void updateTriangle(BlasCall& call, int uplo, Size n, Word alpha, Word x, Size incx,
                    const Operand* y, Operand a) {
  call.choice(1, "uplo", uplo);
  call.count(2, "n", n);
  a.mirror = call.mirror();
  addOuterProduct(call, alpha, x, incx, y != nullptr ? *y : call.vector("x", x, n, incx), a);
  call.job.twice = y != nullptr;
  if (y == nullptr && call.conjugates) call[kAlpha].type = realOf(call.type);
}

void syr(BlasCall& call, int uplo, Size n, Word alpha, Word x, Size incx, Word a, Size lda) {
  updateTriangle(call, uplo, n, alpha, x, incx, nullptr,
                 triangle(call.matrix("A", a, n, n, lda), uplo));
  call.leading(7, "lda", lda, n);
}

void spr(BlasCall& call, int uplo, Size n, Word alpha, Word x, Size incx, Word a) {
  updateTriangle(call, uplo, n, alpha, x, incx, nullptr, packedTriangle(call, a, n, uplo));
}

void syr2(BlasCall& call, int uplo, Size n, Word alpha, Word x, Size incx, Word y, Size incy,
          Word a, Size lda) {
  const Operand second = call.vector("y", y, n, incy);
  updateTriangle(call, uplo, n, alpha, x, incx, &second,
                 triangle(call.matrix("A", a, n, n, lda), uplo));
  call.leading(9, "lda", lda, n);
}

void spr2(BlasCall& call, int uplo, Size n, Word alpha, Word x, Size incx, Word y, Size incy,
          Word a) {
  const Operand second = call.vector("y", y, n, incy);
  updateTriangle(call, uplo, n, alpha, x, incx, &second, packedTriangle(call, a, n, uplo));
}

}  // namespace

GRIDSTRIDE_EVERY_TYPE(gemv_v2, gemv)
GRIDSTRIDE_EVERY_TYPE(gemvBatched, gemvListed)
GRIDSTRIDE_EVERY_TYPE(gemvStridedBatched, gemvStrided)
GRIDSTRIDE_EVERY_TYPE(gbmv_v2, gbmv)
GRIDSTRIDE_EVERY_TYPE(symv_v2, symv)
GRIDSTRIDE_EVERY_TYPE(trmv_v2, wholeTriangle<Routine::Product>)
GRIDSTRIDE_EVERY_TYPE(trsv_v2, wholeTriangle<Routine::Solve>)
GRIDSTRIDE_EVERY_TYPE(tbmv_v2, triangleInBand<Routine::Product>)
GRIDSTRIDE_EVERY_TYPE(tbsv_v2, triangleInBand<Routine::Solve>)
GRIDSTRIDE_EVERY_TYPE(tpmv_v2, trianglePacked<Routine::Product>)
GRIDSTRIDE_EVERY_TYPE(tpsv_v2, trianglePacked<Routine::Solve>)
GRIDSTRIDE_EVERY_TYPE(syr_v2, syr)
GRIDSTRIDE_EVERY_TYPE(syr2_v2, syr2)
GRIDSTRIDE_REAL(sbmv_v2, sbmv)
GRIDSTRIDE_REAL(spmv_v2, spmv)
GRIDSTRIDE_REAL(ger_v2, ger)
GRIDSTRIDE_REAL(spr_v2, spr)
GRIDSTRIDE_REAL(spr2_v2, spr2)
GRIDSTRIDE_COMPLEX(geru_v2, ger, false)
GRIDSTRIDE_COMPLEX(gerc_v2, ger, true)
GRIDSTRIDE_COMPLEX(hemv_v2, symv, true)
GRIDSTRIDE_COMPLEX(hbmv_v2, sbmv, true)
GRIDSTRIDE_COMPLEX(hpmv_v2, spmv, true)
GRIDSTRIDE_COMPLEX(her_v2, syr, true)
GRIDSTRIDE_COMPLEX(her2_v2, syr2, true)
GRIDSTRIDE_COMPLEX(hpr_v2, spr, true)
GRIDSTRIDE_COMPLEX(hpr2_v2, spr2, true)

}  // namespace gridstride::library
