#include "../common/vector_addition.h"

using namespace vector_addition;

namespace {

void expectSums(int n) {
  advise(
      "Follow one wrong element through the five steps. Is it copied in, does it get a thread, and "
      "is it copied out?");
  expectSumsFromAKernel(n, [](const CallOptions& options, const Vectors& in, const auto& c) {
    return call(options, "addOnGpu", input("a", in.a), input("b", in.b), c, named("n", in.n));
  });
}

}  // namespace

TEST(AddOnGpu, WholeBlocks) { expectSums(1024); }
TEST(AddOnGpu, OddSize) { expectSums(1025 + 2 * static_cast<int>(randomInteger(100, 120))); }
TEST(AddOnGpu, OnePastABlock) { expectSums(257); }
TEST(AddOnGpu, OneElement) { expectSums(1); }

TEST(AddOnGpu, NoElements) {
  advise(Code::InvalidLaunch, "What should your function do when n is 0?");
  expectSums(0);
}

// Past 1024 blocks of 1024 threads, where any launch with a fixed or swapped shape gives out.
TEST(AddOnGpu, Large) { expectSums((1 << 20) + 3); }
