#include "judge/course/load_speed.h"

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <system_error>

#include "judge/course/keys.h"

namespace gridstride::course {
namespace {

std::optional<double> realOf(const Value& value) {
  const std::string text = value.isScalar() ? value.text() : "";
  double real = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), real);
  const bool whole = problem == std::errc() && end == text.data() + text.size();
  return whole && std::isfinite(real) ? std::optional(real) : std::nullopt;
}

void readShare(const Mapping& entry, const char* key, double& share) {
  const std::optional<Value> value = entry.get(key);
  if (!value) return;
  const double real = realOf(*value).value_or(-1);
  if (real >= 0 && real <= 1) {
    share = real;
  } else {
    value->complain("this is a share of the reference's speed, from 0 to 1",
                    "Write 0.5 for half its speed, which is twice its time.");
  }
}

}  // namespace

void readReferenceTime(const Mapping& entry, Lesson& lesson) {
  const std::optional<Value> value = entry.get("reference_ms");
  if (!value) return;
  lesson.referenceMs = realOf(*value).value_or(0);
  if (*lesson.referenceMs <= 0) {
    value->complain("`reference_ms` is a number of milliseconds above 0, such as 0.025",
                    "Write 1, and `grader check` will give you the solution's time.");
  } else if (lesson.needsGpu) {
    value->complain("speed is modelled by the simulator, and this lesson is scored on a GPU",
                    "Remove `needs_gpu`, or this.");
  } else if (lesson.build == Build::Debug) {
    value->complain("speed is modelled on the optimised build", "Give the lesson `build: both`.");
  }
}

SpeedScale readSpeedScale(const Value& value, const Lesson& lesson) {
  SpeedScale scale;
  const Mapping entry(value, "`speed`", kSpeedKeys);
  readShare(entry, "from", scale.from);
  readShare(entry, "to", scale.to);
  if (scale.from >= scale.to) {
    value.complain("`from` must be less than `to`", "Write them as {from: 0.25, to: 0.9}.");
  } else if (!lesson.referenceMs) {
    value.complain(
        "points for speed need the lesson's `reference_ms`",
        "Write `reference_ms: 1`, and `grader check` will give you the solution's time.");
  }
  return scale;
}

}  // namespace gridstride::course
