#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/architecture.h"
#include "base/files.h"
#include "base/finding.h"
#include "base/points.h"

// course.yaml as data; docs/course-yaml.md describes each key. Every path here is absolute, and
// what a lesson inherits from the course has been merged into it.
namespace gridstride::course {

inline constexpr int kFormat = 1;
inline constexpr std::string_view kManifest = "course.yaml";

enum class Kind {
  Kernel,  // only PTX is built, and no student host code runs
  Host,
  Program,  // host code with its own main()
};

// Which builds the cases use: findings are sought with -G, counters need the optimised one.
enum class Build { Debug, Optimized, Both };

// A limit that the course does not set keeps the grader's default.
struct Limits {
  std::optional<std::uint64_t> instructions;  // warp instructions, for one launch
  std::optional<std::uint64_t> seconds;       // processor time, for one case's host code
  std::optional<std::uint64_t> compileSeconds;
  std::optional<std::uint64_t> memoryMib;  // the worker's
  std::optional<std::uint64_t> outputKib;  // what the student's code may print
  std::optional<std::uint64_t> fileKib;    // the submission's size
};

// Shares of the reference's speed: the points are none at `from`, and all at `to`.
struct SpeedScale {
  double from = 0.25, to = 0.9;
};

// Points that are earned together or not at all; judge/course/points.h has the rules.
struct PointGroup {
  std::string name;
  Points points;
  std::vector<std::string> cases;   // patterns over "Suite.Name", with * and ?
  std::vector<Code> findings;       // codes that cost this group, in any case, and no other
  std::vector<std::string> needs;   // earlier groups
  bool isPrivate = false;           // left out of a handout
  std::optional<SpeedScale> speed;  // its points slide, and a pass does not need them
};

// Points that the instructor gives, such as for a report. They are no part of a result's score, so
// a lesson is passed without them.
struct HandPoints {
  std::string name;
  Points points;
};

struct QuizOption {
  std::string text, why;
  bool correct = false;
};

// Exactly one option is correct. The texts are Markdown, as are hints and the closing text.
struct Question {
  std::string text;
  std::vector<QuizOption> options;
};

struct Lesson {
  std::string name, title;
  std::string part;  // the title of the part that it is in, if any
  Kind kind = Kind::Kernel;
  Build build = Build::Debug;
  bool needsGpu = false;

  fs::path text;                    // lessons/NAME/lesson.md
  fs::path exercise;                // exercises/NAME.cu; the student's, so it may be absent
  fs::path cases;                   // solutions/NAME/cases.cpp
  fs::path solution;                // solutions/NAME/solution.cu; empty in a handout
  fs::path stub;                    // lessons/NAME/stub.cu in a handout; otherwise empty
  fs::path harness;                 // solutions/NAME/harness.cpp; empty if there is none
  fs::path privateCases;            // solutions/NAME/private_cases.cpp; empty if there is none
  std::vector<fs::path> headers;    // which the student's file may include, by their file names
  std::vector<fs::path> caseFiles;  // which only the cases and the harness include or read

  std::vector<std::string> files;      // the student's other files, beside the exercise
  std::vector<std::string> forbidden;  // libraries, from kLibraries

  std::vector<std::string> flags;    // for nvcc
  std::optional<Architecture> arch;  // if none, it is built for the card that runs it
  Limits limits;

  std::optional<double> referenceMs;  // the solution's modelled time, in the cases that count it
  std::vector<PointGroup> points;
  std::vector<HandPoints> byHand;
  std::vector<std::string> hints;  // at most three
  std::vector<Question> quiz;
  std::string closing;  // shown on passing

  Points maxScore() const;  // that the grader can give
};

struct Course {
  fs::path root;
  std::string title;
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> privateSeed;  // for the private cases, and when marks count
  bool isHandout = false;
  std::vector<Lesson> lessons;  // in order

  // The lesson meant by "lesson1", "Lesson1", "1" or its exercise's path; null if there is none.
  const Lesson* find(std::string_view typed) const;

  // As find, but throws Error with the nearest name.
  const Lesson& lesson(std::string_view typed) const;

  // A path as reports spell it: relative to the root if it is inside, and unchanged if not.
  std::string relative(const fs::path& file) const;
};

// The lesson as if one of its `files` were its exercise, with that file's solution and stub.
Lesson withFile(Lesson lesson, const std::string& name);

// The lesson itself, and then that for each of its `files`.
std::vector<Lesson> eachFile(const Lesson& lesson);

// The folder of the nearest course.yaml at or above `start`.
std::optional<fs::path> findCourse(const fs::path& start);

// Reads ROOT/course.yaml. Throws Error that lists every mistake, with its line and the likely fix.
Course loadCourse(const fs::path& root);

// As loadCourse, with `text` in place of the file.
Course parseCourse(const fs::path& root, std::string text);

// SHA-256 of all that decides a lesson's marks: its cases and what they include, harness, headers,
// case files, flags, limits, points, forbidden libraries and the names of its `files`. Not texts,
// hints, quizzes, seeds or the course's location.
std::string lessonHash(const Course& course, const Lesson& lesson);

}  // namespace gridstride::course
