#include "tests/differential/operands.h"

#include <algorithm>
#include <array>
#include <random>

#include "device/ops/lanes.h"
#include "tests/differential/tensor_forms.h"

namespace gridstride::differential {
namespace {

using ops::lowBits;
using ops::U64;
using ptx::Type;

// The standard fixes this engine's output, though not that of its distributions.
using Random = std::mt19937_64;

constexpr unsigned kEdgeCount = 32;
using Edges = std::array<U64, kEdgeCount>;

class Integers {
 public:
  explicit Integers(unsigned width) : width_(width) {}

  Edges edges() const {
    const U64 top = U64{1} << (width_ - 1);
    const U64 half = U64{1} << (width_ / 2);
    const U64 ones = ~U64{0};
    // clang-format off
    return {0, 1, 2, 3, 7, 8, 15, 16, 24, 31, 32, 33, 63, 64, 127, 128, 255, 256, 65520,
            0x80'0000, 0x100'0001, half - 1, half, half / 2, top - 1, top, top + 1,
            ones, ones - 1, ones - 31, ones - 128, ones / 3};
    // clang-format on
  }

  U64 draw(Random& random, U64 previous) const {
    const U64 bits = random();
    const U64 shape = random();
    const U64 shortened = bits & lowBits(shape / 8 % (width_ + 1));
    switch (shape % 8) {
      case 0: return bits % 70;
      case 1: return previous + bits % 3 - 1;
      case 2: return shortened;
      case 3: return 0 - shortened;
      case 4: return bits & ~lowBits(shape / 8 % width_);
      default: return bits;
    }
  }

 private:
  unsigned width_;
};

class Reals {
 public:
  Reals(unsigned width, unsigned fraction)
      : fraction_(fraction),
        sign_(U64{1} << (width - 1)),
        bias_(static_cast<int>(lowBits(width - fraction - 2))) {}

  Edges edges() const {
    const U64 normal = U64{1} << fraction_;
    const U64 infinity = sign_ - normal;
    const U64 half = normal / 2;
    const U64 one = power(0);
    const U64 s = sign_;
    // In double precision: what rounds up to the least normal float only as a subnormal.
    const U64 nearlyNormal = power(-126) - (U64{1} << std::max(fraction_ - 23, 0));
    // clang-format off
    return {0, s, 1, s + 1, normal - 1, normal, s + normal, normal + 1, nearlyNormal,
            power(-1 - fraction_), power(-1), s + power(-1), one - 1, one, s + one, one + 1,
            one + half, s + power(1) + half / 2, power(1) + half, power(8) - 1, power(16) - 1,
            power(31), s + power(31), power(63), power(bias_ - 1) + 1, infinity - 1,
            s + infinity - 1, infinity, s + infinity,
            infinity + half + 5, s + infinity + half + 6, infinity + 3};
    // clang-format on
  }

  U64 draw(Random& random, U64 previous) const {
    const U64 bits = random();
    const U64 shape = random();
    const int spread = static_cast<int>(shape >> 40);
    // Short fractions make ties.
    const U64 dropped = (shape & 8) != 0 ? lowBits(shape / 16 % fraction_) : 0;
    const U64 rest = bits & (sign_ | lowBits(fraction_)) & ~dropped;
    switch (shape % 8) {
      case 0: return bits;
      case 1: return (previous + bits % 5 - 2) ^ (bits & sign_);
      case 2: return rest | power(-bias_ + spread % 3);
      case 3: return rest | power(spread % 66);
      case 4: return rest | power((spread % 2 == 0 ? -152 : -27) + spread % 31);
      default: return rest | power(spread % 14 - 5);
    }
  }

 private:
  // 2^exponent, or the nearest exponent that there is.
  U64 power(int exponent) const {
    return static_cast<U64>(std::clamp(exponent + bias_, 0, 2 * bias_)) << fraction_;
  }

  int fraction_;
  U64 sign_;
  int bias_;
};

// Operand `position` of each thread. The operand before it, if any, lies just below `column`.
template <class Numbers>
void fill(const Numbers& numbers, unsigned width, const Form& form, std::size_t position,
          U64* column, Random& random) {
  const Edges edges = numbers.edges();
  const unsigned count = threadCount(form);
  // The first operand is the same across a warp, which gives votes and matches something to find.
  const unsigned run = position == 0 && count > kEdgeCount * kEdgeCount ? kEdgeCount : 1;
  const unsigned crossed = position == 0 ? run * kEdgeCount : kEdgeCount * kEdgeCount;
  for (unsigned thread = 0; thread < count; ++thread) {
    U64 value = 0;
    if (position < 2 && thread < crossed) {
      value = edges[thread / run % kEdgeCount];
    } else if (random() % 6 == 0) {
      value = edges[random() % kEdgeCount];
    } else {
      value = numbers.draw(random, position == 0 ? 0 : *(column + thread - count));
    }
    column[thread] = value & lowBits(width);
  }
}

void fillColumn(const Form& form, std::size_t position, U64* column, Random& random) {
  const Type type = form.inputs[position];
  const unsigned count = threadCount(form);
  if (type == Type::Pred) {
    // Runs of whole blocks are all false, all true or mixed.
    for (unsigned thread = 0; thread < count; ++thread) {
      const unsigned kind = thread / (kBlockSize << 2 * position) % 4;
      column[thread] = kind < 2 ? kind : random() % 2;
    }
    return;
  }
  const unsigned width = ops::widthOf(type);
  if (ops::contains(ops::kIntegers, type)) {
    // An 8-bit operand has a 16-bit register, whose upper bits must be ignored.
    return fill(Integers(width), std::max(width, 16U), form, position, column, random);
  }
  if (type == Type::F64) return fill(Reals(64, 52), 64, form, position, column, random);
  if (type == Type::F32) return fill(Reals(32, 23), 32, form, position, column, random);
  const Reals halves(16, type == Type::F16 || type == Type::F16x2 ? 10 : 7);
  fill(halves, 16, form, position, column, random);
  for (unsigned thread = 0; width == 32 && thread < count; ++thread) {
    column[thread] |= (column[(thread + count / 2) % count] & 0xffff) << 16;
  }
}

}  // namespace

Words operandsFor(const Form& form, std::uint64_t seed) {
  for (const char letter : form.name) seed = seed * 131 + static_cast<unsigned char>(letter);
  if (form.matrices) return matrixOperandsFor(form, seed);
  Random random(seed);
  Words operands(form.inputs.size() * threadCount(form));
  for (std::size_t k = 0; k < form.inputs.size(); ++k)
    fillColumn(form, k, &operands[k * threadCount(form)], random);
  return operands;
}

}  // namespace gridstride::differential
