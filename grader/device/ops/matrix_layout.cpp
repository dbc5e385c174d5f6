// Which lane holds which element, and the moves between lanes.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "device/ops/matrix.h"

namespace gridstride::ops {
namespace {

struct ElementKind {
  std::string_view name;
  unsigned width;
};

// In the order of Element.
constexpr ElementKind kElementKinds[] = {
    {"f16", 16}, {"bf16", 16}, {"tf32", 32}, {"e4m3", 8}, {"e5m2", 8}, {"f32", 32}, {"f64", 64},
    {"s8", 8},   {"u8", 8},    {"s4", 4},    {"u4", 4},   {"b1", 1},   {"s32", 32}};

// Of a lane's elements that start at `plane`.
Cell cellAt(unsigned plane, unsigned lane, unsigned index, unsigned width) {
  return {plane + index * width / 32, static_cast<int>(lane), index * width % 32};
}

// Lanes 4c to 4c + 3 have the first four lines of copy c, and those 16 further on have the rest.
Cell cellInQuads(const Product& product, Matrix matrix, unsigned copy, unsigned line,
                 unsigned position) {
  using enum Product::Rule;
  const unsigned width = widthOf(product.elementOf(matrix)), first = 4 * copy + line / 4 * 16;
  if (width == 32) {
    return cellAt(0, first + (line & 1) + (position & 2), (line & 2) + (position & 5), width);
  }
  const Product::Rule rule = product.rule;
  const bool across = matrix == Matrix::A
                          ? rule >= QuadsColumnRow
                          : matrix == Matrix::B && (rule == QuadsRowRow || rule == QuadsColumnRow);
  return across ? cellAt(0, first + position, line % 4, width)
                : cellAt(0, first + line % 4, position, width);
}

// Line i of the result has element i of each line.
Plane transposedBlock(const Plane& block) {
  using Halves [[gnu::vector_size(16)]] = std::uint16_t;
  std::array<Halves, 8> lines, mixed;
  std::memcpy(lines.data(), block.lane.data(), sizeof lines);
  for (int round = 0; round < 3; ++round, lines = mixed) {
    for (int i = 0; i < 4; ++i) {
      mixed[2 * i] = __builtin_shufflevector(lines[i], lines[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      mixed[2 * i + 1] =
          __builtin_shufflevector(lines[i], lines[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
  }
  return std::bit_cast<Plane>(lines);
}

template <int kBlocks>
void rearrangeSome(const Plane* const* in, Plane* __restrict out, Rearrangement how) {
  std::array<Plane, kBlocks> planes;
  std::array<std::uint32_t, kBlocks * kWarpSize> words;
  for (int k = 0; k < kBlocks; ++k) {
    planes[k] = how.toMemory && how.transposed ? transposedBlock(*in[k]) : *in[k];
  }
  if (how.toMemory) {
    std::memcpy(words.data(), planes.data(), sizeof words);
    for (int lane = 0; lane < kWarpSize; ++lane) {
      for (int k = 0; k < kBlocks; ++k) out[k].lane[lane] = words[lane * kBlocks + k];
    }
    return;
  }
  for (int lane = 0; lane < kWarpSize; ++lane) {
    for (int k = 0; k < kBlocks; ++k) words[lane * kBlocks + k] = planes[k].lane[lane];
  }
  std::memcpy(out, words.data(), sizeof words);
  for (int k = 0; how.transposed && k < kBlocks; ++k) out[k] = transposedBlock(out[k]);
}

}  // namespace

std::optional<Element> parseElement(std::string_view modifier) {
  const auto* found = std::ranges::find(kElementKinds, modifier, &ElementKind::name);
  if (found == std::end(kElementKinds)) return std::nullopt;
  return static_cast<Element>(found - kElementKinds);
}

unsigned widthOf(Element element) { return kElementKinds[static_cast<int>(element)].width; }

unsigned Product::depth() const { return inQuads() ? 4 : depthBlocks * 4 * elementsOfALane(a); }

Element Product::elementOf(Matrix matrix) const {
  return matrix == Matrix::A ? a : matrix == Matrix::B ? b : matrix == Matrix::C ? c : d;
}

Blocks Product::blocksOf(Matrix matrix) const {
  if (matrix == Matrix::B) return {columnBlocks, depthBlocks, false};
  return {rowBlocks, matrix == Matrix::A ? depthBlocks : columnBlocks, true};
}

unsigned Product::planesOf(Matrix matrix) const {
  const unsigned lines = matrix == Matrix::B ? columns() : rows();
  const unsigned length = matrix <= Matrix::B ? depth() : columns();
  return copies() * lines * length * widthOf(elementOf(matrix)) / (32 * kWarpSize);
}

Cell Product::cellOf(Matrix matrix, unsigned copy, unsigned line, unsigned position) const {
  if (inQuads()) return cellInQuads(*this, matrix, copy, line, position);
  const Element element = elementOf(matrix);
  const unsigned own = matrix <= Matrix::B ? elementsOfALane(element) : 2;
  const unsigned block = blocksOf(matrix).indexOf(line / 8, position / own / 4);
  return cellAt(block * own * widthOf(element) / 32, line % 8 * 4 + position / own % 4,
                position % own, widthOf(element));
}

void rearrangeBlocks(const Plane* const* in, Plane* out, LaneMask /*active*/, std::uint32_t flags) {
  const auto how = std::bit_cast<Rearrangement>(flags);
  switch (how.blocks) {
    case 1: return rearrangeSome<1>(in, out, how);
    case 2: return rearrangeSome<2>(in, out, how);
    default: return rearrangeSome<4>(in, out, how);
  }
}

}  // namespace gridstride::ops
