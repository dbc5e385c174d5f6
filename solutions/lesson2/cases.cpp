#include "../common/vector_addition.h"

using namespace vector_addition;

namespace {

void expectSums(int n) {
  advise(
      "Follow one wrong element through the five steps. Is it copied in, does it get a thread, and "
      "is it copied out?");
  advise(
      Code::OutOfBounds,
      "Is each array as large as the kernel needs? cudaMalloc and cudaMemcpy count bytes, and the "
      "kernel counts elements. If you changed the kernel, look at its bounds guard too.");
  advise(Code::UninitializedRead,
         "Is each input copied to the device before the launch, with its whole size in bytes? And "
         "is the array that you copy back the one that the kernel wrote?");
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
