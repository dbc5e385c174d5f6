// How a tensor core adds products of floats, bit for bit as an H200 does.
//
// One step takes C and all the products of one depth. No product is rounded or normalised: its
// exponent is the sum of its factors'. Each term is cut toward zero at 25 bits below the largest
// exponent, or 13 for fp8. Their exact sum is then cut to a float, or rounded to a half.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "device/ops/matrix_units.h"
#include "device/ops/reals.h"

namespace gridstride::ops {
namespace {

constexpr U32 kExponentOfFloat = 0x7f80'0000;
constexpr int kLeastOfFloat = -126, kLeastOfHalf = -14;
constexpr int kLowestAlignment = -133;
// So low that no product with a zero has a say in the alignment.
constexpr int kExponentOfZero = -1000;

struct Encoding {
  unsigned width, fractionBits;
  int leastExponent;
  U32 firstSpecial;  // the least magnitude that is no finite number
};

constexpr Encoding encodingOf(Element element) {
  switch (element) {
    case Element::F16: return {16, 10, kLeastOfHalf, 0x7c00};
    case Element::BF16: return {16, 7, kLeastOfFloat, 0x7f80};
    case Element::E4M3: return {8, 3, -6, 0x7f};
    case Element::E5M2: return {8, 2, kLeastOfHalf, 0x7c};
    default: return {32, 23, kLeastOfFloat, kExponentOfFloat};
  }
}

inline EightInts atLeast(EightInts a, EightInts b) { return a > b ? a : b; }
inline EightInts atLeast(EightInts a, int b) { return atLeast(a, EightInts{} + b); }

// 2^(biased - 127), or 0 if that is less than a normal float.
inline EightFloats powerOfTwo(EightInts biased) {
  return std::bit_cast<EightFloats>(std::bit_cast<EightWords>(atLeast(biased, 0)) << 23);
}

// Of the number in each word's low bits.
inline EightFloats decoded(EightWords bits, const Encoding& encoding) {
  const EightWords size = bits & ((1U << (encoding.width - 1)) - 1);
  const EightFloats value = std::bit_cast<EightFloats>(size << (23 - encoding.fractionBits)) *
                            std::bit_cast<float>((253 + encoding.leastExponent) << 23);
  const auto special = std::bit_cast<EightWords>(size >= encoding.firstSpecial) & kExponentOfFloat;
  return std::bit_cast<EightFloats>(std::bit_cast<EightWords>(value) | special |
                                    bits >> (encoding.width - 1) << 31);
}

// To the nearest.
inline EightWords halvesOf(EightFloats values) {
  const auto bits = std::bit_cast<EightWords>(values);
  const EightWords size = bits & 0x7fff'ffff;
  const EightWords normal = (size + 0xfff + (size >> 13 & 1) - (112 << 23)) >> 13;
  const EightWords subnormal =
      std::bit_cast<EightWords>(std::bit_cast<EightFloats>(size) + 0.5F) - 0x3f00'0000;
  const EightWords rounded = size < (113 << 23) ? subnormal : normal < 0x7c00 ? normal : 0x7c00;
  return size > kExponentOfFloat ? 0x7fff : rounded | (bits >> 16 & 0x8000);
}

// Eight numbers, each as doubled * 2^(exponent - 1). A subnormal one has its format's least
// exponent.
struct Split {
  EightFloats doubled;
  EightInts exponent;
};

inline Split splitOf(EightFloats values, int leastExponent) {
  const EightInts field = std::bit_cast<EightInts>(values) >> 23 & 0xff;
  const EightInts exponent = atLeast((field < 254 ? field : 254) - 127, leastExponent);
  return {values * powerOfTwo(128 - exponent), values == 0 ? kExponentOfZero : exponent};
}

// Eight lines of A or B. A slice has one element of each lane, and the first half of the slices are
// what the first of two steps takes.
struct Factors {
  std::array<std::array<Split, 4>, 8> slices;
  bool finite;
};

// A stays in the order of its lanes. B is turned, so that a vector has one element of each column.
void unpackFactors(const MatrixPlanes& planes, Matrix matrix, unsigned block, Factors& factors) {
  const Product product = planes.product;
  const Element element = product.elementOf(matrix);
  const Encoding encoding = encodingOf(element);
  const int least = product.rule == Product::Rule::Widened ? kLeastOfHalf : encoding.leastExponent;
  const U32 kept = element == Element::TF32 ? ~0x1fffU : ~0U;
  const Blocks blocks = product.blocksOf(matrix);
  EightFloats nans{};
  for (unsigned j = 0; j < blocks.along; ++j) {
    const unsigned index = blocks.indexOf(block, j);
    const auto words = matrix == Matrix::A
                           ? std::bit_cast<std::array<EightWords, 4>>(*planes.a[index])
                           : wordsAcross(*planes.b[index]);
    for (unsigned shift = 0, slice = j; shift < 32;
         shift += encoding.width, slice += blocks.along) {
      for (int k = 0; k < 4; ++k) {
        const EightFloats values = decoded((words[k] & kept) >> shift, encoding);
        factors.slices[slice][k] = splitOf(values, least);
        nans += values * 0;
      }
    }
  }
  factors.finite = true;
  for (int k = 0; k < 8; ++k) factors.finite &= nans[k] == 0;
}

using FloatBlock = std::array<EightFloats, 8>;

// A block's terms, in units of 2^exponent.
struct Totals {
  std::array<EightInts, 8> products, addend, exponent;
  FloatBlock special;  // an infinity or a NaN, where that is the result
};

template <bool kToHalf>
FloatBlock roundedTotals(const Totals& totals, int fractionBits) {
  using Ints = std::array<S32, 64>;
  constexpr U64 kExponentOfDouble = U64{0x7ff} << 52;
  const auto products = std::bit_cast<Ints>(totals.products),
             addend = std::bit_cast<Ints>(totals.addend),
             exponent = std::bit_cast<Ints>(totals.exponent);
  auto results = std::bit_cast<std::array<float, 64>>(totals.special);
  const double least = kToHalf ? 0x1p-14 : 0x1p-126;
  const double steps = 1 << std::min(fractionBits, kToHalf ? 10 : 23), step = 1 / steps;
  for (std::size_t k = 0; k < results.size(); ++k) {
    const double exact = (static_cast<double>(products[k]) + addend[k]) *
                         std::bit_cast<double>(static_cast<U64>(exponent[k] + 1023) << 52);
    const double power =
        std::max(std::bit_cast<double>(std::bit_cast<U64>(exact) & kExponentOfDouble), least);
    const double scaled =
        exact * std::bit_cast<double>((U64{2046} << 52) - std::bit_cast<U64>(power)) * steps;
    auto value =
        static_cast<float>((kToHalf ? std::nearbyint(scaled) : std::trunc(scaled)) * power * step);
    if constexpr (kToHalf) value *= std::abs(value) < 0x1p16F ? 1 : HUGE_VALF;
    // A zero has no sign.
    results[k] = std::abs(results[k]) < HUGE_VALF ? value + 0.0F : results[k];
  }
  return std::bit_cast<FloatBlock>(results);
}

struct AdderStep {
  unsigned firstSlice, endSlice;
  int fractionBits;
  bool inHalves;
};

void addProducts(const Factors& a, const Factors& b, const AdderStep& step, FloatBlock& sums) {
  Totals totals;
  for (unsigned row = 0; row < 8; ++row) {
    const auto forEachTerm = [&](auto each) {
      for (unsigned slice = step.firstSlice; slice < step.endSlice; ++slice) {
        const Split& left = a.slices[slice][row / 2];
        for (unsigned k = 0; k < 4; ++k) {
          const Split& right = b.slices[slice][k];
          each(right.doubled * left.doubled[row % 2 * 4 + k],
               right.exponent + left.exponent[row % 2 * 4 + k]);
        }
      }
    };
    const Split addend = splitOf(sums[row], step.inHalves ? kLeastOfHalf : kLeastOfFloat);
    EightInts top = atLeast(addend.exponent, kLowestAlignment);
    forEachTerm([&](EightFloats, EightInts exponent) { top = atLeast(top, exponent); });

    const EightInts shift = 127 + step.fractionBits - top;
    EightWords total{};
    forEachTerm([&, quartered = shift - 2](EightFloats term, EightInts exponent) {
      total += std::bit_cast<EightWords>(
          __builtin_convertvector(term * powerOfTwo(exponent + quartered), EightInts));
    });
    totals.products[row] = std::bit_cast<EightInts>(total);
    totals.addend[row] = __builtin_convertvector(
        addend.doubled * powerOfTwo(addend.exponent + shift - 1), EightInts);
    totals.exponent[row] = top - step.fractionBits;
    EightFloats& special = totals.special[row] = addend.doubled;
    if (!a.finite || !b.finite) forEachTerm([&](EightFloats term, EightInts) { special += term; });
  }
  sums = step.inHalves ? roundedTotals<true>(totals, step.fractionBits)
                       : roundedTotals<false>(totals, step.fractionBits);
}

void multiplyBlock(const MatrixPlanes& planes, const Factors& a, const Factors& b, unsigned block) {
  const Product product = planes.product;
  const bool widened = product.rule == Product::Rule::Widened;
  SumBlock bits = planes.readSums(block);
  auto addend = std::bit_cast<FloatBlock>(bits);
  for (unsigned row = 0; product.c == Element::F16 && row < 8; ++row) {
    addend[row] = decoded(bits[row], encodingOf(Element::F16));
  }

  const unsigned width = encodingOf(product.a).width, slices = product.depthBlocks * 32 / width;
  const unsigned each = product.rule == Product::Rule::Plain ? slices : slices / 2;
  FloatBlock sums = widened ? FloatBlock{} : addend;
  for (unsigned first = 0; first < slices; first += each) {
    addProducts(a, b,
                {first, first + each, width == 8 && !widened ? 13 : 25,
                 product.c == Element::F16 && product.d == Element::F16},
                sums);
  }
  for (unsigned row = 0; row < 8; ++row) {
    const EightFloats sum = widened ? sums[row] + addend[row] : sums[row];
    const auto word = std::bit_cast<EightWords>(sum);
    bits[row] = product.d == Element::F16                 ? halvesOf(sum)
                : (word & 0x7fff'ffff) > kExponentOfFloat ? kNan32
                                                          : word;
  }
  planes.writeSums(block, bits);
}

}  // namespace

void multiplyReals(const MatrixPlanes& planes) {
  const Blocks sums = planes.product.blocksOf(Matrix::D);
  std::array<Factors, 4> a;
  Factors b;
  for (unsigned i = 0; i < sums.down; ++i) unpackFactors(planes, Matrix::A, i, a.at(i));
  for (unsigned j = 0; j < sums.along; ++j) {
    unpackFactors(planes, Matrix::B, j, b);
    for (unsigned i = 0; i < sums.down; ++i) multiplyBlock(planes, a[i], b, sums.indexOf(i, j));
  }
}

}  // namespace gridstride::ops
