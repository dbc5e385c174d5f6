#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "judge/course/answer.h"
#include "judge/course/course.h"
#include "judge/report/result.h"

namespace gridstride::toolchain {
struct Toolkit;
}

namespace gridstride::grading {

struct Options {
  // On a GPU, what only the simulator can check is skipped. With none given, the simulator grades,
  // and work that passes then runs on the GPU too, if there is one.
  std::optional<Backend> backend;
  std::optional<std::uint64_t> seed;  // instead of the course's
  std::string displayName;            // of the file in findings; its path if this is empty
  // A student's own work is graded even where the machine cannot confine it. Other people's is not.
  bool ownPractice = false;
  // Of other people's work: no link may lead out of it. The file's own folder if this is empty.
  std::filesystem::path submissionFolder;
  // Marks count: a private case shows only its name and its findings' codes.
  bool marksCount = false;
  bool alone = false;   // nothing else is being graded, so it may use a second core
  bool trace = false;   // record the threads' accesses, for the pictures
  bool timings = true;  // after a pass, make the lesson's tables; GPU timings wait their turn
  // The answer's files, with paths for origins. If this is empty, they are sought beside the file.
  course::Answer answer;
  bool profile = false;  // fill in the result's launches, from the optimised build
};

// Grades submissions. Any number of threads may share one.
class Grader {
 public:
  // Finds the toolkit. Throws Error if there is none.
  Grader();

  // `file` may also be a folder that holds the exercise.
  // A mistake in the file, its size included, is a finding in the result. Throws Error if the file
  // cannot be read, or the course, the toolchain or a limit of the grader's own is at fault. A
  // result that a quieter machine might change says so in `wallClockTimeout`.
  report::Result grade(const course::Course& course, const course::Lesson& lesson,
                       const std::filesystem::path& file, const Options& options = {}) const;

  // Compiles the lesson's cases into the cache, which grade() does on first use. Throws Error.
  void prepare(const course::Lesson& lesson) const;

  // A hash of all that decides a mark but the submitted file: cases, points, limits, flags, shared
  // headers, seed, backend, and the versions of grader and nvcc. It compiles nothing. A result
  // holds for as long as this and the answer's files stay the same.
  std::string fingerprint(const course::Course& course, const course::Lesson& lesson,
                          const Options& options = {}) const;

 private:
  const toolchain::Toolkit& toolkit_;
};

}  // namespace gridstride::grading
