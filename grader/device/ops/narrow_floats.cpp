// cvt to and from the formats that only tensor cores compute with: tf32, e4m3 and e5m2.
#include <algorithm>
#include <cmath>
#include <limits>

#include "device/ops/reals.h"
#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

// tf32 is a float whose last 13 bits are 0.
constexpr U32 kTf32Bits = 0xffff'e000, kHalfOfTf32Unit = 0x1000;
constexpr U32 kSingleSign = 0x8000'0000, kSingleInfinity = 0x7f80'0000;

U32 tf32TiesAway(U32 a) {
  return (a + ((a & ~kSingleSign) < kSingleInfinity ? kHalfOfTf32Unit : 0)) & kTf32Bits;
}

U32 tf32TiesAwayFinite(U32 a) {
  const U32 rounded = tf32TiesAway(a);
  return (rounded & ~kSingleSign) >= kSingleInfinity ? rounded - 2 * kHalfOfTf32Unit : rounded;
}

U32 toTf32(U32 a, Flags flags) {
  if ((a & ~kSingleSign) > kSingleInfinity) return kNan32 & kTf32Bits;
  if (flags.has(kRelu) && (a & kSingleSign) != 0) return 0;
  if (flags.rounding() == Rounding::Nearest) a += kHalfOfTf32Unit - 1 + (a >> 13 & 1);
  return a & kTf32Bits;
}

struct ByteFormat {
  int fractionBits, bias;
  U32 greatest;  // finite number
};

enum ByteVariant : unsigned { kE4m3, kE5m2 };
constexpr ByteFormat kByteFormats[] = {{3, 7, 0x7e}, {2, 15, 0x7b}};
constexpr U32 kByteSign = 0x80, kByteNan = 0x7f;

U32 byteOf(double value, Flags flags) {
  const auto [fractionBits, bias, greatest] = kByteFormats[flags.variant()];
  if (std::isnan(value)) return kByteNan;
  if (flags.has(kRelu) && std::signbit(value)) return 0;
  const double size = std::min(std::abs(value), 0x1p20);
  const int exponent = std::max(std::ilogb(size), 1 - bias);
  const auto units = static_cast<U32>(std::nearbyint(std::ldexp(size, fractionBits - exponent)));
  const U32 bits = (static_cast<U32>(exponent + bias - 1) << fractionBits) + units;
  return std::min(bits, greatest) | (std::signbit(value) ? kByteSign : 0);
}

U32 halfOfByte(U32 byte, Flags flags) {
  // e5m2 is the top of a half. e4m3 has no infinity, and the top of its range is numbers.
  if (flags.variant() == kE5m2) return bitsOf(realOf(byte << 8, Type::F16), Type::F16, flags);
  const double size = (byte & kByteNan) == kByteNan
                          ? std::numeric_limits<double>::quiet_NaN()
                          : realOf((byte & kByteNan) << 7, Type::F16) * 0x1p8;
  return bitsOf((byte & kByteSign) != 0 ? -size : size, Type::F16, flags);
}

U32 bytesOfSingles(float high, float low, Flags flags) {
  return byteOf(high, flags) << 8 | byteOf(low, flags);
}

U32 bytesOfHalves(U32 pair, Flags flags) {
  return byteOf(realOf(pair >> 16, Type::F16), flags) << 8 | byteOf(realOf(pair, Type::F16), flags);
}

U32 halvesOfBytes(U16 pair, Flags flags) {
  return halfOfByte(pair >> 8, flags) << 16 | halfOfByte(pair & 0xff, flags);
}

constexpr TypeSet kF16x2 = setOf(Type::F16x2);
constexpr Traits kAsE4m3{.options = kRelu, .preset = variant(kE4m3)};
constexpr Traits kAsE5m2{.options = kRelu, .preset = variant(kE5m2)};

constexpr Row kNarrowFloatRows[] = {
    {"cvt.rna.tf32", "u=t", kF32, everyLane<tf32TiesAway>},
    {"cvt.rna.satfinite.tf32", "u=t", kF32, activeLanes<tf32TiesAwayFinite>},
    {"cvt.tf32", "u=t", kF32, activeLanes<toTf32>, {.options = kRounding | kRelu}},
    {"cvt.satfinite.e4m3x2", "h=tt", kF32, activeLanes<bytesOfSingles>, kAsE4m3},
    {"cvt.satfinite.e5m2x2", "h=tt", kF32, activeLanes<bytesOfSingles>, kAsE5m2},
    {"cvt.satfinite.e4m3x2", "h=t", kF16x2, activeLanes<bytesOfHalves>, kAsE4m3},
    {"cvt.satfinite.e5m2x2", "h=t", kF16x2, activeLanes<bytesOfHalves>, kAsE5m2},
    {"cvt.e4m3x2", "t=h", kF16x2, activeLanes<halvesOfBytes>, kAsE4m3},
    {"cvt.e5m2x2", "t=h", kF16x2, activeLanes<halvesOfBytes>, kAsE5m2},
};
const Registered kNarrowFloatTable{kNarrowFloatRows};

}  // namespace
}  // namespace gridstride::ops
