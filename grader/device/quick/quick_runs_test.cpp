// A quick run must leave exactly what the engine would, or nothing at all.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <map>
#include <random>

#include "base/text.h"
#include "device/counters/counters.h"
#include "device/kernel_runner_test.h"
#include "device/quick/made_up_kernels_test.h"

namespace gridstride::device::quick {
namespace {

using toolchain::Mode;

// Takes the same notes from a summary as from every access.
class Reaches final : public Observer {
 public:
  void onAccess(const Access& access) override {
    if (access.allocation.kind() == MemoryKind::Shared) return;
    ByteSet& bytes = noteOf(access.allocation, access.kind, access.site);
    forEachLane(access.lanes, [&](int lane) { bytes.add(access.offsets[lane], access.bytes); });
  }
  bool acceptsSummary(std::span<const Reached> /*reached*/) const override { return true; }
  void onSummary(std::span<const Reached> reached) override {
    for (const Reached& one : reached) {
      ByteSet& bytes = noteOf(*one.allocation, one.kind, *one.first);
      one.bytes.forEachRange(
          [&](std::uint64_t first, std::uint64_t count) { bytes.add(first, count); });
    }
  }

  std::string text() const {
    std::string text;
    for (const auto& [key, note] : notes_) {
      text += fmt::format("\nkind {} from line {}:", static_cast<int>(key.second), note.first);
      note.second.forEachRange([&](std::uint64_t first, std::uint64_t count) {
        text += fmt::format(" {}+{}", first, count);
      });
    }
    return text;
  }

 private:
  ByteSet& noteOf(const Allocation& allocation, AccessKind kind, const Site& site) {
    return notes_
        .try_emplace({allocation.base(), kind}, site.where.line, ByteSet(allocation.size()))
        .first->second.second;
  }

  std::map<std::pair<Address, AccessKind>, std::pair<int, ByteSet>> notes_;
};

// All that a launch leaves behind.
struct Traces {
  bool quick = false;
  std::string report;
  std::vector<std::byte> bytes;
  std::vector<bool> defined;
};

std::string reportOf(const LaunchResult& result) {
  std::string text = fmt::format("outcome {}", static_cast<int>(result.outcome));
  for (const auto* list : {&result.findings, &result.cautions}) {
    for (const Finding& finding : *list) {
      text += fmt::format("\n{}: {}", finding.where.line, finding.message.text());
      for (const Message& detail : finding.details) text += "\n  " + detail.text();
    }
  }
  const auto add = [&](const Counters& counters) {
    for (const CounterField& field : counterFields())
      text += fmt::format(" {}", counters.*field.member);
  };
  add(result.counters);
  for (const LineCounters& line : result.lines) {
    text += fmt::format("\nline {}, strides {} {}:", line.where.line, line.globalStride,
                        line.sharedStride);
    add(line.counters);
  }
  const Workload& work = result.workload;
  text += fmt::format("\nworkload {} {} {} {} {} {} {} {}", fmt::join(work.demand.cycles, " "),
                      work.demand.readSectors, work.demand.partSectors, work.coldCycles,
                      work.warmCycles, work.longestBlock, work.busiestBlock, work.atomicCycles);
  return text;
}

struct Trial {
  std::string kernel;
  LaunchShape shape;
  int ints = MadeUpKernels::kInts;
  int definedFrom = 0;  // the first int of `out` that is set beforehand
};

// With no threads, by the engine alone.
Traces tracesOf(const KernelFile& file, const Trial& trial, unsigned threads) {
  Reaches reaches;
  Allocation* out = nullptr;
  Traces traces;
  const LaunchResult result =
      file.run(trial.kernel,
               {.shape = trial.shape,
                .count = true,
                .mayBeQuick = threads != 0,
                .threads = threads,
                .observers = {&reaches}},
               trial.ints,
               {.before =
                    [&](Allocation& buffer) {
                      out = &buffer;
                      for (int k = trial.definedFrom; k < trial.ints; ++k) {
                        buffer.write(4 * k, std::as_bytes(std::span(&k, 1)));
                      }
                    },
                .after =
                    [&] {
                      traces.bytes.assign(out->bytes().begin(), out->bytes().end());
                      for (int k = 0; k < trial.definedFrom; ++k) {
                        traces.defined.push_back(!out->firstUndefined(4 * k, 4));
                      }
                    }});
  traces.quick = result.quick;
  traces.report = reportOf(result) + reaches.text();
  return traces;
}

// Whether the launch was a quick one.
bool expectTheEnginesTraces(const KernelFile& file, const Trial& trial) {
  SCOPED_TRACE(fmt::format("{}<<<{}, {}>>>", trial.kernel, toString(trial.shape.grid),
                           toString(trial.shape.block)));
  const Traces engine = tracesOf(file, trial, 0), one = tracesOf(file, trial, 1),
               several = tracesOf(file, trial, 4);
  for (const Traces* traces : {&one, &several}) {
    EXPECT_EQ(traces->report, engine.report);
    EXPECT_TRUE(traces->bytes == engine.bytes);
    EXPECT_TRUE(traces->defined == engine.defined);
  }
  EXPECT_EQ(one.quick, several.quick);
  return one.quick;
}

class QuickRunsOf : public testing::TestWithParam<Mode> {};

TEST_P(QuickRunsOf, MadeUpKernelsLeaveWhatTheEngineLeaves) {
  constexpr int kKernels = 40;
  const unsigned seed = 1 + GTEST_FLAG_GET(random_seed);
  const KernelFile file(toolchain::Source{"made.cu", MadeUpKernels(seed).file(kKernels)},
                        GetParam());
  const std::vector<LaunchShape> shapes = {{{1}, {32}},       {{3}, {48}},   {{5, 6}, {16, 16}},
                                           {{2, 2}, {18, 7}}, {{100}, {64}}, {{2}, {8, 4}}};
  std::mt19937 random(seed);
  std::array<int, 2> ends{};
  for (int k = 0; k < 2 * kKernels && !HasFailure(); ++k) {
    const Trial trial{.kernel = fmt::format("made{}", k / 2),
                      .shape = shapes[random() % shapes.size()],
                      .definedFrom = random() % 3 == 0 ? 12'000 : 0};
    ++ends[expectTheEnginesTraces(file, trial)];
  }
  EXPECT_GT(ends[false], 10);
  EXPECT_GT(ends[true], 10);
}

// Those whose names begin with "wrong" have a mistake that shows only late, or between far blocks.
void expectTheEngineOnlyForAMistake(const KernelFile& file, int count) {
  int kernels = 0;
  for (const std::string_view line : splitLines(file.text())) {
    if (!line.starts_with("extern \"C\"")) continue;
    const std::string_view name = line.substr(line.find("void ") + 5);
    const Trial trial{.kernel = std::string(name.substr(0, name.find('('))),
                      .shape = {{8, 8}, {16, 16}},
                      .ints = 1 << 16,
                      .definedFrom = name.starts_with("wrongUnset") ? 1
                                     : name.starts_with("product")  ? 9000
                                                                    : 0};
    const bool wrong = name.starts_with("wrong");
    EXPECT_EQ(expectTheEnginesTraces(file, trial), !wrong) << trial.kernel;
    ++kernels;
  }
  EXPECT_EQ(kernels, count);
}

TEST_P(QuickRunsOf, TextbookKernelsNeedTheEngineOnlyForAMistake) {
  expectTheEngineOnlyForAMistake(KernelFile("quick.cu", GetParam()), 33);
}

TEST_P(QuickRunsOf, TensorKernelsNeedTheEngineOnlyForAMistake) {
  expectTheEngineOnlyForAMistake(KernelFile("quick_tensor.cu", GetParam()), 11);
}

// The number of blocks chooses what the pipeline leaves out.
TEST_P(QuickRunsOf, PipelinesOfCopiesNeedTheEngineOnlyForAMistake) {
  const KernelFile file("quick.cu", GetParam());
  std::array<int, 2> ends{};
  for (unsigned choice = 1; choice <= 128 && !HasFailure(); ++choice) {
    const Trial trial{.kernel = "stagesByChoice", .shape = {{choice}, {64}}};
    const bool quick = expectTheEnginesTraces(file, trial);
    const Launch launch{.shape = trial.shape, .mayBeQuick = false};
    EXPECT_EQ(quick, file.run(trial.kernel, launch).findings.empty()) << choice;
    ++ends[quick];
  }
  EXPECT_GT(ends[false], 40);
  EXPECT_GT(ends[true], 10);
}

INSTANTIATE_TEST_SUITE_P(Device, QuickRunsOf, testing::Values(Mode::Debug, Mode::Optimised),
                         [](const auto& info) {
                           return info.param == Mode::Debug ? "Debug" : "Optimised";
                         });

}  // namespace
}  // namespace gridstride::device::quick
