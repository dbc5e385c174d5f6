#include <algorithm>
#include <map>
#include <numeric>

#include "../common/host_traffic.h"

using namespace gridstride::cases;

namespace {

struct Values {
  explicit Values(int n) : n(n), in(randomIntegers(n, -20, 30)), expected(n) {
    std::partial_sum(in.begin(), in.end(), expected.begin());
  }

  template <class Result = void>
  Returned<Result> scan(const CallOptions& options, const Buffer<int>& out,
                        const char* function = "prefixSum") const {
    advise(
        "Find the first wrong element. Is it inside the first block, at the start of the second, "
        "or where the totals themselves need more than one block?");
    return call<Result>(options, function, input("in", in).onDevice(), out, named("n", n));
  }

  template <class Result = void>
  Returned<Result> expectSums(const CallOptions& options = {},
                              const char* function = "prefixSum") const {
    const auto out = output<int>("out", n).onDevice();
    auto run = scan<Result>(options, out, function);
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
  expectSpreadOut(run, "How can many blocks, and all their threads, scan at the same time?");
}

// Elements loaded from global memory or stored to it. An atomic does both.
double accessesOf(const Counters& counted) {
  return bytesMoved(counted) / 4.0 + 2.0 * counted.globalAtomics;
}

// The accesses of kernels and of copies on the device, for each element.
double trafficOf(const HostRun& run, int n) {
  const double copied =
      copiedBytes(run, [](const Call& copy) { return !crossesTheBus(copy); }).first;
  return (accessesOf(allLaunches(run).counters) + 2 * copied / 4) / n;
}

// More than 1024 blocks of 1024 elements. The two lie equally far past a power of two, so that
// padding costs both the same share.
constexpr int kMillion = (1 << 20) + 1600, kSixteenth = kMillion / 16;

const Finding* timeoutOf(const HostRun& run) {
  const auto found = std::ranges::find(run.findings, Code::Timeout, &Finding::code);
  return found == run.findings.end() ? nullptr : &*found;
}

// Work that grows too fast runs out of instructions here. It is slow and not wrong, so a timeout is
// left for the bars to judge.
SharedRun million([] {
  const Values values(kMillion);
  const auto out = output<int>("out", kMillion).onDevice();
  HostRun run = values.scan({.optimised = true, .judgeMyself = !onGpu()}, out);
  if (timeoutOf(run) != nullptr) return run;
  for (Finding finding : run.findings) {
    finding.details.push_back("prefixSum was called for n = " + std::to_string(kMillion) + ".");
    if (!onGpu()) fail(std::move(finding));
  }
  EXPECT_THAT(out, ElementsEqual(values.expected));
  return run;
});

SourceLine lineThatGrewMost(const Profile& small, const Profile& large) {
  std::map<int, double> growth;
  for (const LineCounters& line : large.lines) growth[line.where.line] += accessesOf(line.counters);
  for (const LineCounters& line : small.lines)
    growth[line.where.line] -= 16 * accessesOf(line.counters);
  return std::ranges::max(large.lines, {},
                          [&](const auto& line) { return growth[line.where.line]; })
      .where;
}

void expectNoGrowth() {
  const HostRun small = Values(kSixteenth).expectSums({.optimised = true});
  const HostRun* large = million.get();
  if (large == nullptr || hasFindings()) return;
  if (const Finding* timeout = timeoutOf(*large)) return fail(*timeout);
  const double before = trafficOf(small, kSixteenth), after = trafficOf(*large, kMillion);
  expectAtMost(
      {.name = "extra loads and stores for each element when n is 16 times larger",
       .value = std::max(0.0, after - before),
       .allowed = 0.1,
       .where = lineThatGrewMost(allLaunches(small), allLaunches(*large)),
       .detail = "There are " + formatNumber(before) + " for n = " + formatNumber(kSixteenth) +
                 ", and " + formatNumber(after) + " for n = " + formatNumber(kMillion) + ".",
       .advice = "Does a block add up totals that the block before it has added already? How "
                 "could they be added just once?"});
}

}  // namespace

TEST(PrefixSum, OneBlock) { Values(31).expectSums(); }
TEST(PrefixSum, OddSize) { Values(5001).expectSums(); }
TEST(PrefixSum, WholeBlocks) { Values(4096).expectSums(); }
TEST(PrefixSum, OneElement) { Values(1).expectSums(); }
TEST(PrefixSum, NoElements) { Values(0).expectSums(); }

TEST(PrefixSum, MoreTotalsThanABlockHolds) {
  const HostRun* run = million.get();
  if (run != nullptr && timeoutOf(*run) != nullptr) skip("it takes too long at this size");
}

TEST(Speed, WorkInProportion) {
  simulatorOnly("the count of bytes and instructions");
  advise(Code::Timeout,
         "Small arrays finish, so this may be too much work and not an endless loop. Does a thread "
         "add up elements that another has added already?");
  const Values values(100'003);
  const HostRun run = values.expectSums({.optimised = true});
  if (hasFindings()) return;
  const Profile all = allLaunches(run);
  expectParallel(run, all, values.n);
  if (hasFindings()) return;
  expectAtMost(
      {.name = "global loads and stores for each element",
       .value = trafficOf(run, values.n),
       .allowed = 12,
       .where = all.busiestLine(&Counters::globalLoadBytes),
       .detail = "Scanning the blocks and adding their offsets takes about 5.",
       .advice =
           "How often is each element, or each block's total, loaded from global memory? Does that "
           "grow with n?"});
  expectAtMost({.name = "instructions for each element",
                .value = static_cast<double>(all.counters.threadInstructions) / values.n,
                .allowed = 400,
                .where = all.busiestLine(&Counters::threadInstructions),
                .detail = "A scan by doubling in a block of 256 takes about 100.",
                .advice = "Does a thread add up elements that another has added already?"});
  if (!hasFindings()) expectNoGrowth();
}

TEST(OnPassing, Race) {
  gpuOnly("timing at full size");
  const Values values(1 << 26);
  race({.title = "Scanning 67 million ints, allocations included",
        .bytes = 8.0 * values.n,
        .run = [&] { finishedIn(values.expectSums<double>({}, "timePrefixSum").value); }});
}
