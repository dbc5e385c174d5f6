#include "apps/cli/run/course_headers.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "judge/course/course.h"

namespace gridstride::cli {
namespace {

bool isFileOf(const course::Lesson& lesson, const fs::path& file) {
  return std::ranges::any_of(course::eachFile(lesson), [&](const course::Lesson& each) {
    std::error_code absent;
    return fs::equivalent(file, each.exercise, absent) ||
           fs::equivalent(file, each.solution, absent);
  });
}

}  // namespace

std::vector<fs::path> courseHeadersFor(const std::vector<fs::path>& files) try {
  const fs::path folder = fs::absolute(files.front()).parent_path();
  std::optional<fs::path> root = course::findCourse(folder);
  if (!root) root = course::findCourse(".");
  if (!root) return {};

  std::vector<fs::path> headers;
  for (const course::Lesson& lesson : course::loadCourse(*root).lessons) {
    if (isFileOf(lesson, files.front())) return lesson.headers;
    for (const fs::path& header : lesson.headers) {
      const auto isNamesake = [&](const fs::path& it) {
        return it.filename() == header.filename();
      };
      std::error_code absent;
      if (std::ranges::none_of(headers, isNamesake) &&
          !fs::exists(folder / header.filename(), absent)) {
        headers.push_back(header);
      }
    }
  }
  return headers;
} catch (const Error&) {
  return {};  // a program need not have anything to do with the course around it
}

}  // namespace gridstride::cli
