// cuBLAS's routines on vectors. None of them fails for its sizes.
#include "cuda/libraries/stand_ins/blas_call.h"

namespace gridstride::library {
namespace {

void axpy(BlasCall& call, Size n, Word alpha, Word x, Size incx, Word y, Size incy) {
  call.job.routine = Routine::Sum;
  call.scalar(kAlpha, alpha);
  call.product(call.vector("x", x, n, incx), {}, call.vector("y", y, n, incy));
  call[kA].inPlace = true;
}

// It multiplies even by 0, so a NaN stays one.
void scal(BlasCall& call, Size n, Word alpha, Word x, Size incx) {
  call.job.routine = Routine::Sum;
  call.scalar(kAlpha, alpha);
  call[kA] = call[kOut] = call.vector("x", x, incx > 0 ? n : 0, incx);
  call[kA].inPlace = true;
}

void scalByReal(BlasCall& call, Size n, Word alpha, Word x, Size incx) {
  scal(call, n, alpha, x, incx);
  call[kAlpha].type = realOf(call.type);
}

void copyVector(BlasCall& call, Size n, Word x, Size incx, Word y, Size incy) {
  call.job.routine = Routine::Copy;
  call[kA] = call.vector("x", x, n, incx);
  call[kOut] = call.vector("y", y, n, incy);
  call[kA].inPlace = true;
}

void swapVectors(BlasCall& call, Size n, Word x, Size incx, Word y, Size incy) {
  call.job.routine = Routine::Swap;
  call[kA] = call[kOut] = call.vector("x", x, n, incx);
  call[kB] = call[kSecondOut] = call.vector("y", y, n, incy);
  call[kA].inPlace = call[kB].inPlace = true;
}

void rot(BlasCall& call, Size n, Word x, Size incx, Word y, Size incy, Word c, Word s) {
  swapVectors(call, n, x, incx, y, incy);
  call.job.routine = Routine::Rotate;
  call.scalar(kAlpha, c, realOf(call.type));
  call.scalar(kBeta, s);
  call[kAlpha].name = parameterName("c");
  call[kBeta].name = parameterName("s");
}

void rotByReal(BlasCall& call, Size n, Word x, Size incx, Word y, Size incy, Word c, Word s) {
  rot(call, n, x, incx, y, incy, c, s);
  call[kBeta].type = realOf(call.type);
}

void dot(BlasCall& call, Size n, Word x, Size incx, Word y, Size incy, Word result) {
  call[kA] = call.vector("x", x, n, incx);
  call[kA].transposed = true;
  call[kA].conjugated = call.conjugates;
  call[kB] = call.vector("y", y, n, incy);
  call.result(result, call.type);
}

template <Routine kRoutine>
void reduceVector(BlasCall& call, Size n, Word x, Size incx, Word result) {
  call.job.routine = kRoutine;
  call[kA] = call.vector("x", x, incx > 0 ? n : 0, incx);
  const Number place = call.wide ? Number::Int64 : Number::Int32;
  call.result(result, kRoutine >= Routine::Largest ? place : realOf(call.type));
}

}  // namespace

GRIDSTRIDE_EVERY_TYPE(axpy_v2, axpy)
GRIDSTRIDE_EVERY_TYPE(scal_v2, scal)
GRIDSTRIDE_EVERY_TYPE(copy_v2, copyVector)
GRIDSTRIDE_EVERY_TYPE(swap_v2, swapVectors)
GRIDSTRIDE_EVERY_TYPE(rot_v2, rot)
GRIDSTRIDE_REAL(dot_v2, dot)
GRIDSTRIDE_COMPLEX(dotu_v2, dot, false)
GRIDSTRIDE_COMPLEX(dotc_v2, dot, true)
GRIDSTRIDE_BLAS(Csscal_v2, scalByReal, ComplexFloat, false)
GRIDSTRIDE_BLAS(Zdscal_v2, scalByReal, ComplexDouble, false)
GRIDSTRIDE_BLAS(Csrot_v2, rotByReal, ComplexFloat, false)
GRIDSTRIDE_BLAS(Zdrot_v2, rotByReal, ComplexDouble, false)

#define GRIDSTRIDE_REDUCTIONS(ofValue, ofPlace, type)                                \
  GRIDSTRIDE_BLAS(ofValue##nrm2_v2, reduceVector<Routine::Norm>, type, false)        \
  GRIDSTRIDE_BLAS(ofValue##asum_v2, reduceVector<Routine::AbsoluteSum>, type, false) \
  GRIDSTRIDE_BLAS(ofPlace##amax_v2, reduceVector<Routine::Largest>, type, false)     \
  GRIDSTRIDE_BLAS(ofPlace##amin_v2, reduceVector<Routine::Smallest>, type, false)

GRIDSTRIDE_REDUCTIONS(S, Is, Float)
GRIDSTRIDE_REDUCTIONS(D, Id, Double)
GRIDSTRIDE_REDUCTIONS(Sc, Ic, ComplexFloat)
GRIDSTRIDE_REDUCTIONS(Dz, Iz, ComplexDouble)

}  // namespace gridstride::library
