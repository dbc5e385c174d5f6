#include <gridstride/cases.h>

using namespace gridstride::cases;

namespace {

constexpr int kBlock = 256, kRadius = 16;

struct Signal {
  explicit Signal(int n) : n(n), in(randomIntegers(n, -1000, 1000)), expected(n) {
    int window = 0;
    for (int last = 0; last < n + kRadius; ++last) {
      if (last < n) window += in[last];
      if (last > 2 * kRadius) window -= in[last - 2 * kRadius - 1];
      if (last >= kRadius) expected[last - kRadius] = window;
    }
  }

  KernelCall call(const Buffer<int>& out) const {
    return {"windowSum",
            Grid{blocksFor(n, kBlock)},
            Block{kBlock},
            {},
            {input("in", in), out, named("n", n)}};
  }

  void expectSums() const {
    advise(
        "Take the first thread of a block, and the last. Which 33 elements of in does each need, "
        "and in which cells of the tile are they?");
    advise(
        Code::OutOfBounds,
        "The halo of the first block starts before in, and the last block's ends after it. Is "
        "each load guarded, and is the tile declared with a cell for every element of the halo?");
    advise(Code::UninitializedRead,
           "Every cell of the tile that is used must be written first, also those outside in. "
           "Which thread writes this one, and has it returned already?");
    const auto out = output<int>("out", n);
    launch(call(out));
    EXPECT_THAT(out, ElementsEqual(expected));
  }

  int n;
  std::vector<int> in, expected;
};

}  // namespace

TEST(WindowSum, OddSize) { Signal(901).expectSums(); }
TEST(WindowSum, WholeBlocks) { Signal(768).expectSums(); }
TEST(WindowSum, LastBlockShorterThanTheHalo) { Signal(515).expectSums(); }
TEST(WindowSum, ShorterThanTheWindow) { Signal(5).expectSums(); }
TEST(WindowSum, OneElement) { Signal(1).expectSums(); }

TEST(Speed, EachInputLoadedAboutOnce) {
  const Signal signal(16'384);
  const auto out = output<int>("out", signal.n);
  const Profile run = profile(signal.call(out));
  EXPECT_THAT(out, ElementsEqual(signal.expected));
  expectAtMost({.name = "global loads for each input",
                .value = run.counters.globalLoadBytes / 4.0 / signal.n,
                .allowed = 1.5,
                .where = run.busiestLine(&Counters::globalLoadBytes),
                .detail = "A tile with its halo needs (256 + 32) / 256 = 1.125.",
                .advice = "Neighbouring threads load almost the same elements. Where could a block "
                          "keep one copy for all of them?"});
  EXPECT_THAT(out, NoThreadWritesMoreThan(32));
}

TEST(OnPassing, Race) {
  gpuOnly("timing at full size");
  const Signal signal(1 << 26);
  race({.title = "Summing windows over 67 million ints", .bytes = 8.0 * signal.n, .run = [&] {
          signal.expectSums();
        }});
}
