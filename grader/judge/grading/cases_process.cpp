#include "judge/grading/cases_process.h"

#include <fmt/format.h>
#include <regex.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/first_use.h"
#include "base/layout.h"
#include "base/text.h"
#include "sandbox/process.h"
#include "sandbox/room.h"
#include "sandbox/scratch.h"
#include "toolchain/diagnostics.h"
#include "toolchain/host_build.h"

namespace gridstride::grading {
namespace {

// Students' code has far lower limits, so only a case's own endless loop meets this one.
constexpr std::chrono::minutes kMostCpuTime{10};

// "the case VecAdd.OddSize", from what the process printed.
std::string lastStarted(const std::string& output) {
  std::string what = "the cases' program";
  for (const std::string_view line : splitLines(output)) {
    if (line.starts_with(exchange::kCaseStarts)) {
      what = fmt::format("the case {}", line.substr(exchange::kCaseStarts.size()));
    }
  }
  return what;
}

// GoogleTest's own variables could filter, shard or shuffle the cases.
std::vector<std::string> casesEnvironment() {
  std::vector<std::string> environment = sandbox::currentEnvironment();
  std::erase_if(environment, [](const std::string& variable) {
    return variable.starts_with("GTEST_") || variable.starts_with("TESTBRIDGE_") ||
           variable.starts_with("XML_OUTPUT_FILE=");
  });
  return environment;
}

// Of the first match. <regex> would add seconds to every student's first build.
std::optional<std::string> firstGroup(const char* pattern, const std::string& text) {
  regex_t compiled;
  if (::regcomp(&compiled, pattern, REG_EXTENDED) != 0) return std::nullopt;
  std::array<regmatch_t, 2> groups{};
  const bool found = ::regexec(&compiled, text.c_str(), groups.size(), groups.data(), 0) == 0;
  ::regfree(&compiled);
  if (!found) return std::nullopt;
  return std::string(text.begin() + groups[1].rm_so, text.begin() + groups[1].rm_eo);
}

// The first release shipped some of its internal headers. If the compiler's errors name one of
// those, or its namespace, this gives the place of the first error: "cases.cpp:12".
std::optional<std::string> useOfOldInternals(const std::string& errors) {
  constexpr const char* kInternal =
      R"((gridstride::(sim|ptx|ops|runtime)\b|\b(sim|runtime)::|(include/|[<"])(sim|ptx|ops|runtime|finding|report)/))";
  if (!firstGroup(kInternal, errors)) return std::nullopt;
  return firstGroup("([^/[:space:]]+:[0-9]+):[0-9]+: [^:]*error", errors).value_or("in its cases");
}

}  // namespace

fs::path compileCases(const toolchain::Toolkit& toolkit, const course::Lesson& lesson,
                      const fs::path& source) {
  // Without contraction, expected values are the same on every processor.
  toolchain::HostBuild build{.kind = toolchain::HostBuild::Kind::SharedLibrary,
                             .sources = {source},
                             .flags = {"-O2", "-ffp-contract=off"},
                             .libraries = {libraryDir() / "libgridstride-cases.so"}};
  for (const auto* files : {&lesson.headers, &lesson.caseFiles}) {
    for (const fs::path& file : *files) {
      if (std::ranges::count(build.includeDirs, file.parent_path()) == 0) {
        build.includeDirs.push_back(file.parent_path());
      }
    }
  }
  try {
    return toolchain::buildCached(toolkit, build);
  } catch (const Error& problem) {
    const auto place = useOfOldInternals(problem.what());
    if (!place) throw;
    throw Error(msg("case.old-internals", {{"lesson", lesson.name}, {"place", *place}}).text());
  }
}

exchange::Reports runCases(const course::Lesson& lesson, const exchange::Job& job) {
  if (lesson.kind != course::Kind::Kernel || job.backend == Backend::Gpu) requireBuilt("worker");
  const sandbox::Scratch scratch;
  writeFile(scratch / "job", exchange::encode(job));
  const fs::path program = programDir() / "gridstride-cases";
  const sandbox::Outcome outcome =
      sandbox::run({.argv = {program, scratch / "job", scratch / "reports"},
                    .environment = casesEnvironment(),
                    .directory = lesson.cases.parent_path(),
                    .limits = {.cpuTime = kMostCpuTime}});
  if (!outcome.succeeded() || !fs::exists(scratch / "reports")) {
    sandbox::requireRoom();
    throw Error(fmt::format("{}: {}. That is a fault of the course, not of the submission.\n{}",
                            lesson.name,
                            outcome.describe(Message::plain(lastStarted(outcome.out))).text(),
                            toolchain::firstLines(outcome.err, 10)));
  }
  exchange::Reports reports = exchange::decodeReports(readFile(scratch / "reports"));
  if (!reports.error.empty()) throw Error(fmt::format("{}: {}", lesson.name, reports.error));
  return reports;
}

}  // namespace gridstride::grading
