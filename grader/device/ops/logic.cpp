// Bitwise logic, shifts and selection.
#include "device/ops/lanes.h"
#include "device/ops/reals.h"
#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

template <class T>
T bitNot(T a) {
  return ~a;
}
template <class T>
T logicalNot(T a) {
  return a == 0;
}

template <auto kFunction>
Halves onHalves(Halves a, Halves b) {
  return {kFunction(a.low, b.low), kFunction(a.high, b.high)};
}

U32 lookUp3(U32 a, U32 b, U32 c, U32 table) {
  U32 result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    const U32 where = (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    result |= where & predicate(table >> row & 1);
  }
  return result;
}

// An amount past the width shifts everything out.
template <class T>
T shiftLeft(T a, U32 amount) {
  return (U32{a} << (amount & 31)) & predicate(amount < 32);
}

template <class T>
T shiftRight(T a, U32 amount) {
  if constexpr (std::is_signed_v<T>) {
    return S32{a} >> (amount < 31 ? amount : 31);
  } else {
    return (U32{a} >> (amount & 31)) & predicate(amount < 32);
  }
}

// The differences wrap to huge amounts where their term has no part in the result.
Halves shiftLeftHalves(Halves a, U32 amount) {
  return {shiftLeft(a.low, amount), shiftLeft(a.high, amount) | shiftRight(a.low, 32 - amount) |
                                        shiftLeft(a.low, amount - 32)};
}

Halves shiftRightHalves(Halves a, U32 amount) {
  return {
      shiftRight(a.low, amount) | shiftLeft(a.high, 32 - amount) | shiftRight(a.high, amount - 32),
      shiftRight(a.high, amount)};
}

Halves shiftRightSignedHalves(Halves a, U32 amount) {
  const U32 sign = predicate(a.high >> 31);
  const Halves shifted = shiftRightHalves({a.low ^ sign, a.high ^ sign}, amount);
  return {shifted.low ^ sign, shifted.high ^ sign};
}

U32 funnelAmount(U32 amount, Flags flags) {
  return flags.has(kSaturate) && amount > 31 ? 32 : amount & 31;
}

U32 funnelLeft(U32 low, U32 high, U32 amount, Flags flags) {
  return shiftLeftHalves({low, high}, funnelAmount(amount, flags)).high;
}

U32 funnelRight(U32 low, U32 high, U32 amount, Flags flags) {
  return shiftRightHalves({low, high}, funnelAmount(amount, flags)).low;
}

template <class T>
T select(T a, T b, U32 condition) {
  return condition != 0 ? a : b;
}

Halves selectHalves(Halves a, Halves b, U32 condition) {
  return {select(a.low, b.low, condition), select(a.high, b.high, condition)};
}

template <class T>
T selectBySign(T a, T b, U32 c, Flags flags) {
  if (flags.secondType() == Type::S32) return static_cast<S32>(c) >= 0 ? a : b;
  return realOf(c, Type::F32, flags) >= 0 ? a : b;
}

// clang-format off
constexpr Row kLogicRows[] = {
    {"and", "t=TT", k16, everyLane<binary<std::bit_and, U16>>},
    {"and", "t=TT", k32 | kPred, everyLane<binary<std::bit_and, U32>>},
    {"and", "t=TT", k64, everyLane<onHalves<binary<std::bit_and, U32>>>},
    {"or", "t=TT", k16, everyLane<binary<std::bit_or, U16>>},
    {"or", "t=TT", k32 | kPred, everyLane<binary<std::bit_or, U32>>},
    {"or", "t=TT", k64, everyLane<onHalves<binary<std::bit_or, U32>>>},
    {"xor", "t=tt", k16, everyLane<binary<std::bit_xor, U16>>},
    {"xor", "t=tt", k32 | kPred, everyLane<binary<std::bit_xor, U32>>},
    {"xor", "t=tt", k64, everyLane<onHalves<binary<std::bit_xor, U32>>>},
    {"not", "t=t", k16, activeLanes<bitNot<U16>>},
    {"not", "t=t", k32 | kPred, everyLane<bitNot<U32>>},
    {"not", "t=t", k64, activeLanes<bitNot<U64>>},
    {"cnot", "t=t", k16, activeLanes<logicalNot<U16>>},
    {"cnot", "t=t", k32, activeLanes<logicalNot<U32>>},
    {"cnot", "t=t", k64, activeLanes<logicalNot<U64>>},
    {"lop3", "t=tttu", k32, activeLanes<lookUp3>},
    {"shl", "t=Tu", k16, everyLane<shiftLeft<U16>>},
    {"shl", "t=Tu", k32, everyLane<shiftLeft<U32>>},
    {"shl", "t=Tu", k64, everyLane<shiftLeftHalves>},
    {"shr", "t=Tu", kS16, activeLanes<shiftRight<S16>>},
    {"shr", "t=Tu", kU16, everyLane<shiftRight<U16>>},
    {"shr", "t=Tu", kS32, everyLane<shiftRight<S32>>},
    {"shr", "t=Tu", kU32, everyLane<shiftRight<U32>>},
    {"shr", "t=Tu", kS64, everyLane<shiftRightSignedHalves>},
    {"shr", "t=Tu", kU64, everyLane<shiftRightHalves>},
    {"shf.l.wrap", "t=TTu", k32, everyLane<funnelLeft>},
    {"shf.l.clamp", "t=TTu", k32, everyLane<funnelLeft>, {.preset = kSaturate}},
    {"shf.r.wrap", "t=TTu", k32, everyLane<funnelRight>},
    {"shf.r.clamp", "t=TTu", k32, everyLane<funnelRight>, {.preset = kSaturate}},
    {"selp", "t=TTp", k16, everyLane<select<U16>>},
    {"selp", "t=TTp", k32 | kF32, everyLane<select<U32>>},
    {"selp", "t=TTp", k64 | kF64, everyLane<selectHalves>},
    {"slct", "t=TTs", k16, activeLanes<selectBySign<U16>>,
     {.options = kFlush, .secondTypes = kS32 | kF32}},
    {"slct", "t=TTs", k32 | kF32, activeLanes<selectBySign<U32>>,
     {.options = kFlush, .secondTypes = kS32 | kF32}},
    {"slct", "t=TTs", k64 | kF64, activeLanes<selectBySign<U64>>,
     {.options = kFlush, .secondTypes = kS32 | kF32}},
};
// clang-format on
const Registered kLogicTable{kLogicRows};

}  // namespace
}  // namespace gridstride::ops
