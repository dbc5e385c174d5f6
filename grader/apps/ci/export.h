#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "judge/course/course.h"

// Ready set-ups for CI services. Each carries the grader's sources and a copy of the course, so
// that it needs no other repository. Each returns the file that the service reads.
namespace gridstride::classroom {

enum class Service : std::uint8_t { GitHub, GitLab };

// Adds a workflow or a pipeline to the repository in `folder`, and beside it .grading/, which has
// nothing that a handout lacks. With no `lessons`, they are those of the handout in `folder`, or
// all. Throws Error if it would replace what an export did not write.
fs::path exportWorkflow(const course::Course& course, Service service, const fs::path& folder,
                        std::vector<std::string> lessons);

// The timeout that Gradescope gives a new assignment, and the longest that can be set.
inline constexpr std::uint64_t kGradescopeMinutes = 10, kMostGradescopeMinutes = 40;

// Writes FOLDER/autograder.zip, private cases included. Gradescope's image has neither a CUDA that
// is new enough nor a conda client, so the zip carries `micromamba`, a program for x86-64 Linux.
// `minutes` is the assignment's timeout, which an autograder has no way to ask for.
fs::path exportGradescope(const course::Course& course, const fs::path& folder,
                          const std::vector<std::string>& lessons, const fs::path& micromamba,
                          std::uint64_t minutes);

}  // namespace gridstride::classroom
