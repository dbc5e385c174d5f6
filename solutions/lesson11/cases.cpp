#include "../common/full_requests.h"

using namespace gridstride::cases;

namespace {

constexpr int kTile = 32, kBlockRows = 4;

struct Matrix {
  Matrix(int rows, int columns)
      : rows(rows),
        columns(columns),
        in(randomFloats(rows * columns)),
        expected(tabulate(in.size(),
                          [&](std::size_t i) { return in[i % rows * columns + i / rows]; })) {}

  KernelCall call(const Buffer<float>& out) const {
    return {"transpose",
            Grid{blocksFor(columns, kTile), blocksFor(rows, kTile)},
            Block{kTile, kBlockRows},
            {},
            {input("in", in).withColumns(columns), out.withColumns(rows), named("rows", rows),
             named("columns", columns)}};
  }

  void expectTransposed() const {
    advise(
        "Follow one element. In which cell of the tile does it wait, which thread takes it out, "
        "and where does that thread store it? A block has only 4 rows of threads for 32 rows.");
    advise(Code::OutOfBounds,
           "A tile can hang over two edges. How many rows and columns has in, and how many has "
           "out? Is the tile declared with room for 32 rows of 32 floats?");
    advise(Code::UninitializedRead,
           "Do the block's 4 rows of threads fill all 32 rows of the tile? At an edge, does each "
           "thread take out a cell that was written? It stores a different element from the one it "
           "loads, so its two guards differ.");
    const auto out = output<float>("out", in.size());
    launch(call(out));
    EXPECT_THAT(out, ElementsEqual(expected));
  }

  int rows, columns;
  std::vector<float> in, expected;
};

}  // namespace

TEST(Transpose, Wide) { Matrix(45, 77).expectTransposed(); }
TEST(Transpose, WholeTiles) { Matrix(64, 96).expectTransposed(); }
TEST(Transpose, Tall) { Matrix(99, 33).expectTransposed(); }
TEST(Transpose, OneRow) { Matrix(1, 50).expectTransposed(); }
TEST(Transpose, OneElement) { Matrix(1, 1).expectTransposed(); }

TEST(Speed, CoalescedWithoutConflicts) {
  const Matrix matrix(256, 128);
  const auto out = output<float>("out", matrix.in.size());
  const Profile run = profile(matrix.call(out));
  EXPECT_THAT(out, ElementsEqual(matrix.expected));
  expectCoalesced(run);
  expectFewBankConflicts(run);
  expectFullRequests(run);
  EXPECT_THAT(out, NoThreadWritesMoreThan(32));
}

TEST(OnPassing, Race) {
  gpuOnly("timing at full size");
  const Matrix matrix(8192, 8192);
  race({.title = "Transposing 8,192 x 8,192 floats",
        .bytes = 8.0 * matrix.rows * matrix.columns,
        .run = [&] { matrix.expectTransposed(); }});
}
