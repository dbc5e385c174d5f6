#include "apps/cli/arguments.h"
#include "apps/cli/console.h"
#include "apps/cli/guidance.h"
#include "apps/student/study.h"
#include "base/layout.h"
#include "base/text.h"

namespace gridstride::cli {
namespace {

// In this folder, in the course's, or else in the manual, which every grader has with it.
fs::path findText(const std::string& name, const Arguments& arguments) {
  if (fs::exists(name)) return name;
  fs::path manual = shareDir() / "source" / name;
  const bool inManual = name.starts_with("docs/") && fs::exists(manual);
  if (inManual && !arguments.namesCourse() && !course::findCourse(".")) return manual;
  fs::path own = arguments.courseRoot() / name;
  return inManual && !fs::exists(own) ? manual : own;
}

}  // namespace

int readCommand(Arguments& arguments) {
  std::string name;
  arguments.add("LESSON", &name, msg("help.lesson.read").text());
  arguments.addCourse();
  arguments.parse();

  if (name.ends_with(".md")) {
    page(fileText(findText(name, arguments)));
  } else {
    const course::Course course = arguments.course();
    page(fileText(chosenLesson(course, name).text));
  }
  return kExitPassed;
}

int hintCommand(Arguments& arguments) {
  std::string name;
  arguments.add("LESSON", &name, msg("help.lesson.current").text());
  const course::Course course = arguments.parseWithCourse();
  const course::Lesson& lesson = chosenLesson(course, name);

  say(hintText(course, lesson));
  if (readProgress(course).of(lesson).hintsShown < std::ssize(lesson.hints)) {
    say("\n");
    sayLine(msg("study.hint.more", {{"lesson", lesson.name}}));
  }
  return kExitPassed;
}

int solutionCommand(Arguments& arguments) {
  std::string name;
  bool insist = false;
  arguments.add("LESSON", &name, msg("help.lesson.current").text());
  arguments.add("--force", &insist, msg("help.option.force").text());
  const course::Course course = arguments.parseWithCourse();
  const course::Lesson& lesson = chosenLesson(course, name);

  readProgress(course);
  std::optional<std::string> text = student::revealSolution(course, lesson, insist);
  if (!text) {
    sayParagraph(msg("study.solution.not-passed", {{"lesson", lesson.name}}));
    const Message prompt = msg("study.solution.prompt");
    const std::string answer = inputIsTerminal() ? ask(prompt).value_or("") : "";
    text = student::revealSolution(course, lesson, lowerCase(answer).starts_with('y'));
  }
  if (text) say(printable(*text));
  return text ? kExitPassed : kExitFailed;
}

}  // namespace gridstride::cli
