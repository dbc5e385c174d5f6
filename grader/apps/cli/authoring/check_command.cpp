#include <fmt/format.h>

#include <algorithm>

#include "apps/authoring/check.h"
#include "apps/authoring/check_files.h"
#include "apps/authoring/cut_text.h"
#include "apps/cli/console.h"
#include "apps/cli/grading_options.h"
#include "base/error.h"
#include "base/text.h"

namespace gridstride::cli {
namespace {

using Problems = std::vector<std::string>;
using report::Tone;

constexpr std::uint64_t kMostSeeds = 1000;

void append(Problems& problems, const Problems& more) {
  for (const std::string& problem : more) {
    if (std::count(problems.begin(), problems.end(), problem) == 0) problems.push_back(problem);
  }
}

Problems fileProblems(const course::Course& course, const course::Lesson& lesson, bool withStrays) {
  Problems problems = authoring::checkSources(course, lesson);
  if (problems.empty()) problems = authoring::checkExercise(course, lesson);
  if (withStrays) {
    append(problems, authoring::findStrays(course, {course.root / "lessons" / lesson.name,
                                                    course.root / "solutions" / lesson.name}));
  }
  return problems;
}

// Prints a line for each thing checked, with its problems under it, and keeps the count.
class Tally {
 public:
  void add(const std::string& name, const Problems& problems, const std::string& proved,
           bool skipped = false) {
    const report::Style style = outputStyle();
    std::string verdict =
        style.paint(skipped ? Tone::Warning : Tone::Good, skipped ? "skipped" : "ok     ");
    if (!problems.empty()) verdict = style.paint(Tone::Bad, "FAILED ");
    say(fmt::format("{} {}{}\n", verdict, name, problems.empty() ? ": " + proved : ""));
    for (const std::string& problem : problems)
      say(style.wrap(printable(problem), "      ", "    - "));
    problems_ += problems.size();
    skipped_ += skipped ? 1 : 0;
  }

  // Returns whether all is well.
  bool finish() const {
    say(fmt::format("\n{}{}.\n", problems_ == 0 ? "No problems" : counted(problems_, "problem"),
                    skipped_ == 0 ? "" : ", and " + counted(skipped_, "lesson") + " not graded"));
    return problems_ == 0;
  }

 private:
  std::size_t problems_ = 0, skipped_ = 0;
};

std::string summary(const authoring::Proof& proof) {
  if (!proof.skipped.empty()) return proof.skipped;
  return fmt::format("the solution with {}, the stub, {}, {}", counted(proof.seeds, "seed"),
                     counted(proof.wrongAnswers, "wrong answer"),
                     counted(proof.rightAnswers, "other right answer"));
}

std::vector<const course::Lesson*> chosenLessons(const course::Course& course,
                                                 const std::vector<std::string>& names) {
  std::vector<const course::Lesson*> lessons;
  lessons.reserve(course.lessons.size());
  for (const std::string& name : names) lessons.push_back(&course.lesson(name));
  for (const course::Lesson& lesson : course.lessons) {
    if (names.empty()) lessons.push_back(&lesson);
  }
  return lessons;
}

}  // namespace

int checkCommand(Arguments& arguments) {
  std::vector<std::string> names;
  std::optional<std::uint64_t> seeds;
  bool filesOnly = false;
  arguments.add("LESSON", &names, "By default, every lesson");
  arguments.add("--seeds N", &seeds, "How many seeds each solution must pass with; 3 by default");
  arguments.add("--files-only", &filesOnly,
                "Check markers, exercises, links and strays; grade nothing");
  const GradingOptions gradingOptions(arguments, "sim");
  arguments.addCourse();
  arguments.parse();
  if (seeds && (*seeds == 0 || *seeds > kMostSeeds)) {
    throw Error(fmt::format("--seeds takes a number from 1 to {}", kMostSeeds));
  }
  const course::Course course = arguments.course();
  if (course.isHandout) throw Error("this is a handout, which has no answers to check");
  const std::vector<const course::Lesson*> lessons = chosenLessons(course, names);

  Tally tally;
  const Problems cut = authoring::findCutTexts(readFile(course.root / course::kManifest));
  if (!cut.empty()) tally.add("course.yaml", cut, "");
  bool broken = false;
  const auto report = [&](const authoring::Proof& proof) {
    Problems problems = fileProblems(course, course.lesson(proof.lesson), !names.empty());
    append(problems, proof.problems);
    tally.add(proof.lesson, problems, filesOnly ? "its files" : summary(proof),
              !proof.skipped.empty());
    broken = broken || proof.broken;
  };
  if (filesOnly) {
    for (const course::Lesson* lesson : lessons) report({.lesson = lesson->name});
  } else {
    authoring::CheckOptions options{.grading = gradingOptions.get()};
    options.seeds = seeds.value_or(options.seeds);
    authoring::proveLessons(course, lessons, options, report);
  }
  if (names.empty()) {
    const fs::path& root = course.root;
    tally.add(
        "files",
        authoring::findStrays(course, {root / "lessons", root / "solutions", root / "exercises"}),
        "none is stray");
  }
  if (tally.finish()) return kExitPassed;
  return broken ? kExitError : kExitFailed;
}

}  // namespace gridstride::cli
