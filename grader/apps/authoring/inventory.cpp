#include "apps/authoring/inventory.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "apps/student/markdown.h"
#include "base/error.h"
#include "base/paths.h"
#include "judge/course/answer_on_disk.h"
#include "judge/course/includes.h"

namespace gridstride::authoring {
namespace {

// A link never publishes a file that is an answer, lies among answers, is hidden, or is another
// lesson's own: that lesson may be withheld.
bool mayPublish(const course::Course& course, const course::Lesson& lesson, const fs::path& link) {
  std::error_code absent;
  const fs::path file = fs::canonical(link, absent);
  if (!isWithin(link, course.root) || !isWithin(file, course.root) || !fs::is_regular_file(file) ||
      file == course.root / course::kManifest || isWithin(file, course.root / "solutions") ||
      isWithin(file, course.root / "exercises") ||
      ("/" + course.relative(file)).find("/.") != std::string::npos) {
    return false;
  }
  return std::ranges::none_of(course.lessons, [&](const course::Lesson& other) {
    std::set<fs::path> withheld = secretFiles(other);
    for (const course::Lesson& each : course::eachFile(other))
      withheld.insert({each.exercise, each.stub});
    if (other.name != lesson.name) withheld.insert({other.text, other.cases});
    return std::ranges::any_of(
        withheld, [&](const fs::path& own) { return fs::equivalent(own, file, absent); });
  });
}

void followLinks(const course::Course& course, const course::Lesson& lesson, const fs::path& text,
                 std::set<fs::path>& found) {
  for (const std::string& path : student::linkedPaths(readFile(text))) {
    const fs::path file = (text.parent_path() / path).lexically_normal();
    const bool isPage = file.extension() == ".md" && isWithin(file, lesson.text.parent_path());
    if (found.insert(file).second && isPage && mayPublish(course, lesson, file)) {
      followLinks(course, lesson, file, found);
    }
  }
}

// The file itself, or the code in a folder.
std::set<fs::path> codeIn(const fs::path& answer) {
  if (!fs::is_directory(answer)) return {answer};
  std::set<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(answer)) {
    if (entry.is_regular_file() && course::isCodeName(entry.path().native())) files.insert(entry);
  }
  return files;
}

// What the solution and the other answers bring with them, such as a header of their own.
std::set<fs::path> filesOfAnswers(const course::Course& course, const course::Lesson& lesson) {
  std::set<fs::path> files;
  if (lesson.solution.empty()) return files;
  std::vector<fs::path> mains = answers(lesson, kWrong);
  std::ranges::copy(answers(lesson, kRight), std::back_inserter(mains));
  mains.push_back(lesson.solution);
  for (const fs::path& main : mains) {
    for (const course::AnswerFile& file : course::answerAt(course, lesson, main)) {
      if (file.role != course::AnswerFile::Role::Alias && !file.origin.empty())
        files.insert(file.origin);
    }
  }
  return files;
}

}  // namespace

std::vector<fs::path> answers(const course::Lesson& lesson, std::string_view folder) {
  std::vector<fs::path> files;
  if (lesson.solution.empty()) return files;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(lesson.solution.parent_path() / folder, absent)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if ((entry.path().extension() == ".cu" || entry.is_directory()) && !hidden)
      files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::set<fs::path> linkedFiles(const course::Course& course, const course::Lesson& lesson) {
  std::set<fs::path> found;
  followLinks(course, lesson, lesson.text, found);
  return found;
}

std::set<fs::path> publicFiles(const course::Course& course, const course::Lesson& lesson) {
  std::set<fs::path> files = linkedFiles(course, lesson);
  std::erase_if(files, [&](const fs::path& file) { return !mayPublish(course, lesson, file); });
  files.insert({lesson.text, lesson.cases, lesson.harness});
  files.insert(lesson.headers.begin(), lesson.headers.end());
  files.insert(lesson.caseFiles.begin(), lesson.caseFiles.end());
  files.merge(course::includedFiles(course, lesson, lesson.cases));
  files.erase(fs::path());
  return files;
}

std::set<fs::path> secretFiles(const course::Lesson& lesson) {
  std::set<fs::path> files = {lesson.solution, lesson.privateCases};
  for (const std::string_view folder : {kWrong, kRight}) {
    for (const fs::path& answer : answers(lesson, folder)) files.merge(codeIn(answer));
  }
  for (const std::string& name : lesson.files)
    files.insert(course::withFile(lesson, name).solution);
  files.erase(fs::path());
  return files;
}

std::set<fs::path> allFiles(const course::Course& course, const course::Lesson& lesson) {
  std::set<fs::path> files = publicFiles(course, lesson);
  files.merge(secretFiles(lesson));
  files.merge(filesOfAnswers(course, lesson));
  files.merge(course::includedFiles(course, lesson, lesson.privateCases));
  return files;
}

bool isScript(std::string_view contents) { return contents.starts_with("#!"); }

void allowToRun(const fs::path& file, std::string_view contents) {
  std::error_code notOnThisDisk;
  if (isScript(contents))
    fs::permissions(file, fs::perms(0111), fs::perm_options::add, notOnThisDisk);
}

Files editorFiles(const course::Course& course) {
  Files files;
  if (const fs::path file = course.root / ".clangd"; fs::is_regular_file(file)) {
    files[file.filename()] = readFile(file);
  }
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(course.root / ".editor", absent)) {
    if (fs::is_regular_file(entry.symlink_status()))
      files[course.relative(entry)] = readFile(entry);
  }
  return files;
}

void requireEmpty(const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw Error(fmt::format("{} is {}, and is left as it is. Name a new or empty folder.",
                            folder.string(), fs::is_directory(folder) ? "not empty" : "a file"));
  }
}

void writeCopy(const fs::path& folder, const Files& files) {
  requireEmpty(folder);
  for (const auto& [name, contents] : files) {
    if (name == course::kManifest) continue;
    writeFile(folder / name, contents);
    allowToRun(folder / name, contents);
  }
  writeFile(folder / course::kManifest, files.at(course::kManifest));
}

}  // namespace gridstride::authoring
