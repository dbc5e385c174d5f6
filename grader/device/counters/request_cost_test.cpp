#include <gtest/gtest.h>

#include <sstream>

#include "base/files.h"
#include "base/text.h"
#include "device/kernel_runner_test.h"

namespace gridstride::device {
namespace {

const Launch kCounted{.shape = {{2}, {64}}, .count = true};

TEST(Counters, EqualNsightComputesRecording) {
  const KernelFile file("counters.cu", toolchain::Mode::Optimised);
  const std::string recording = readFile(test::sourcePath("grader/device/testdata/counters.txt"));
  int patterns = 0;
  for (const std::string_view line : splitLines(recording)) {
    if (line.starts_with('#')) continue;
    const std::string kernel(line.substr(0, line.find(' ')));
    const Counters counters = file.run(kernel, kCounted, 4000).counters;
    std::ostringstream ours;
    ours << kernel << ' ' << counters.globalLoadRequests << ' ' << counters.globalLoadSectors << ' '
         << counters.globalStoreRequests << ' ' << counters.globalStoreSectors << ' '
         << counters.sharedBankConflicts;
    EXPECT_EQ(ours.str(), line);
    ++patterns;
  }
  EXPECT_EQ(patterns, 52);
}

TEST(Counters, OfTheTensorCoresEqualNsightComputesRecording) {
  const KernelFile file("tensor_counters.cu", toolchain::Mode::Optimised);
  const std::string recording =
      readFile(test::sourcePath("grader/device/testdata/tensor_counters.txt"));
  int patterns = 0;
  for (const std::string_view line : splitLines(recording)) {
    if (line.starts_with('#')) continue;
    const std::string kernel(line.substr(0, line.find(' ')));
    const Counters counters =
        file.run(kernel, {.shape = {{2}, {128}}, .count = true}, 16384).counters;
    std::ostringstream ours;
    ours << kernel;
    for (const std::uint64_t count :
         {counters.globalLoadRequests, counters.globalLoadSectors, counters.globalStoreRequests,
          counters.globalStoreSectors, counters.sharedBankConflicts, counters.tensorInstructions,
          counters.tensorOperations}) {
      ours << ' ' << count;
    }
    EXPECT_EQ(ours.str(), line);
    ++patterns;
  }
  EXPECT_EQ(patterns, 32);
}

// A card takes further passes where the source's rows are short or lie otherwise than the target's,
// and past L1 it then fetches sectors twice. Those are not counted.
TEST(Counters, OfAsynchronousCopiesAreWhatAGpuCountedOrFewer) {
  const KernelFile file("async_counters.cu", toolchain::Mode::Optimised);
  const std::string recording =
      readFile(test::sourcePath("grader/device/testdata/async_counters.txt"));
  int patterns = 0, sameSectors = 0, samePasses = 0;
  for (const std::string_view line : splitLines(recording)) {
    if (line.starts_with('#')) continue;
    std::string kernel;
    unsigned pattern = 0, sectors = 0, conflicts = 0, passes = 0;
    std::istringstream(std::string(line)) >> kernel >> pattern >> sectors >> conflicts >> passes;
    const Counters ours =
        file.run(kernel, {.shape = {{pattern}, {32}}, .count = true}, 1 << 14).counters;
    const std::uint64_t ourPasses = ours.sharedBankConflicts + std::stoi(kernel.substr(2)) / 4;
    EXPECT_TRUE(kernel == "cg16" || ours.globalLoadSectors == sectors) << line;
    EXPECT_LE(ourPasses, passes) << line;
    ++patterns;
    sameSectors += ours.globalLoadSectors == sectors ? 1 : 0;
    samePasses += ourPasses == passes ? 1 : 0;
  }
  EXPECT_EQ(patterns, 264);
  EXPECT_EQ(sameSectors, 239);
  EXPECT_EQ(samePasses, 113);

  const Counters bulk = file.run("bulk", {.shape = {{1}, {1}}, .count = true}).counters;
  EXPECT_EQ(bulk.globalLoadSectors, 81);
  EXPECT_EQ(bulk.globalStoreSectors, 41);
  EXPECT_EQ(bulk.globalLoadRequests + bulk.globalStoreRequests, 2);
  EXPECT_EQ(bulk.sharedLoadRequests + bulk.sharedBankConflicts, 0);
}

TEST(Counters, BelongToSourceLines) {
  const KernelFile file("counters.cu", toolchain::Mode::Optimised);
  const LaunchResult strided = file.run("loadStride7", kCounted);
  ASSERT_EQ(strided.lines.size(), 1);
  EXPECT_EQ(splitLines(file.text()).at(strided.lines[0].where.line - 1),
            "LOAD(loadStride7, int, 7 * i)");
  EXPECT_EQ(strided.lines[0].globalStride, 28);
  EXPECT_EQ(strided.counters.globalLoadIdealSectors, 16);
  EXPECT_EQ(strided.counters.globalLoadBytes, 128 * 4);

  // Of the four warps, only the first has lanes that go round the loop once more than others.
  EXPECT_EQ(file.run("unevenLoop", kCounted).counters.divergentBranches, 1);
  EXPECT_EQ(file.run("sharedStride2", kCounted).counters.barriers, 2);
}

}  // namespace
}  // namespace gridstride::device
