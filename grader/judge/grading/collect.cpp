#include "judge/grading/collect.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/causes.h"

namespace gridstride::grading {
namespace {

using exchange::CaseReport;

bool failed(const CaseReport& report) { return report.result.status == report::Status::Failed; }

// The findings and cautions of all cases, each once, with the cases that it was seen in.
std::vector<Finding> findingsOf(std::span<const CaseReport> cases, std::vector<Finding> all = {}) {
  for (const CaseReport& report : cases) {
    for (const Finding& finding : report.findings) {
      all.emplace_back(finding).seenIn = {report.result.name};
    }
    std::ranges::copy(report.cautions, std::back_inserter(all));
  }
  return firstCauses(std::move(all), Scope::Lesson);
}

// Of the figures with one name, the first is kept, or else the first that misses its bar.
void collectFiguresAndNotes(const CaseReport& report, report::Result& result) {
  for (const report::Figure& figure : report.figures) {
    const auto same = std::ranges::find(result.figures, figure.name, &report::Figure::name);
    if (same == result.figures.end()) {
      result.figures.push_back(figure);
    } else if (same->met() && !figure.met()) {
      *same = figure;
    }
  }
  for (const Message& note : report.notes) {
    if (std::ranges::count(result.notes, note) == 0) result.notes.push_back(note);
  }
}

template <class Exhibit>
void replaceByTitle(std::vector<Exhibit>& shown, const std::vector<Exhibit>& exhibits) {
  for (const Exhibit& exhibit : exhibits) {
    std::erase_if(shown, [&](const Exhibit& each) { return each.title == exhibit.title; });
    shown.push_back(exhibit);
  }
}

// One case's output is enough for debugging: that of the first to fail, if it printed any.
void collectOutput(std::span<const CaseReport> cases, report::Result& result) {
  const auto printed = [](const CaseReport& report) { return !report.output.text.empty(); };
  auto chosen = std::ranges::find_if(
      cases, [&](const CaseReport& each) { return printed(each) && failed(each); });
  if (chosen == cases.end()) chosen = std::ranges::find_if(cases, printed);
  if (chosen != cases.end()) result.output.push_back(chosen->output);
}

}  // namespace

void collectCases(std::span<const CaseReport> cases, report::Result& result,
                  std::vector<Finding> compilersCautions) {
  for (const CaseReport& report : cases) {
    result.cases.push_back(report.result);
    result.cases.back().trace = report.trace;
    result.wallClockTimeout = result.wallClockTimeout || report.wallClock;
    collectFiguresAndNotes(report, result);
  }
  collectOutput(cases, result);
  result.findings = findingsOf(cases, std::move(compilersCautions));
  for (Finding& finding : result.findings) {
    if (finding.where.file.empty()) finding.where.file = result.file;
  }
  result.cautions = takeCautions(result.findings);

  const auto onlyAskedForMore = [](const Finding& finding) {
    return finding.code == Code::Requirement;
  };
  if (!std::ranges::all_of(result.findings, onlyAskedForMore)) {
    std::erase_if(result.figures,
                  [](const report::Figure& figure) { return figure.allowed && figure.met(); });
    return;
  }
  for (const CaseReport& report : cases) {
    replaceByTitle(result.tables, report.tables);
    replaceByTitle(result.charts, report.charts);
  }
}

bool collectSecondOpinion(std::span<const CaseReport> cases, report::Result& result) {
  for (const CaseReport& report : cases) result.cases.push_back(report.result);
  std::vector<Finding> findings = findingsOf(cases);
  takeCautions(findings);
  if (findings.empty()) return true;
  result.notes.push_back(
      msg("grading.card.disagrees", {{"card", result.card},
                                     {"failed", std::ranges::count_if(cases, failed)},
                                     {"cases", cases.size()},
                                     {"case", findings.front().seenIn.front()},
                                     {"finding", findings.front().message}}));
  return false;
}

void collectProfile(std::span<const CaseReport> cases, report::Result& result) {
  using Rank = std::pair<bool, std::uint64_t>;
  std::map<std::string, std::pair<Rank, const CaseReport*>> chosen;  // by kernel
  for (const CaseReport& report : cases) {
    for (const report::Launch& launch : report.launches) {
      const Rank rank{report.timedMs.has_value(), launch.counters.threadInstructions};
      auto& best = chosen[launch.kernel];
      if (best.second == nullptr || rank > best.first) best = {rank, &report};
    }
  }
  result.launches.emplace();
  for (const CaseReport& report : cases) {
    for (const report::Launch& launch : report.launches) {
      if (chosen.at(launch.kernel).second == &report) result.launches->push_back(launch);
    }
  }
}

void collectExhibits(std::span<const CaseReport> cases, report::Result& result) {
  for (const CaseReport& report : cases) {
    if (failed(report)) {
      result.notes.push_back(
          msg("grading.not-shown", {{"case", report.result.name},
                                    {"onGpu", report.result.backend == Backend::Gpu},
                                    {"card", result.card},
                                    {"finding", report.findings.at(0).message}}));
      continue;
    }
    collectFiguresAndNotes(report, result);
    replaceByTitle(result.tables, report.tables);
    replaceByTitle(result.charts, report.charts);
  }
}

}  // namespace gridstride::grading
