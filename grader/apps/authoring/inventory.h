#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "judge/course/course.h"

// Which files make up a lesson.
namespace gridstride::authoring {

// The folders beside the solution that hold other answers.
inline constexpr std::string_view kWrong = "wrong", kRight = "right";

// The answers in one of those folders, sorted: each is a .cu file, or a folder of files.
std::vector<fs::path> answers(const course::Lesson& lesson, std::string_view folder);

// What the lesson's text links to, itself or through Markdown files that it links to. The paths
// need not exist.
std::set<fs::path> linkedFiles(const course::Course& course, const course::Lesson& lesson);

// What students may have: text, pictures, harness, headers, case files, and the cases with what
// they include, but no stub.
std::set<fs::path> publicFiles(const course::Course& course, const course::Lesson& lesson);

// What they must not: solution, other answers and private cases.
std::set<fs::path> secretFiles(const course::Lesson& lesson);

// Both of those, and what only the private cases or the answers include.
std::set<fs::path> allFiles(const course::Course& course, const course::Lesson& lesson);

// Files to be written, by their paths from a course's root.
using Files = std::map<fs::path, std::string>;

bool isScript(std::string_view contents);

// Lets a file that has just been written be run, if it is a script.
void allowToRun(const fs::path& file, std::string_view contents);

// The editor's settings at the course's root, which go with every copy of it.
Files editorFiles(const course::Course& course);

// Throws Error unless `folder` is absent or empty.
void requireEmpty(const fs::path& folder);

// Writes into a folder that is absent or empty. course.yaml comes last, so that a copy that was cut
// short is not taken for a course.
void writeCopy(const fs::path& folder, const Files& files);

}  // namespace gridstride::authoring
