#include "judge/grading/speed.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "base/error.h"
#include "judge/grading/score.h"

namespace gridstride::grading {
namespace {

struct Timing {
  std::optional<double> ms;
  Message untimed;
};

// Only right work is timed, and a handout must come to the same time as the whole course.
Timing timingOf(const course::Lesson& lesson, std::span<const exchange::CaseReport> cases) {
  Timing timing;
  for (const exchange::CaseReport& report : cases) {
    if (!report.timedMs) continue;
    if (report.result.isPrivate) {
      throw Error(fmt::format("{}: {} is private, so it cannot count towards speed", lesson.name,
                              report.result.name));
    }
    timing.ms = timing.ms.value_or(0) + *report.timedMs;
    if (timing.untimed.empty()) timing.untimed = report.untimed;
  }
  return timing;
}

// Rounded down, so that what falls short of a bar is never shown as on it.
std::string percentOf(double share) { return fmt::format("{}", std::floor(100 * share + 1e-9)); }

void showSpeed(report::Result& result) {
  using report::Basis;
  result.figures.push_back({.name = msg("points.speed.yours"),
                            .value = result.speed->modelledMs,
                            .unit = "ms",
                            .basis = Basis::Modelled});
  result.figures.push_back({.name = msg("points.speed.reference"),
                            .value = result.speed->referenceMs,
                            .unit = "ms",
                            .basis = Basis::Modelled});
}

void slide(const course::SpeedScale& scale, double share, report::GroupResult& group) {
  const double part = std::clamp((share - scale.from) / (scale.to - scale.from), 0.0, 1.0);
  group.score = Points::nearest(part * group.maxScore.value());
  if (group.score == group.maxScore) return;
  group.reason = msg(
      "points.speed.share",
      {{"share", percentOf(share)}, {"from", percentOf(scale.from)}, {"to", percentOf(scale.to)}});
}

}  // namespace

void scoreSpeed(const course::Lesson& lesson, std::span<const exchange::CaseReport> cases,
                report::Result& result) {
  Timing timing = timingOf(lesson, cases);
  if (timing.ms && !lesson.referenceMs) {
    throw Error(
        fmt::format("{}: its cases count {:.3g} ms towards speed, but it has no "
                    "`reference_ms` in course.yaml",
                    lesson.name, *timing.ms));
  }
  if (!lesson.referenceMs) return;
  const bool onGpu = result.backend == Backend::Gpu;
  // A case that ended early has not counted its time, so the sum is whole only if all are right.
  const bool right = !cases.empty() && std::ranges::none_of(cases, [&](const auto& report) {
    return course::failsItsGroups(lesson, outcomeOf(report.result));
  });
  if (right && !onGpu && !timing.ms) {
    throw Error(lesson.name + " has a `reference_ms`, but no case calls countTowardsSpeed");
  }
  if (!right) timing.untimed = msg("points.speed.wrong");
  if (timing.untimed.empty() && !onGpu) {
    result.speed = {timing.ms.value_or(0), *lesson.referenceMs};
    showSpeed(result);
  }

  bool slides = false;
  result.score = result.maxScore = 0;
  for (std::size_t i = 0; i < lesson.points.size(); ++i) {
    report::GroupResult& group = result.groups[i];
    const std::optional<course::SpeedScale>& scale = lesson.points[i].speed;
    slides = slides || scale;
    if (scale && onGpu) {
      group = {group.name, 0, 0, msg("points.simulator-only")};
    } else if (scale && group.reason.empty() && result.speed) {
      slide(*scale, result.speed->share(), group);
    } else if (scale && group.reason.empty()) {
      group = {group.name, 0, group.maxScore, timing.untimed};
    }
    result.score += group.score;
    result.maxScore += group.maxScore;
  }
  if (right && !slides && !timing.untimed.empty()) {
    result.notes.push_back(msg("points.speed.untimed", {{"reason", timing.untimed}}));
  }
}

}  // namespace gridstride::grading
