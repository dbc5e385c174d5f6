#include "judge/course/answer_on_disk.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/paths.h"
#include "judge/course/stub.h"
#include "toolchain/device_link.h"

namespace gridstride::course {
namespace {

// A larger one is refused when it is graded.
constexpr std::uintmax_t kMostScannedBytes = 4 << 20;

fs::path realPath(const fs::path& path) {
  std::error_code unreadable;
  return fs::weakly_canonical(fs::absolute(path), unreadable);
}

class Disk final : public Shelf {
 public:
  Disk(const Course& course, const Lesson& lesson, const fs::path& given)
      : course_(course), lesson_(lesson) {
    std::error_code absent;
    const bool isFolder = fs::is_directory(given, absent);
    folder_ = home_ = bound_ = realPath(isFolder ? given : fs::absolute(given).parent_path());
    main_ = folder_ / (isFolder ? lesson.exercise : given).filename();
    isWhole_ = main_.filename() == lesson.exercise.filename();

    const fs::path exercises = lesson.exercise.parent_path();
    const fs::path answers = lesson.solution.parent_path();
    if (folder_ == realPath(exercises)) {
      isOwn_ = isWhole_ = true;
      const fs::path top = course.root / *exercises.lexically_relative(course.root).begin();
      if (isAtOrBelow(folder_, realPath(top))) bound_ = realPath(top);
    } else if (!answers.empty() && answers != course.root && isAtOrBelow(folder_, answers)) {
      isCourses_ = true;
      isWhole_ = isFolder && folder_ != answers;
      home_ = bound_ = answers;
      if (isFolder && !fs::exists(main_, absent)) main_ = lesson.solution;
    }
  }

  const fs::path& main() const { return main_; }
  const fs::path& folder() const { return folder_; }

  std::string find(const std::string& includer, const std::string& written,
                   const std::string& name) override {
    if (!includer.empty() && !isHeaderName(name) && !isWhole_ && !isCourses_) return {};
    std::vector<fs::path> places;
    if (isCourses_ && isWhole_) places.push_back(folder_ / name);
    if (!includer.empty()) places.push_back(fs::path(includer).parent_path() / written);
    places.insert(places.end(), {home_ / name, home_ / written});
    for (const fs::path& place : places) {
      if (const fs::path file = place.lexically_normal(); isOffered(file)) return file;
    }
    return {};
  }

  std::vector<std::string> sourcesBeside(const std::string& origin) override {
    std::vector<std::string> sources;
    if (!isWhole_ && (origin.empty() || !isCourses_)) return sources;
    const std::set<fs::path> taken = lessonsFiles();
    std::error_code unreadable;
    const fs::path folder = origin.empty() ? folder_ : fs::path(origin).parent_path();
    for (const fs::path& file : fs::directory_iterator(folder, unreadable)) {
      const std::string name = file.filename();
      if (!isCompiledName(name) || name.starts_with('.') || taken.contains(file)) continue;
      if (isOffered(file)) sources.push_back(file);
    }
    std::ranges::sort(sources);
    return sources;
  }

  std::string nameOf(const std::string& origin) override { return fs::path(origin).filename(); }

  // What cannot be read is reported by whoever grades it.
  std::string read(const std::string& origin) override try {
    std::error_code problem;
    return fs::file_size(origin, problem) <= kMostScannedBytes ? readFile(origin) : "";
  } catch (const Error&) {
    return {};
  }

 private:
  // Only the user's own exercises may be links to somewhere else.
  bool isOffered(const fs::path& file) const {
    std::error_code absent;
    if (!isWithin(file, bound_) || !fs::is_regular_file(file, absent)) return false;
    const fs::path real = realPath(file);
    const fs::path& reach = isCourses_ ? course_.root : bound_;
    return (isOwn_ || isWithin(real, reach)) && !isSecret(real);
  }

  bool isSecret(const fs::path& file) const {
    const auto keptIn = [&](const fs::path& folder) {
      return !isCourses_ && !folder.empty() && isWithin(file, folder) &&
             !isAtOrBelow(folder_, folder);
    };
    return keptIn(course_.root / "solutions") ||
           std::ranges::any_of(course_.lessons, [&](const Lesson& lesson) {
             return file == lesson.solution || file == lesson.privateCases ||
                    keptIn(lesson.solution.parent_path());
           });
  }

  // Also as they would lie in a copy of the exercises' folder.
  std::set<fs::path> lessonsFiles() const {
    std::set<fs::path> files = {lesson_.cases, lesson_.harness};
    for (const Lesson& lesson : course_.lessons) {
      if (lesson.exercise.parent_path() != lesson_.exercise.parent_path()) continue;
      files.insert(folder_ / lesson.exercise.filename());
      for (const std::string& name : lesson.files) files.insert(folder_ / name);
    }
    return files;
  }

  const Course& course_;
  const Lesson& lesson_;
  fs::path main_, folder_;
  fs::path home_;           // where the lesson's `files` are
  fs::path bound_;          // no file outside it is taken
  bool isWhole_ = false;    // all of the folder is this answer's author's
  bool isOwn_ = false;      // it is among the exercises
  bool isCourses_ = false;  // it is the solution, or a wrong or right answer
};

}  // namespace

AnswerRules answerRules(const Lesson& lesson) {
  AnswerRules rules{.links = lesson.kind != Kind::Kernel || toolchain::isRelocatable(lesson.flags)};
  for (const std::string& name : lesson.files) {
    rules.files.push_back({name, stubText(withFile(lesson, name))});
  }
  for (const fs::path& header : lesson.headers) rules.courseHeaders.push_back(header.filename());
  return rules;
}

Answer answerAt(const Course& course, const Lesson& lesson, const fs::path& fileOrFolder) {
  Disk disk(course, lesson, fileOrFolder);
  Answer answer = gatherAnswer(disk, disk.main(), answerRules(lesson));
  for (AnswerFile& file : answer) {
    if (file.role == AnswerFile::Role::Alias || file.origin.empty()) continue;
    file.shown = fs::path(file.origin).lexically_relative(disk.folder());
  }
  return answer;
}

}  // namespace gridstride::course
