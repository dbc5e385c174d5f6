#pragma once

#include <string>
#include <vector>

#include "apps/authoring/inventory.h"
#include "apps/authoring/receipt.h"
#include "judge/course/course.h"

namespace gridstride::authoring {

struct HandoutOptions {
  std::vector<std::string> lessons;  // as typed; none means all
  bool withholdLastHint = false;
};

// The lesson as students grade it: no private cases or points.
course::Lesson withoutPrivateCases(course::Lesson lesson);

// The course as students get it. Its paths still lie under the source's root.
course::Course publicCourse(const course::Course& source, const HandoutOptions& options);

// Every file of the students' copy. Nothing is copied that `published` does not name or link to.
// Throws Error if a stub or a public file would give an answer away. `receipt` brings the lessons'
// dates, if they are to have any. `starter` is added, where the course has no such file.
Files handoutFiles(const course::Course& source, const course::Course& published,
                   Receipt receipt = {}, Files starter = {});

// Throws Error unless each lesson with private cases can be graded without them.
void proveWithoutPrivateCases(const course::Course& source, const course::Course& published);

// Throws Error unless `folder` is absent or empty, and as the two above do. Returns the course that
// was written.
course::Course writeHandout(const course::Course& source, const fs::path& folder,
                            const HandoutOptions& options);

}  // namespace gridstride::authoring
