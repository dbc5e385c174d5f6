#pragma once

#include <span>

#include "judge/course/course.h"
#include "judge/exchange/exchange.h"

namespace gridstride::grading {

// For a result that has been scored as if all were as fast as could be. It sets the time of the
// timed cases against the lesson's reference, and scales the points that slide with that. Throws
// Error if a right answer shows that the lesson's cases and its `reference_ms` do not go together.
void scoreSpeed(const course::Lesson& lesson, std::span<const exchange::CaseReport> cases,
                report::Result& result);

}  // namespace gridstride::grading
