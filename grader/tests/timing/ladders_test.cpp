#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/files.h"
#include "judge/run/run.h"
#include "tests/timing/measured.h"

namespace gridstride::timing {
namespace {

std::string textOf(Dim3 extent) { return fmt::format("{}x{}x{}", extent.x, extent.y, extent.z); }

// As `grader run FILE --profile -- RUNG...` does.
std::vector<report::Launch> profile(const std::string& file, const std::vector<Rung*>& rungs) {
  const TempDir folder;
  run::Request request{
      .files = {dataPath("ladders") / file}, .directory = folder.path(), .profile = true};
  for (const Rung* rung : rungs) request.arguments.push_back(rung->name);
  const report::Result result = run::runProgram(request);
  EXPECT_TRUE(result.passed) << file;
  return result.launches.value_or(std::vector<report::Launch>());
}

// It prints the figures that docs/time-model.md gives. With no `files`, it takes the whole set.
Accuracy accuracyOn(const std::string& set, const std::set<std::string>& files = {}) {
  std::vector<Rung> rungs = measuredRungs(set);
  std::erase_if(rungs, [&](const Rung& r) { return !files.empty() && !files.contains(r.file); });
  std::map<std::string, std::vector<Rung*>> byFile;
  for (Rung& rung : rungs) byFile[rung.file].push_back(&rung);
  for (const auto& [file, own] : byFile) {
    const std::vector<report::Launch> launches = profile(file, own);
    EXPECT_EQ(launches.size(), own.size()) << file;
    for (std::size_t k = 0; k < std::min(launches.size(), own.size()); ++k) {
      Rung& rung = *own[k];
      const report::Launch& launch = launches[k];
      EXPECT_EQ(textOf(launch.shape.grid) + textOf(launch.shape.block), rung.grid + rung.block);
      rung.modelledMs = launch.modelledMs;
      fmt::print("{:36} {:9.4f} ms, modelled {:9.4f} {:5.2f}  {}\n", rung.name, rung.measuredMs,
                 rung.modelledMs, rung.ratio(), launch.boundBy);
    }
  }
  const Accuracy accuracy(rungs);
  fmt::print("{} launches: median error {:.1f}%, worst factor {:.2f}, {} of {} pairs in order\n",
             rungs.size(), 100 * accuracy.medianError, accuracy.worstFactor, accuracy.pairsInOrder,
             accuracy.pairs);
  return accuracy;
}

void expectToMeetTheBar(const Accuracy& accuracy) {
  EXPECT_LE(accuracy.medianError, 0.15);
  EXPECT_LE(accuracy.worstFactor, 2);
  EXPECT_GE(accuracy.pairsInOrder, 0.95 * accuracy.pairs);
  EXPECT_GT(accuracy.pairs, 10);
}

// Each program costs a run of nvcc, so these stand for all. They have the model's worst launches.
TEST(Ladders, NineHeldOutProgramsMeetTheBar) {
  expectToMeetTheBar(
      accuracyOn("held-out", {"atomics.cu", "convolution.cu", "copy.cu", "divergence.cu",
                              "matmul.cu", "matvec.cu", "nbody.cu", "sort.cu", "wmma.cu"}));
}

TEST(Ladders, DISABLED_TheHeldOutHalfMeetsTheBar) { expectToMeetTheBar(accuracyOn("held-out")); }

TEST(Ladders, TheFreshKernelsMeetTheBar) { expectToMeetTheBar(accuracyOn("fresh")); }

// For whoever changes the model, who tunes it on this half alone.
TEST(Ladders, DISABLED_TheFittedHalfMeetsTheBar) { expectToMeetTheBar(accuracyOn("fit")); }

TEST(Accuracy, CountsOnlyPairsOfOneJobThatAreAFifthApart) {
  const auto rung = [](const char* job, double measured, double modelled) {
    return Rung{.job = job, .measuredMs = measured, .modelledMs = modelled};
  };
  const Accuracy accuracy(
      std::vector{rung("a", 10, 11), rung("a", 11, 11), rung("a", 12.5, 5), rung("b", 100, 120)});
  EXPECT_NEAR(accuracy.medianError, 0.15, 1e-9);
  EXPECT_NEAR(accuracy.worstFactor, 2.5, 1e-9);
  EXPECT_EQ(accuracy.pairs, 1);
  EXPECT_EQ(accuracy.pairsInOrder, 0);
}

}  // namespace
}  // namespace gridstride::timing
