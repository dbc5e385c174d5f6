#include <fmt/format.h>

#include "apps/authoring/handout.h"
#include "apps/authoring/init.h"
#include "apps/authoring/new_lesson.h"
#include "apps/authoring/update.h"
#include "apps/cli/arguments.h"
#include "apps/cli/console.h"
#include "apps/cli/guidance.h"
#include "base/error.h"
#include "base/layout.h"
#include "base/text.h"

namespace gridstride::cli {
namespace {

MessageId wordingOf(authoring::Change::Kind kind) {
  using Kind = authoring::Change::Kind;
  switch (kind) {
    case Kind::Added: return "command.update.added";
    case Kind::Kept: return "command.update.kept";
    case Kind::Copied: return "command.update.copied";
    case Kind::Replaced: return "command.update.replaced";
    case Kind::Removed: return "command.update.removed";
    case Kind::Updated: break;
  }
  return "command.update.updated";
}

void nameOutdatedLessons(const fs::path& root) try {
  const course::Course course = course::loadCourse(root);
  const student::Progress progress = readProgress(course);
  for (const course::Lesson& lesson : course.lessons) {
    if (progress.of(lesson).outdated)
      sayParagraph(msg("study.outdated", {{"lesson", lesson.name}}));
  }
} catch (const Error& problem) {
  warn(problem.what());  // the update itself is done
}

}  // namespace

int newCommand(Arguments& arguments) {
  std::string name, title;
  bool host = false, program = false;
  arguments.add("NAME", &name, "The lesson's name, which its files take too").required();
  arguments.add("--host", &host, "Students write host code, and not only a kernel");
  arguments.add("--program", &program, "Students write a whole program, with its main()");
  arguments.add("--title TEXT", &title, "The lesson's title");
  arguments.addCourse();
  arguments.parse();
  if (!arguments.namesCourse() && !course::findCourse(".")) {
    throw Error(
        "there is no course here. Start one with `grader init DIR --empty`, and go into it.");
  }
  const course::Course course = arguments.course();
  if (host && program) throw Error("give --host or --program, not both");
  if (trim(title).empty() && program) title = "The negative of an image";
  if (trim(title).empty()) title = host ? "Squaring an array from the host" : "Squaring an array";

  course::Kind kind = host ? course::Kind::Host : course::Kind::Kernel;
  if (program) kind = course::Kind::Program;
  const std::vector<fs::path> files = authoring::addLesson(course, name, title, kind);
  say(fmt::format("Added {} to course.yaml, and wrote:\n", name));
  for (const fs::path& file : files) say(printable("  " + typedPath(course, file)) + '\n');
  sayWrapped(
      fmt::format("\nNext: make them your own. `grader reset {0}` derives the exercise from "
                  "the solution again, and `grader check {0}` proves the lesson.",
                  name));
  return kExitPassed;
}

int handoutCommand(Arguments& arguments) {
  fs::path folder;
  authoring::HandoutOptions options;
  std::vector<std::string> more;
  arguments.add("DIR", &folder, msg("help.option.new-folder").text()).required();
  arguments.add("LESSON", &options.lessons, "Hand out only these");
  arguments.add("--lesson NAME", &more, "The same, one at a time");
  arguments.add("--withhold-last-hint", &options.withholdLastHint,
                "Leave out each lesson's last hint");
  arguments.addCourse();
  arguments.parse();
  options.lessons.insert(options.lessons.end(), more.begin(), more.end());

  const course::Course handout = authoring::writeHandout(arguments.course(), folder, options);
  sayWrapped(
      fmt::format("Wrote {} to {}, without solutions, other answers, private cases or the "
                  "private seed.",
                  counted(handout.lessons.size(), "lesson"), folder.string()));
  return kExitPassed;
}

int initCommand(Arguments& arguments) {
  fs::path folder;
  bool empty = false;
  arguments.add("DIR", &folder, msg("help.option.new-folder").text()).required();
  arguments.add("--empty", &empty, msg("help.option.empty").text());
  arguments.addCourse();
  arguments.parse();

  // A grader that is not installed has no course of its own, and copies the one that it is in.
  const fs::path installed = shareDir() / "course";
  if (empty) {
    authoring::initEmptyCourse(folder);
  } else if (arguments.namesCourse()) {
    authoring::initCourse(arguments.course(), folder);
  } else if (const std::optional<fs::path> root = course::findCourse(installed)) {
    authoring::initCourse(course::loadCourse(*root), folder);
  } else {
    throw Error(msg("command.init.no-course").text());
  }
  const char* command = empty ? "grader new NAME" : "grader";
  sayParagraph(msg("command.init.done", {{"folder", folder.string()}, {"command", command}}));
  return kExitPassed;
}

int updateCommand(Arguments& arguments) {
  fs::path source;
  arguments.add("SOURCE", &source, msg("help.option.source").text());
  arguments.addCourse();
  arguments.parse();

  const std::vector<authoring::Change> changes =
      authoring::updateCopy(arguments.courseRoot(), source);
  for (const authoring::Change& change : changes) {
    const std::string file = change.file, other = change.other;
    sayLine(msg(wordingOf(change.kind), {{"file", file}, {"other", other}}));
  }
  if (!changes.empty()) say("\n");
  sayLine(changes.empty() ? msg("command.update.nothing") : msg("command.update.done"));
  if (!changes.empty()) nameOutdatedLessons(arguments.courseRoot());
  return kExitPassed;
}

}  // namespace gridstride::cli
