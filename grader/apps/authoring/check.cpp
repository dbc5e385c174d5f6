#include "apps/authoring/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <set>
#include <thread>

#include "apps/authoring/handout.h"
#include "apps/authoring/inventory.h"
#include "apps/authoring/verdicts.h"
#include "base/cores.h"
#include "base/error.h"
#include "cuda/gpu/driver.h"
#include "judge/course/stub.h"

namespace gridstride::authoring {
namespace {

// One file to grade, and what is asked of its result.
struct Trial {
  course::Lesson lesson;
  fs::path file;
  std::string name;  // in a problem
  std::string (*judge)(const report::Result&);
  std::optional<std::uint64_t> seed;
  bool withExhibits = false;  // also runs the cases that only a pass reaches
};

struct Problem {
  std::string text;   // empty if there is none
  std::string cause;  // of the problems with one cause, only the first is told
  bool broken = false;
};

Problem unableToGrade(std::string text) { return {std::move(text), "the grader", true}; }

// A header that does not compile fails every answer, and a wrong solution fails with every seed.
std::string causeOf(const report::Result& result) {
  const auto error = std::ranges::find(result.findings, Code::CompileError, &Finding::code);
  return error == result.findings.end() ? result.file : error->message.text();
}

// One lesson's share of the work. Its trials wait for its cases, which are compiled once.
struct Plan {
  Proof proof;
  std::shared_future<Problem> prepared;
  std::vector<std::future<Problem>> trials;
};

class Checker {
 public:
  Checker(const course::Course& course, const CheckOptions& options)
      : course_(course), options_(options) {}

  void run(const std::vector<const course::Lesson*>& lessons,
           const std::function<void(const Proof&)>& done) {
    const unsigned cores = usableCores();
    std::vector<Plan> plans(lessons.size());
    // Cases are compiled a few lessons ahead of their trials, so that no core waits for them.
    for (std::size_t i = 0; i < lessons.size() + cores; ++i) {
      if (i < lessons.size()) planCases(*lessons[i], plans[i]);
      if (i >= cores) planTrials(*lessons[i - cores], plans[i - cores]);
    }
    const std::jthread pool([&](const std::stop_token& stop) {
      inParallel(tasks_.size(), cores, [&](std::size_t task) {
        if (!stop.stop_requested()) tasks_[task]();
      });
    });
    for (Plan& plan : plans) done(finish(plan));
  }

 private:
  std::future<Problem> enqueue(std::function<Problem()> work) {
    return tasks_
        .emplace_back([work = std::move(work)] {
          try {
            return work();
          } catch (const Error& problem) {
            return unableToGrade(problem.what());
          }
        })
        .get_future();
  }

  void planCases(const course::Lesson& lesson, Plan& plan) {
    plan.proof.lesson = lesson.name;
    plan.prepared = enqueue([this, &lesson] {
      for (const course::Lesson& file : course::eachFile(lesson)) course::stubText(file);
      grader_.prepare(lesson);
      return Problem();
    });
  }

  void planTrials(const course::Lesson& lesson, Plan& plan) {
    if (lesson.needsGpu && !gpu::findCard()) {
      plan.proof.skipped = "it needs a GPU, and there is none";
      return;
    }
    for (Trial& trial : trialsOf(lesson, plan.proof)) {
      plan.trials.push_back(enqueue([this, prepared = plan.prepared, trial = std::move(trial)] {
        return prepared.get().broken ? Problem() : attempt(trial);
      }));
    }
  }

  std::vector<Trial> trialsOf(const course::Lesson& lesson, Proof& proof) const {
    const std::string solution = course_.relative(lesson.solution);
    const std::string stub = "the stub of " + solution;
    std::vector<Trial> trials = {{lesson, {}, stub, judgeStub}};
    for (unsigned i = 0; i < options_.seeds; ++i) {
      trials.push_back({lesson, lesson.solution, solution, judgeSolution,
                        options_.grading.seed.value_or(course_.seed) + i, i == 0});
    }
    if (course_.privateSeed) {
      trials.push_back({lesson, lesson.solution, solution, judgeSolution, course_.privateSeed});
    }
    proof.seeds = trials.size() - 1;
    if (!lesson.privateCases.empty()) {
      trials.push_back({withoutPrivateCases(lesson), lesson.solution, solution + ", in a handout",
                        judgeRightAnswer});
      trials.push_back({withoutPrivateCases(lesson), {}, stub + ", in a handout", judgeStub});
    }
    for (const fs::path& file : answers(lesson, kRight)) {
      trials.push_back({lesson, file, course_.relative(file), judgeRightAnswer});
      ++proof.rightAnswers;
    }
    for (const fs::path& file : answers(lesson, kWrong)) {
      trials.push_back({lesson, file, course_.relative(file),
                        options_.everyFinding ? judgeEveryFinding : judgeWrongAnswer});
      ++proof.wrongAnswers;
    }
    return trials;
  }

  // A trial without a file is of the stub.
  Problem attempt(const Trial& trial) const {
    grading::Options options = options_.grading;
    options.ownPractice = true;  // the instructor's own files
    options.timings = trial.withExhibits;
    options.displayName = course_.relative(trial.file.empty() ? trial.lesson.exercise : trial.file);
    if (trial.seed) options.seed = trial.seed;
    if (trial.lesson.needsGpu) options.backend.reset();

    const TempDir scratch;
    const fs::path file =
        trial.file.empty() ? scratch / trial.lesson.exercise.filename() : trial.file;
    for (const course::Lesson& each : course::eachFile(course_.lesson(trial.lesson.name))) {
      if (trial.file.empty()) writeFile(scratch / each.exercise.filename(), course::stubText(each));
    }
    try {
      const report::Result result = grader_.grade(course_, trial.lesson, file, options);
      const std::string problem = trial.judge(result);
      return {problem.empty() ? "" : fmt::format("{} {}", trial.name, problem), causeOf(result)};
    } catch (const Error& problem) {
      return unableToGrade(fmt::format("{} could not be graded: {}", trial.name, problem.what()));
    }
  }

  static const Proof& finish(Plan& plan) {
    std::vector<Problem> problems = {plan.prepared.get()};
    for (std::future<Problem>& trial : plan.trials) problems.push_back(trial.get());
    std::set<std::string> causes;
    for (const Problem& problem : problems) {
      if (problem.text.empty() || !causes.insert(problem.cause).second) continue;
      plan.proof.problems.push_back(problem.text);
      plan.proof.broken = plan.proof.broken || problem.broken;
    }
    return plan.proof;
  }

  const course::Course& course_;
  const CheckOptions& options_;
  const grading::Grader grader_;
  std::vector<std::packaged_task<Problem()>> tasks_;
};

}  // namespace

void proveLessons(const course::Course& course, const std::vector<const course::Lesson*>& lessons,
                  const CheckOptions& options, const std::function<void(const Proof&)>& done) {
  Checker(course, options).run(lessons, done);
}

}  // namespace gridstride::authoring
