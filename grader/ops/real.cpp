// Single- and double-precision arithmetic whose results IEEE 754 fixes.
#include <cfenv>

#include "ops/reals.h"
#include "ops/table.h"

namespace gridstride::ops {
namespace {

float add32(float a, float b) { return canonical(a + b); }
float subtract32(float a, float b) { return canonical(a - b); }
float multiply32(float a, float b) { return canonical(a * b); }
float fuse32(float a, float b, float c) { return canonical(std::fma(a, b, c)); }
float divide32(float a, float b) { return canonical(a / b); }
float invert32(float a) { return canonical(1 / a); }
float root32(float a) { return canonical(std::sqrt(a)); }
float negate32(float a) { return canonical(-a); }
float absolute32(float a) { return canonical(std::abs(a)); }
float minimum32(float a, float b) { return canonical(lesser(a, b)); }
float maximum32(float a, float b) { return canonical(greater(a, b)); }

double add64(double a, double b) { return propagated(a + b, b, a); }
double subtract64(double a, double b) { return propagated(a - b, b, a); }
double multiply64(double a, double b) { return propagated(a * b, b, a); }
double fuse64(double a, double b, double c) { return propagated(std::fma(a, b, c), b, c, a); }
double divide64(double a, double b) { return propagated(a / b, a, b); }
double invert64(double a) { return propagated(1 / a, a); }
double root64(double a) { return propagated(std::sqrt(a), a); }
double negate64(double a) { return propagated(-a, a); }
double absolute64(double a) { return propagated(std::abs(a), a); }
double minimum64(double a, double b) {
  return std::isnan(a) && std::isnan(b) ? quiet(b) : lesser(a, b);
}
double maximum64(double a, double b) {
  return std::isnan(a) && std::isnan(b) ? quiet(b) : greater(a, b);
}

template <bool kGreatest>
U32 extreme32(U32 a, U32 b, Flags flags) {
  const Type type = Type::F32;
  return bitsOf(extreme(realOf(a, type, flags), realOf(b, type, flags), kGreatest, flags), type);
}

template <class Bits>
Bits copySign(Bits sign, Bits magnitude) {
  constexpr Bits kMagnitude = ~Bits{0} >> 1;
  return (sign & ~kMagnitude) | (magnitude & kMagnitude);
}

// The host rounds as the GPU does once it is told the direction. The computing stays behind a call
// that the compiler cannot see through, so that it cannot be moved outside.
[[gnu::noinline]] void computeRounded(Compute compute, const Plane* const* in, Plane* out,
                                      LaneMask active, Rounding rounding) {
  constexpr int kHostModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  if (rounding != Rounding::Nearest) std::fesetround(kHostModes[static_cast<int>(rounding)]);
  const volatile Compute opaque = compute;
  opaque(in, out, active, 0);
  if (rounding != Rounding::Nearest) std::fesetround(FE_TONEAREST);
}

[[gnu::noinline]] void computeAdjusted(Compute compute, std::size_t inputs, const Plane* const* in,
                                       Plane* out, LaneMask active, Flags flags) {
  std::array<Plane, 3> copies;
  std::array<const Plane*, 3> flushedIn{};
  if (flags.has(kFlush)) {
    for (std::size_t k = 0; k < inputs; ++k) {
      everyLane<flushed>(in + k, &copies[k], active, 0);
      flushedIn[k] = &copies[k];
    }
    in = flushedIn.data();
  }
  computeRounded(compute, in, out, active, flags.rounding());
  if (!flags.has(kFlush | kSaturate)) return;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    float result = load<float>(out, lane);
    if (flags.has(kFlush)) result = flushed(result);
    store(out, lane, flags.has(kSaturate) ? saturated(result) : result);
  }
}

// The function with any of a rounding direction, .ftz and .sat.
template <auto kFunction>
void adjusted(const Plane* const* in, Plane* out, LaneMask active, U32 flags) {
  computeAdjusted(everyLane<kFunction>, detail::indicesOf(kFunction).size(), in, out, active,
                  {flags});
}

constexpr U32 kAny32 = kRounding | kFlush | kSaturate;
constexpr U32 kExtreme = kFlush | kKeepNan | kXorSign;

constexpr Row kRows[] = {
    {"add", "t=tt", kF32, everyLane<add32>, 0, 0, 0, 1},
    {"add", "t=tt", kF32, adjusted<add32>, kAny32, 0, 0, 1},
    {"add", "t=tt", kF64, adjusted<add64>, kRounding, 0, 0, 1},
    {"sub", "t=tt", kF32, everyLane<subtract32>, 0, 0, 0, 1},
    {"sub", "t=tt", kF32, adjusted<subtract32>, kAny32, 0, 0, 1},
    {"sub", "t=tt", kF64, adjusted<subtract64>, kRounding, 0, 0, 1},
    {"mul", "t=tt", kF32, everyLane<multiply32>, 0, 0, 0, 1},
    {"mul", "t=tt", kF32, adjusted<multiply32>, kAny32, 0, 0, 1},
    {"mul", "t=tt", kF64, adjusted<multiply64>, kRounding, 0, 0, 1},
    {"fma", "t=ttt", kF32, everyLane<fuse32>, 0, 0, 0, 2},
    {"fma", "t=ttt", kF32, adjusted<fuse32>, kAny32, 0, 0, 2},
    {"fma", "t=ttt", kF64, adjusted<fuse64>, kRounding, 0, 0, 2},
    {"mad", "t=ttt", kF32, adjusted<fuse32>, kAny32, 0, 0, 2},
    {"mad", "t=ttt", kF64, adjusted<fuse64>, kRounding, 0, 0, 2},
    {"div", "t=tt", kF32, adjusted<divide32>, kRounding | kFlush, 0, 0, 1},
    {"div.full", "t=tt", kF32, adjusted<divide32>, kFlush, 0, 0, 1},
    {"div", "t=tt", kF64, adjusted<divide64>, kRounding, 0, 0, 1},
    {"rcp", "t=t", kF32, adjusted<invert32>, kRounding | kFlush, 0, 0, 1},
    {"rcp.approx", "t=t", kF32, adjusted<invert32>, kFlush, 0, 0, 1},
    {"rcp", "t=t", kF64, adjusted<invert64>, kRounding, 0, 0, 1},
    {"sqrt", "t=t", kF32, adjusted<root32>, kRounding | kFlush, 0, 0, 1},
    {"sqrt.approx", "t=t", kF32, adjusted<root32>, kFlush, 0, 0, 1},
    {"sqrt", "t=t", kF64, adjusted<root64>, kRounding, 0, 0, 1},
    {"neg", "t=t", kF32, adjusted<negate32>, kFlush},
    {"neg", "t=t", kF64, everyLane<negate64>},
    {"abs", "t=t", kF32, adjusted<absolute32>, kFlush},
    {"abs", "t=t", kF64, everyLane<absolute64>},
    {"min", "t=tt", kF32, adjusted<minimum32>, kFlush, 0, 0, 1},
    {"min", "t=tt", kF32, activeLanes<extreme32<false>>, kExtreme, 0, 0, 1},
    {"min", "t=tt", kF64, activeLanes<minimum64>, 0, 0, 0, 1},
    {"max", "t=tt", kF32, adjusted<maximum32>, kFlush, 0, 0, 1},
    {"max", "t=tt", kF32, activeLanes<extreme32<true>>, kExtreme, 0, 0, 1},
    {"max", "t=tt", kF64, activeLanes<maximum64>, 0, 0, 0, 1},
    {"copysign", "t=TT", kF32, everyLane<copySign<U32>>},
    {"copysign", "t=TT", kF64, activeLanes<copySign<U64>>},
};

}  // namespace

Table realTable() { return kRows; }

}  // namespace gridstride::ops
