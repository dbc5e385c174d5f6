#include <algorithm>
#include <random>

#include "device/ops/lanes.h"
#include "tests/differential/tensor_forms.h"

namespace gridstride::differential {
namespace {

using ops::Element;
using ops::Matrix;

enum class Mix : std::uint8_t {
  Narrow,
  Positive,
  Wide,
  Sparse,
  LargeC,
  Tiny,
  Huge,
  Zeros,
  Special
};
static_assert(static_cast<unsigned>(Mix::Special) + 1 == MatrixOperands::kMixes);

int exponentBitsOf(Element element) {
  switch (element) {
    case Element::E4M3: return 4;
    case Element::F16:
    case Element::E5M2: return 5;
    case Element::F64: return 11;
    default: return 8;
  }
}

std::uint64_t drawElement(Element element, Matrix matrix, Mix mix, std::mt19937_64& random) {
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  const int width = widthOf(element);
  if (isInteger(element)) {
    if (matrix != Matrix::C) return random() & ops::lowBits(width);
    const int reach = mix < Mix::Huge ? 50'000 : 200;
    return (mix < Mix::LargeC ? 0 : 0x8000'0000U) + between(-reach, reach);
  }
  const int fractionBits = width - 1 - exponentBitsOf(element);
  const int bias = (1 << (exponentBitsOf(element) - 1)) - 1;
  bool negative = random() % 2 == 0 && mix != Mix::Positive;
  std::uint64_t fraction = random() & ops::lowBits(fractionBits);
  int exponent = bias + (mix == Mix::Wide || mix == Mix::Sparse ? between(-7, 6) : between(-1, 1));
  if (mix == Mix::LargeC && matrix == Matrix::C) exponent += between(4, 13);
  if (mix == Mix::Tiny && matrix != Matrix::B) exponent = between(0, 1);
  if (mix == Mix::Huge && matrix != Matrix::B) exponent = 2 * bias - between(0, 3);
  if (mix == Mix::Zeros) negative = (random() % 32 == 0) == (matrix == Matrix::B);
  if (mix == Mix::Zeros ? matrix != Matrix::B : mix == Mix::Sparse && random() % 3 != 0) {
    exponent = fraction = 0;
  }
  if (mix == Mix::Special && random() % 48 == 0) {
    exponent = random() % 3 != 0 ? 2 * bias + 1 : 0;
    if (random() % 3 != 0) fraction = 0;
  }
  return std::uint64_t{negative} << (width - 1) |
         static_cast<std::uint64_t>(exponent) << fractionBits | fraction;
}

}  // namespace

Words matrixOperandsFor(const Form& form, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Words operands;
  for (const auto& [element, matrix] : form.matrices->inputs) {
    for (unsigned thread = 0; thread < threadCount(form); ++thread) {
      const auto mix = static_cast<Mix>(thread / blockSizeOf(form));
      std::uint64_t& word = operands.emplace_back();
      for (unsigned shift = 0; shift < 32; shift += widthOf(element)) {
        word |= drawElement(element, matrix, mix, random) << shift;
      }
    }
  }
  return operands;
}

}  // namespace gridstride::differential
