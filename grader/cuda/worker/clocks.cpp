// Takes the place of libc's clocks, which std::chrono and std::this_thread use too.
#include "cuda/worker/clocks.h"

#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <utility>

#include "cuda/worker/link.h"
#include "cuda/worker/steps.h"

namespace gridstride::worker {
namespace {

constexpr std::uint64_t kSecond = 1'000'000'000;
constexpr std::uint64_t kCalendarStart = 1'700'000'000 * kSecond;

bool isVirtual = false, telling = false;
thread_local bool told = false;

std::uint64_t nanosecondsOf(const timespec& time) { return time.tv_sec * kSecond + time.tv_nsec; }

timespec timeOf(std::uint64_t nanoseconds) {
  return {static_cast<time_t>(nanoseconds / kSecond), static_cast<long>(nanoseconds % kSecond)};
}

int readReal(clockid_t clock, timespec* time) {
  static const auto real = libcs<decltype(clock_gettime)>("clock_gettime");
  return real(clock, time);
}

// A seed, or the end of a sleep, times nothing.
void tellOfReading(std::string_view name) {
  if (!telling || name == "time" || name == "sleep" || Turn::held()) return;
  if (!std::exchange(told, true)) request(protocol::ReadClock{}, {}, name);
}

std::uint64_t readClock(clockid_t clock, std::string_view name) {
  if (!isVirtual) {
    tellOfReading(name);
    timespec time{};
    readReal(clock, &time);
    return nanosecondsOf(time);
  }
  const bool calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
  return request(protocol::ReadClock{}, {}, name).value + (calendar ? kCalendarStart : 0);
}

int sleepFor(std::uint64_t nanoseconds) {
  const timespec time = timeOf(nanoseconds);
  return nanosleep(&time, nullptr);
}

}  // namespace

void useVirtualClocks() {
  isVirtual = true;
  startCountingSteps();
}

void tellOfRealClocks() { telling = true; }
void noteCudaCall() { told = false; }

std::uint64_t processorNanoseconds() {
  static timespec time{};
  if (!isVirtual) readReal(CLOCK_PROCESS_CPUTIME_ID, &time);
  return nanosecondsOf(time);
}

}  // namespace gridstride::worker

using namespace gridstride::worker;

extern "C" {

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (!isVirtual) {
    tellOfReading("clock_gettime");
    return readReal(clock, time);
  }
  *time = timeOf(readClock(clock, "clock_gettime"));
  return 0;
}

// Under another name, since glibc's headers changed the type of `zone` in release 2.31.
int timeOfDay(timeval* time, void* zone) noexcept asm("gettimeofday");
int timeOfDay(timeval* time, void* /*zone*/) noexcept {
  const timespec now = timeOf(readClock(CLOCK_REALTIME, "gettimeofday"));
  *time = {now.tv_sec, now.tv_nsec / 1000};
  return 0;
}

int timespec_get(timespec* time, int base) noexcept {
  *time = timeOf(readClock(CLOCK_REALTIME, "timespec_get"));
  return base;
}

time_t time(time_t* result) noexcept {
  const time_t now = timeOf(readClock(CLOCK_REALTIME, "time")).tv_sec;
  if (result != nullptr) *result = now;
  return now;
}

clock_t clock() noexcept {
  return static_cast<clock_t>(readClock(CLOCK_PROCESS_CPUTIME_ID, "clock") /
                              (kSecond / CLOCKS_PER_SEC));
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* remaining) {
  static const auto real = libcs<decltype(clock_nanosleep)>(__func__);
  const std::uint64_t from = (flags & TIMER_ABSTIME) != 0 ? readClock(clock, "sleep") : 0;
  const std::uint64_t until = nanosecondsOf(*time);
  request(gridstride::protocol::Sleep{until > from ? until - from : 0}, {}, "sleep");
  return isVirtual ? 0 : real(clock, flags, time, remaining);
}

int nanosleep(const timespec* time, timespec* remaining) {
  const int error = clock_nanosleep(CLOCK_REALTIME, 0, time, remaining);
  if (error == 0) return 0;
  errno = error;
  return -1;
}

int usleep(useconds_t microseconds) { return sleepFor(microseconds * std::uint64_t{1000}); }

unsigned sleep(unsigned seconds) { return sleepFor(seconds * kSecond) == 0 ? 0 : 1; }

}  // extern "C"
