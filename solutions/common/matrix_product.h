#pragma once

#include <gridstride/cases.h>

#include <string>
#include <vector>

// What the two lessons on the matrix product share.
namespace gridstride::cases {

struct Product {
  Product(int m, int n, int k)
      : m(m),
        n(n),
        k(k),
        a(input("a", randomFloats(m * k, -4, 4))),
        b(input("b", randomFloats(k * n, -4, 4))) {}

  std::vector<Sum> expected() const {
    const auto &left = a.values(), &right = b.values();
    std::vector<Sum> sums(m * n);
    for (int at = 0; at < m * n; ++at) {
      for (int i = 0; i < k; ++i) sums[at] += double{left[at / n * k + i]} * right[i * n + at % n];
    }
    return sums;
  }

  // The launch covers the columns of c with x, and its rows with y.
  KernelCall call(const std::string& kernel, Block block, const Buffer<float>& c) const {
    return {kernel,
            Grid{blocksFor(n, block.x), blocksFor(m, block.y)},
            block,
            {},
            {a.withColumns(k), b.withColumns(n), c.withColumns(n), named("m", m), named("n", n),
             named("k", k)}};
  }

  int m, n, k;
  Buffer<const float> a, b;
};

inline void expectProduct(const std::string& kernel, int m, int n, int k, Block block) {
  const Product product(m, n, k);
  const auto c = output<float>("c", m * n);
  launch(product.call(kernel, block, c));
  EXPECT_THAT(c, ElementsNear(product.expected()));
}

// The rows of a repeat, so that the CPU can check a large product quickly.
inline void raceProduct(const std::string& kernel) {
  gpuOnly("timing at full size");
  constexpr int kSide = 2048, kDistinctRows = 7;
  Product product(kDistinctRows, kSide, kSide);
  const std::vector<Sum> rows = product.expected();
  const auto repeated = [](const auto& values) {
    return tabulate(kSide * kSide, [&](std::size_t i) { return values[i % values.size()]; });
  };
  const std::vector<Sum> expected = repeated(rows);
  product.a = input("a", repeated(product.a.values()));
  product.m = kSide;
  race({.title = "Multiplying two 2,048 x 2,048 matrices",
        .flops = 2.0 * kSide * kSide * kSide,
        .run = [&] {
          const auto c = output<float>("c", kSide * kSide);
          launch(product.call(kernel, Block{16, 16}, c));
          EXPECT_THAT(c, ElementsNear(expected));
        }});
}

}  // namespace gridstride::cases
