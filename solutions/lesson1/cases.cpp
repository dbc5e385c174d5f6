#include <gridstride/cases.h>

using namespace gridstride::cases;

namespace {

Buffer<float> addVectors(int n, int blocks, int blockSize) {
  const auto a = randomFloats(n), b = randomFloats(n);
  auto c = output<float>("c", n);
  launch("vecAdd", Grid{blocks}, Block{blockSize}, input("a", a), input("b", b), c, named("n", n));
  EXPECT_THAT(c, ElementsEqual(sum(a, b)));
  return c;
}

void expectWorkShared(int n, int blocks, int blockSize) {
  simulatorOnly("which thread wrote each element");
  const auto c = addVectors(n, blocks, blockSize);
  EXPECT_THAT(c, EachWrittenOnce());
  EXPECT_THAT(c, NoThreadWritesMoreThan(32));
}

// On the simulator every case also looks at the writers, so that no launch is exempt.
void expectSums(int n, int blocks, int blockSize) {
  if (onGpu()) {
    addVectors(n, blocks, blockSize);
  } else {
    expectWorkShared(n, blocks, blockSize);
  }
}

}  // namespace

TEST(VecAdd, OddSize) { expectSums(1001, 4, 256); }
TEST(VecAdd, WholeBlocks) { expectSums(1024, 4, 256); }
TEST(VecAdd, OneThread) { expectSums(1, 1, 1); }
TEST(VecAdd, OneElement) { expectSums(1, 1, 256); }
TEST(VecAdd, NoElements) { expectSums(0, 1, 32); }
TEST(VecAdd, OneShortOfABlock) { expectSums(255, 1, 256); }
TEST(VecAdd, OnePastABlock) { expectSums(257, 2, 256); }
TEST(VecAdd, BlocksOf96) { expectSums(777, 9, 96); }
TEST(VecAdd, BlocksOf1024) { expectSums(3000, 3, 1024); }
TEST(VecAdd, BlocksOfOneThread) { expectSums(7, 7, 1); }
TEST(VecAdd, FarMoreThreadsThanElements) { expectSums(100, 300, 128); }
TEST(VecAdd, Large) { expectSums(66'001, 258, 256); }

TEST(Threads, ShareTheWork) { expectWorkShared(2048, 16, 128); }
