// Carry chains, saturating and 24-bit arithmetic, dot products and video instructions.
#include <algorithm>
#include <cstdlib>
#include <limits>

#include "device/ops/lanes.h"
#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

enum Term : unsigned { kSum, kDifference, kLowProduct, kHighProduct };

S32 clampedTo32(S64 value) {
  return std::clamp<S64>(value, std::numeric_limits<S32>::min(), std::numeric_limits<S32>::max());
}

S32 addSaturated(S32 a, S32 b) { return clampedTo32(S64{a} + b); }
S32 subtractSaturated(S32 a, S32 b) { return clampedTo32(S64{a} - b); }
S32 multiplyAddSaturated(S32 a, S32 b, S32 c) { return clampedTo32((S64{a} * b >> 32) + c); }

// Every link of a chain is one addition. A subtraction adds the complement, so its carry is set
// when there is no borrow.
void carryChain(const Plane* const* in, Plane* out, LaneMask active, U32 bits) {
  const Flags flags{bits};
  const Type type = flags.type();
  const unsigned width = widthOf(type);
  const bool product = flags.variant() >= kLowProduct;
  const bool difference = flags.variant() == kDifference;
  forEachLane(active, [&](int lane) {
    U64 a = loadAs(type, in[0], lane);
    U64 b = loadAs(type, in[1], lane);
    if (product) {
      const U128 whole = static_cast<U128>(valueAs(type, a)) * static_cast<U128>(valueAs(type, b));
      a = (flags.variant() == kHighProduct ? whole >> width : whole) & lowBits(width);
      b = loadAs(type, in[2], lane);
    }
    if (difference) b ^= lowBits(width);
    const U32 carry = flags.has(kCarryIn) ? in[product ? 3 : 2]->lane[lane] & 1 : difference;
    const U128 sum = U128{a} + b + carry;
    storeAs(type, out, lane, static_cast<U64>(sum));
    if (flags.has(kCarryOut)) out[width / 32].lane[lane] = static_cast<U32>(sum >> width);
  });
}

S64 low24(U32 a, Flags flags) {
  return flags.type() == Type::S32 ? S64{static_cast<S32>(a << 8) >> 8} : S64{a & 0xff'ffff};
}

U32 multiply24(U32 a, U32 b, Flags flags) {
  const S64 product = low24(a, flags) * low24(b, flags);
  return static_cast<U32>(flags.variant() == kHighProduct ? product >> 16 : product);
}

U32 multiplyAdd24(U32 a, U32 b, U32 c, Flags flags) {
  const U32 product = multiply24(a, b, flags);
  return flags.has(kSaturate) ? addSaturated(product, c) : product + c;
}

template <class T>
T addDistance(T a, T b, T c, Flags flags) {
  return c + (valueAs(flags.type(), a) < valueAs(flags.type(), b) ? b - a : a - b);
}

S32 element(U32 packed, unsigned index, unsigned width, Type type) {
  const U32 top = packed << (32 - width * (index + 1));
  return type == Type::S32 ? static_cast<S32>(top) >> (32 - width) : top >> (32 - width);
}

// kCount elements of a, against as many bytes of b.
template <unsigned kCount, unsigned kFirstByte>
U32 dotProduct(U32 a, U32 b, U32 c, Flags flags) {
  for (unsigned i = 0; i < kCount; ++i) {
    c += element(a, i, 32 / kCount, flags.type()) *
         element(b, kFirstByte + i, 8, flags.secondType());
  }
  return c;
}

// The video instructions that the toolkit's own headers use.
template <unsigned kWidth, bool kSummed>
U32 distances(U32 a, U32 b, U32 c) {
  U32 result = kSummed ? c : 0;
  for (unsigned i = 0; i < 32 / kWidth; ++i) {
    const U32 distance =
        std::abs(element(a, i, kWidth, Type::U32) - element(b, i, kWidth, Type::U32));
    result += kSummed ? distance : distance << kWidth * i;
  }
  return result;
}

U32 add3(U32 a, U32 b, U32 c) { return a + b + c; }
U32 shiftLeftAdd(U32 a, U32 amount, U32 c) { return (amount < 32 ? a << amount : 0) + c; }
U32 shiftRightAdd(U32 a, U32 amount, U32 c) { return (amount < 32 ? a >> amount : 0) + c; }

// clang-format off
constexpr Row kRareIntegerRows[] = {
    {"add.sat", "t=tt", kS32, activeLanes<addSaturated>},
    {"sub.sat", "t=tt", kS32, activeLanes<subtractSaturated>},
    {"mad.hi.sat", "t=ttt", kS32, activeLanes<multiplyAddSaturated>},
    {"add.cc", "t=tt", k32 | k64, carryChain, {.preset = variant(kSum) | kCarryOut}},
    {"addc", "t=tt", k32 | k64, carryChain,
     {.options = kCarryOut, .preset = variant(kSum) | kCarryIn}},
    {"sub.cc", "t=tt", k32 | k64, carryChain, {.preset = variant(kDifference) | kCarryOut}},
    {"subc", "t=tt", k32 | k64, carryChain,
     {.options = kCarryOut, .preset = variant(kDifference) | kCarryIn}},
    {"mad.lo.cc", "t=ttt", k32 | k64, carryChain, {.preset = variant(kLowProduct) | kCarryOut}},
    {"mad.hi", "t=ttt", k16, carryChain, {.preset = variant(kHighProduct)}},
    {"mad.hi", "t=ttt", k32 | k64, carryChain,
     {.options = kCarryOut, .preset = variant(kHighProduct)}},
    {"madc.lo", "t=ttt", k32 | k64, carryChain,
     {.options = kCarryOut, .preset = variant(kLowProduct) | kCarryIn}},
    {"madc.hi", "t=ttt", k32 | k64, carryChain,
     {.options = kCarryOut, .preset = variant(kHighProduct) | kCarryIn}},
    {"mul24.lo", "t=tt", k32, activeLanes<multiply24>, {.preset = variant(kLowProduct)}},
    {"mul24.hi", "t=tt", k32, activeLanes<multiply24>, {.preset = variant(kHighProduct)}},
    {"mad24.lo", "t=ttt", k32, activeLanes<multiplyAdd24>, {.preset = variant(kLowProduct)}},
    {"mad24.hi", "t=ttt", k32, activeLanes<multiplyAdd24>,
     {.options = kSaturate, .preset = variant(kHighProduct)}},
    {"sad", "t=ttt", k16, activeLanes<addDistance<U16>>},
    {"sad", "t=ttt", k32, activeLanes<addDistance<U32>>},
    {"sad", "t=ttt", k64, activeLanes<addDistance<U64>>},
    {"dp4a", "u=tsu", k32, activeLanes<dotProduct<4, 0>>, {.secondTypes = k32}},
    {"dp2a.lo", "u=tsu", k32, activeLanes<dotProduct<2, 0>>, {.secondTypes = k32}},
    {"dp2a.hi", "u=tsu", k32, activeLanes<dotProduct<2, 2>>, {.secondTypes = k32}},
    {"vabsdiff2", "t=ttt", kU32, activeLanes<distances<16, false>>},
    {"vabsdiff2.add", "t=ttt", kU32, activeLanes<distances<16, true>>},
    {"vabsdiff4", "t=ttt", kU32, activeLanes<distances<8, false>>},
    {"vabsdiff4.add", "t=ttt", kU32, activeLanes<distances<8, true>>},
    {"vadd.add", "t=ttt", kU32, activeLanes<add3>},
    {"vshl.clamp.add", "t=ttt", kU32, activeLanes<shiftLeftAdd>},
    {"vshr.clamp.add", "t=ttt", kU32, activeLanes<shiftRightAdd>},
};
// clang-format on
const Registered kRareIntegerTable{kRareIntegerRows};

}  // namespace
}  // namespace gridstride::ops
