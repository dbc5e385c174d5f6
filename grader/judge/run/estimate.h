#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "base/message.h"
#include "judge/run/run.h"

namespace gridstride::run {

// Tells from a run's first blocks or launches that it will be long. Nobody knows how many launches
// are to come, so for those it gives their pace.
class Estimator {
 public:
  using Clock = std::chrono::steady_clock;

  // What there is to say now, if anything. It must see the start of every launch.
  std::optional<Message> see(const Progress& progress, Clock::time_point now);

 private:
  std::optional<Message> paceOfLaunches(std::uint64_t done, Clock::duration taken);

  std::uint64_t launch_ = 0, blocksDone_ = 0;
  Clock::time_point runStart_, launchStart_;
  std::chrono::duration<double> longestTold_{0};  // of one launch
  bool paceTold_ = false;
};

}  // namespace gridstride::run
