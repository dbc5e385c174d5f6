// cvt: the common forms vectorised, and one general rule for all the others.
#include <algorithm>

#include "device/ops/reals.h"
#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

U32 lowWord(U32 a) { return a; }
Halves zeroExtend(U32 a) { return {a, 0}; }
Halves signExtend(U32 a) { return {a, predicate(a >> 31)}; }

// To 32 bits or fewer.
template <class From>
U32 resize(From a, Flags flags) {
  const U32 mask = 0xff | (predicate(!contains(k8, flags.type())) & 0xff00) |
                   (predicate(contains(k32, flags.type())) << 16);
  return static_cast<U32>(a) & mask;
}

template <class From>
Halves widen(From a) {
  return signExtend(static_cast<U32>(a));
}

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

U32 truncateToU32(float a) {
  const float inRange = (a > 0) & (a < 0x1p32F) ? a : 0;
  return static_cast<U32>(inRange) | predicate(a >= 0x1p32F);
}

U32 widenBrain(U32 a) { return a << 16; }

// Moving the bits into place gives 2^-112 of a normal number; a subnormal one counts 2^-24s.
float widenHalf(U32 a) {
  const U32 size = a & 0x7fff;
  const U32 normal = (size << 13) + ((size >= 0x7c00 ? 224 : 112) << 23);
  const U32 subnormal = std::bit_cast<U32>(static_cast<float>(static_cast<S32>(size)) * 0x1p-24F);
  return canonical(std::bit_cast<float>((size < 0x400 ? subnormal : normal) | (a & 0x8000) << 16));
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

// Only single precision is flushed by a conversion, and not on its way to f16.
Flags flagsFor(Type type, Flags flags) {
  return {type == Type::F32 && flags.type() != Type::F16 ? flags.bits : flags.bits & ~kFlush};
}

U64 convertOne(U64 bits, Flags flags) {
  const Type to = flags.type();
  const Type from = flags.secondType();
  if (contains(kIntegers, from)) return fromInteger(valueAs(from, bits), flags);
  // Flushing is a step of single-precision arithmetic, so it also loses a NaN's payload.
  if (from == Type::F32 && flags.has(kFlush) && std::isnan(realOf(bits, from))) bits = kNan32;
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
  forEachLane(active, [&](int lane) {
    storeAs(flags.type(), out, lane, convertOne(loadAs(flags.secondType(), in[0], lane), flags));
  });
}

U32 convertPair(U32 high, U32 low, Flags flags) {
  return static_cast<U32>(convertOne(high, flags) << 16 | convertOne(low, flags));
}

constexpr U32 kAny = kRounding | kToInteger | kFlush | kSaturate | kRelu | kFinite;

// clang-format off
constexpr Row kConversionRows[] = {
    {"cvt", "t=S", k32, everyLane<lowWord>, {.secondTypes = k32 | k64}},
    {"cvt", "t=S", k8 | k16, everyLane<resize<U32>>, {.secondTypes = k32 | k64}},
    {"cvt", "t=S", k8 | k16 | k32, everyLane<resize<U16>>, {.secondTypes = kU16}},
    {"cvt", "t=S", k8 | k16 | k32, everyLane<resize<S16>>, {.secondTypes = kS16}},
    {"cvt", "t=S", k8 | k16 | k32, everyLane<resize<std::uint8_t>>, {.secondTypes = k8 & ~kSigned}},
    {"cvt", "t=S", k8 | k16 | k32, everyLane<resize<std::int8_t>>, {.secondTypes = k8 & kSigned}},
    {"cvt", "t=S", k64, everyLane<signExtend>, {.secondTypes = kS32}},
    {"cvt", "t=S", k64, everyLane<zeroExtend>, {.secondTypes = kU32}},
    {"cvt", "t=S", k64, everyLane<widen<U16>>, {.secondTypes = kU16}},
    {"cvt", "t=S", k64, everyLane<widen<S16>>, {.secondTypes = kS16}},
    {"cvt", "t=S", k64, everyLane<widen<std::uint8_t>>, {.secondTypes = k8 & ~kSigned}},
    {"cvt", "t=S", k64, everyLane<widen<std::int8_t>>, {.secondTypes = k8 & kSigned}},
    {"cvt", "t=S", k64, everyLane<copy64>, {.secondTypes = k64}},
    {"cvt", "t=s", kF32, everyLane<cast<float, S32>>, {.secondTypes = kS32}},
    {"cvt", "t=s", kF32, everyLane<cast<float, U32>>, {.secondTypes = kU32}},
    {"cvt", "t=s", kF32, everyLane<cast<float, U16>>, {.secondTypes = kU16}},
    {"cvt", "t=s", kF32, everyLane<cast<float, double>>, {.secondTypes = kF64}},
    {"cvt", "t=s", kF64, everyLane<cast<double, S32>>, {.secondTypes = kS32}},
    {"cvt", "t=s", kF64, everyLane<cast<double, float>>, {.secondTypes = kF32}},
    {"cvt", "t=S", kF32, everyLane<lowWord>, {.secondTypes = kF32}},
    {"cvt", "t=S", kF64, everyLane<copy64>, {.secondTypes = kF64}},
    {"cvt", "t=S", kF32, everyLane<widenBrain>, {.secondTypes = setOf(Type::BF16)}},
    {"cvt", "t=s", kF32, everyLane<widenHalf>,
     {.options = kFlush, .secondTypes = setOf(Type::F16)}},
    {"cvt.rzi", "t=s", kU32, everyLane<truncateToU32>, {.options = kFlush, .secondTypes = kF32}},
    {"cvt.rzi", "t=s", kS32, everyLane<truncateToS32>, {.options = kFlush, .secondTypes = kF32}},
    {"cvt.sat", "t=s", kF32, everyLane<saturate32>, {.secondTypes = kF32}},
    {"cvt.rni", "t=s", kF32, everyLane<nearest32>, {.options = kFlush, .secondTypes = kF32}},
    {"cvt", "t=s", kIntegers | kReals, convert,
     {.options = kAny, .secondTypes = kIntegers | kReals}},
    {"cvt", "t=ss", kHalfPair, activeLanes<convertPair>,
     {.options = kRounding | kRelu | kFinite, .secondTypes = kF32}},
};
// clang-format on
const Registered kConversionTable{kConversionRows};

}  // namespace
}  // namespace gridstride::ops
