// The .approx instructions. The hardware's tables are not public, so these give the true value
// rounded, which lies within the error that the ISA allows, and follow it in the special cases.
#include "device/ops/reals.h"
#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

double sine(double a) { return std::sin(a); }
double cosine(double a) { return std::cos(a); }
double power2(double a) { return std::exp2(a); }
double logarithm2(double a) { return std::log2(a); }
double tangentH(double a) { return std::tanh(a); }
double inverse(double a) { return 1 / a; }
double inverseRoot(double a) { return 1 / std::sqrt(a); }

template <double (*kFunction)(double)>
float single(float a, Flags flags) {
  if (!flags.has(kFlush)) return canonical(static_cast<float>(kFunction(a)));
  return flushed(canonical(static_cast<float>(kFunction(flushed(a)))));
}

template <double (*kFunction)(double)>
U32 half(U32 a, Flags flags) {
  const auto element = [&](U32 bits) {
    return static_cast<U32>(
        bitsOf(kFunction(realOf(bits, flags.type(), flags)), flags.type(), flags));
  };
  return contains(kHalfPair, flags.type()) ? element(a) | element(a >> 16) << 16 : element(a);
}

// a * (1 / b), where the reciprocal of anything over 2^126 is 0.
float divideFast(float a, float b, Flags flags) {
  const bool flush = flags.has(kFlush);
  if (flush) a = flushed(a), b = flushed(b);
  const float quotient = canonical(std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b);
  return flush ? flushed(quotient) : quotient;
}

// The seeds of the double-precision library: only the high word is read, and only it is written.
template <double (*kFunction)(double)>
U64 highWordOnly(U64 a) {
  const auto trimmed = [](U64 bits) {
    const bool subnormal = (bits >> 52 & 0x7ff) == 0;
    return bits & ~lowBits(subnormal ? 63 : 32);
  };
  const double result = kFunction(std::bit_cast<double>(trimmed(a)));
  return std::isnan(result) ? U64{kNan32} << 32 : trimmed(std::bit_cast<U64>(result));
}

double inverseRoot64(double a) { return propagated(inverseRoot(a), a); }

// clang-format off
constexpr Row kApproximateRows[] = {
    {"sin.approx", "t=t", kF32, activeLanes<single<sine>>,
     {.options = kFlush, .preset = kFlush, .flops = 1}},
    {"cos.approx", "t=t", kF32, activeLanes<single<cosine>>,
     {.options = kFlush, .preset = kFlush, .flops = 1}},
    {"ex2.approx", "t=t", kF32, activeLanes<single<power2>>, {.options = kFlush, .flops = 1}},
    {"ex2.approx", "t=t", kHalf | kHalfPair, activeLanes<half<power2>>,
     {.options = kFlush, .flops = 1}},
    {"lg2.approx", "t=t", kF32, activeLanes<single<logarithm2>>, {.options = kFlush, .flops = 1}},
    {"tanh.approx", "t=t", kF32, activeLanes<single<tangentH>>, {.flops = 1}},
    {"tanh.approx", "t=t", kHalf | kHalfPair, activeLanes<half<tangentH>>, {.flops = 1}},
    {"div.approx", "t=tt", kF32, everyLane<divideFast>, {.options = kFlush, .flops = 1}},
    {"rcp.approx.ftz", "t=t", kF64, activeLanes<highWordOnly<inverse>>, {.flops = 1}},
    {"rsqrt.approx", "t=t", kF32, everyLane<single<inverseRoot>>, {.options = kFlush, .flops = 1}},
    {"rsqrt.approx", "t=t", kF64, activeLanes<inverseRoot64>, {.flops = 1}},
    {"rsqrt.approx.ftz", "t=t", kF64, activeLanes<highWordOnly<inverseRoot>>, {.flops = 1}},
};
// clang-format on
const Registered kApproximateTable{kApproximateRows};

}  // namespace
}  // namespace gridstride::ops
