#include "judge/run/estimate.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace gridstride::run {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr Seconds kSampleOfBlocks = 500ms, kSampleOfLaunches = 2s, kLongLaunch = 4s;

Message roughly(Seconds time) {
  const auto in = [&](const char* unit, Seconds each) {
    // Two figures are as many as a guess deserves.
    const double count = std::max(1.0, time / each);
    const double step = std::pow(10, std::max(0.0, std::floor(std::log10(count)) - 1));
    const auto rounded = static_cast<std::int64_t>(std::min(std::round(count / step) * step, 1e18));
    return msg("run.duration", {{"count", rounded}, {"unit", unit}});
  };
  if (time < 1s) return in("ms", 1ms);
  if (time < 100s) return in("s", 1s);
  return time < 100min ? in("minutes", 1min) : in("hours", 1h);
}

}  // namespace

std::optional<Message> Estimator::see(const Progress& progress, Clock::time_point now) {
  // The whole program, or one launch, may be begun again by a slower way of checking.
  if (launch_ == 0 || progress.launch < launch_) runStart_ = now;
  const bool next = progress.launch != launch_;
  if (next || progress.blocksDone < blocksDone_) launchStart_ = now;
  launch_ = progress.launch;
  blocksDone_ = progress.blocksDone;
  if (next) return paceOfLaunches(launch_ - 1, now - runStart_);

  const Seconds taken = now - launchStart_;
  if (taken < kSampleOfBlocks || blocksDone_ == 0) return {};
  const Seconds whole = taken * progress.blocks / blocksDone_;
  if (whole - taken < kLongLaunch || whole < 2 * longestTold_) return {};
  longestTold_ = whole;
  return msg("run.estimate.launch",
             {{"launch", launch_},
              {"kernel", wholeCharacters(progress.kernel, Progress::kLongestName)},
              {"time", roughly(whole)}});
}

std::optional<Message> Estimator::paceOfLaunches(std::uint64_t done, Clock::duration taken) {
  if (paceTold_ || done < 2 || taken < kSampleOfLaunches) return {};
  paceTold_ = true;
  std::uint64_t round = 10;
  while (round < 2 * done) round *= 10;
  const Seconds each = Seconds(taken) / done;
  return msg("run.estimate.launches", {{"done", done},
                                       {"count", round},
                                       {"time", roughly(each * round)},
                                       {"more", 10 * round},
                                       {"longer", roughly(each * 10 * round)}});
}

}  // namespace gridstride::run
