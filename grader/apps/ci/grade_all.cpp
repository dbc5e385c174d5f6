#include "apps/ci/grade_all.h"

#include <algorithm>

#include "apps/ci/turns.h"
#include "apps/class/plan.h"
#include "apps/class/pool.h"
#include "apps/class/staged.h"
#include "base/cores.h"
#include "base/error.h"
#include "base/layout.h"
#include "sandbox/host.h"
#include "sandbox/scratch.h"
#include "sandbox/time_limit.h"
#include "toolchain/toolkit.h"

namespace gridstride::classroom {
namespace {

using submissions::Item;
using submissions::Work;

// In the course's own folder each exercise has its place, which may be behind a link.
submissions::Placement ownWork(const course::Course& course, const AllOptions& options) {
  submissions::Placement placement;
  for (const course::Lesson* lesson : wantedLessons(course, options.lessons)) {
    placement.work.push_back(
        {fs::exists(lesson->exercise) ? Work::State::Found : Work::State::Missing,
         course.relative(lesson->exercise)});
  }
  return placement;
}

submissions::Placement othersWork(const course::Course& course, const AllOptions& options,
                                  const fs::path& staging) {
  sandbox::requireConfinement();
  const std::vector<submissions::LessonName> names = lessonNames(course, options.lessons);
  const std::set<std::string> folders = submissions::exerciseFolders(names);
  std::vector<Item> items = submissions::unpack(
      options.folder, staging, {.leaveOut = {course.root}, .workFolders = folders});
  // Where the exercises are in their places, the rest of a repository is not the work.
  const auto isInPlace = [&](const Item& item) {
    return std::ranges::count(names, item.path, &submissions::LessonName::exercise) > 0;
  };
  if (std::ranges::any_of(items, isInPlace)) {
    std::erase_if(items, [&](const Item& item) {
      return item.path != course::kManifest &&
             !folders.contains(item.path.substr(0, item.path.find('/')));
    });
  }
  return submissions::place(items, names, !options.lessons.empty());
}

LessonReport beforeGrading(const course::Lesson& lesson, const Work& work) {
  LessonReport report{lesson.name, lesson.title, lesson.maxScore(), {}, work.reason};
  if (work.state == Work::State::Missing) {
    report.missing = true;
    report.reason = msg("class.lesson.missing", {{"file", lesson.exercise.filename().string()}});
  } else if (work.state == Work::State::Found) {
    report.gradersFault = true;
    report.reason = msg("class.lesson.stopped");
  }
  return report;
}

void record(LessonReport& report, const Work& work, Outcome outcome) {
  report.outOfTime = false;
  report.gradersFault = !outcome.result;
  report.reason =
      outcome.result ? doubtAbout(work, *outcome.result) : Message::plain(outcome.error);
  if (report.reason.empty()) report.result = std::move(outcome.result);
}

// The clock may have been the machine's fault, so there is no mark, not even a zero.
void recordOutOfTime(LessonReport& report, Turn turn) {
  report.outOfTime = report.gradersFault = true;
  report.reason = msg("class.lesson.out-of-time",
                      {{"seconds", std::chrono::round<std::chrono::seconds>(turn).count()}});
}

}  // namespace

CourseReport gradeAll(const course::Course& course, const AllOptions& options,
                      const std::function<void(const CourseReport&)>& onProgress) {
  const auto start = std::chrono::steady_clock::now();
  if (!fs::exists(options.folder)) throw Error(options.folder.string() + " does not exist");
  const bool isOwn = fs::equivalent(options.folder, course.root);
  const sandbox::Scratch staging;
  const submissions::Placement placement =
      isOwn ? ownWork(course, options) : othersWork(course, options, staging.path());
  const std::vector<const course::Lesson*> lessons = wantedLessons(course, options.lessons);

  CourseReport report{.title = course.title, .notices = placement.notices};
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < lessons.size(); ++i) {
    report.lessons.push_back(beforeGrading(*lessons[i], placement.work[i]));
    if (placement.work[i].state == Work::State::Found) found.push_back(i);
  }
  onProgress(report);

  const grading::Grader grader;
  const auto grade = [&](std::size_t job) {
    const course::Lesson& lesson = *lessons[found[job]];
    const Work& work = placement.work[found[job]];
    grading::Options grading = options.grading;
    grading.displayName = work.path;
    grading.ownPractice = isOwn;
    grading.marksCount = true;
    if (isOwn) return grader.grade(course, lesson, lesson.exercise, grading);
    return gradeStaged(grader, course, lesson, submissions::stagedFile(staging.path(), work.hash),
                       grading);
  };
  const auto done = [&](std::size_t job, Outcome outcome) {
    record(report.lessons[found[job]], placement.work[found[job]], std::move(outcome));
    onProgress(report);
  };
  if (!options.timeLimit) {
    gradeJobs(found.size(), options.jobs, grade, done);
    return report;
  }
  const auto timeLeft = [&] {
    return std::chrono::floor<Turn>(*options.timeLimit -
                                    (std::chrono::steady_clock::now() - start));
  };
  takeTurns(found.size(), timeLeft, [&](std::size_t job, Turn turn) {
    const sandbox::TimeLimit limit(turn);
    Outcome outcome = attemptJob(grade, job);
    if (!limit.struck()) {
      done(job, std::move(outcome));
      return true;
    }
    recordOutOfTime(report.lessons[found[job]], turn);
    onProgress(report);
    return false;
  });
  return report;
}

void prepareAll(const course::Course& course, const AllOptions& options) {
  const grading::Grader grader;
  const std::vector<const course::Lesson*> lessons = wantedLessons(course, options.lessons);
  inParallel(lessons.size(), options.jobs, [&](std::size_t i) { grader.prepare(*lessons[i]); });
}

void prepareRoots() {
  const toolchain::Toolkit& toolkit = toolchain::findToolkit();
  sandbox::prepareChangedRoots({sandbox::Role::Compiler, toolkit.compilerFiles});
  sandbox::Policy worker{sandbox::Role::Worker, toolkit.runtimeFiles};
  worker.readable.push_back(libraryDir());
  sandbox::prepareChangedRoots(worker);
}

}  // namespace gridstride::classroom
