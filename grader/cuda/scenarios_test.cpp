// Whole programs, compiled once and run once for each of their scenarios. To run one scenario
// alone:
//   cuda_test --gtest_filter='*/lastOneCompared'
#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "cuda/built_program_test.h"
#include "cuda/protocol/summary.h"

namespace gridstride::cuda {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;

struct Expected {
  std::string code, words;
};

struct Scenario {
  std::string file, name;
  std::vector<Expected> findings;
  std::set<int> lines;
};

std::vector<Expected> expectedIn(const std::string& arguments) {
  static const std::regex kQuoted(R"re("([a-z-]+)(?:: ([^"]*))?")re");
  std::vector<Expected> findings;
  for (std::sregex_iterator at(arguments.begin(), arguments.end(), kQuoted), end; at != end; ++at) {
    if (at->str(1) != "clean") findings.push_back({at->str(1), at->str(2)});
  }
  return findings;
}

// An arrow alone marks a line for the scenario that it is in, and one with names for those.
std::vector<Scenario> scenariosIn(const std::string& file) {
  const std::string source = readFile(testFile(file));
  std::vector<Scenario> scenarios;
  std::multimap<std::string, int> named;
  int number = 0;
  for (const std::string_view line : splitLines(source)) {
    ++number;
    if (line.starts_with("SCENARIO(")) {
      const std::size_t start = line.data() - source.data();
      const std::string arguments = source.substr(start, source.find("\") {", start) + 1 - start);
      scenarios.push_back({file, arguments.substr(9, line.find(',') - 9), expectedIn(arguments)});
    }
    if (line.ends_with("// <--")) scenarios.back().lines.insert(number);
    if (const auto at = line.find("// <-- "); at != line.npos)
      named.emplace(line.substr(at), number);
  }
  for (Scenario& scenario : scenarios) {
    for (const auto& [names, line] : named) {
      if (names.find(scenario.name) != names.npos) scenario.lines.insert(line);
    }
  }
  return scenarios;
}

void checkFinding(const Scenario& scenario, std::size_t index, const Finding& finding) {
  const Expected& expected = scenario.findings[index];
  EXPECT_EQ(toString(finding.code), expected.code) << textOf(finding);
  EXPECT_THAT(textOf(finding) + '\n' + finding.advice.text(), HasSubstr(expected.words));
  if (index > 0 && finding.code == Code::Leak) {
    const std::string source = readFile(testFile(scenario.file));
    EXPECT_THAT(std::string(splitLines(source).at(finding.where.line - 1)),
                ContainsRegex("cuda(Malloc|HostAlloc)"));
  } else {
    EXPECT_THAT(scenario.lines, Contains(finding.where.line));
    EXPECT_FALSE(finding.advice.empty());
  }
}

// False if it is the twin that ran, and it gave up.
bool check(const Scenario& scenario, SessionOptions options) {
  SCOPED_TRACE(scenario.name + (options.onlyProves ? ", by the twin" : ""));
  options.budget = 1'000'000;
  options.limits.cpuTime =
      std::chrono::milliseconds(scenario.name == "endlessHostLoop" ? 200 : 10'000);
  options.limits.outputBytes = 1 << 20;
  Session session(options);
  const Ending ending = session.runMain(std::vector<std::string>{"program", scenario.name});
  if (options.onlyProves && ending.kind == Ending::Kind::Crashed) return false;
  std::vector<Finding> findings = session.findings();
  findings.insert(findings.end(), session.cautions().begin(), session.cautions().end());
  std::string all;
  for (const Finding& finding : findings) {
    all += std::to_string(finding.where.line) + ": " + textOf(finding) + '\n';
  }
  EXPECT_EQ(findings.size(), scenario.findings.size()) << all << session.standardOutput();
  for (std::size_t i = 0; i < std::min(findings.size(), scenario.findings.size()); ++i) {
    checkFinding(scenario, i, findings[i]);
  }
  if (findings.empty() || findings[0].code == Code::MissingSync ||
      findings[0].code == Code::UninitializedRead) {
    EXPECT_EQ(ending.status, 0) << session.standardOutput();
  }
  return true;
}

void checkScenarios(const std::string& file, const toolchain::Toolkit& toolkit,
                    bool findsUndefined) {
  BuiltProgram program(file, toolchain::Mode::Debug, toolkit, true);
  program.options.findsUndefinedOnHost = findsUndefined;
  const std::vector<Scenario> scenarios = scenariosIn(file);
  ASSERT_GT(scenarios.size(), 20);
  for (const Scenario& scenario : scenarios) check(scenario, program.options);

  // Unless the twin gives up, it must find what the exact build does.
  ASSERT_FALSE(program.twin.empty());
  if (!protocol::stackIsSummarised()) GTEST_SKIP() << "no twin can run at this machine's addresses";
  program.options.object = program.twin;
  program.options.onlyProves = true;
  std::size_t clean = 0, proved = 0;
  std::string doubted;
  for (const Scenario& scenario : scenarios) {
    const bool ended = check(scenario, program.options);
    if (!scenario.findings.empty()) continue;
    ++clean;
    proved += ended ? 1 : 0;
    if (!ended) doubted += " " + scenario.name;
  }
  // Most of those about undefined values copy them, which only the exact build follows.
  EXPECT_GT(proved, file.starts_with("undefined") ? clean / 4 : clean * 3 / 4)
      << "It gave up on" << doubted;
}

// ctest starts a process for each test that is listed, and each would compile its file again. So a
// scenario is a test of its own only when the filter names it.
std::vector<Scenario> scenariosInFilter() {
  const std::string filter = testing::GTEST_FLAG(filter);
  std::vector<Scenario> chosen;
  for (const char* file : {"memory_scenarios.cu", "sync_scenarios.cu", "undefined_scenarios.cu",
                           "graph_scenarios.cu", "texture_scenarios.cu", "launch_scenarios.cu"}) {
    if (filter.find('/') == filter.npos) break;
    for (Scenario& scenario : scenariosIn(file)) {
      if (filter.find('/' + scenario.name) != filter.npos) chosen.push_back(scenario);
    }
  }
  return chosen;
}

class OneScenario : public testing::TestWithParam<Scenario> {};

TEST_P(OneScenario, HasItsFindings) {
  BuiltProgram program(GetParam().file);
  program.options.findsUndefinedOnHost = true;
  check(GetParam(), program.options);
}

INSTANTIATE_TEST_SUITE_P(Named, OneScenario, testing::ValuesIn(scenariosInFilter()),
                         [](const auto& info) { return info.param.name; });
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(OneScenario);

// Runs each scenario of a probe, and compares what they print with what a GPU printed.
void checkProbe(const std::string& name, const toolchain::Toolkit& toolkit) {
  BuiltProgram program(name + ".cu", toolchain::Mode::Debug, toolkit);
  Session list(program.options);
  list.runMain(std::vector<std::string>{"probe"});
  std::string printed;
  for (const std::string_view scenario : splitLines(list.standardOutput())) {
    Session session(program.options);
    session.runMain(std::vector<std::string>{"probe", std::string(scenario)});
    printed += session.standardOutput();
  }

  // The record is of CUDA 13. Under 12, a bad grid or block has an error of its own.
  const std::string record = readFile(testFile(name + ".txt"));
  std::string expected, scenario;
  for (const std::string_view line : splitLines(record)) {
    if (line.starts_with('#')) continue;
    if (!line.starts_with(' ')) scenario = line;
    const bool badShape = scenario.starts_with("launch-l") || scenario.starts_with("launch-e") ||
                          scenario == "registers";
    expected += line;
    if (toolkit.major < 13 && badShape && line.ends_with("Value") &&
        line.find("48 *") == line.npos) {
      expected.replace(expected.size() - 5, 5, "Configuration");
    }
    expected += '\n';
  }
  EXPECT_EQ(printed, expected);
}

class WithToolkit : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const auto chosen = GetParam() == "First" ? toolchain::findToolkit() : secondToolkit();
    if (!chosen) GTEST_SKIP() << "GRIDSTRIDE_SECOND_CUDA names no second toolkit";
    toolkit_ = *chosen;
  }

  // One toolkit runs as usual, and the other as a lesson's call with an injected failure does.
  static bool findsUndefined() { return GetParam() == "First"; }

  toolchain::Toolkit toolkit_;
};

TEST_P(WithToolkit, MistakesWithMemoryAreFoundOnTheirLines) {
  checkScenarios("memory_scenarios.cu", toolkit_, findsUndefined());
}

TEST_P(WithToolkit, MissingSynchronisationIsFoundOnItsLine) {
  checkScenarios("sync_scenarios.cu", toolkit_, findsUndefined());
}

TEST_P(WithToolkit, UndefinedValuesAreFoundWhereTheHostUsesThem) {
  checkScenarios("undefined_scenarios.cu", toolkit_, true);
}

TEST_P(WithToolkit, MistakesWithGraphsAreFoundOnTheirLines) {
  checkScenarios("graph_scenarios.cu", toolkit_, true);
}

TEST_P(WithToolkit, AnswersAsTheHardwareDidAboutGraphs) { checkProbe("graph-probe", toolkit_); }

TEST_P(WithToolkit, KernelsLaunchKernelsAndTheirMistakesAreFound) {
  checkScenarios("launch_scenarios.cu", toolkit_, findsUndefined());
}

TEST_P(WithToolkit, AnswersKernelsAsTheHardwareDid) {
  BuiltProgram program("launch-probe.cu", toolchain::Mode::Optimised, toolkit_);
  Session session(program.options);
  session.runMain(std::vector<std::string>{"probe"});
  const std::string record = readFile(testFile("launch-probe.txt"));
  EXPECT_EQ(session.standardOutput(), record.substr(record.find('\n') + 1));
}

TEST_P(WithToolkit, AnswersAsTheHardwareDid) { checkProbe("runtime-probe", toolkit_); }

TEST_P(WithToolkit, AnswersAsTheHardwareDidAtTheEdges) { checkProbe("edge-probe", toolkit_); }

TEST_P(WithToolkit, AnswersAsTheHardwareDidAboutTheDevice) { checkProbe("device-probe", toolkit_); }

TEST_P(WithToolkit, AnswersAsTheHardwareDidAboutKernels) { checkProbe("kernel-probe", toolkit_); }

TEST_P(WithToolkit, AnswersAsTheHardwareDidAboutClusters) { checkProbe("cluster-probe", toolkit_); }

TEST_P(WithToolkit, CopiesAsynchronouslyAsTheHardwareDid) { checkProbe("async-probe", toolkit_); }

TEST_P(WithToolkit, RefusesWhatTheHardwareRefused) { checkProbe("rules-probe", toolkit_); }

// The second toolkit has none of their headers.
TEST(Libraries, MistakesAreFoundOnTheirLines) {
  checkScenarios("library_scenarios.cu", toolchain::findToolkit(), true);
}

TEST(Libraries, AnswerAsTheHardwareDid) { checkProbe("library-probe", toolchain::findToolkit()); }

TEST_P(WithToolkit, AnswersAsTheHardwareDidAboutTextures) { checkProbe("texture-probe", toolkit_); }

TEST(Textures, MistakesAreFoundOnTheirLines) {
  BuiltProgram program("texture_scenarios.cu");
  program.options.findsUndefinedOnHost = true;
  const std::vector<Scenario> scenarios = scenariosIn("texture_scenarios.cu");
  ASSERT_GT(scenarios.size(), 40);
  for (const Scenario& scenario : scenarios) check(scenario, program.options);
}

INSTANTIATE_TEST_SUITE_P(Runtime, WithToolkit, testing::Values("First", "Second"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace gridstride::cuda
