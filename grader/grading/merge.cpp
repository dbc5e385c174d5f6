#include "grading/merge.h"

#include <algorithm>

namespace gridstride::grading {
namespace {

int rankOf(const Finding& finding) {
  switch (finding.code) {
    case Code::WrongResult: return 1;
    case Code::Timeout:
    case Code::Requirement: return 2;
    case Code::Leak: return 3;
    default: return 0;
  }
}

std::string withoutNumbers(std::string message) {
  std::erase_if(message, [](char c) {
    return std::string_view("0123456789.,-").find(c) != std::string_view::npos;
  });
  return message;
}

bool sameMistake(const Finding& a, const Finding& b) {
  if (a.code != b.code) return false;
  // An endless loop is stopped on whichever of its lines it has reached.
  if (a.code == Code::Timeout) return true;
  if (a.where || b.where) return a.where == b.where;
  return withoutNumbers(a.message) == withoutNumbers(b.message);
}

void foldConsequences(std::vector<Finding>& findings) {
  // Where one case names the guilty line, a case that only saw nothing written adds nothing.
  const auto placed = [](const Finding& finding) { return finding.where && rankOf(finding) < 2; };
  if (std::ranges::any_of(findings, placed)) {
    std::erase_if(findings,
                  [](const Finding& f) { return f.code == Code::WrongResult && !f.where; });
  }

  // The last cases are the largest, so work that is wasted in a small one runs out of time there.
  const auto wasteful = std::ranges::find(findings, Code::Requirement, &Finding::code);
  const auto isTimeout = [](const Finding& finding) { return finding.code == Code::Timeout; };
  findings.erase(std::remove_if(wasteful, findings.end(), isTimeout), findings.end());

  if (!findings.empty() && rankOf(findings.front()) < 2) {
    std::erase_if(findings,
                  [](const Finding& finding) { return finding.code == Code::Requirement; });
  }
}

}  // namespace

std::vector<Finding> mergeFindings(std::span<const exchange::CaseReport> cases) {
  std::vector<Finding> merged;
  for (const exchange::CaseReport& report : cases) {
    for (const Finding& finding : report.findings) {
      auto same =
          std::ranges::find_if(merged, [&](const Finding& f) { return sameMistake(f, finding); });
      if (same == merged.end()) {
        same = merged.insert(same, finding);
        same->seenIn.clear();
      }
      if (std::ranges::count(same->seenIn, report.result.name) == 0)
        same->seenIn.push_back(report.result.name);
    }
  }
  std::ranges::stable_sort(merged, {}, rankOf);
  foldConsequences(merged);
  return merged;
}

}  // namespace gridstride::grading
