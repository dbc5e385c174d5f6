#include <gridstride/cases.h>

#include <algorithm>

using namespace gridstride::cases;

namespace {

void expectSums(int n, int blocks, int blockSize) {
  advise(
      "Follow one thread by hand: where does it start, how far does it jump, and when does it "
      "stop? Together, the threads must reach each element once.");
  const auto a = randomFloats(n), b = randomFloats(n);
  auto c = output<float>("c", n);
  launch("vecAddStride", Grid{blocks}, Block{blockSize}, input("a", a), input("b", b), c,
         named("n", n));
  EXPECT_THAT(c, ElementsEqual(sum(a, b)));
  if (onGpu()) return;  // only the simulator sees the writers

  const int threads = blocks * blockSize;
  const int share = (n + threads - 1) / threads;
  EXPECT_THAT(c, EachWrittenOnce());
  EXPECT_THAT(c, NoThreadWritesMoreThan(std::max(32, 2 * share)));
}

}  // namespace

TEST(VecAddStride, SmallGrid) { expectSums(1001, 3, 32); }
TEST(VecAddStride, WholeRounds) { expectSums(1024, 4, 64); }
TEST(VecAddStride, OneThread) { expectSums(5003, 1, 1); }
TEST(VecAddStride, OneBlock) { expectSums(3001, 1, 64); }
TEST(VecAddStride, BlocksOfOneThread) { expectSums(500, 7, 1); }
TEST(VecAddStride, OnePastTheGrid) { expectSums(513, 2, 256); }
TEST(VecAddStride, BlocksOf1024) { expectSums(5000, 2, 1024); }
TEST(VecAddStride, Large) { expectSums(70'001, 5, 96); }

TEST(VecAddStride, AFewMoreThreadsThanElements) { expectSums(1001, 4, 256); }
TEST(VecAddStride, FarMoreThreadsThanElements) { expectSums(100, 60, 128); }
TEST(VecAddStride, MoreThreadsThanNoElements) { expectSums(0, 2, 32); }
