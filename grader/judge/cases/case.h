#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>

#include "device/trace/recorder.h"
#include "gridstride/feedback.h"
#include "judge/cases/launcher.h"
#include "judge/cases/workbench.h"

namespace gridstride::cuda {
struct LaunchRecord;
struct SessionOptions;
}  // namespace gridstride::cuda

namespace gridstride::cases {

// Thrown out of a case's body to end it early.
struct CaseEnded {};

// What a case says about its findings; see feedback.h.
struct Judgement {
  Message advice;
  std::map<Code, Message> adviceFor;
  std::set<Code> tolerated, expected;
  std::vector<Message> circumstances;
};

// The running case. It is the current one for as long as it lives.
class Case {
 public:
  Case(Workbench& bench, const std::string& name);
  Case(const Case&) = delete;
  Case& operator=(const Case&) = delete;
  ~Case();

  // Throws Error outside a case.
  static Case& current();

  // The student's code, or in a race the contender's.
  const exchange::Program& program(bool optimised) const;

  // Has the case's device. It is made on first use.
  Launcher& launcher();

  bool drewRandomNumbers() const;

  // Findings from now on are about this kernel or function. If it is given a buffer that an earlier
  // one could write, a mistake can pass between them, so it counts as that one.
  void beginTrying(const std::string& function, const std::vector<Argument>& arguments);
  void countAs(const std::string& function, std::string other,
               const std::vector<Argument>& arguments);
  std::string countsAs(const std::string& function) const;

  void add(Finding finding);
  void print(std::string_view text);
  void noteTimeout(bool wallClock);
  void noteLaunch(const cuda::LaunchRecord& launch, const SourceLine& where,
                  bool ownShape);  // for --profile
  bool hasFindings() const;
  // Whether the findings so far would explain a missed bar.
  bool hidesBars() const;

  [[noreturn]] void end();
  [[noreturn]] void endWith(Finding finding);
  [[noreturn]] void skip(Message reason);
  void skipOnGpu(MessageId reason);
  bool ended() const { return ended_; }

  // Runs `body` on another program and a fresh device. Its findings are returned, not kept.
  std::vector<Finding> runContender(const exchange::Program& program,
                                    const std::function<void()>& body);

  // Runs `body` as an experiment that leaves no trace in the case, and says whether it got to its
  // end. It may go as wrong as it likes.
  bool runTrial(std::function<void(cuda::SessionOptions&)> interference,
                const std::function<void()>& body);

  exchange::CaseReport finish();

  Workbench& bench;
  std::mt19937_64 random;
  Judgement judgement;
  exchange::CaseReport report;
  std::unique_ptr<trace::Recorder> recorder;      // only if pictures are wanted
  std::vector<std::shared_ptr<const void>> kept;  // devices whose allocations the recorder knows
  std::optional<Finding> explained;               // by the matcher that GoogleTest is about to fail
  std::optional<double> contenderMs;
  std::function<void(cuda::SessionOptions&)> interfere;  // with each run of host code, in a trial

 private:
  std::vector<Finding> untolerated() const;
  std::vector<Finding> judged() const;

  std::vector<Finding> findings_;
  std::string trying_;
  std::map<std::string, std::string> countsAs_;
  std::unique_ptr<Launcher> launcher_;
  const exchange::Program* contender_ = nullptr;
  bool ended_ = false;
};

// Lessons deal in text. One of our messages that a lesson is given and hands back unchanged is that
// message again; any other text is the lesson's own.
std::string toLesson(const Message& message);
Message fromLesson(const std::string& text);
PlainFinding toLesson(const Finding& finding);

}  // namespace gridstride::cases
