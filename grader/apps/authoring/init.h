#pragma once

#include "judge/course/course.h"

namespace gridstride::authoring {

// Copies a whole course, answers included, with fresh exercises, no progress, and the starter
// files. Like initEmptyCourse, it throws Error unless `folder` is absent or empty.
void initCourse(const course::Course& source, const fs::path& folder);

// A course with no lessons yet, titled after its folder.
void initEmptyCourse(const fs::path& folder);

}  // namespace gridstride::authoring
