#pragma once

#include <string>

#include "course/course.h"

namespace gridstride::course {

// A course.yaml that loads as `course`. It has none of the original's comments, and each lesson
// spells out what it inherited.
std::string emitManifest(const Course& course);

}  // namespace gridstride::course
