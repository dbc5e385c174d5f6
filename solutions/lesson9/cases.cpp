#include "../common/full_requests.h"

using namespace gridstride::cases;

namespace {

struct Matrix {
  Matrix(int rows, int columns)
      : rows(rows),
        columns(columns),
        x(randomFloats(rows * columns)),
        bias(randomFloats(columns)),
        expected(tabulate(x.size(), [&](std::size_t i) { return x[i] + bias[i % columns]; })) {}

  KernelCall call(int blocks, int blockSize, const Buffer<float>& y) const {
    return {"addBias",
            Grid{blocks},
            Block{blockSize},
            {},
            {input("x", x).withColumns(columns), input("bias", bias), y.withColumns(columns),
             named("rows", rows), named("columns", columns)}};
  }

  void expectBias(int blocks, int blockSize) const {
    advise(
        "The grid may have fewer threads than there are rows, or columns. Do the threads together "
        "still reach every element, each with the bias of its column?");
    const auto y = output<float>("y", x.size());
    launch(call(blocks, blockSize, y));
    EXPECT_THAT(y, ElementsEqual(expected));
  }

  int rows, columns;
  std::vector<float> x, bias, expected;
};

}  // namespace

TEST(AddBias, MoreRowsThanThreads) { Matrix(101, 7).expectBias(2, 32); }
TEST(AddBias, MoreColumnsThanThreads) { Matrix(5, 333).expectBias(3, 64); }
TEST(AddBias, MoreThreadsThanElements) { Matrix(9, 21).expectBias(2, 256); }
TEST(AddBias, WholeWarpsAndRows) { Matrix(24, 256).expectBias(2, 1024); }
TEST(AddBias, BlocksThatEndInsideAWarp) { Matrix(13, 100).expectBias(3, 50); }
TEST(AddBias, OneThread) { Matrix(6, 11).expectBias(1, 1); }
TEST(AddBias, OneElement) { Matrix(1, 1).expectBias(4, 96); }
TEST(AddBias, MoreColumnsThanSharedMemoryHolds) { Matrix(2, 13'001).expectBias(2, 128); }

TEST(Speed, Coalesced) {
  const Matrix matrix(128, 1024);
  const auto y = output<float>("y", matrix.x.size());
  const Profile run = profile(matrix.call(8, 128, y));
  EXPECT_THAT(y, ElementsEqual(matrix.expected));
  expectCoalesced(run);
  expectFullRequests(run);
  EXPECT_THAT(y, NoThreadWritesMoreThan(4 * 128));
}

TEST(OnPassing, Race) {
  gpuOnly("timing at full size");
  const Matrix matrix(65'536, 1024);
  race({.title = "Adding a bias to 65,536 x 1,024 floats",
        .bytes = 8.0 * matrix.rows * matrix.columns,
        .run = [&] { matrix.expectBias(4096, 256); }});
}
