// What atom and red leave in memory.
#include <algorithm>

#include "device/ops/reals.h"

namespace gridstride::ops {
namespace {

U64 addOld(U64 old, U64 b, U64, bool) { return old + b; }
U64 bitAnd(U64 old, U64 b, U64, bool) { return old & b; }
U64 bitOr(U64 old, U64 b, U64, bool) { return old | b; }
U64 bitXor(U64 old, U64 b, U64, bool) { return old ^ b; }
U64 exchange(U64, U64 b, U64, bool) { return b; }
U64 increment(U64 old, U64 limit, U64, bool) {
  return old >= static_cast<U32>(limit) ? 0 : old + 1;
}
U64 decrement(U64 old, U64 limit, U64, bool) { return std::min<U32>(old - 1, limit); }

template <class T>
U64 minimumWithOld(U64 old, U64 b, U64, bool) {
  return std::min<T>(old, b);
}
template <class T>
U64 maximumWithOld(U64 old, U64 b, U64, bool) {
  return std::max<T>(old, b);
}
template <class T>
U64 compareAndSwap(U64 old, U64 b, U64 c, bool) {
  return old == static_cast<T>(b) ? c : old;
}

// Global memory has an adder of its own, which flushes subnormal numbers.
U64 addSingle(U64 old, U64 b, U64, bool shared) {
  const auto x = std::bit_cast<float>(static_cast<U32>(old));
  const auto y = std::bit_cast<float>(static_cast<U32>(b));
  return std::bit_cast<U32>(canonical(shared ? x + y : flushed(flushed(x) + flushed(y))));
}

// That adder also hands on a signalling NaN unchanged.
U64 addDouble(U64 old, U64 b, U64, bool shared) {
  const auto x = std::bit_cast<double>(old);
  const auto y = std::bit_cast<double>(b);
  if (!shared && std::isunordered(x, y)) return std::isnan(y) ? b : old;
  return std::bit_cast<U64>(propagated(x + y, x, y));
}

double sumToOdd(double a, double b) { return fusedToOdd(a, 1, b); }

template <Type kType, double (*kFormula)(double, double) = sumToOdd>
U64 onHalves(U64 old, U64 b, U64, bool) {
  U64 result = 0;
  for (unsigned shift = 0; shift < widthOf(kType); shift += 16) {
    result |= bitsOf(kFormula(realOf(old >> shift, kType), realOf(b >> shift, kType)), kType)
              << shift;
  }
  return result;
}

struct AtomicRow {
  std::string_view operation;
  TypeSet types;
  Combine combine;
};

constexpr AtomicRow kAtomicRows[] = {
    {"add", k32 | k64, addOld},
    {"add", kF32, addSingle},
    {"add", kF64, addDouble},
    {"add", setOf(Type::F16), onHalves<Type::F16>},
    {"add", setOf(Type::F16x2), onHalves<Type::F16x2>},
    {"add", setOf(Type::BF16), onHalves<Type::BF16>},
    {"add", setOf(Type::BF16x2), onHalves<Type::BF16x2>},
    {"min", setOf(Type::F16), onHalves<Type::F16, lesser<double>>},
    {"min", setOf(Type::F16x2), onHalves<Type::F16x2, lesser<double>>},
    {"min", setOf(Type::BF16), onHalves<Type::BF16, lesser<double>>},
    {"min", setOf(Type::BF16x2), onHalves<Type::BF16x2, lesser<double>>},
    {"max", setOf(Type::F16), onHalves<Type::F16, greater<double>>},
    {"max", setOf(Type::F16x2), onHalves<Type::F16x2, greater<double>>},
    {"max", setOf(Type::BF16), onHalves<Type::BF16, greater<double>>},
    {"max", setOf(Type::BF16x2), onHalves<Type::BF16x2, greater<double>>},
    {"and", k32 | k64, bitAnd},
    {"or", k32 | k64, bitOr},
    {"xor", k32 | k64, bitXor},
    {"exch", k32 | k64, exchange},
    {"cas", k16, compareAndSwap<U16>},
    {"cas", k32, compareAndSwap<U32>},
    {"cas", k64, compareAndSwap<U64>},
    {"inc", kU32, increment},
    {"dec", kU32, decrement},
    {"min", kS32, minimumWithOld<S32>},
    {"min", kU32, minimumWithOld<U32>},
    {"min", kS64, minimumWithOld<S64>},
    {"min", kU64, minimumWithOld<U64>},
    {"max", kS32, maximumWithOld<S32>},
    {"max", kU32, maximumWithOld<U32>},
    {"max", kS64, maximumWithOld<S64>},
    {"max", kU64, maximumWithOld<U64>},
};

}  // namespace

Combine findAtomic(const ptx::Instruction& instruction) {
  for (const std::string& modifier : instruction.modifiers) {
    const std::optional<Type> type = ptx::parseType(modifier);
    if (!type) continue;
    for (const AtomicRow& row : kAtomicRows) {
      if (contains(row.types, *type) && instruction.has(row.operation)) return row.combine;
    }
  }
  return nullptr;
}

}  // namespace gridstride::ops
