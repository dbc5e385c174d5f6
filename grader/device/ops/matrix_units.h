#pragma once

#include <array>
#include <cstdint>

#include "device/ops/matrix.h"

// What the files that multiply matrices share.
namespace gridstride::ops {

// One line of a block of sums. The compiler makes these of whatever vectors the processor has.
using EightFloats [[gnu::vector_size(32)]] = float;
using EightInts [[gnu::vector_size(32)]] = std::int32_t;
using EightWords [[gnu::vector_size(32)]] = std::uint32_t;

// A block of sums, row by row, with a word for each.
using SumBlock = std::array<EightWords, 8>;

// The planes of a product.
struct MatrixPlanes {
  // From the two planes of a block of C, or the one if they are halves.
  SumBlock readSums(unsigned block) const;
  void writeSums(unsigned block, const SumBlock& sums) const;

  Product product;
  const Plane *const *a, *const *b, *const *c;
  Plane* d;
};

// For each of the four lanes that share a line, its word of each line.
inline std::array<EightWords, 4> wordsAcross(const Plane& block) {
  std::array<EightWords, 4> across;
  for (int k = 0; k < 4; ++k) {
    const std::uint32_t* word = &block.lane[k];
    across[k] =
        EightWords{word[0], word[4], word[8], word[12], word[16], word[20], word[24], word[28]};
  }
  return across;
}

// For factors of 32 bits or fewer.
void multiplyReals(const MatrixPlanes& planes);

}  // namespace gridstride::ops
