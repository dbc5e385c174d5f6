// Arithmetic on f16 and bf16, alone or in pairs: done in double precision and rounded once.
#include "device/ops/reals.h"
#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

using Operands = std::array<double, 3>;
using Formula = double (*)(const Operands&, Flags);

double halfSum(const Operands& x, Flags) { return fusedToOdd(x[0], 1, x[1]); }
double subtract(const Operands& x, Flags) { return fusedToOdd(x[1], -1, x[0]); }
double multiplyHalf(const Operands& x, Flags) { return x[0] * x[1]; }
double fuse(const Operands& x, Flags) { return fusedToOdd(x[0], x[1], x[2]); }
double negateHalf(const Operands& x, Flags) { return -x[0]; }
double absoluteHalf(const Operands& x, Flags) { return std::abs(x[0]); }
double minimumHalf(const Operands& x, Flags flags) { return extreme(x[0], x[1], false, flags); }
double maximumHalf(const Operands& x, Flags flags) { return extreme(x[0], x[1], true, flags); }

[[gnu::noinline]] void computeElements(Formula formula, int inputs, const Plane* const* in,
                                       Plane* out, LaneMask active, Flags flags) {
  const Type type = flags.type();
  forEachLane(active, [&](int lane) {
    U32 result = 0;
    for (unsigned shift = 0; shift < widthOf(type); shift += 16) {
      Operands operands{};
      for (int k = 0; k < inputs; ++k)
        operands[k] = realOf(in[k]->lane[lane] >> shift, type, flags);
      result |= bitsOf(formula(operands, flags), type, flags) << shift;
    }
    out->lane[lane] = result;
  });
}

template <Formula kFormula, int kInputs>
void elementwise(const Plane* const* in, Plane* out, LaneMask active, U32 flags) {
  computeElements(kFormula, kInputs, in, out, active, {flags});
}

// A tensor map can fill what lies outside its tensor with a NaN of its own, which this takes for 0.
void fuseUnlessOutside(const Plane* const* in, Plane* out, LaneMask active, U32 flags) {
  constexpr U32 kOutside = 0x7ff7;
  elementwise<fuse, 3>(in, out, active, flags);
  forEachLane(active, [&](int lane) {
    for (const unsigned shift : {0, 16}) {
      const auto isOutside = [&](int k) {
        return (in[k]->lane[lane] >> shift & 0x7fff) == kOutside;
      };
      if (isOutside(0) || isOutside(1)) out->lane[lane] &= ~(0xffffU << shift);
    }
  });
}

constexpr TypeSet kHalves = kHalf | kHalfPair;

// clang-format off
constexpr Row kHalfRows[] = {
    {"add", "t=tt", kHalves, elementwise<halfSum, 2>, {.options = kFlush | kSaturate, .flops = 1}},
    {"sub", "t=tt", kHalves, elementwise<subtract, 2>, {.options = kFlush | kSaturate, .flops = 1}},
    {"mul", "t=tt", kHalves, elementwise<multiplyHalf, 2>, {.options = kFlush | kSaturate, .flops = 1}},
    {"fma", "t=ttt", kHalves, elementwise<fuse, 3>,
     {.options = kFlush | kSaturate | kRelu, .flops = 2}},
    {"fma.oob", "t=ttt", kHalves, fuseUnlessOutside, {.options = kRelu, .flops = 2}},
    {"neg", "t=t", kHalves, elementwise<negateHalf, 1>, {.options = kFlush}},
    {"abs", "t=t", kHalves, elementwise<absoluteHalf, 1>, {.options = kFlush}},
    {"min", "t=tt", kHalves, elementwise<minimumHalf, 2>,
     {.options = kFlush | kKeepNan | kXorSign, .flops = 1}},
    {"max", "t=tt", kHalves, elementwise<maximumHalf, 2>,
     {.options = kFlush | kKeepNan | kXorSign, .flops = 1}},
};
// clang-format on
const Registered kHalfTable{kHalfRows};

}  // namespace
}  // namespace gridstride::ops
