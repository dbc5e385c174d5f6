#include "apps/authoring/verdicts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "base/text.h"
#include "judge/report/terminal.h"

namespace gridstride::authoring {
namespace {

constexpr std::string_view kExpect = "// expect:", kMark = "// <--", kAlso = "// expect also:";

// The problem, followed by the first finding as a student would see it, but not yet wrapped.
std::string withFinding(const std::string& problem, const report::Result& result) {
  if (result.findings.empty()) return problem;
  const auto sources = [&](const std::string& file) { return std::string(result.textOf(file)); };
  const std::string finding =
      report::renderFindings(std::span(result.findings).first(1), sources, {.width = SIZE_MAX});
  return fmt::format("{}:\n{}", problem, trim(finding));
}

// An answer of several files has its comments in the one that begins with `// expect:`.
const std::string& commentedFile(const report::Result& result) {
  for (const auto& [name, text] : result.otherSources) {
    if (text.starts_with(kExpect) && !result.source.starts_with(kExpect)) return name;
  }
  return result.file;
}

std::string_view commentedText(const report::Result& result) {
  return result.textOf(commentedFile(result));
}

// The code that an answer's first line names.
std::optional<Code> expectedBy(std::string_view source) {
  const std::vector<std::string_view> lines = splitLines(source);
  const std::string_view first = lines.empty() ? "" : trim(lines.front());
  if (!first.starts_with(kExpect)) return std::nullopt;
  const std::string_view words = trim(first.substr(kExpect.size()));
  return parseCode(words.substr(0, words.find_first_of(" \t")));
}

std::vector<int> markedLines(std::string_view source) {
  const std::vector<std::string_view> lines = splitLines(source);
  std::vector<int> marked;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].find(kMark) != std::string_view::npos) marked.push_back(static_cast<int>(i + 1));
  }
  return marked;
}

std::string judgeCautions(const report::Result& result) {
  if (expectedBy(commentedText(result)) != Code::Caution) return {};
  if (result.cautions.empty()) return "must get a caution, but gets none";
  for (const int line : markedLines(commentedText(result))) {
    const auto onIt = [&](const Finding& caution) {
      return caution.where == SourceLine{commentedFile(result), line};
    };
    if (std::ranges::none_of(result.cautions, onIt)) {
      return fmt::format("must get a caution on line {}, but gets none there", line);
    }
  }
  return {};
}

std::string describe(std::string_view code, std::size_t line) {
  return line == 0 ? fmt::format("{} with no line", code)
                   : fmt::format("{} on line {}", code, line);
}

std::string judgeOtherFindings(const report::Result& result) {
  std::multiset<std::string> expected, found;
  std::size_t number = 0;
  for (const std::string_view line : splitLines(commentedText(result))) {
    ++number;
    const std::size_t at = line.find(kAlso);
    if (at == std::string_view::npos) continue;
    std::istringstream codes(std::string(line.substr(at + kAlso.size())));
    for (std::string code; std::getline(codes, code, ',');) {
      if (trim(code) == "nothing") continue;
      expected.insert(describe(trim(code), trim(line).starts_with(kAlso) ? 0 : number));
    }
  }
  for (const Finding& finding : std::span(result.findings).subspan(1)) {
    found.insert(describe(toString(finding.code), finding.where.line));
  }
  if (found == expected) return {};
  return fmt::format("must get [{}] after its first finding, but gets [{}]",
                     fmt::join(expected, ", "), fmt::join(found, ", "));
}

}  // namespace

std::string judgeRightAnswer(const report::Result& result) {
  if (result.passed) return judgeCautions(result);
  return withFinding(fmt::format("must pass, but scores {} of {} with seed {}", result.score,
                                 result.maxScore, result.seed),
                     result);
}

std::string judgeSolution(const report::Result& result) {
  // Versions of nvcc differ by a little.
  constexpr double kTolerance = 0.1;
  if (!result.passed) return judgeRightAnswer(result);
  if (result.speed && std::abs(result.speed->share() - 1) > kTolerance) {
    return fmt::format("takes {0:.3g} ms on the model, not {1}. Write `reference_ms: {0:.3g}`.",
                       result.speed->modelledMs, result.speed->referenceMs);
  }
  for (const report::GroupResult& group : result.groups) {
    if (group.score == group.maxScore) continue;
    return fmt::format("must earn all of \"{}\", but earns {} of {}: {}", group.name, group.score,
                       group.maxScore, group.reason.text());
  }
  return judgeRightAnswer(result);
}

std::string judgeStub(const report::Result& result) {
  if (std::ranges::count(result.findings, Code::CompileError, &Finding::code) != 0) {
    return withFinding("must compile, and does not", result);
  }
  for (const report::GroupResult& group : result.groups) {
    if (group.score == 0) continue;
    return fmt::format(
        "must score 0, but earns \"{}\". Give those points a case that the stub fails, "
        "or let them need other points.",
        group.name);
  }
  return {};
}

std::string judgeWrongAnswer(const report::Result& result) {
  const std::optional<Code> expected = expectedBy(commentedText(result));
  if (expected == Code::Caution) {
    return "expects a caution, which fails nothing. Name a finding's code, or move it to right/.";
  }
  if (!expected) {
    return withFinding(fmt::format("must start with `{} CODE`, naming a finding's code", kExpect),
                       result);
  }
  if (result.passed || result.findings.empty()) {
    return fmt::format("must get {}, but passes. Add a case that shows the mistake.",
                       toString(*expected));
  }
  const Finding& finding = result.findings.front();
  if (finding.code != *expected) {
    return withFinding(fmt::format("must get {} first, but gets", toString(*expected)), result);
  }
  const std::vector<int> marked = markedLines(commentedText(result));
  if (!marked.empty() && (finding.where.file != commentedFile(result) ||
                          std::ranges::count(marked, finding.where.line) == 0)) {
    return withFinding(
        fmt::format("must get its finding on line {}, but gets", fmt::join(marked, " or ")),
        result);
  }
  return commentedText(result).find(kAlso) == std::string::npos ? "" : judgeOtherFindings(result);
}

std::string judgeEveryFinding(const report::Result& result) {
  const std::string problem = judgeWrongAnswer(result);
  return problem.empty() ? judgeOtherFindings(result) : problem;
}

}  // namespace gridstride::authoring
