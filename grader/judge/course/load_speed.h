#pragma once

#include "judge/course/course.h"
#include "judge/course/manifest.h"

namespace gridstride::course {

// A lesson's `reference_ms`, once its build is known.
void readReferenceTime(const Mapping& entry, Lesson& lesson);

// A group's `speed`, once its lesson's reference time has been read.
SpeedScale readSpeedScale(const Value& value, const Lesson& lesson);

}  // namespace gridstride::course
