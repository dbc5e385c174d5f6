// The integer arithmetic that every kernel does.
#include "device/ops/lanes.h"
#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

template <class T>
T multiply(T a, T b) {
  return 1U * a * b;
}
template <class T>
T multiplyAdd(T a, T b, T c) {
  return 1U * a * b + c;
}
template <class T>
T negate(T a) {
  return 0U - a;
}
template <class T>
T minimum(T a, T b) {
  return a < b ? a : b;
}
template <class T>
T maximum(T a, T b) {
  return a > b ? a : b;
}
template <class T>
T absolute(T a) {
  return static_cast<std::make_signed_t<T>>(a) < 0 ? negate(a) : a;
}

Halves addHalves(Halves a, Halves b) {
  const U32 low = a.low + b.low;
  return {low, a.high + b.high + (low < a.low)};
}

Halves subtractHalves(Halves a, Halves b) {
  return {a.low - b.low, a.high - b.high - (a.low < b.low)};
}

template <class T, class Wide>
T multiplyHigh(T a, T b) {
  return static_cast<T>(Wide{a} * b >> 8 * sizeof(T));
}

template <class T>
U32 multiplyWide16(T a, T b) {
  return static_cast<U32>(a) * static_cast<U32>(b);
}

template <class T, class Wide>
Halves multiplyWide(T a, T b) {
  return {static_cast<U32>(a) * static_cast<U32>(b), static_cast<U32>(multiplyHigh<T, Wide>(a, b))};
}

template <class T>
U32 multiplyAddWide16(T a, T b, U32 c) {
  return multiplyWide16(a, b) + c;
}

template <class T, class Wide>
Halves multiplyAddWide(T a, T b, Halves c) {
  return addHalves(multiplyWide<T, Wide>(a, b), c);
}

Halves multiplyHalves(Halves a, Halves b) {
  const Halves product = multiplyWide<U32, U64>(a.low, b.low);
  return {product.low, product.high + a.low * b.high + a.high * b.low};
}

Halves multiplyAddHalves(Halves a, Halves b, Halves c) {
  return addHalves(multiplyHalves(a, b), c);
}

// PTX leaves division by zero to the machine, which gives all ones for quotient and remainder.
constexpr U64 kDividedByZero = ~U64{0};

// A double holds any 32-bit quotient closely enough to truncate right, and that vectorises.
// Only a divisor of 1 or -1 can give a quotient too large for the host's signed conversion.
template <class T>
T divide(T a, T b) {
  const U32 negates = predicate(std::is_signed_v<T> && b == static_cast<T>(-1));
  const U32 trivial = predicate(static_cast<U32>(b) <= 1) | negates;
  const auto divisor = static_cast<T>((b & ~trivial) | (2 & trivial));
  const U32 quotient = static_cast<S32>(static_cast<double>(a) / divisor);
  const U32 special = ((static_cast<U32>(a) ^ negates) - negates) | predicate(b == 0);
  return static_cast<T>((quotient & ~trivial) | (special & trivial));
}

template <class T>
T remainder(T a, T b) {
  const U32 rest = static_cast<U32>(a) - static_cast<U32>(divide(a, b)) * static_cast<U32>(b);
  return static_cast<T>(rest | predicate(b == 0));
}

template <class T>
U64 divide64(T a, T b) {
  if (b == 0) return kDividedByZero;
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? negate<U64>(a) : a / b;
}

template <class T>
U64 remainder64(T a, T b) {
  if (b == 0) return kDividedByZero;
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 : a % b;
}

// Sums and low products are the same for both signs, so those use unsigned types, which wrap.
constexpr Row kIntegerRows[] = {
    {"add", "t=tt", k16, everyLane<binary<std::plus, U16>>},
    {"add", "t=tt", k32, everyLane<binary<std::plus, U32>>},
    {"add", "t=tt", k64, everyLane<addHalves>},
    {"sub", "t=tt", k16, everyLane<binary<std::minus, U16>>},
    {"sub", "t=tt", k32, everyLane<binary<std::minus, U32>>},
    {"sub", "t=tt", k64, everyLane<subtractHalves>},
    {"mul.lo", "t=tt", k16, everyLane<multiply<U16>>},
    {"mul.lo", "t=tt", k32, everyLane<multiply<U32>>},
    {"mul.lo", "t=tt", k64, everyLane<multiplyHalves>},
    {"mul.hi", "t=tt", kS16, activeLanes<multiplyHigh<S16, S32>>},
    {"mul.hi", "t=tt", kU16, activeLanes<multiplyHigh<U16, U32>>},
    {"mul.hi", "t=tt", kS32, everyLane<multiplyHigh<S32, S64>>},
    {"mul.hi", "t=tt", kU32, everyLane<multiplyHigh<U32, U64>>},
    {"mul.hi", "t=tt", kS64, activeLanes<multiplyHigh<S64, S128>>},
    {"mul.hi", "t=tt", kU64, activeLanes<multiplyHigh<U64, U128>>},
    {"mul.wide", "w=tt", kS16, everyLane<multiplyWide16<S16>>},
    {"mul.wide", "w=tt", kU16, everyLane<multiplyWide16<U16>>},
    {"mul.wide", "w=tt", kS32, everyLane<multiplyWide<S32, S64>>},
    {"mul.wide", "w=tt", kU32, everyLane<multiplyWide<U32, U64>>},
    {"mad.lo", "t=ttt", k16, activeLanes<multiplyAdd<U16>>},
    {"mad.lo", "t=ttt", k32, everyLane<multiplyAdd<U32>>},
    {"mad.lo", "t=ttt", k64, everyLane<multiplyAddHalves>},
    {"mad.wide", "w=ttw", kS16, activeLanes<multiplyAddWide16<S16>>},
    {"mad.wide", "w=ttw", kU16, activeLanes<multiplyAddWide16<U16>>},
    {"mad.wide", "w=ttw", kS32, everyLane<multiplyAddWide<S32, S64>>},
    {"mad.wide", "w=ttw", kU32, everyLane<multiplyAddWide<U32, U64>>},
    {"div", "t=tt", kS16, activeLanes<divide<S16>>},
    {"div", "t=tt", kU16, activeLanes<divide<U16>>},
    {"div", "t=tt", kS32, everyLane<divide<S32>>},
    {"div", "t=tt", kU32, everyLane<divide<U32>>},
    {"div", "t=tt", kS64, activeLanes<divide64<S64>>},
    {"div", "t=tt", kU64, activeLanes<divide64<U64>>},
    {"rem", "t=tt", kS16, activeLanes<remainder<S16>>},
    {"rem", "t=tt", kU16, activeLanes<remainder<U16>>},
    {"rem", "t=tt", kS32, everyLane<remainder<S32>>},
    {"rem", "t=tt", kU32, everyLane<remainder<U32>>},
    {"rem", "t=tt", kS64, activeLanes<remainder64<S64>>},
    {"rem", "t=tt", kU64, activeLanes<remainder64<U64>>},
    {"neg", "t=t", kS16, activeLanes<negate<U16>>},
    {"neg", "t=t", kS32, everyLane<negate<U32>>},
    {"neg", "t=t", kS64, activeLanes<negate<U64>>},
    {"abs", "t=t", kS16, activeLanes<absolute<U16>>},
    {"abs", "t=t", kS32, everyLane<absolute<U32>>},
    {"abs", "t=t", kS64, activeLanes<absolute<U64>>},
    {"min", "t=tt", kS16, activeLanes<minimum<S16>>},
    {"min", "t=tt", kU16, activeLanes<minimum<U16>>},
    {"min", "t=tt", kS32, everyLane<minimum<S32>>},
    {"min", "t=tt", kU32, everyLane<minimum<U32>>},
    {"min", "t=tt", kS64, activeLanes<minimum<S64>>},
    {"min", "t=tt", kU64, activeLanes<minimum<U64>>},
    {"max", "t=tt", kS16, activeLanes<maximum<S16>>},
    {"max", "t=tt", kU16, activeLanes<maximum<U16>>},
    {"max", "t=tt", kS32, everyLane<maximum<S32>>},
    {"max", "t=tt", kU32, everyLane<maximum<U32>>},
    {"max", "t=tt", kS64, activeLanes<maximum<S64>>},
    {"max", "t=tt", kU64, activeLanes<maximum<U64>>},
};
const Registered kIntegerTable{kIntegerRows};

}  // namespace
}  // namespace gridstride::ops
