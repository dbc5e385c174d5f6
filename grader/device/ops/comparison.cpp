// setp, set and testp.
#include "device/ops/reals.h"
#include "device/ops/table.h"

namespace gridstride::ops {
namespace {

// All ones if the flags have the bit. Written without a branch, which would be left in the loop.
template <U32 kBit>
U32 wanted(Flags flags) {
  return static_cast<S32>(flags.bits << std::countl_zero(kBit)) >> 31;
}

// All ones if the flags' relation is true of the outcome.
U32 holds(U32 less, U32 equal, U32 greater, Flags flags) {
  return (less & wanted<kLess>(flags)) | (equal & wanted<kEqual>(flags)) |
         (greater & wanted<kGreater>(flags));
}

template <class T>
U32 compare(T a, T b, Flags flags) {
  const U32 ordered = holds(predicate(a < b), predicate(a == b), predicate(a > b), flags);
  if constexpr (std::is_floating_point_v<T>) {
    return ordered | (predicate(std::isunordered(a, b)) & wanted<kUnordered>(flags));
  }
  return ordered;
}

template <class High>
U32 compareHalves(Halves a, Halves b, Flags flags) {
  const U32 tied = predicate(a.high == b.high);
  const U32 equal = tied & predicate(a.low == b.low);
  const U32 less = predicate(static_cast<High>(a.high) < static_cast<High>(b.high)) |
                   (tied & predicate(a.low < b.low));
  return holds(less, equal, ~(less | equal), flags);
}

U32 compareAny(U64 a, U64 b, Flags flags) {
  const Type type = flags.secondType();
  if (contains(kIntegers, type)) return compare(valueAs(type, a), valueAs(type, b), flags);
  return compare(realOf(a, type, flags), realOf(b, type, flags), flags);
}

U32 combined(U32 truth, const Plane* const* in, int lane, Flags flags) {
  switch (flags.bits & kBoolean) {
    case kAnd: return truth & in[2]->lane[lane];
    case kOr: return truth | in[2]->lane[lane];
    case kXor: return truth ^ in[2]->lane[lane];
    default: return truth;
  }
}

// The comparison, and then its opposite; for a packed type, that of each element.
std::array<U32, 2> truths(const Plane* const* in, int lane, Flags flags) {
  const U64 a = loadAs(flags.secondType(), in[0], lane);
  const U64 b = loadAs(flags.secondType(), in[1], lane);
  const U32 first = compareAny(a, b, flags);
  const U32 second =
      contains(kHalfPair, flags.secondType()) ? compareAny(a >> 16, b >> 16, flags) : ~first;
  return {combined(first, in, lane, flags), combined(second, in, lane, flags)};
}

void setPredicates(const Plane* const* in, Plane* out, LaneMask active, U32 bits) {
  const Flags flags{bits};
  forEachLane(active, [&](int lane) {
    const auto [first, second] = truths(in, lane, flags);
    out[0].lane[lane] = first;
    if (flags.has(kPair)) out[1].lane[lane] = second;
  });
}

// True is 1.0 in a floating-point result, and all ones in an integer.
void setValue(const Plane* const* in, Plane* out, LaneMask active, U32 bits) {
  const Flags flags{bits};
  const Type type = flags.type();
  const bool packed = contains(kHalfPair, flags.secondType());
  const U64 one = contains(kIntegers, type) ? lowBits(packed ? 16 : 32) : bitsOf(1, type);
  forEachLane(active, [&](int lane) {
    const auto [first, second] = truths(in, lane, flags);
    storeAs(type, out, lane, (first & one) | (packed ? (second & one) << 16 : 0));
  });
}

enum Class : unsigned { kNormal = 1, kSubnormal = 2, kInfinite = 4, kNan = 8 };

// PTX counts zero as normal.
template <class Real>
U32 isOfClass(Real a, Flags flags) {
  const Class found = std::isnan(a)                ? kNan
                      : std::isinf(a)              ? kInfinite
                      : a == 0 || std::isnormal(a) ? kNormal
                                                   : kSubnormal;
  return predicate((flags.variant() & found) != 0);
}

void testClass(const Plane* const* in, Plane* out, LaneMask active, U32 flags) {
  const bool wide = Flags{flags}.type() == Type::F64;
  (wide ? activeLanes<isOfClass<double>> : activeLanes<isOfClass<float>>)(in, out, active, flags);
}

constexpr TypeSet kComparable = k16 | k32 | k64 | kReals | kHalfPair;
constexpr U32 kAnyTest = kRelation | kBoolean | kFlush;

// clang-format off
constexpr Row kComparisonRows[] = {
    {"setp", "p=tt", kS16, everyLane<compare<S16>>, {.options = kRelation}},
    {"setp", "p=tt", kU16, everyLane<compare<U16>>, {.options = kRelation}},
    {"setp", "p=tt", kS32, everyLane<compare<S32>>, {.options = kRelation}},
    {"setp", "p=tt", kU32, everyLane<compare<U32>>, {.options = kRelation}},
    {"setp", "p=tt", kS64, everyLane<compareHalves<S32>>, {.options = kRelation}},
    {"setp", "p=tt", kU64, everyLane<compareHalves<U32>>, {.options = kRelation}},
    {"setp", "p=tt", kF32, everyLane<compare<float>>, {.options = kRelation}},
    {"setp", "p=tt", kF64, everyLane<compare<double>>, {.options = kRelation}},
    {"setp", "p=tt", kComparable, setPredicates, {.options = kAnyTest | kPair}},
    {"set", "t=ss", k16 | k32 | kF32 | kHalf | kHalfPair, setValue,
     {.options = kAnyTest, .secondTypes = kComparable}},
    {"testp.finite", "p=t", kF32 | kF64, testClass, {.preset = variant(kNormal | kSubnormal)}},
    {"testp.infinite", "p=t", kF32 | kF64, testClass, {.preset = variant(kInfinite)}},
    {"testp.number", "p=t", kF32 | kF64, testClass,
     {.preset = variant(kNormal | kSubnormal | kInfinite)}},
    {"testp.notanumber", "p=t", kF32 | kF64, testClass, {.preset = variant(kNan)}},
    {"testp.normal", "p=t", kF32 | kF64, testClass, {.preset = variant(kNormal)}},
    {"testp.subnormal", "p=t", kF32 | kF64, testClass, {.preset = variant(kSubnormal)}},
};
// clang-format on
const Registered kComparisonTable{kComparisonRows};

}  // namespace
}  // namespace gridstride::ops
