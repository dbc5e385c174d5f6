#include "cuda/libraries/numerics/fused_product.h"

// Otherwise Eigen cuts the depth to fit this processor's caches, which changes the order of sums.
#define EIGEN_TEST_SPECIFIC_BLOCKING_SIZES 1
#define EIGEN_TEST_SPECIFIC_BLOCKING_SIZE_K PTRDIFF_MAX
#define EIGEN_TEST_SPECIFIC_BLOCKING_SIZE_M 240
#define EIGEN_TEST_SPECIFIC_BLOCKING_SIZE_N 128

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <vector>

#if defined(__x86_64__) && !defined(__FMA__)
#define GRIDSTRIDE_FUSED_IF_POSSIBLE [[gnu::target_clones("fma", "default")]]
#else
#define GRIDSTRIDE_FUSED_IF_POSSIBLE
#endif

namespace gridstride::library {
namespace {

using Eigen::Index;

// Eigen sums in another order in the rows and columns that do not fill one of its tiles.
constexpr Index kTileRows = 24, kTileColumns = 4;
constexpr Index kColumnsOfTask = 128, kLeastForThreads = 1 << 24;
constexpr Index kDepthOfInstruction = 16;  // after which a tensor core rounds sums of halves

// b's columns lie `stride` apart.
template <class T>
struct Panel {
  ProductShape shape;
  const T *a, *b;
  Index stride;
};

template <class T>
GRIDSTRIDE_FUSED_IF_POSSIBLE void byDefinition(const Panel<T>& panel, T* __restrict c) {
  const auto [rows, columns, depth] = panel.shape;
  for (Index j = 0; j < columns; ++j, c += rows) {
    std::fill_n(c, rows, T{0});
    for (Index k = 0; k < depth; ++k) {
      const T *a = panel.a + k * rows, b = panel.b[j * panel.stride + k];
      for (Index i = 0; i < rows; ++i) c[i] = std::fma(a[i], b, c[i]);
    }
  }
}

template <class T>
void byEigen(const Panel<T>& panel, T* c) {
  using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  const auto [rows, columns, depth] = panel.shape;
  const Eigen::Map<const Dense, 0, Eigen::OuterStride<>> b(panel.b, depth, columns,
                                                           Eigen::OuterStride<>(panel.stride));
  Eigen::Map<Dense>(c, rows, columns).noalias() = Eigen::Map<const Dense>(panel.a, rows, depth) * b;
}

// Eigen promises no order, and does not fuse on every processor. So it is tried once.
template <class T>
bool eigenFollowsDefinition() {
  constexpr ProductShape kShape{3 * kTileRows, 3 * kTileColumns, 1501};
  std::vector<T> inputs(kShape.rows * kShape.depth), one(kShape.rows * kShape.columns), other(one);
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = T(i * i % 1009) / 997 - T(0.5);
  const Panel<T> panel{kShape, inputs.data(), inputs.data(), kShape.depth};
  byDefinition(panel, one.data());
  byEigen(panel, other.data());
  return one == other;
}

template <class T>
void multiplyPanel(const Panel<T>& panel, T* c) {
  static const bool kEigenServes = eigenFollowsDefinition<T>();
  const bool whole = panel.shape.rows % kTileRows == 0 && panel.shape.columns % kTileColumns == 0;
  whole&& kEigenServes ? byEigen(panel, c) : byDefinition(panel, c);
}

// `c` starts as zeros.
void multiplyInHalves(const Panel<float>& whole, float* c) {
  const auto [rows, columns, depth] = whole.shape;
  std::vector<float> part(rows * columns);
  for (Index k = 0; k < depth; k += kDepthOfInstruction) {
    const ProductShape shape{rows, columns, std::min(kDepthOfInstruction, depth - k)};
    multiplyPanel<float>({shape, whole.a + k * rows, whole.b + k, whole.stride}, part.data());
    Eigen::Map<Eigen::ArrayXf> sums(c, rows * columns);
    sums = (sums + Eigen::Map<Eigen::ArrayXf>(part.data(), sums.size()))
               .cast<Eigen::half>()
               .cast<float>();
  }
}

// To the nearest, and to even, as a card was seen to.
float asTf32(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  if (!std::isfinite(value)) return value;
  return std::bit_cast<float>((bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU);
}

template <class T>
std::vector<T> padded(const double* from, Index rows, Index columns, Index allRows,
                      Index allColumns, Sums sums) {
  std::vector<T> to(allRows * allColumns);
  for (Index j = 0; j < columns; ++j) std::copy_n(from + j * rows, rows, &to[j * allRows]);
  if (sums == Sums::Tf32) std::ranges::transform(to, to.begin(), asTf32);
  return to;
}

template <class T>
void multiplyAs(const ProductShape& shape, const double* a, const double* b, double* c, Sums sums,
                const Spread& spread) {
  const bool thin = shape.rows < kTileRows / 2 || shape.columns < kTileColumns;
  const auto filled = [&](Index size, Index tile) {
    return thin ? size : (size + tile - 1) / tile * tile;
  };
  const Index rows = filled(shape.rows, kTileRows), columns = filled(shape.columns, kTileColumns);
  const Index depth = shape.depth;
  const std::vector<T> left = padded<T>(a, shape.rows, depth, rows, depth, sums);
  const std::vector<T> right = padded<T>(b, depth, shape.columns, depth, columns, sums);
  const auto multiplyColumns = [&](std::size_t task) {
    const Index first = task * kColumnsOfTask, count = std::min(kColumnsOfTask, columns - first);
    const Panel<T> panel{{rows, count, depth}, left.data(), &right[first * depth], depth};
    std::vector<T> result(rows * count);
    if constexpr (std::is_same_v<T, float>) {
      if (sums == Sums::Half) multiplyInHalves(panel, result.data());
    }
    if (sums != Sums::Half) multiplyPanel(panel, result.data());
    for (Index j = first; j < std::min(first + count, shape.columns); ++j) {
      std::copy_n(&result[(j - first) * rows], shape.rows, c + j * shape.rows);
    }
  };
  const std::size_t tasks = (columns + kColumnsOfTask - 1) / kColumnsOfTask;
  if (rows * columns * depth >= kLeastForThreads) return spread(tasks, multiplyColumns);
  for (std::size_t task = 0; task < tasks; ++task) multiplyColumns(task);
}

}  // namespace

void fusedProduct(const ProductShape& shape, const double* a, const double* b, double* c, Sums sums,
                  const Spread& spread) {
  (sums == Sums::Double ? multiplyAs<double> : multiplyAs<float>)(shape, a, b, c, sums, spread);
}

}  // namespace gridstride::library
