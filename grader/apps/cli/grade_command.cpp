#include <fstream>

#include "apps/cli/commands.h"
#include "apps/cli/console.h"
#include "apps/cli/grading_options.h"
#include "apps/cli/guidance.h"
#include "apps/student/exercise.h"
#include "apps/student/study.h"
#include "apps/web/page.h"
#include "base/error.h"
#include "base/text.h"
#include "judge/course/answer_on_disk.h"

namespace gridstride::cli {
namespace {

// The word may have been meant as a command, which needs no course.
void refuseMisspeltCommand(const std::string& word) {
  std::vector<std::string> names;
  for (const Command& command : commands()) names.emplace_back(command.name);
  const std::optional<std::string> meant = closestMatch(word, names);
  if (meant && word.size() > 2) {
    throw Error(msg("command.misspelt", {{"word", word}, {"command", *meant}}).text());
  }
}

report::Result gradeFile(const course::Course& course, const course::Lesson& lesson,
                         const fs::path& file, grading::Options options) {
  if (!fs::exists(file)) throw Error(msg("command.no-file", {{"file", file.string()}}).text());
  if (fs::is_directory(file) &&
      !fs::exists(course::answerAt(course, lesson, file).front().origin)) {
    throw Error(msg("command.file-is-folder", {{"folder", file.string()}}).text());
  }
  options.alone = true;
  std::error_code absent;
  options.ownPractice = fs::equivalent(fs::canonical(file, absent).parent_path(),
                                       lesson.exercise.parent_path(), absent);
  return grading::Grader().grade(course, lesson, file, options);
}

// A slip such as `--html exercises/lesson1.cu` must not cost anyone their work.
void requirePagePath(const fs::path& page) {
  const fs::path real = fs::is_regular_file(page) ? fs::canonical(page) : page;
  const std::string extension = lowerCase(real.extension().string());
  const bool holdsWork = fs::is_regular_file(real) && !fs::is_empty(real);
  if (fs::is_directory(real) || course::isCodeName(real.native()) ||
      (holdsWork && !extension.starts_with(".htm"))) {
    throw Error(msg("command.html-would-replace", {{"file", page.string()}}).text());
  }
  web::requirePage();
}

void writePage(const fs::path& page, const report::Result& result) {
  if (!fs::is_other(page)) return student::writeThroughLinks(page, web::reportPage(result));
  if (!(std::ofstream(page) << web::reportPage(result) << std::flush)) {
    throw Error(msg("command.cannot-write", {{"file", page.string()}}).text());
  }
}

Message nextStep(const course::Course& course, const course::Lesson& lesson,
                 const report::Result& result) {
  if (!result.passed) {
    const char* command = lesson.hints.empty() ? "read" : "hint";
    return msg("study.next.edit",
               {{"file", result.file}, {"command", command}, {"lesson", lesson.name}});
  }
  student::Progress progress;
  try {
    progress = readProgress(course);
  } catch (const Error&) {
    return {};  // the report has a note of it, and the grade stands
  }
  if (!progress.of(lesson).passed) return msg("study.next.grade", {{"lesson", lesson.name}});
  const bool quiz = progress.of(lesson).answers.size() < lesson.quiz.size();
  const course::Lesson* next = student::nextLesson(course, progress, &lesson);
  if (next == nullptr) return msg("study.all-passed", {{"hasQuiz", quiz}, {"lesson", lesson.name}});
  return msg(
      "study.next.read",
      {{"hasQuiz", quiz}, {"lesson", lesson.name}, {"next", next->name}, {"title", next->title}});
}

}  // namespace

int gradeCommand(Arguments& arguments) {
  std::string name;
  fs::path file, html;
  bool json = false, profile = false;
  arguments.add("LESSON", &name, msg("help.lesson.grade").text()).required();
  arguments.add("FILE", &file, msg("help.option.file").text());
  const GradingOptions gradingOptions(arguments);
  arguments.add("--profile", &profile, msg("help.option.profile").text());
  arguments.add("--json", &json, msg("help.option.json").text());
  arguments.add("--html FILE", &html, msg("help.option.html").text());
  arguments.addCourse();
  arguments.parse();

  if (!arguments.namesCourse() && !course::findCourse(".")) refuseMisspeltCommand(name);
  const course::Course course = arguments.course();
  if (course.find(name) == nullptr) refuseMisspeltCommand(name);
  const course::Lesson& lesson = course.lesson(name);

  grading::Options options = gradingOptions.get();
  options.trace = !html.empty();
  options.profile = profile;
  if (options.trace) requirePagePath(html);
  if (file.empty() && !json) options.displayName = typedPath(course, lesson.exercise);
  report::Result result = file.empty()
                              ? student::gradeExercise(grading::Grader(), course, lesson, options)
                              : gradeFile(course, lesson, file, options);
  if (options.trace) writePage(html, result);
  for (report::CaseResult& item : result.cases) item.trace.clear();
  if (json) {
    say(report::toJsonText(result));
  } else if (file.empty()) {
    say(reportText(lesson, result));
    sayParagraph(nextStep(course, lesson, result));
  } else {
    say(std::string(trim(reportText(lesson, result))) + '\n');
  }
  return result.passed ? kExitPassed : kExitFailed;
}

}  // namespace gridstride::cli
