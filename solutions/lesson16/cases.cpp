#include <numeric>

#include "../common/host_traffic.h"

using namespace gridstride::cases;

namespace {

struct Values {
  explicit Values(int n) : n(n), in(randomIntegers(n, -20, 30)), expected(n) {
    std::partial_sum(in.begin(), in.end(), expected.begin());
  }

  template <class Result = void>
  Returned<Result> expectSums(const CallOptions& options = {},
                              const char* function = "prefixSum") const {
    advise(
        "Find the first wrong element. Is it inside the first block, at the start of the second, "
        "or where the totals themselves need more than one block?");
    const auto out = output<int>("out", n).onDevice();
    auto run = call<Result>(options, function, input("in", in).onDevice(), out, named("n", n));
    EXPECT_THAT(out, ElementsEqual(expected));
    return run;
  }

  int n;
  std::vector<int> in, expected;
};

// The bars that tell a scan on many threads from one on the CPU, or on few.
void expectParallel(const HostRun& run, const Profile& all, int n) {
  const auto [copied, copy] = copiedBytes(run, crossesTheBus);
  expectAtMost({.name = "bytes copied to or from the host, for each element",
                .value = copied / n,
                .allowed = 0.5,
                .where = copy,
                .detail = "The bar leaves room for the blocks' totals, but not for the array.",
                .advice = "The data is on the device already. What would a kernel do with it?"});
  if (hasFindings()) return;
  if (!all.where || all.counters.globalStoreBytes < 4ULL * n) {
    return fail(
        {.code = Code::Requirement,
         .message = "the sums are right, but your own kernels did not write them",
         .where = run.where,
         .advice = "A library is the right choice in a real program. Here, write the scan."});
  }
  expectSeveralBlocks(all, "What does a block need to know about the blocks before it?");
  expectAtLeast({.name = "threads at work in each instruction of a warp",
                 .value = static_cast<double>(all.counters.threadInstructions) /
                          all.counters.warpInstructions,
                 .allowed = 8,
                 .where = all.busiestLine(&Counters::warpInstructions),
                 .detail = "A warp has 32.",
                 .advice = "How can a block's threads scan its elements together?"});
}

}  // namespace

TEST(PrefixSum, OneBlock) { Values(31).expectSums(); }
TEST(PrefixSum, OddSize) { Values(5001).expectSums(); }
TEST(PrefixSum, WholeBlocks) { Values(4096).expectSums(); }
TEST(PrefixSum, OneElement) { Values(1).expectSums(); }
TEST(PrefixSum, NoElements) { Values(0).expectSums(); }

// More than 1024 blocks of 1024 elements.
TEST(PrefixSum, MoreTotalsThanABlockHolds) {
  Values((1 << 20) + 1025).expectSums({.optimised = true});
}

TEST(Speed, WorkInProportion) {
  simulatorOnly("the count of bytes and instructions");
  const Values values(100'003);
  const HostRun run = values.expectSums({.optimised = true});
  if (hasFindings()) return;
  const Profile all = allLaunches(run);
  expectParallel(run, all, values.n);
  if (hasFindings()) return;
  const double copied =
      copiedBytes(run, [](const Call& copy) { return !crossesTheBus(copy); }).first;
  expectAtMost(
      {.name = "global loads and stores for each element",
       .value = (static_cast<double>(bytesMoved(all.counters)) + 2 * copied) / 4 / values.n,
       .allowed = 8,
       .where = all.busiestLine(&Counters::globalLoadBytes),
       .detail = "Scanning the blocks and adding their offsets takes about 5.",
       .advice = "How often does each element travel to and from global memory? Does that "
                 "grow with n?"});
  expectAtMost({.name = "instructions for each element",
                .value = static_cast<double>(all.counters.threadInstructions) / values.n,
                .allowed = 300,
                .where = all.busiestLine(&Counters::threadInstructions),
                .detail = "A scan by doubling in a block of 256 takes about 100.",
                .advice = "Does a thread add up elements that another has added already?"});
}

TEST(OnPassing, Race) {
  gpuOnly("timing at full size");
  const Values values(1 << 26);
  race({.title = "Scanning 67 million ints, allocations included",
        .bytes = 8.0 * values.n,
        .run = [&] { finishedIn(values.expectSums<double>({}, "timePrefixSum").value); }});
}
