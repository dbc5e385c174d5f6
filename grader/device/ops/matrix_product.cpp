// Products of integers and of doubles, and those that Hopper leaves to ordinary arithmetic.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "device/ops/matrix_units.h"
#include "device/ops/reals.h"

namespace gridstride::ops {
namespace {

using ProductRule = Product::Rule;

// The element of each word that starts at `shift`.
EightInts integersAt(EightWords words, unsigned shift, Element element) {
  const unsigned rest = 32 - widthOf(element);
  const EightWords top = words << (rest - shift);
  const bool isSigned = element == Element::S8 || element == Element::S4;
  return isSigned ? std::bit_cast<EightInts>(top) >> rest : std::bit_cast<EightInts>(top >> rest);
}

// Adds one block of A times one of B.
void addIntegers(Product product, const Plane& a, const Plane& b, std::array<EightInts, 8>& sums) {
  const std::array<EightWords, 4> columns = wordsAcross(b);
  if (product.a == Element::B1) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const EightWords other = columns[lane % 4];
      const EightWords bits =
          product.rule == ProductRule::Xor ? other ^ a.lane[lane] : other & a.lane[lane];
      for (int k = 0; k < 8; ++k) sums[lane / 4][k] += std::popcount(bits[k]);
    }
    return;
  }
  const auto rows = std::bit_cast<std::array<EightWords, 4>>(a);
  for (unsigned shift = 0; shift < 32; shift += widthOf(product.a)) {
    std::array<EightInts, 4> left, right;
    for (int k = 0; k < 4; ++k) {
      left[k] = integersAt(rows[k], shift, product.a);
      right[k] = integersAt(columns[k], shift, product.b);
    }
    for (int lane = 0; lane < kWarpSize; ++lane) {
      sums[lane / 4] += right[lane % 4] * left[lane / 8][lane % 8];
    }
  }
}

void multiplyIntegerBlock(const MatrixPlanes& planes, unsigned i, unsigned j) {
  const Product product = planes.product;
  std::array<EightInts, 8> products{};
  for (unsigned k = 0; k < product.depthBlocks; ++k) {
    addIntegers(product, *planes.a[product.blocksOf(Matrix::A).indexOf(i, k)],
                *planes.b[product.blocksOf(Matrix::B).indexOf(j, k)], products);
  }
  const unsigned block = product.blocksOf(Matrix::D).indexOf(i, j);
  SumBlock sums = planes.readSums(block);
  for (int row = 0; row < 8; ++row) {
    const EightWords addend = sums[row], added = std::bit_cast<EightWords>(products[row]);
    const EightWords sum = sums[row] = addend + added;
    if (product.rule != ProductRule::Saturated) continue;
    sums[row] = ((sum ^ addend) & (sum ^ added)) >> 31 != 0 ? (addend >> 31) + INT32_MAX : sum;
  }
  planes.writeSums(block, sums);
}

const Operation& fusedDoubles(ProductRule rule) {
  const auto rounding = [](const char* name) {
    return findOperation({"fma", {name, "f64"}, std::vector<ptx::Operand>(4)}).value();
  };
  static const std::array kFused = {rounding("rn"), rounding("rz"), rounding("rm"), rounding("rp")};
  const int directed = static_cast<int>(rule) - static_cast<int>(ProductRule::TowardZero);
  return kFused.at(rule == ProductRule::Plain ? 0 : 1 + directed);
}

// A chain of fused operations, in the order of the depth.
void multiplyDoubleBlock(const MatrixPlanes& planes, unsigned i, unsigned j) {
  using Doubles = std::array<Plane, 2>;
  const Product product = planes.product;
  const Operation& fused = fusedDoubles(product.rule);
  for (unsigned second = 0; second < 2; ++second) {
    const unsigned at = 4 * product.blocksOf(Matrix::D).indexOf(i, j) + 2 * second;
    Doubles sum = {*planes.c[at], *planes.c[at + 1]}, left, right;
    for (unsigned k = 0; k < 4U * product.depthBlocks; ++k) {
      const Plane* const* a = planes.a + 2 * product.blocksOf(Matrix::A).indexOf(i, k / 4);
      const Plane* const* b = planes.b + 2 * product.blocksOf(Matrix::B).indexOf(j, k / 4);
      for (unsigned word = 0; word < 2; ++word) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
          left[word].lane[lane] = a[word]->lane[lane / 4 * 4 + k % 4];
          right[word].lane[lane] = b[word]->lane[(lane % 4 * 2 + second) * 4 + k % 4];
        }
      }
      const Doubles before = sum;
      const std::array in = {std::as_const(left).data(), std::as_const(right).data(),
                             before.data()};
      fused.compute(in.data(), sum.data(), ~LaneMask{0}, fused.flags);
    }
    std::ranges::copy(sum, planes.d + at);
  }
}

// ptxas makes these of arithmetic on floats, in this order.
U32 sumInQuads(const MatrixPlanes& planes, unsigned copy, unsigned row, unsigned column) {
  const Product product = planes.product;
  const auto read = [&](const Plane* const* from, Matrix matrix, unsigned line, unsigned position) {
    const Cell cell = product.cellOf(matrix, copy, line, position);
    const Type type = product.elementOf(matrix) == Element::F16 ? Type::F16 : Type::F32;
    return static_cast<float>(realOf(from[cell.plane]->lane[cell.lane] >> cell.shift, type));
  };
  // A float holds a product of halves exactly.
  const auto term = [&](unsigned k) {
    return read(planes.a, Matrix::A, row, k) * read(planes.b, Matrix::B, column, k);
  };
  const float addend = read(planes.c, Matrix::C, row, column);
  if (product.d == Element::F16) {
    return bitsOf(addend + (term(0) + term(1)) + (term(2) + term(3)), Type::F16);
  }
  return bitsOf(addend + (0.0F + term(0) + term(1) + term(2) + term(3)), Type::F32);
}

void multiplyInQuads(const MatrixPlanes& planes) {
  std::fill_n(planes.d, planes.product.planesOf(Matrix::D), Plane{});
  for (unsigned k = 0; k < 4 * 8 * 8; ++k) {
    const Cell cell = planes.product.cellOf(Matrix::D, k / 64, k / 8 % 8, k % 8);
    planes.d[cell.plane].lane[cell.lane] |= sumInQuads(planes, k / 64, k / 8 % 8, k % 8)
                                            << cell.shift;
  }
}

}  // namespace

SumBlock MatrixPlanes::readSums(unsigned block) const {
  std::array<U32, 2 * kWarpSize> words;
  if (product.c == Element::F16) {
    std::ranges::copy(std::bit_cast<std::array<U16, 2 * kWarpSize>>(*c[block]), words.begin());
    return std::bit_cast<SumBlock>(words);
  }
  const Plane &even = *c[2 * block], &odd = *c[2 * block + 1];
  for (int lane = 0; lane < kWarpSize; ++lane) {
    words[2 * lane] = even.lane[lane];
    words[2 * lane + 1] = odd.lane[lane];
  }
  return std::bit_cast<SumBlock>(words);
}

void MatrixPlanes::writeSums(unsigned block, const SumBlock& sums) const {
  const auto words = std::bit_cast<std::array<U32, 2 * kWarpSize>>(sums);
  if (product.d == Element::F16) {
    std::array<U16, 2 * kWarpSize> halves;
    std::ranges::copy(words, halves.begin());
    d[block] = std::bit_cast<Plane>(halves);
    return;
  }
  Plane* pair = d + 2 * block;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    pair[0].lane[lane] = words[2 * lane];
    pair[1].lane[lane] = words[2 * lane + 1];
  }
}

void multiplyMatrices(const Plane* const* in, Plane* out, LaneMask /*active*/, U32 flags) {
  const auto product = std::bit_cast<Product>(flags);
  const Plane* const* b = in + product.planesOf(Matrix::A);
  const MatrixPlanes planes{product, in, b, b + product.planesOf(Matrix::B), out};
  if (product.inQuads()) return multiplyInQuads(planes);
  if (product.a < Element::F64) return multiplyReals(planes);
  for (unsigned i = 0; i < product.rowBlocks; ++i) {
    for (unsigned j = 0; j < product.columnBlocks; ++j) {
      (product.a == Element::F64 ? multiplyDoubleBlock : multiplyIntegerBlock)(planes, i, j);
    }
  }
}

}  // namespace gridstride::ops
