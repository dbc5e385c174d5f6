#include "apps/authoring/handout.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "apps/authoring/starter.h"
#include "base/error.h"
#include "judge/course/emit.h"
#include "judge/course/stub.h"
#include "judge/grading/grader.h"

namespace gridstride::authoring {
namespace {

fs::path stubPath(const course::Course& course, const course::Lesson& lesson) {
  return course.root / "lessons" / lesson.name / "stub.cu";
}

std::string stubWithoutAnswer(const course::Course& source, const course::Lesson& lesson) {
  std::string stub = course::stubText(lesson);
  if (!lesson.solution.empty() && !course::hidesAnswer(lesson)) {
    throw Error(
        fmt::format("{} has no code between `// BEGIN SOLUTION` and `// END SOLUTION`, so its stub "
                    "would be the answer",
                    source.relative(lesson.solution)));
  }
  return stub;
}

// The loader refuses a solution that course.yaml names as public. An answer may also come through
// a link in the text, an #include, a symbolic link or a copy.
void refuseSecrets(const course::Course& source, const Files& files) {
  std::map<std::string, fs::path> secrets;  // by their contents
  for (const course::Lesson& lesson : source.lessons) {
    for (const fs::path& secret : secretFiles(lesson)) secrets[readFile(secret)] = secret;
  }
  secrets.erase("");
  // One file of several may have no markers: it is given whole.
  for (const course::Lesson& lesson : source.lessons) {
    if (lesson.files.empty()) continue;
    for (const course::Lesson& file : course::eachFile(lesson))
      secrets.erase(course::stubText(file));
  }
  for (const auto& [name, contents] : files) {
    if (const auto secret = secrets.find(contents); secret != secrets.end()) {
      const std::string original = source.relative(secret->second);
      throw Error(fmt::format(
          "{} is an answer or a private case, yet it would be handed out{}. Take it out of "
          "course.yaml's lists, the text's links and the public cases' includes.",
          original, name == original ? "" : " as " + name.string()));
    }
    if (course::marksASolution(contents)) {
      throw Error(fmt::format(
          "{} has a `// BEGIN SOLUTION`, yet it would be handed out whole: markers work only in a "
          "lesson's solution and its `files`. Move that code there.",
          name.string()));
    }
  }
}

// A part of a handout is no newer than the handout.
Receipt datesFor(const course::Course& published, bool ofAHandout) {
  using namespace std::chrono_literals;
  const auto now = std::chrono::system_clock::now().time_since_epoch() / 1us;
  const Receipt source = ofAHandout ? Receipt::read(published.root) : Receipt();
  Receipt receipt;
  for (const course::Lesson& lesson : published.lessons)
    receipt.date(lesson.name, ofAHandout ? source.dateOf(lesson.name) : now);
  return receipt;
}

}  // namespace

course::Lesson withoutPrivateCases(course::Lesson lesson) {
  lesson.privateCases.clear();
  std::erase_if(lesson.points, [](const course::PointGroup& group) { return group.isPrivate; });
  return lesson;
}

course::Course publicCourse(const course::Course& source, const HandoutOptions& options) {
  std::set<std::string> chosen;
  for (const std::string& typed : options.lessons) chosen.insert(source.lesson(typed).name);
  course::Course published{
      .root = source.root, .title = source.title, .seed = source.seed, .isHandout = true};
  for (const course::Lesson& whole : source.lessons) {
    if (!chosen.empty() && !chosen.contains(whole.name)) continue;
    course::Lesson& lesson = published.lessons.emplace_back(withoutPrivateCases(whole));
    lesson.solution.clear();
    lesson.stub = stubPath(source, lesson);
    if (options.withholdLastHint && !lesson.hints.empty()) lesson.hints.pop_back();
  }
  if (published.lessons.empty()) throw Error("the course has no lessons to hand out");
  return published;
}

Files handoutFiles(const course::Course& source, const course::Course& published, Receipt receipt,
                   Files starter) {
  Files files = editorFiles(source);
  for (const course::Lesson& lesson : published.lessons) {
    const course::Lesson& whole = source.lesson(lesson.name);
    for (const fs::path& file : publicFiles(source, whole)) {
      files[source.relative(file)] = readFile(file);
    }
    files[source.relative(lesson.stub)] = files[source.relative(lesson.exercise)] =
        stubWithoutAnswer(source, whole);
    for (const std::string& name : lesson.files) {
      const course::Lesson file = course::withFile(lesson, name);
      files[source.relative(file.stub)] = files[source.relative(file.exercise)] =
          course::stubText(course::withFile(whole, name));
    }
  }
  refuseSecrets(source, files);
  files.erase("README.md");  // the instructor's, should a lesson link to it
  files.merge(starter);
  files[course::kManifest] = course::emitManifest(published);

  for (const auto& [name, contents] : files) receipt.record(name, contents);
  files[Receipt::kFile] = receipt.text();
  return files;
}

void proveWithoutPrivateCases(const course::Course& source, const course::Course& published) {
  for (const course::Lesson& lesson : published.lessons) {
    const course::Lesson& whole = source.lesson(lesson.name);
    if (whole.privateCases.empty() || whole.needsGpu) continue;
    try {
      const grading::Options options{.backend = Backend::Simulator, .ownPractice = true};
      if (!grading::Grader()
               .grade(published, withoutPrivateCases(whole), whole.solution, options)
               .passed) {
        throw Error("its solution fails: see `grader check`");
      }
    } catch (const Error& problem) {
      throw Error(
          fmt::format("{} does not work without its private cases (points that only they "
                      "earn need `private: true`): {}",
                      lesson.name, problem.what()));
    }
  }
}

course::Course writeHandout(const course::Course& source, const fs::path& folder,
                            const HandoutOptions& options) {
  requireEmpty(folder);
  const course::Course published = publicCourse(source, options);
  const Files files =
      handoutFiles(source, published, datesFor(published, source.isHandout), starterFiles(source));
  proveWithoutPrivateCases(source, published);
  writeCopy(folder, files);
  return course::loadCourse(folder);
}

}  // namespace gridstride::authoring
