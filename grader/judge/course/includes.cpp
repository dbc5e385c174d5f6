#include "judge/course/includes.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"

namespace gridstride::course {
namespace {

// Searches as the compiler of the cases does. Empty for a header of the system's or the grader's.
fs::path locate(const Lesson& lesson, const fs::path& includer, std::string_view name) {
  std::vector<fs::path> neighbours = {includer};
  neighbours.insert(neighbours.end(), lesson.headers.begin(), lesson.headers.end());
  neighbours.insert(neighbours.end(), lesson.caseFiles.begin(), lesson.caseFiles.end());
  for (const fs::path& neighbour : neighbours) {
    fs::path file = (neighbour.parent_path() / name).lexically_normal();
    if (std::error_code absent; fs::is_regular_file(file, absent)) return file;
  }
  return {};
}

void follow(const Course& course, const Lesson& lesson, const fs::path& includer,
            std::set<fs::path>& found) {
  const std::string text = readFile(includer);
  int number = 0;
  for (const std::string_view line : splitLines(text)) {
    ++number;
    const std::string_view name = includedName(line);
    const fs::path file = name.empty() ? fs::path() : locate(lesson, includer, name);
    if (file.empty()) continue;
    if (!isWithin(file, course.root) || !isWithin(fs::canonical(file), course.root)) {
      throw Error(fmt::format("{}:{}: {} leaves the course. Copy the file into the course.",
                              course.relative(includer), number, name));
    }
    if (found.insert(file).second) follow(course, lesson, file, found);
  }
}

}  // namespace

std::string_view includedName(std::string_view line) {
  for (const std::string_view word : {"#", "include", "\""}) {
    line = trim(line);
    if (!line.starts_with(word)) return {};
    line.remove_prefix(word.size());
  }
  return line.substr(0, line.find('"'));
}

std::set<fs::path> includedFiles(const Course& course, const Lesson& lesson,
                                 const fs::path& cases) {
  std::set<fs::path> found;
  if (!cases.empty()) follow(course, lesson, cases, found);
  return found;
}

}  // namespace gridstride::course
