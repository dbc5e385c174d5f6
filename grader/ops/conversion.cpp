// cvt: the common forms vectorised, and one general rule for all the others.
#include <algorithm>

#include "ops/reals.h"
#include "ops/table.h"

namespace gridstride::ops {
namespace {

U32 lowWord(U32 a) { return a; }
Halves zeroExtend(U32 a) { return {a, 0}; }
Halves signExtend(U32 a) { return {a, predicate(a >> 31)}; }

U32 lowWordMask(Type type) { return static_cast<U32>(lowBits(widthOf(type))); }

// To 32 bits or fewer.
U32 resize(U32 a, Flags flags) {
  const U32 mask = lowWordMask(flags.secondType());
  const U32 sign = contains(kSigned, flags.secondType()) ? mask ^ mask >> 1 : 0;
  return (((a & mask) ^ sign) - sign) & lowWordMask(flags.type());
}

// From 16 bits or fewer.
Halves widen(U32 a, Flags flags) { return signExtend(resize(a, flags)); }

Halves copy64(Halves a) { return a; }

template <class To, class From>
To cast(From a) {
  return static_cast<To>(a);
}

S32 truncateToS32(float a) {
  const float inRange = std::abs(a) < 0x1p31F ? a : 0;
  return static_cast<S32>(inRange) | (a >= 0x1p31F ? 0x7fff'ffff : 0) |
         (a <= -0x1p31F ? ~0x7fff'ffff : 0);
}

float saturate32(float a) { return saturated(a); }
float nearest32(float a) { return canonical(std::nearbyint(a)); }

S128 clampTo(Type type, S128 value) {
  const bool isSigned = contains(kSigned, type);
  const S128 most = lowBits(widthOf(type) - isSigned);
  return std::clamp<S128>(value, isSigned ? -most - 1 : 0, most);
}

U64 fromInteger(S128 value, Flags flags) {
  const Type to = flags.type();
  if (contains(kIntegers, to)) return static_cast<U64>(clampTo(to, value));
  return bitsOfInteger(flags.has(kSaturate) ? std::clamp<S128>(value, 0, 1) : value, to, flags);
}

U64 toInteger(double value, Flags flags) {
  const unsigned width = widthOf(flags.type());
  if (std::isnan(value))
    return flags.secondType() == Type::F64 || width == 64 ? U64{1} << (width - 1) : 0;
  if (std::abs(value) < 0x1p63)
    return static_cast<U64>(clampTo(flags.type(), static_cast<S64>(value)));
  return static_cast<U64>(
      clampTo(flags.type(), static_cast<S128>(std::clamp(value, -0x1p65, 0x1p65))));
}

// Where either type is f64, a NaN keeps its sign and as much of its payload as fits.
U64 carriedNan(double nan, Type to) {
  const U64 bits = std::bit_cast<U64>(quiet(nan));
  const unsigned width = widthOf(to);
  const unsigned fraction = to == Type::F64 ? 52 : to == Type::F32 ? 23 : to == Type::F16 ? 10 : 7;
  return (bits >> 63 << (width - 1)) | (bits >> (52 - fraction) & lowBits(width - 1));
}

// Only single precision is flushed by a conversion.
Flags flagsFor(Type type, Flags flags) {
  return {type == Type::F32 ? flags.bits : flags.bits & ~kFlush};
}

U64 convertOne(U64 bits, Flags flags) {
  const Type to = flags.type();
  const Type from = flags.secondType();
  if (contains(kIntegers, from)) return fromInteger(valueAs(from, bits), flags);
  double value = realOf(bits, from, flagsFor(from, flags));
  if (flags.has(kToInteger)) value = roundToInteger(value, flags.rounding());
  if (contains(kIntegers, to)) return toInteger(value, flags);
  if (std::isnan(value) && !flags.has(kSaturate) && (to == Type::F64 || from == Type::F64)) {
    return carriedNan(value, to);
  }
  return bitsOf(value, to, flagsFor(to, flags));
}

void convert(const Plane* const* in, Plane* out, LaneMask active, U32 bits) {
  const Flags flags{bits};
  forEachActive(active, [&](int lane) {
    storeAs(flags.type(), out, lane, convertOne(loadAs(flags.secondType(), in[0], lane), flags));
  });
}

U32 convertPair(U32 high, U32 low, Flags flags) {
  return static_cast<U32>(convertOne(high, flags) << 16 | convertOne(low, flags));
}

constexpr U32 kAny = kRounding | kToInteger | kFlush | kSaturate | kRelu | kFinite;

constexpr Row kRows[] = {
    {"cvt", "t=S", k32, everyLane<lowWord>, 0, 0, k32 | k64},
    {"cvt", "t=S", k8 | k16 | k32, everyLane<resize>, 0, 0, kIntegers},
    {"cvt", "t=S", k64, everyLane<signExtend>, 0, 0, kS32},
    {"cvt", "t=S", k64, everyLane<zeroExtend>, 0, 0, kU32},
    {"cvt", "t=S", k64, everyLane<widen>, 0, 0, k8 | k16},
    {"cvt", "t=S", k64, everyLane<copy64>, 0, 0, k64},
    {"cvt", "t=s", kF32, everyLane<cast<float, S32>>, 0, 0, kS32},
    {"cvt", "t=s", kF32, everyLane<cast<float, U32>>, 0, 0, kU32},
    {"cvt", "t=s", kF32, everyLane<cast<float, U16>>, 0, 0, kU16},
    {"cvt", "t=s", kF32, everyLane<cast<float, double>>, 0, 0, kF64},
    {"cvt", "t=s", kF64, everyLane<cast<double, S32>>, 0, 0, kS32},
    {"cvt", "t=s", kF64, everyLane<cast<double, float>>, 0, 0, kF32},
    {"cvt.rzi", "t=s", kS32, everyLane<truncateToS32>, kFlush, 0, kF32},
    {"cvt.sat", "t=s", kF32, everyLane<saturate32>, 0, 0, kF32},
    {"cvt.rni", "t=s", kF32, everyLane<nearest32>, kFlush, 0, kF32},
    {"cvt", "t=s", kIntegers | kReals, convert, kAny, 0, kIntegers | kReals},
    {"cvt", "t=ss", kHalfPair, activeLanes<convertPair>, kRounding | kRelu | kFinite, 0, kF32},
};

}  // namespace

Table conversionTable() { return kRows; }

}  // namespace gridstride::ops
