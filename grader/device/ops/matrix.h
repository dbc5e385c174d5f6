#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "device/ops/operation.h"

// What the tensor cores compute, as pure functions of a whole warp's registers.
//
// A matrix is held in blocks of eight lines, and lanes 4i to 4i + 3 share line i of each. A line of
// A or of the sums is a row, and a line of B is a column. In A and B a lane has one word of its
// line, or one double; in the sums it has two elements.
namespace gridstride::ops {

enum class Element : std::uint8_t {
  F16,
  BF16,
  TF32,
  E4M3,
  E5M2,
  F32,
  F64,
  S8,
  U8,
  S4,
  U4,
  B1,
  S32
};

std::optional<Element> parseElement(std::string_view modifier);
unsigned widthOf(Element element);  // in bits
constexpr bool isInteger(Element element) { return element >= Element::S8; }

enum class Matrix : std::uint8_t { A, B, C, D };

// The blocks of one matrix, and the order in which registers hold them.
struct Blocks {
  unsigned down = 1;    // across its lines
  unsigned along = 1;   // along them
  bool paired = false;  // two blocks down come before the next along, as in A and the sums

  unsigned count() const { return down * along; }
  unsigned indexOf(unsigned i, unsigned j) const {
    return paired && down > 1 ? (i / 2 * along + j) * 2 + i % 2 : i * along + j;
  }
};

// Where one element is.
struct Cell {
  unsigned plane = 0;
  int lane = 0;
  unsigned shift = 0;
};

// One warp's D = A B + C. It fits the flags of a Compute.
struct Product {
  enum class Rule : std::uint8_t {
    Plain,
    InHalves,  // WMMA on tf32: two steps, each of half the depth
    Widened,   // mma on fp8: the factors become halves, and C is added last
    Saturated,
    And,  // for single bits
    Xor,
    TowardZero,  // for doubles
    Down,
    Up,
    // mma.m8n8k4 on halves: each eight lanes make their own product. These name how A and B lie.
    QuadsRowRow,
    QuadsRowColumn,
    QuadsColumnRow,
    QuadsColumnColumn,
  };

  bool inQuads() const { return rule >= Rule::QuadsRowRow; }
  unsigned copies() const { return inQuads() ? 4 : 1; }
  unsigned rows() const { return 8 * rowBlocks; }
  unsigned columns() const { return 8 * columnBlocks; }
  unsigned depth() const;

  Element elementOf(Matrix matrix) const;
  Blocks blocksOf(Matrix matrix) const;
  unsigned planesOf(Matrix matrix) const;
  Cell cellOf(Matrix matrix, unsigned copy, unsigned line, unsigned position) const;

  Element a : 4, b : 4, c : 4, d : 4;
  Rule rule : 4;
  unsigned rowBlocks : 3, columnBlocks : 6, depthBlocks : 3;
};

// How many elements of A or B a lane has in one block.
inline unsigned elementsOfALane(Element element) {
  return element == Element::F64 ? 1 : 32 / widthOf(element);
}

// wgmma, 256 wide: its factors' planes, and its sums'.
inline constexpr unsigned kMostFactorPlanes = 4 + 64, kMostSumPlanes = 128;

// A Compute whose flags are a Product. Each plane of A, then B, then C is an input of its own.
void multiplyMatrices(const Plane* const* in, Plane* out, LaneMask active, std::uint32_t flags);

// How ldmatrix, stmatrix and movmatrix pass the halves of one, two or four blocks between lanes. In
// memory's order, a lane's planes are consecutive words, and the next lane has those that follow.
struct Rearrangement {
  std::uint16_t blocks = 1;
  bool transposed = false;
  bool toMemory = false;  // otherwise from memory's order
};

// A Compute whose flags are a Rearrangement.
void rearrangeBlocks(const Plane* const* in, Plane* out, LaneMask active, std::uint32_t flags);

}  // namespace gridstride::ops
