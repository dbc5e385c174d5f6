#include "judge/course/course.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "judge/course/demands.h"
#include "judge/course/includes.h"
#include "judge/course/keys.h"

namespace gridstride::course {
namespace {

// "lesson07" as "7"; empty if the name does not end in a number.
std::string_view numberIn(std::string_view name) {
  name.remove_prefix(name.find_last_not_of("0123456789") + 1);
  while (name.size() > 1 && name.front() == '0') name.remove_prefix(1);
  return name;
}

const Lesson* onlyMatch(const std::vector<Lesson>& lessons, const auto& matches) {
  if (std::ranges::count_if(lessons, matches) != 1) return nullptr;
  return &*std::ranges::find_if(lessons, matches);
}

// The one lesson whose name ends in the number or, if no name has a number, the one at that place.
const Lesson* numbered(const std::vector<Lesson>& lessons, std::string_view number) {
  const bool byPlace = std::ranges::all_of(
      lessons, [](const Lesson& lesson) { return numberIn(lesson.name).empty(); });
  return onlyMatch(lessons, [&](const Lesson& lesson) {
    return byPlace ? std::to_string(&lesson - lessons.data() + 1) == number
                   : numberIn(lesson.name) == number;
  });
}

}  // namespace

Points Lesson::maxScore() const {
  Points total;
  for (const PointGroup& group : points) total += group.points;
  return total;
}

const Lesson* Course::find(std::string_view typed) const {
  if (typed.empty()) return nullptr;
  const std::string lower = lowerCase(typed);
  std::error_code absent;
  for (const Lesson& lesson : lessons) {
    if (lowerCase(lesson.name) == lower) return &lesson;
  }
  if (typed.find_first_not_of("0123456789") == std::string_view::npos) {
    return numbered(lessons, numberIn(typed));
  }
  for (const Lesson& lesson : lessons) {
    if (fs::equivalent(typed, lesson.exercise, absent)) return &lesson;
  }
  // Another file that happens to have an exercise's name is not that exercise.
  if (fs::exists(typed, absent)) return nullptr;
  return onlyMatch(lessons, [&](const Lesson& lesson) {
    return fs::absolute(typed).lexically_normal() == lesson.exercise ||
           lower == lowerCase(relative(lesson.exercise)) ||
           lower == lowerCase(lesson.exercise.filename().string());
  });
}

const Lesson& Course::lesson(std::string_view typed) const {
  if (const Lesson* found = find(typed)) return *found;
  if (std::error_code absent; fs::is_regular_file(typed, absent)) {
    throw Error(msg("grading.not-an-exercise", {{"file", typed}}).text());
  }
  std::vector<std::string> names(lessons.size());
  std::ranges::transform(lessons, names.begin(), &Lesson::name);
  const std::string nearest = closestMatch(typed, names).value_or("");
  throw Error(msg("grading.no-lesson",
                  {{"name", typed}, {"isClose", !nearest.empty()}, {"nearest", nearest}})
                  .text());
}

std::string Course::relative(const fs::path& file) const {
  const fs::path inside = fs::absolute(file).lexically_normal().lexically_relative(root);
  return inside.empty() || *inside.begin() == ".." ? file.string() : inside.string();
}

Lesson withFile(Lesson lesson, const std::string& name) {
  lesson.exercise.replace_filename(name);
  if (!lesson.solution.empty()) lesson.solution.replace_filename(name);
  if (!lesson.stub.empty()) lesson.stub = lesson.stub.parent_path() / "stubs" / name;
  lesson.files.clear();
  return lesson;
}

std::vector<Lesson> eachFile(const Lesson& lesson) {
  std::vector<Lesson> all = {lesson};
  for (const std::string& name : lesson.files) all.push_back(withFile(lesson, name));
  return all;
}

std::optional<fs::path> findCourse(const fs::path& start) {
  for (fs::path folder = fs::weakly_canonical(fs::absolute(start));;
       folder = folder.parent_path()) {
    if (std::error_code absent; fs::exists(folder / kManifest, absent)) return folder;
    if (folder == folder.root_path()) return std::nullopt;
  }
}

std::string lessonHash(const Course& course, const Lesson& lesson) {
  return lessonHash(course, lesson, readFile);
}

std::string lessonHash(const Course& course, const Lesson& lesson,
                       std::string (*essence)(const fs::path&)) {
  std::string all;
  const auto add = [&](std::string_view item) { all += fmt::format("{}:{}", item.size(), item); };
  std::vector<fs::path> files = {lesson.cases, lesson.privateCases, lesson.harness};
  files.insert(files.end(), lesson.headers.begin(), lesson.headers.end());
  files.emplace_back();  // keeps headers apart from case files
  files.insert(files.end(), lesson.caseFiles.begin(), lesson.caseFiles.end());
  for (const fs::path& cases : {lesson.cases, lesson.privateCases}) {
    for (const fs::path& file : includedFiles(course, lesson, cases)) files.push_back(file);
  }
  for (const fs::path& file : files) {
    add(file.empty() ? "" : course.relative(file) + sha256(essence(file)));
  }
  add(fmt::format("{} {} {} {}", static_cast<int>(lesson.kind), static_cast<int>(lesson.build),
                  lesson.needsGpu, lesson.arch ? lesson.arch->name() : ""));
  for (const std::string& flag : lesson.flags) add(flag);
  for (const std::string& library : lesson.forbidden) add("without " + library);
  for (const std::string& name : lesson.files) add("with " + name);
  for (const auto limit : kLimitMembers) add(std::to_string((lesson.limits.*limit).value_or(0)));
  for (const PointGroup& group : lesson.points) {
    add(fmt::format("{}\n{}\n{}\n{}", group.name, group.points, fmt::join(group.cases, "\t"),
                    fmt::join(group.needs, "\t")));
    for (const Code code : group.findings) add(toString(code));
    if (group.speed) add(fmt::format("speed {} {}", group.speed->from, group.speed->to));
  }
  if (lesson.referenceMs) add(fmt::format("reference {}", *lesson.referenceMs));
  return sha256(all);
}

}  // namespace gridstride::course
