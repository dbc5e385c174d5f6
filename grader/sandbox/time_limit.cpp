#include "sandbox/time_limit.h"

#include <poll.h>

#include <algorithm>
#include <atomic>

#include "base/error.h"
#include "sandbox/host.h"

namespace gridstride::sandbox {
namespace {

using Moment = std::chrono::steady_clock::time_point;

std::atomic<Moment> endOfTime = Moment::max();
std::atomic<bool> childWasCutOff = false;

}  // namespace

TimeLimit::TimeLimit(std::chrono::milliseconds allowed) {
  diagnoseHost();  // a trial that was cut off would be remembered as a failure
  childWasCutOff = false;
  endOfTime = std::chrono::steady_clock::now() + allowed;
}

TimeLimit::~TimeLimit() { endOfTime = Moment::max(); }

bool TimeLimit::struck() const { return childWasCutOff; }

void TimeLimit::await(int fd) {
  using namespace std::chrono_literals;
  for (pollfd ready{fd, POLLIN}; endOfTime.load() != Moment::max();) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(
        endOfTime.load() - std::chrono::steady_clock::now());
    if (::poll(&ready, 1, std::clamp(left, 0ms, 60'000ms).count()) > 0) return;
    if (left > 0ms) continue;
    childWasCutOff = true;
    throw Error("the time limit was reached");
  }
}

}  // namespace gridstride::sandbox
