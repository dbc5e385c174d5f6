#include <fmt/core.h>

#include <chrono>
#include <cstdint>
#include <cstdio>

#include "apps/ci/formats.h"
#include "apps/ci/github.h"
#include "apps/ci/grade_all.h"
#include "apps/cli/console.h"
#include "apps/cli/grading_options.h"
#include "base/error.h"

namespace gridstride::cli {
namespace {

namespace github = classroom::github;

constexpr std::uint64_t kLongestTimeLimit = 86400;

// The first operand is the folder, unless it is a lesson's name and no folder's.
void readOperands(const course::Course& course, std::span<const std::string> operands,
                  bool namesCourse, classroom::AllOptions& options) {
  options.folder = namesCourse ? "." : course.root;
  if (!operands.empty() && (fs::is_directory(operands[0]) || course.find(operands[0]) == nullptr)) {
    options.folder = operands[0];
    operands = operands.subspan(1);
    if (!fs::exists(options.folder)) {
      throw Error(msg("command.no-folder-or-lesson", {{"word", options.folder.string()}}).text());
    }
  }
  options.lessons.insert(options.lessons.end(), operands.begin(), operands.end());
}

void show(const classroom::CourseReport& report, const fs::path& folder, bool json) {
  std::string text;
  for (const classroom::LessonReport& lesson : report.lessons) {
    if (!lesson.missing && !lesson.isComplete()) text += lesson.text() + '\n';
  }
  text += report.overview();
  if (!github::isRunning()) return say(json ? report.json() : text);

  // The runner reads commands from both streams, and with --json one of them is taken.
  const std::string annotations = github::publish(report, folder);
  if (json) std::fputs(annotations.c_str(), stderr);
  say(json ? github::disarmedJson(report.json()) : github::disarmed(text) + annotations);
}

}  // namespace

int allCommand(Arguments& arguments) {
  classroom::AllOptions options;
  std::vector<std::string> operands;
  fs::path out = "grader-results", gradescope;
  std::optional<std::uint64_t> jobs, seconds;
  bool json = false, prepare = false, prepareRoots = false;
  arguments.add("DIR", &operands,
                "The folder of the work, then any lessons to grade; all by default");
  arguments.add("--lesson NAME", &options.lessons, "A lesson to grade; may be repeated");
  arguments.add("--out DIR", &out,
                "Where results.json and junit.xml go; grader-results by default");
  arguments.add("--json", &json, "Print results.json in place of the text");
  arguments.add("--gradescope FILE", &gradescope, "Write Gradescope's results too");
  arguments.add("--prepare", &prepare, "Only compile the lessons' cases, for an image or a cache");
  arguments.add("--prepare-roots", &prepareRoots,
                "Only lay out the changed roots that confine on an old kernel, for an image");
  arguments.add("--time-limit SECONDS", &seconds,
                "Finish in this time; the lessons are graded one by one, and share it");
  arguments.add("-j,--jobs N", &jobs, "Lessons graded at once; one for each core by default");
  const GradingOptions gradingOptions(arguments);
  const course::Course course = arguments.parseWithCourse();
  readOperands(course, operands, arguments.namesCourse(), options);
  options.grading = gradingOptions.get();
  options.jobs = jobCount(jobs);
  if (seconds) {
    if (*seconds == 0 || *seconds > kLongestTimeLimit) {
      throw Error(fmt::format("--time-limit takes from 1 to {} seconds", kLongestTimeLimit));
    }
    options.timeLimit = std::chrono::seconds(*seconds);
  }
  if (prepare) classroom::prepareAll(course, options);
  if (prepareRoots) classroom::prepareRoots();
  if (prepare || prepareRoots) return kExitPassed;

  // Written as grading goes on, so that a service's time limit leaves what was done.
  const classroom::CourseReport report =
      classroom::gradeAll(course, options, [&](const classroom::CourseReport& soFar) {
        writeFile(out / "results.json", soFar.json());
        writeFile(out / "junit.xml", classroom::junitXml(soFar));
        if (!gradescope.empty()) writeFile(gradescope, classroom::gradescopeJson(soFar));
      });
  show(report, options.folder, json);
  if (!report.complete()) return kExitError;
  return report.passed() ? kExitPassed : kExitFailed;
}

}  // namespace gridstride::cli
