// Several integers in one word, and the minimum and maximum that stop at 0. Hopper's instructions
// for dynamic programming, such as __vimax3_s16x2, are made of these.
#include <algorithm>

#include "device/ops/lanes.h"
#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

S32 wrappingSum(S32 a, S32 b, Flags) { return a + b; }

S32 leastOrZero(S32 a, S32 b, Flags flags) {
  return flags.has(kRelu) ? std::max(std::min(a, b), 0) : std::min(a, b);
}

S32 greatestOrZero(S32 a, S32 b, Flags flags) {
  return flags.has(kRelu) ? std::max({a, b, 0}) : std::max(a, b);
}

template <class Element, auto kFunction>
U32 inBothHalves(U32 a, U32 b, Flags flags) {
  const auto at = [&](unsigned shift) {
    const S32 result =
        kFunction(static_cast<Element>(a >> shift), static_cast<Element>(b >> shift), flags);
    return U32{static_cast<U16>(result)} << shift;
  };
  return at(0) | at(16);
}

// a and b, each clamped to so many bits, go below what is left of c.
template <unsigned kWidth, bool kIsSigned>
U32 packBelow(S32 a, S32 b, U32 c) {
  constexpr S32 kMost = lowBits(kWidth - kIsSigned), kLeast = kIsSigned ? -kMost - 1 : 0;
  const auto field = [&](S32 value) -> U64 {
    return static_cast<U32>(std::clamp(value, kLeast, kMost)) & lowBits(kWidth);
  };
  return (U64{c} << kWidth | field(a)) << kWidth | field(b);
}

template <bool kIsSigned>
U32 packHalves(S32 a, S32 b) {
  return packBelow<16, kIsSigned>(a, b, 0);
}

constexpr Traits kOfWords{.secondTypes = kS32};

constexpr Row kPackedIntegerRows[] = {
    {"add.u16x2", "t=tt", k32, activeLanes<inBothHalves<U16, wrappingSum>>},
    {"add.s16x2", "t=tt", k32, activeLanes<inBothHalves<U16, wrappingSum>>},
    {"min.u16x2", "t=tt", k32, activeLanes<inBothHalves<U16, leastOrZero>>},
    {"max.u16x2", "t=tt", k32, activeLanes<inBothHalves<U16, greatestOrZero>>},
    {"min.s16x2", "t=tt", k32, activeLanes<inBothHalves<S16, leastOrZero>>, {.options = kRelu}},
    {"max.s16x2", "t=tt", k32, activeLanes<inBothHalves<S16, greatestOrZero>>, {.options = kRelu}},
    {"min.relu", "t=tt", kS32, activeLanes<leastOrZero>, {.preset = kRelu}},
    {"max.relu", "t=tt", kS32, activeLanes<greatestOrZero>, {.preset = kRelu}},
    {"cvt.pack.sat", "u=ss", kU16, activeLanes<packHalves<false>>, kOfWords},
    {"cvt.pack.sat", "u=ss", kS16, activeLanes<packHalves<true>>, kOfWords},
    {"cvt.pack.sat", "u=ssU", setOf(Type::U8), activeLanes<packBelow<8, false>>, kOfWords},
    {"cvt.pack.sat", "u=ssU", setOf(Type::S8), activeLanes<packBelow<8, true>>, kOfWords},
    {"cvt.pack.sat.u4", "u=ssU", kS32, activeLanes<packBelow<4, false>>},
    {"cvt.pack.sat.s4", "u=ssU", kS32, activeLanes<packBelow<4, true>>},
    {"cvt.pack.sat.u2", "u=ssU", kS32, activeLanes<packBelow<2, false>>},
    {"cvt.pack.sat.s2", "u=ssU", kS32, activeLanes<packBelow<2, true>>},
};
const Registered kPackedIntegerTable{kPackedIntegerRows};

}  // namespace
}  // namespace gridstride::ops
