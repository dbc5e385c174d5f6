// Counting, finding, extracting and permuting bits.
#include <algorithm>

#include "device/ops/lanes.h"
#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

constexpr U32 kNotFound = ~U32{0};

template <class T>
constexpr unsigned kWidth = 8 * sizeof(T);

template <class T>
U32 countOnes(T a) {
  return std::popcount(a);
}
template <class T>
U32 countLeadingZeros(T a) {
  return std::countl_zero(a);
}

template <class T>
T reverse(T a) {
  for (unsigned step = 1; step < kWidth<T>; step *= 2) {
    const T mask = ~T{0} / ((T{1} << step) + 1);  // 0x55.., 0x33.., 0x0f.. and so on
    a = (a & mask) << step | (a >> step & mask);
  }
  return a;
}

constexpr unsigned kShiftAmount = 1;

template <class T>
U32 findTopBit(T a, Flags flags) {
  if (valueAs(flags.type(), a) < 0) a = ~a;
  if (a == 0) return kNotFound;
  const U32 above = std::countl_zero(a);
  return flags.variant() == kShiftAmount ? above : kWidth<T> - 1 - above;
}

U32 findNthOne(U32 mask, U32 base, S32 offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : kNotFound;
  const S32 step = offset > 0 ? 1 : -1;
  for (U32 position = base; position < 32; position += step) {
    if ((mask >> position & 1) != 0 && (offset -= step) == 0) return position;
  }
  return kNotFound;
}

template <class T>
T extractField(T a, U32 position, U32 length, Flags flags) {
  position &= 0xff;
  length &= 0xff;
  if (length == 0) return 0;
  const S128 shifted = valueAs(flags.type(), a) >> std::min(position, 64U);
  const bool negative =
      contains(kSigned, flags.type()) && (shifted >> std::min(length - 1, 64U) & 1) != 0;
  return static_cast<T>(negative ? shifted | ~lowBits(length) : shifted & lowBits(length));
}

template <class T>
T insertField(T field, T base, U32 position, U32 length) {
  position &= 0xff;
  if (position >= kWidth<T>) return base;
  const auto mask = static_cast<T>(lowBits(length & 0xff) << position);
  return (base & ~mask) | (field << position & mask);
}

// .clamp is kSaturate, and .wrap its absence.
U32 limited(U32 count, Flags flags) {
  return flags.has(kSaturate) ? std::min(count, 32U) : count & 31;
}

U32 makeMask(U32 position, U32 length, Flags flags) {
  return static_cast<U32>(lowBits(limited(length, flags)) << limited(position, flags));
}

U32 extend(U32 a, U32 length, Flags flags) {
  return extractField(a, 0, limited(length, flags), flags);
}

// Each nibble of the selector picks a byte, or with its top bit set that byte's sign.
U32 permute(U32 a, U32 b, U32 selector) {
  const U64 bytes = a | U64{b} << 32;
  U32 result = 0;
  for (unsigned i = 0; i < 4; ++i, selector >>= 4) {
    const U32 byte = bytes >> 8 * (selector & 7) & 0xff;
    result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

// In the order of the rows below.
constexpr U16 kModeSelectors[][4] = {
    {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
    {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
    {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232},
};

U32 permuteByMode(U32 a, U32 b, U32 selector, Flags flags) {
  return permute(a, b, kModeSelectors[flags.variant()][selector & 3]);
}

constexpr Row kBitFieldRows[] = {
    {"popc", "u=t", k32, activeLanes<countOnes<U32>>},
    {"popc", "u=t", k64, activeLanes<countOnes<U64>>},
    {"clz", "u=t", k32, activeLanes<countLeadingZeros<U32>>},
    {"clz", "u=t", k64, activeLanes<countLeadingZeros<U64>>},
    {"brev", "t=T", k32, activeLanes<reverse<U32>>},
    {"brev", "t=T", k64, activeLanes<reverse<U64>>},
    {"bfind", "u=t", k32, activeLanes<findTopBit<U32>>},
    {"bfind", "u=t", k64, activeLanes<findTopBit<U64>>},
    {"bfind.shiftamt", "u=t", k32, activeLanes<findTopBit<U32>>, {.preset = variant(kShiftAmount)}},
    {"bfind.shiftamt", "u=t", k64, activeLanes<findTopBit<U64>>, {.preset = variant(kShiftAmount)}},
    {"fns", "t=tuu", k32, activeLanes<findNthOne>},
    {"bfe", "t=Tuu", k32, activeLanes<extractField<U32>>},
    {"bfe", "t=Tuu", k64, activeLanes<extractField<U64>>},
    {"bfi", "t=TTuu", k32, activeLanes<insertField<U32>>},
    {"bfi", "t=TTuu", k64, activeLanes<insertField<U64>>},
    {"bmsk.wrap", "t=uu", k32, activeLanes<makeMask>},
    {"bmsk.clamp", "t=uu", k32, activeLanes<makeMask>, {.preset = kSaturate}},
    {"szext.wrap", "t=Tu", k32, activeLanes<extend>},
    {"szext.clamp", "t=Tu", k32, activeLanes<extend>, {.preset = kSaturate}},
    {"prmt", "t=TTu", k32, activeLanes<permute>},
    {"prmt.f4e", "t=TTu", k32, activeLanes<permuteByMode>, {.preset = variant(0)}},
    {"prmt.b4e", "t=TTu", k32, activeLanes<permuteByMode>, {.preset = variant(1)}},
    {"prmt.rc8", "t=TTu", k32, activeLanes<permuteByMode>, {.preset = variant(2)}},
    {"prmt.ecl", "t=TTu", k32, activeLanes<permuteByMode>, {.preset = variant(3)}},
    {"prmt.ecr", "t=TTu", k32, activeLanes<permuteByMode>, {.preset = variant(4)}},
    {"prmt.rc16", "t=TTu", k32, activeLanes<permuteByMode>, {.preset = variant(5)}},
};
const Registered kBitFieldTable{kBitFieldRows};

}  // namespace
}  // namespace gridstride::ops
