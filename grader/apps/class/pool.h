#pragma once

#include <functional>
#include <optional>
#include <string>

#include "judge/report/result.h"

namespace gridstride::classroom {

struct Outcome {
  std::optional<report::Result> result;
  std::string error;  // why the grader could give none
};

// An exception is the outcome's error.
Outcome attemptJob(const std::function<report::Result(std::size_t)>& grade, std::size_t job);

// Calls `done` once for each job, never for two at a time. An exception from `grade` is that job's
// error and no other's. A job that had one, or met a wall clock, is graded again at the end, with
// nothing beside it, and only that outcome counts.
void gradeJobs(std::size_t count, unsigned threads,
               const std::function<report::Result(std::size_t)>& grade,
               const std::function<void(std::size_t, Outcome)>& done);

}  // namespace gridstride::classroom
