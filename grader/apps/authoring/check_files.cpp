#include "apps/authoring/check_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "apps/authoring/inventory.h"
#include "apps/authoring/receipt.h"
#include "apps/student/progress.h"
#include "base/error.h"
#include "base/paths.h"
#include "judge/course/stub.h"

namespace gridstride::authoring {
namespace {

std::set<fs::path> knownFiles(const course::Course& course) {
  std::set<fs::path> known = {student::progressFile(course), course.root / "exercises/backups"};
  for (const course::Lesson& lesson : course.lessons) {
    known.merge(allFiles(course, lesson));
    known.merge(linkedFiles(course, lesson));
    for (const course::Lesson& file : course::eachFile(lesson)) known.insert(file.exercise);
  }
  return known;
}

}  // namespace

std::vector<std::string> checkSources(const course::Course& course, const course::Lesson& lesson) {
  std::vector<std::string> problems;
  try {
    if (!course::hidesAnswer(lesson)) {
      problems.push_back(
          fmt::format("{} has no code between `// BEGIN SOLUTION` and `// END SOLUTION`, so its "
                      "stub is the answer",
                      course.relative(lesson.solution)));
    }
  } catch (const Error& problem) {
    problems.emplace_back(problem.what());
  }
  for (const fs::path& file : linkedFiles(course, lesson)) {
    // An exercise is the student's, and a link that leaves the course is not the course's to keep.
    if (fs::exists(file) || file == lesson.exercise || !isWithin(file, course.root)) continue;
    problems.push_back(fmt::format("{} links to {}, which is missing", course.relative(lesson.text),
                                   course.relative(file)));
  }
  return problems;
}

std::vector<std::string> checkExercise(const course::Course& course, const course::Lesson& lesson) {
  for (const std::string& other : lesson.files) {
    auto problems = checkExercise(course, course::withFile(lesson, other));
    if (!problems.empty()) return problems;
  }
  const std::string name = course.relative(lesson.exercise);
  if (!fs::exists(lesson.exercise)) {
    return {fmt::format("{} is missing. `grader reset {}` writes it.", name, lesson.name)};
  }
  if (sameText(readFile(lesson.exercise), course::stubText(lesson))) return {};
  return {fmt::format(
      "{} is not the stub of {}. `grader reset {}` writes it again, and keeps a backup.", name,
      course.relative(lesson.solution), lesson.name)};
}

std::vector<std::string> findStrays(const course::Course& course,
                                    const std::vector<fs::path>& folders) {
  const std::set<fs::path> known = knownFiles(course);
  std::vector<std::string> problems;
  for (const fs::path& folder : folders) {
    std::error_code absent;
    for (fs::recursive_directory_iterator entry(folder, absent), end; entry != end; ++entry) {
      const std::string name = entry->path().filename();
      if (known.contains(entry->path()) || name.starts_with('.') || name.ends_with('~') ||
          name == "README.md") {
        entry.disable_recursion_pending();
      } else if (!entry->is_directory()) {
        problems.push_back(
            fmt::format("{} is stray. Remove it or, if students may have it, name it in "
                        "course.yaml or link to it from a lesson's text.",
                        course.relative(entry->path())));
      }
    }
  }
  std::sort(problems.begin(), problems.end());
  return problems;
}

}  // namespace gridstride::authoring
