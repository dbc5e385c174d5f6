#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "apps/class/course_report.h"
#include "judge/grading/grader.h"

namespace gridstride::classroom {

struct AllOptions {
  fs::path folder;                   // of the work; nothing in it but the answers' code counts
  std::vector<std::string> lessons;  // as typed; all if there are none
  grading::Options grading;
  unsigned jobs = 1;
  std::optional<std::chrono::seconds> timeLimit;  // for all lessons, which then take turns
};

// Grades one student's exercises. `onProgress` sees the report before the first lesson and after
// each. Throws Error if the work is not the course's own exercises and the machine cannot confine.
CourseReport gradeAll(const course::Course& course, const AllOptions& options,
                      const std::function<void(const CourseReport&)>& onProgress);

// Compiles the lessons' cases, so that a later run need not.
void prepareAll(const course::Course& course, const AllOptions& options);

// Lays out the changed roots of the compiler and the worker, for an image. Throws Error.
void prepareRoots();

}  // namespace gridstride::classroom
