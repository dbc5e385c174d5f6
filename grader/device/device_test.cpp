// Each kernel in testdata/ says what it must get in the comments above it:
//
//   // <<<grid, block[, shared bytes]>>> clean | CODE[: start of the message] [(option)]
//   // then CODE[: start of the message] [(debug only) | (optimised only)]
//   // says WORDS OF THE FIRST ONE'S DETAILS OR ADVICE
//
// with a `then` for each further finding or caution, and `// <--` marks the lines that they may
// name. Names come from debug information, so messages are checked only in the -G build. Correct
// kernels assert their own results.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/files.h"
#include "base/text.h"
#include "device/kernel_runner_test.h"

namespace gridstride::device {
namespace {

using toolchain::Mode;

struct Expectation {
  std::string kernel;
  Launch launch{.budget = 2'000'000};
  std::vector<std::string> codes, messages;
  std::string words;
};

bool takeOption(std::string_view& comment, std::string_view option) {
  if (!comment.ends_with(option)) return false;
  comment.remove_suffix(option.size());
  return true;
}

// False if it is meant for the other build.
bool addVerdict(std::string_view verdict, Mode mode, Expectation& expected) {
  if (takeOption(verdict, " (debug only)") && mode != Mode::Debug) return false;
  if (takeOption(verdict, " (optimised only)") && mode == Mode::Debug) return false;
  if (takeOption(verdict, " (cooperative)")) expected.launch.cooperative = true;
  if (verdict == "clean") return true;
  const std::string& code = expected.codes.emplace_back(verdict.substr(0, verdict.find(':')));
  expected.messages.emplace_back(verdict.substr(std::min(verdict.size(), code.size() + 2)));
  return true;
}

// From an annotation's first line on.
std::optional<Expectation> expectationOf(std::span<const std::string_view> lines, Mode mode) {
  Expectation expected;
  LaunchShape& shape = expected.launch.shape;
  std::sscanf(std::string(lines[0]).c_str(), "// <<<%u, %u, %lu", &shape.grid.x, &shape.block.x,
              &shape.dynamicSharedBytes);
  if (!addVerdict(lines[0].substr(lines[0].find(">>> ") + 4), mode, expected)) return std::nullopt;
  std::size_t k = 1;
  for (; lines[k].starts_with("// then "); ++k) addVerdict(lines[k].substr(8), mode, expected);
  if (lines[k].starts_with("// says ")) expected.words = lines[k++].substr(8);
  const std::string_view name = lines[k].substr(lines[k].find("void ") + 5);
  expected.kernel = name.substr(0, name.find('('));
  return expected;
}

void check(const KernelFile& file, const Expectation& expected, Mode mode) {
  const LaunchResult result = file.run(expected.kernel, expected.launch);
  std::vector<Finding> findings = result.findings;
  findings.insert(findings.end(), result.cautions.begin(), result.cautions.end());
  std::string all = expected.kernel;
  std::vector<std::string> codes;
  for (const Finding& finding : findings) {
    all += "\n" + std::to_string(finding.where.line) + ": " + finding.message.text();
    for (const Message& detail : finding.details) all += "\n    " + detail.text();
    all += "\n    " + finding.advice.text();
    codes.emplace_back(toString(finding.code));
  }
  SCOPED_TRACE(all);
  ASSERT_EQ(codes, expected.codes);
  EXPECT_THAT(all, testing::HasSubstr(expected.words));
  for (std::size_t k = 0; k < findings.size(); ++k) {
    EXPECT_THAT(std::string(splitLines(file.text()).at(findings[k].where.line - 1)),
                testing::EndsWith("<--"));
    if (mode == Mode::Debug) {
      EXPECT_THAT(findings[k].message.text(), testing::StartsWith(expected.messages[k]));
    }
  }
}

// How many kernels each build of a file has, so that a damaged annotation cannot drop one.
struct AnnotatedFile {
  std::string name;
  int debug, optimised;
};

class Kernels : public testing::TestWithParam<std::tuple<AnnotatedFile, Mode>> {};

TEST_P(Kernels, GetWhatTheirCommentsSay) {
  const auto [annotated, mode] = GetParam();
  const KernelFile file(annotated.name + ".cu", mode);
  const auto lines = splitLines(file.text());
  int checked = 0;
  for (std::size_t k = 0; k + 1 < lines.size(); ++k) {
    if (!lines[k].starts_with("// <<<")) continue;
    const auto expected = expectationOf(std::span(lines).subspan(k), mode);
    if (!expected) continue;
    check(file, *expected, mode);
    ++checked;
  }
  EXPECT_EQ(checked, mode == Mode::Debug ? annotated.debug : annotated.optimised);
  const auto declaresKernel = [](std::string_view line) {
    return line.starts_with("extern \"C\"");
  };
  EXPECT_EQ(std::ranges::count_if(lines, declaresKernel), annotated.debug);
}

const AnnotatedFile kFiles[] = {
    {.name = "bounds", .debug = 20, .optimised = 18},
    {.name = "undefined", .debug = 24, .optimised = 16},
    {.name = "races", .debug = 31, .optimised = 29},
    {.name = "ordering", .debug = 28, .optimised = 24},
    {.name = "causes", .debug = 8, .optimised = 6},
    {.name = "control", .debug = 19, .optimised = 15},
    {.name = "clusters", .debug = 17, .optimised = 17},
    {.name = "async", .debug = 53, .optimised = 53},
    {.name = "pipelines", .debug = 8, .optimised = 8},
    {.name = "tensor", .debug = 25, .optimised = 24},
    {.name = "wgmma", .debug = 21, .optimised = 14},
    {.name = "libraries", .debug = 3, .optimised = 2},
};

INSTANTIATE_TEST_SUITE_P(Device, Kernels,
                         testing::Combine(testing::ValuesIn(kFiles),
                                          testing::Values(Mode::Debug, Mode::Optimised)),
                         [](const auto& info) {
                           const bool debug = std::get<1>(info.param) == Mode::Debug;
                           return std::get<0>(info.param).name + (debug ? "Debug" : "Optimised");
                         });

// A card faults past the end of a block's shared memory, where the simulator only reports.
TEST(Device, EndsTensorKernelsAsACardDid) {
  const std::map<std::string_view, Outcome> outcomes = {
      {"cudaSuccess", Outcome::Completed},
      {"cudaErrorAssert", Outcome::Assertion},
      {"cudaErrorMisalignedAddress", Outcome::MisalignedAddress},
      {"cudaErrorIllegalInstruction", Outcome::IllegalInstruction}};
  const std::string recording = readFile(test::sourcePath("grader/device/testdata/tensor.txt"));
  int compared = 0;
  for (const char* name : {"tensor.cu", "wgmma.cu"}) {
    const KernelFile file(name, Mode::Debug);
    const auto lines = splitLines(file.text());
    for (std::size_t k = 0; k < lines.size(); ++k) {
      if (!lines[k].starts_with("// <<<")) continue;
      const Expectation expected = expectationOf(std::span(lines).subspan(k), Mode::Debug).value();
      for (const auto& [status, outcome] : outcomes) {
        if (recording.find('\n' + expected.kernel + ' ' + std::string(status)) == std::string::npos)
          continue;
        EXPECT_EQ(file.run(expected.kernel, expected.launch).outcome, outcome) << expected.kernel;
        ++compared;
      }
    }
  }
  EXPECT_EQ(compared, 41);
}

std::vector<std::string> textsOf(const std::vector<Message>& messages) {
  std::vector<std::string> texts;
  texts.reserve(messages.size());
  for (const Message& message : messages) texts.push_back(message.text());
  return texts;
}

TEST(Device, ExplainsAMissingGuard) {
  const LaunchResult result = KernelFile("bounds.cu", Mode::Debug).run("noGuard", {{{4}, {256}}});
  EXPECT_EQ(result.outcome, Outcome::Completed);
  ASSERT_EQ(result.findings.size(), 1);
  const Finding& finding = result.findings[0];
  EXPECT_EQ(finding.code, Code::OutOfBounds);
  EXPECT_EQ(finding.message.text(), "in[1000] is read, but in has 1000 ints");
  EXPECT_EQ(finding.where, (SourceLine{"bounds.cu", 7}));
  EXPECT_EQ(finding.thread, (ThreadId{{3}, {232}}));
  EXPECT_THAT(
      textsOf(finding.details),
      testing::ElementsAre(
          "Thread 232 of block 3 did it (3 * 256 + 232 = 1000), and 23 more threads like it.",
          "The launch <<<4, 256>>> starts 1024 threads for n = 1000."));
  EXPECT_EQ(finding.advice.text(), "What should a thread do when there is no element left for it?");
  EXPECT_TRUE(finding.related.empty());
  EXPECT_TRUE(finding.seenIn.empty());
  EXPECT_NE(finding.facts.allocation, 0);
  EXPECT_EQ(finding.facts.sites.size(), 1);
}

TEST(Device, ShowsEachRaceOnceByItsWidestCase) {
  const KernelFile file("races.cu", Mode::Debug);
  const auto detailsOf = [&](const std::string& kernel, LaunchShape shape) {
    return textsOf(file.run(kernel, {shape}).findings.at(0).details);
  };
  using testing::Contains, testing::HasSubstr;
  EXPECT_THAT(detailsOf("noBarrierBeforeReuse", {{1}, {64}}), Contains(HasSubstr("no barrier")));
  EXPECT_THAT(detailsOf("lockWithoutFences", {{3}, {1}}), Contains(HasSubstr("__threadfence()")));
  EXPECT_EQ(file.run("unrolledInLockstep", {{{1}, {32}}}).findings.size(), 1);
}

}  // namespace
}  // namespace gridstride::device
