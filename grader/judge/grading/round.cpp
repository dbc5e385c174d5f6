#include "judge/grading/round.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <initializer_list>
#include <optional>

#include "base/cores.h"
#include "base/descriptor.h"
#include "base/error.h"
#include "base/hash.h"
#include "judge/grading/cases_process.h"
#include "judge/grading/confirmation.h"
#include "judge/grading/score.h"
#include "toolchain/host_build.h"

namespace gridstride::grading {
namespace {

// The private seed is mixed in and never reported: a result's seed and the course reproduce it.
std::uint64_t seedFor(const Assignment& assignment, bool isPrivate) {
  const auto& secret = assignment.course.privateSeed;
  if (!secret || !(isPrivate || assignment.options.marksCount)) return assignment.seed();
  return seedFrom(fmt::format("{} {}", *secret, assignment.seed()));
}

// Leaves only what the student's code cannot have chosen, so that it cannot carry the inputs out.
exchange::CaseReport withheld(const exchange::CaseReport& full) {
  exchange::CaseReport report{.result = full.result, .wallClock = full.wallClock};
  if (!report.result.skipReason.empty()) report.result.skipReason = msg("grading.private.skipped");
  if (!full.findings.empty()) {
    report.findings.push_back({full.findings.front().code, msg("grading.private.failed")});
  }
  return report;
}

// Runs on the card may overlap, but a timing has it to itself.
Descriptor waitForCard(bool alone) {
  const fs::path file = toolchain::buildCacheDir().parent_path() / "gpu.lock";
  Descriptor lock(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock || flock(lock.get(), alone ? LOCK_EX : LOCK_SH) != 0) {
    throw Error("cannot lock " + file.string());
  }
  return lock;
}

bool earnsPoints(const course::Lesson& lesson, const exchange::Reports& open,
                 const exchange::Reports& secret) {
  std::vector<course::CaseOutcome> outcomes;
  for (const exchange::Reports* reports : {&open, &secret}) {
    for (const auto& report : reports->cases) outcomes.push_back(outcomeOf(report.result));
  }
  return std::ranges::any_of(course::award(lesson, outcomes), &course::Award::earned);
}

}  // namespace

Round::Round(const Assignment& assignment, const gpu::Card* card, Purpose purpose)
    : assignment_(assignment),
      card_(card),
      compiling_(std::async(std::launch::async,
                            [&assignment] {
                              return compileCases(assignment.toolkit, assignment.lesson,
                                                  assignment.lesson.cases);
                            })),
      builds_(assignment, card),
      library_(compiling_.get()) {
  if (!builds_.errors().empty()) return;
  const course::Lesson& lesson = assignment.lesson;
  const auto runJob = [this](const exchange::Job& job) { return run(job); };
  const bool scores = purpose == Purpose::Score;

  const exchange::Job job = jobFor(library_, false, false);
  Confirmation confirmation(assignment, job, runJob);

  if (scores && assignment.options.alone && card == nullptr && usableCores() > 1) {
    confirmation.startEarly();
  }
  exchange::Reports open = run(job), secret;
  std::optional<Confirmation> secretConfirmation;
  if (!lesson.privateCases.empty()) {
    const exchange::Job secretJob =
        jobFor(compileCases(assignment.toolkit, lesson, lesson.privateCases), true, false);
    secret = run(secretJob);
    secretConfirmation.emplace(assignment, secretJob, runJob);
  }
  if (scores && earnsPoints(lesson, open, secret)) {
    confirmation.apply(open);
    if (secretConfirmation) secretConfirmation->apply(secret);
  }

  cases_ = std::move(open.cases);
  hasOnPassing_ = open.hasOnPassing;
  for (exchange::CaseReport& report : secret.cases) {
    report.result.isPrivate = true;
    cases_.push_back(assignment.options.marksCount ? withheld(report) : std::move(report));
  }
  if (cases_.empty()) throw Error(fmt::format("{} has no TEST", lesson.cases.string()));
}

std::vector<exchange::CaseReport> Round::runOnPassing() {
  if (!hasOnPassing_ || !assignment_.options.timings) return {};
  if (card_ != nullptr) builds_.addContenders();
  return run(jobFor(library_, false, true)).cases;
}

std::vector<exchange::CaseReport> Round::runToProfile() {
  exchange::Job job = jobFor(library_, false, false);
  job.debug = {};
  job.trace = false;
  job.profile = true;
  return run(std::move(job)).cases;
}

exchange::Job Round::jobFor(const fs::path& library, bool isPrivate, bool onPassing) {
  const std::lock_guard guard(assembling_);
  exchange::Job job = builds_.job();
  job.library = library;
  job.onPassing = onPassing;
  job.seed = seedFor(assignment_, isPrivate);
  job.trace = job.trace && !isPrivate && !onPassing;
  return job;
}

exchange::Reports Round::run(exchange::Job job) {
  // A lesson that is scored on the card may time any case.
  const Descriptor lock =
      card_ != nullptr ? waitForCard(job.onPassing || assignment_.lesson.needsGpu) : Descriptor();
  exchange::Reports reports = runCases(assignment_.lesson, job);
  if (!reports.wantAssemblies) return reports;
  {
    const std::lock_guard guard(assembling_);
    if (builds_.job().assemblies.empty()) builds_.addAssemblies();
    job.assemblies = builds_.job().assemblies;
  }
  return runCases(assignment_.lesson, job);
}

}  // namespace gridstride::grading
