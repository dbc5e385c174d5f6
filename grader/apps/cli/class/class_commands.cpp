#include <algorithm>
#include <iterator>

#include "apps/ci/github.h"
#include "apps/class/class_run.h"
#include "apps/class/merge.h"
#include "apps/cli/console.h"
#include "apps/cli/grading_options.h"
#include "base/error.h"
#include "base/first_use.h"
#include "base/layout.h"

namespace gridstride::cli {
namespace {

constexpr const char* kOutHelp = "Where grades.csv, feedback/ and index.html go";

// The options that `class` and `merge` share: the instructor's sheets.
struct Publishing {
  classroom::PublishOptions options;
  std::string outOf;
  std::vector<std::string> byHand, deadlines;

  void declare(Arguments& arguments) {
    submissions::GradebookOptions& book = options.gradebook;
    arguments.add("--overrides FILE", &options.overrides,
                  "CSV of student, lesson, score, reason; kept for reruns");
    arguments.add("--teams FILE", &options.teams,
                  "CSV of team and student, or Canvas's group export; kept");
    arguments.add("--deadlines FILE", &deadlines,
                  "CSV of due dates, late policy and extensions; may be repeated; kept");
    arguments.add("--by-hand FILE", &byHand, "A filled copy of by-hand.csv; may be repeated; kept");
    arguments.add("--grade-drafts", &options.gradeDrafts,
                  "Mark Moodle's drafts as if they were submitted; kept");
    arguments.add("--replace-submissions", &options.replaceSubmissions,
                  "Drop the submissions of earlier runs into this --out");
    arguments.add("--gradebook FILE", &book.file,
                  "Your Canvas or Moodle sheet; a filled copy is written");
    arguments.add("--column NAME", &book.column, "The gradebook's column to fill; Grade in Moodle");
    arguments.add("--out-of POINTS", &outOf,
                  "That column's maximum, if the sheet does not give it");
    arguments.add("--replace-marks", &book.replaceMarks,
                  "Replace its cells that are filled already");
    arguments.add("--replace-excused", &book.replaceExcused, "Replace its cells that say EX");
  }

  const classroom::PublishOptions& checked() {
    submissions::GradebookOptions& book = options.gradebook;
    options.byHand = {byHand.begin(), byHand.end()};
    options.deadlines = {deadlines.begin(), deadlines.end()};
    if (!outOf.empty()) {
      book.outOf = submissions::parseNumber(outOf);
      if (book.outOf.value_or(0) <= 0) throw Error("--out-of needs a number of points above 0");
    }
    if (book.file.empty() &&
        (!book.column.empty() || book.outOf || book.replaceMarks || book.replaceExcused)) {
      throw Error(
          "--column, --out-of, --replace-marks and --replace-excused need --gradebook FILE");
    }
    return options;
  }
};

// The options that choose something other than one run on this machine.
struct Mode {
  std::string student, shard;
  bool slurm = false;
  std::optional<std::uint64_t> shards;
  std::vector<std::string> sbatchOptions;

  void declare(Arguments& arguments) {
    arguments.add("--student ID", &student,
                  "Grade one student afresh, and compare with the last run");
    arguments.add("--shard I/N", &shard, "Grade the I-th of N parts, for `grader merge`");
    arguments.add("--slurm", &slurm, "Grade as a Slurm job array, wait, and merge");
    arguments.add("--shards N", &shards,
                  "The array's size; one task for every 50 files by default");
    arguments.add("--sbatch OPTION", &sbatchOptions,
                  "An option for sbatch: --sbatch=--partition=short");
  }

  void check(const classroom::PublishOptions& publish) const {
    if (!student.empty() + !shard.empty() + slurm > 1)
      throw Error("give only one of --student, --shard and --slurm");
    if (!slurm && (shards || !sbatchOptions.empty()))
      throw Error("--shards and --sbatch need --slurm");
    if (shards && (*shards == 0 || *shards > 1000)) throw Error("--shards must be from 1 to 1000");
    const bool isAboutMarks = !publish.overrides.empty() || !publish.gradebook.file.empty() ||
                              !publish.teams.empty() || !publish.byHand.empty() ||
                              !publish.deadlines.empty() || publish.gradeDrafts ||
                              publish.replaceSubmissions;
    if (!shard.empty() && isAboutMarks) {
      throw Error("a shard writes no marks: give your sheets and their options to `grader merge`");
    }
  }
};

// The words with which a node, in any working directory, comes to the same plan.
std::vector<std::string> taskCommand(const course::Course& course,
                                     const classroom::ClassOptions& options,
                                     const GradingOptions& grading) {
  std::vector<std::string> words = {graderProgram(), "class", fs::absolute(options.input)};
  words.insert(words.end(), {"--out", fs::absolute(options.out), "--course", course.root});
  std::ranges::copy(grading.words(), std::back_inserter(words));
  for (const std::string& typed : options.lessons)
    words.insert(words.end(), {"--lesson", course.lesson(typed).name});
  return words;
}

int finish(const classroom::Summary& summary) {
  say(summary.text());
  return summary.complete ? kExitPassed : kExitError;
}

}  // namespace

int classCommand(Arguments& arguments) {
  classroom::ClassOptions options;
  std::optional<std::uint64_t> jobs;
  Publishing publishing;
  Mode mode;
  arguments
      .add("INPUT", &options.input,
           "A folder with a folder for each student, or the zip from Canvas or Moodle")
      .required();
  arguments.add("--out DIR", &options.out, kOutHelp).required();
  arguments.add("--lesson NAME", &options.lessons,
                "The assignment's lesson; may be repeated. All by default");
  publishing.declare(arguments);
  mode.declare(arguments);
  arguments.add("-j,--jobs N", &jobs, "Files graded at once; one for each core by default");
  const GradingOptions gradingOptions(arguments);
  arguments.addCourse();
  arguments.parse();

  options.grading = gradingOptions.get();
  options.jobs = jobCount(jobs);
  options.publish = publishing.checked();
  mode.check(options.publish);
  const classroom::Shard shard = classroom::Shard::parse(mode.shard.empty() ? "1/1" : mode.shard);
  const course::Course course = arguments.course();
  const classroom::ClassRun run(course, options);

  if (!mode.shard.empty()) return finish(run.gradeShard(shard));
  if (mode.slurm) {
    requireBuilt("worker");  // a node may have nothing to build with
    return finish(run.gradeOnSlurm({taskCommand(course, options, gradingOptions),
                                    mode.shards.value_or(0), mode.sbatchOptions}));
  }
  if (mode.student.empty()) return finish(run.gradeHere());
  std::string feedback;
  const classroom::Summary summary = run.reproduce(mode.student, feedback);
  say(classroom::github::isRunning() ? classroom::github::disarmed(feedback) : feedback + '\n');
  return finish(summary);
}

int mergeCommand(Arguments& arguments) {
  std::vector<std::string> shards;
  fs::path out;
  Publishing publishing;
  arguments.add("SHARDS", &shards, "The shards' --out folders, or a folder that holds them")
      .required();
  arguments.add("--out DIR", &out, kOutHelp).required();
  publishing.declare(arguments);
  // A shard's record holds all that is needed of the course. Scripts give every command --course.
  arguments.addCourse();
  arguments.parse();

  const std::vector<fs::path> folders(shards.begin(), shards.end());
  return finish(classroom::mergeShards(folders, out, publishing.checked()));
}

}  // namespace gridstride::cli
