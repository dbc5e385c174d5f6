#include "judge/course/points.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/error.h"

namespace gridstride::course {
namespace {

bool contains(const std::vector<Code>& codes, Code code) {
  return std::find(codes.begin(), codes.end(), code) != codes.end();
}

bool names(const PointGroup& group, const CaseOutcome& outcome) {
  return std::ranges::any_of(group.cases, [&](const std::string& pattern) {
    return ::fnmatch(pattern.c_str(), outcome.name.c_str(), 0) == 0;
  });
}

bool groupHolds(const Lesson& lesson, const PointGroup& group, const CaseOutcome& outcome) {
  if (!group.cases.empty() || !group.findings.empty() || group.speed) return names(group, outcome);
  return std::ranges::none_of(lesson.points,
                              [&](const PointGroup& other) { return names(other, outcome); });
}

// Why the group's own cases and findings do not earn it; empty if they do.
Message shortfall(const Lesson& lesson, const PointGroup& group,
                  std::span<const CaseOutcome> outcomes) {
  std::size_t held = 0, failed = 0, skipped = 0;
  for (const CaseOutcome& outcome : outcomes) {
    if (!groupHolds(lesson, group, outcome)) continue;
    ++held;
    failed += failsItsGroups(lesson, outcome) ? 1 : 0;
    skipped += outcome.skipped ? 1 : 0;
  }
  if (held == 0 && (!group.cases.empty() || (group.findings.empty() && !group.speed))) {
    throw Error(fmt::format(
        "{}: the points `{}` have no case. In course.yaml, give them `cases` patterns that match "
        "names such as `{}`.",
        lesson.name, group.name, outcomes.front().name));
  }
  if (failed > 0) return msg("points.failed", {{"failed", failed}, {"cases", held}});
  for (const CaseOutcome& outcome : outcomes) {
    for (const Code code : group.findings) {
      if (outcome.failed && contains(outcome.codes, code)) {
        return msg("points.lost-to", {{"code", toString(code)}});
      }
    }
  }
  return held > 0 && skipped == held ? msg("points.skipped") : Message();
}

}  // namespace

bool failsItsGroups(const Lesson& lesson, const CaseOutcome& outcome) {
  const auto isTaken = [&](Code code) {
    return std::ranges::any_of(
        lesson.points, [&](const PointGroup& group) { return contains(group.findings, code); });
  };
  return outcome.failed && (outcome.codes.empty() || !std::ranges::all_of(outcome.codes, isTaken));
}

std::vector<Award> award(const Lesson& lesson, std::span<const CaseOutcome> outcomes) {
  if (outcomes.empty())
    return std::vector(lesson.points.size(), Award{false, msg("points.no-case")});
  for (const CaseOutcome& outcome : outcomes) {
    if (std::ranges::none_of(lesson.points, [&](const PointGroup& group) {
          return groupHolds(lesson, group, outcome);
        })) {
      throw Error(fmt::format(
          "{}: the case {} earns no points. In course.yaml, add it to the `cases` of one of the "
          "lesson's `points`.",
          lesson.name, outcome.name));
    }
  }

  std::vector<Award> awards;
  for (const PointGroup& group : lesson.points) {
    Message reason = shortfall(lesson, group, outcomes);
    for (std::size_t i = 0; i < awards.size() && reason.empty(); ++i) {
      const std::string& name = lesson.points[i].name;
      if (!awards[i].earned && std::ranges::count(group.needs, name) > 0) {
        reason = msg("points.needs", {{"group", name}});
      }
    }
    awards.push_back({reason.empty(), reason});
  }
  return awards;
}

}  // namespace gridstride::course
