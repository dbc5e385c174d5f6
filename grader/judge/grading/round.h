#pragma once

#include <future>
#include <mutex>

#include "judge/grading/builds.h"

namespace gridstride::grading {

// The student's file, built for one backend and tried on all of the lesson's cases there.
class Round {
 public:
  // Where points are at stake, a pass is confirmed on other inputs.
  enum class Purpose { Score, SecondOpinion };

  // On the card if one is given, and else on the simulator.
  Round(const Assignment& assignment, const gpu::Card* card, Purpose purpose = Purpose::Score);

  const Builds& builds() const { return builds_; }

  // Empty if the file did not compile. What must stay private has been taken out.
  const std::vector<exchange::CaseReport>& cases() const { return cases_; }

  // Runs the suite OnPassing, if the lesson has one.
  std::vector<exchange::CaseReport> runOnPassing();

  // Runs the public cases again, all on the optimised build, for their launches alone.
  std::vector<exchange::CaseReport> runToProfile();

 private:
  exchange::Job jobFor(const fs::path& library, bool isPrivate, bool onPassing);
  exchange::Reports run(exchange::Job job);

  const Assignment& assignment_;
  const gpu::Card* card_;
  std::future<fs::path> compiling_;  // the cases, while the student's file is built
  Builds builds_;
  std::mutex assembling_;  // either of two runs side by side may add to builds_
  fs::path library_;
  std::vector<exchange::CaseReport> cases_;
  bool hasOnPassing_ = false;
};

}  // namespace gridstride::grading
