// Single- and double-precision arithmetic whose results IEEE 754 fixes.
#include <algorithm>
#include <cfenv>
#include <limits>

#include "device/ops/reals.h"
#include "device/ops/table.h"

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

double add64(double a, double b) { return a + b; }
double subtract64(double a, double b) { return a - b; }
double multiply64(double a, double b) { return a * b; }
double fuse64(double a, double b, double c) { return std::fma(a, b, c); }
double divideReal64(double a, double b) { return a / b; }
double invert64(double a) { return 1 / a; }
double root64(double a) { return std::sqrt(a); }
double negate64(double a) { return -a; }
double absolute64(double a) { return std::abs(a); }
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

struct Arithmetic {
  Compute compute;
  std::size_t inputs;
  // Multiplying the first and third inputs by this doubles the result. 0 if a tiny result is exact.
  float doubling;
};

// A result that is subnormal until it is rounded to a subnormal's precision is flushed too. The
// doubled result, which is rounded at full precision, tells.
void flushRoundedUp(const Arithmetic& arithmetic, std::array<Plane, 3>& inputs,
                    const Plane* const* in, Plane* out, LaneMask active, Rounding rounding) {
  constexpr float kSmallest = std::numeric_limits<float>::min();
  U32 borderline = 0;
  for (int lane = 0; lane < kWarpSize; ++lane)
    borderline |= std::abs(load<float>(out, lane)) == kSmallest;
  if (borderline == 0 || arithmetic.doubling == 0) return;
  for (std::size_t k = 0; k < arithmetic.inputs; k += 2) {
    forEachLane(active, [&](int lane) {
      store(&inputs[k], lane, load<float>(&inputs[k], lane) * arithmetic.doubling);
    });
  }
  Plane doubled;
  computeRounded(arithmetic.compute, in, &doubled, active, rounding);
  forEachLane(active, [&](int lane) {
    if (std::abs(load<float>(&doubled, lane)) < 2 * kSmallest) out->lane[lane] &= 0x8000'0000;
  });
}

void computeFlushed(const Arithmetic& arithmetic, const Plane* const* in, Plane* out,
                    LaneMask active, Rounding rounding) {
  std::array<Plane, 3> inputs;
  const Plane* const flushedIn[] = {&inputs[0], &inputs[1], &inputs[2]};
  for (std::size_t k = 0; k < arithmetic.inputs; ++k)
    everyLane<flushed>(in + k, &inputs[k], active, 0);
  computeRounded(arithmetic.compute, flushedIn, out, active, rounding);
  for (int lane = 0; lane < kWarpSize; ++lane) store(out, lane, flushed(load<float>(out, lane)));
  flushRoundedUp(arithmetic, inputs, flushedIn, out, active, rounding);
}

[[gnu::noinline]] void computeAdjusted(const Arithmetic& arithmetic, const Plane* const* in,
                                       Plane* out, LaneMask active, Flags flags) {
  if (flags.has(kFlush)) {
    computeFlushed(arithmetic, in, out, active, flags.rounding());
  } else {
    computeRounded(arithmetic.compute, in, out, active, flags.rounding());
  }
  if (!flags.has(kSaturate)) return;
  for (int lane = 0; lane < kWarpSize; ++lane) store(out, lane, saturated(load<float>(out, lane)));
}

constexpr float kExact = 0, kTwice = 2, kHalved = 0.5;  // for Arithmetic::doubling

// The function with any of a rounding direction, .ftz and .sat.
template <auto kFunction, const float& kDoubling = kExact>
void adjusted(const Plane* const* in, Plane* out, LaneMask active, U32 flags) {
  constexpr Arithmetic kArithmetic{everyLane<kFunction>, detail::indicesOf(kFunction).size(),
                                   kDoubling};
  computeAdjusted(kArithmetic, in, out, active, {flags});
}

enum Input { kA, kB, kC };

// Replaces each NaN, which is the host's, with that of the first input in `order` that is one.
[[gnu::noinline]] void mendNans(std::initializer_list<Input> order, const Plane* const* in,
                                Plane* out, LaneMask active) {
  forEachLane(active, [&](int lane) {
    if (!std::isnan(load<double>(out, lane))) return;
    const Input* first =
        std::ranges::find_if(order, [&](Input k) { return std::isnan(load<double>(in[k], lane)); });
    store(out, lane,
          first == order.end() ? std::bit_cast<double>(kNan64)
                               : quiet(load<double>(in[*first], lane)));
  });
}

// Double precision, with a rounding direction. NaN is rare, so it is put right afterwards.
template <auto kFunction, Input... kNanOrder>
void wide(const Plane* const* in, Plane* out, LaneMask active, U32 flags) {
  computeRounded(everyLane<kFunction>, in, out, active, Flags{flags}.rounding());
  U32 highest = 0;
  for (const U32 high : out[1].lane) highest = std::max(highest, high << 1);
  if (highest >= 0xffe0'0000) mendNans({kNanOrder...}, in, out, active);
}

constexpr U32 kAny32 = kRounding | kFlush | kSaturate;
constexpr U32 kExtreme = kFlush | kKeepNan | kXorSign;

constexpr Row kRealRows[] = {
    {"add", "t=tt", kF32, everyLane<add32>, {.flops = 1}},
    {"add", "t=tt", kF32, adjusted<add32>, {.options = kAny32, .flops = 1}},
    {"add", "t=tt", kF64, wide<add64, kB, kA>, {.options = kRounding, .flops = 1}},
    {"sub", "t=tt", kF32, everyLane<subtract32>, {.flops = 1}},
    {"sub", "t=tt", kF32, adjusted<subtract32>, {.options = kAny32, .flops = 1}},
    {"sub", "t=tt", kF64, wide<subtract64, kB, kA>, {.options = kRounding, .flops = 1}},
    {"mul", "t=tt", kF32, everyLane<multiply32>, {.flops = 1}},
    {"mul", "t=tt", kF32, adjusted<multiply32, kTwice>, {.options = kAny32, .flops = 1}},
    {"mul", "t=tt", kF64, wide<multiply64, kB, kA>, {.options = kRounding, .flops = 1}},
    {"fma", "t=ttt", kF32, everyLane<fuse32>, {.flops = 2}},
    {"fma", "t=ttt", kF32, adjusted<fuse32, kTwice>, {.options = kAny32, .flops = 2}},
    {"fma", "t=ttt", kF64, wide<fuse64, kB, kC, kA>, {.options = kRounding, .flops = 2}},
    {"mad", "t=ttt", kF32, adjusted<fuse32, kTwice>, {.options = kAny32, .flops = 2}},
    {"mad", "t=ttt", kF64, wide<fuse64, kB, kC, kA>, {.options = kRounding, .flops = 2}},
    {"div", "t=tt", kF32, adjusted<divide32, kTwice>, {.options = kRounding | kFlush, .flops = 1}},
    {"div.full", "t=tt", kF32, adjusted<divide32, kTwice>, {.options = kFlush, .flops = 1}},
    {"div", "t=tt", kF64, wide<divideReal64, kA, kB>, {.options = kRounding, .flops = 1}},
    {"rcp", "t=t", kF32, adjusted<invert32, kHalved>, {.options = kRounding | kFlush, .flops = 1}},
    {"rcp.approx", "t=t", kF32, adjusted<invert32, kHalved>, {.options = kFlush, .flops = 1}},
    {"rcp", "t=t", kF64, wide<invert64, kA>, {.options = kRounding, .flops = 1}},
    {"sqrt", "t=t", kF32, adjusted<root32>, {.options = kRounding | kFlush, .flops = 1}},
    {"sqrt.approx", "t=t", kF32, adjusted<root32>, {.options = kFlush, .flops = 1}},
    {"sqrt", "t=t", kF64, wide<root64, kA>, {.options = kRounding, .flops = 1}},
    {"neg", "t=t", kF32, adjusted<negate32>, {.options = kFlush}},
    {"neg", "t=t", kF64, wide<negate64, kA>},
    {"abs", "t=t", kF32, adjusted<absolute32>, {.options = kFlush}},
    {"abs", "t=t", kF64, wide<absolute64, kA>},
    {"min", "t=tt", kF32, adjusted<minimum32>, {.options = kFlush, .flops = 1}},
    {"min", "t=tt", kF32, activeLanes<extreme32<false>>, {.options = kExtreme, .flops = 1}},
    {"min", "t=tt", kF64, activeLanes<minimum64>, {.flops = 1}},
    {"max", "t=tt", kF32, adjusted<maximum32>, {.options = kFlush, .flops = 1}},
    {"max", "t=tt", kF32, activeLanes<extreme32<true>>, {.options = kExtreme, .flops = 1}},
    {"max", "t=tt", kF64, activeLanes<maximum64>, {.flops = 1}},
    {"copysign", "t=TT", kF32, everyLane<copySign<U32>>},
    {"copysign", "t=TT", kF64, activeLanes<copySign<U64>>},
};
const Registered kRealTable{kRealRows};

}  // namespace
}  // namespace gridstride::ops
