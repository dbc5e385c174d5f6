#include "judge/grading/grader.h"

#include <fmt/format.h>

#include "base/causes.h"
#include "base/error.h"
#include "base/first_use.h"
#include "base/hash.h"
#include "base/layout.h"
#include "cuda/cuda_library.h"
#include "judge/course/stub.h"
#include "judge/grading/card_choice.h"
#include "judge/grading/cases_process.h"
#include "judge/grading/collect.h"
#include "judge/grading/round.h"
#include "judge/grading/score.h"
#include "judge/grading/speed.h"
#include "sandbox/host.h"
#include "sandbox/room.h"
#include "toolchain/harness.h"
#include "toolchain/library_files.h"

namespace gridstride::grading {
namespace {

// Null if the simulator gives the score.
const gpu::Card* scoringCard(const Assignment& assignment) {
  const course::Lesson& lesson = assignment.lesson;
  if (!lesson.needsGpu && assignment.options.backend != Backend::Gpu) return nullptr;
  if (assignment.options.backend == Backend::Simulator) {
    throw Error(msg("grading.card.not-on-simulator", {{"lesson", lesson.name}}).text());
  }
  const std::optional<gpu::Card>& card = gpu::findCard();
  if (!card) {
    throw Error(lesson.needsGpu ? msg("grading.card.needed", {{"lesson", lesson.name}}).text()
                                : msg("grading.card.none").text());
  }
  const Message obstacle = cardObstacle(*card, assignment.toolkit, lesson.arch);
  if (!obstacle.empty()) throw Error(obstacle.text());
  return &*card;
}

// Nothing that happens on the card touches the simulator's grade. Gives what kept the run from
// being completed, if anything did.
Message tryOnCard(const Assignment& assignment, report::Result& result) try {
  const std::optional<gpu::Card>& card = gpu::findCard();
  if (!card) return {};
  Message obstacle = cardObstacle(*card, assignment.toolkit, assignment.lesson.arch);
  if (!obstacle.empty()) return obstacle;
  Round round(assignment, &*card, Round::Purpose::SecondOpinion);
  if (const std::vector<Finding>& errors = round.builds().errors(); !errors.empty()) {
    return msg("grading.card.does-not-compile", {{"error", errors.front().message}});
  }
  result.card = card->name;
  if (collectSecondOpinion(round.cases(), result)) {
    collectExhibits(round.runOnPassing(), result);
  } else if (Message difference = cardDifference(*card); !difference.empty()) {
    result.notes.push_back(std::move(difference));
  }
  return {};
} catch (const Error& error) {
  return Message::plain(error.what());
}

// Some cases cannot run on the optimised build, and that must not cost the grade.
void addProfile(Round& round, report::Result& result) try {
  collectProfile(round.runToProfile(), result);
} catch (const Error& error) {
  result.notes.push_back(msg("profile.not-made", {{"reason", Message::plain(error.what())}}));
}

report::Result emptyResult(const Assignment& assignment) {
  return {.lesson = assignment.lesson.name,
          .title = assignment.lesson.title,
          .file = assignment.submission.main().name,
          .source = assignment.submission.main().text,
          .otherSources = assignment.submission.otherTexts(),
          .notes = assignment.submission.notes,
          .seed = assignment.seed(),
          .fileHash = assignment.submission.hash(),
          .lessonHash = course::lessonHash(assignment.course, assignment.lesson),
          .graderVersion = std::string(graderVersion()),
          .nvccVersion = assignment.toolkit.version};
}

}  // namespace

Grader::Grader() : toolkit_(toolchain::findToolkit()) {}

report::Result Grader::grade(const course::Course& course, const course::Lesson& lesson,
                             const fs::path& file, const Options& options) const {
  if (!options.ownPractice) sandbox::requireConfinement();
  const Assignment assignment{toolkit_, course, lesson, options,
                              readSubmission(course, lesson, file, options)};
  report::Result result = emptyResult(assignment);
  const gpu::Card* card = scoringCard(assignment);
  if (card != nullptr) {
    if (options.profile) throw Error(msg("run.gpu.no-profile").text());
    result.backend = Backend::Gpu;
    result.card = card->name;
    result.notes.push_back(msg("grading.card.checks-skipped"));
  }

  Round round(assignment, card);
  if (round.cases().empty()) {
    result.findings = round.builds().errors();
    result.cautions = cautionsBeside(result.findings, round.builds().cautions());
    result.wallClockTimeout = round.builds().wallTimeout();
  } else {
    collectCases(round.cases(), result, round.builds().cautions());
  }
  score(lesson, result);
  scoreSpeed(lesson, round.cases(), result);
  if (options.profile && !round.cases().empty()) addProfile(round, result);
  if (!result.passed) {
    sandbox::requireRoom();
    return result;
  }

  collectExhibits(round.runOnPassing(), result);
  if (card != nullptr || options.backend) return result;
  if (const Message obstacle = tryOnCard(assignment, result); !obstacle.empty()) {
    result.notes.push_back(msg("grading.card.not-completed", {{"reason", obstacle}}));
  }
  return result;
}

void Grader::prepare(const course::Lesson& lesson) const {
  requireBuilt("worker");
  compileCases(toolkit_, lesson, lesson.cases);
  if (!lesson.privateCases.empty()) compileCases(toolkit_, lesson, lesson.privateCases);
  if (lesson.kind == course::Kind::Kernel) return;
  cuda::cudaLibraryFor(toolkit_, Backend::Simulator);
  if (fs::is_regular_file(lesson.solution)) {
    toolchain::prepareLibraries(toolkit_, readFile(lesson.solution));
  }
  if (lesson.harness.empty()) return;
  for (const auto mode : {toolchain::Mode::Debug, toolchain::Mode::Optimised}) {
    toolchain::buildHarness(toolkit_, lesson.harness, lesson.headers, mode);
  }
}

std::string Grader::fingerprint(const course::Course& course, const course::Lesson& lesson,
                                const Options& options) const {
  std::string hashes = course::lessonHash(course, lesson);
  // A stub is graded in the place of a file that was not handed in.
  for (const std::string& name : lesson.files) {
    hashes += sha256(course::stubText(course::withFile(lesson, name)));
  }
  return sha256(fmt::format("{} {} {} {} {} {} {}", hashes, options.seed.value_or(course.seed),
                            course.privateSeed ? std::to_string(*course.privateSeed) : "none",
                            options.marksCount, options.backend == Backend::Gpu, graderVersion(),
                            toolkit_.version));
}

}  // namespace gridstride::grading
