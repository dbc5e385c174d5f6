#include "apps/class/pool.h"

#include <mutex>
#include <set>

#include "base/cores.h"

namespace gridstride::classroom {

Outcome attemptJob(const std::function<report::Result(std::size_t)>& grade, std::size_t job) {
  try {
    return {grade(job)};
  } catch (const std::exception& error) {
    return {std::nullopt, error.what()};
  }
}

void gradeJobs(std::size_t count, unsigned threads,
               const std::function<report::Result(std::size_t)>& grade,
               const std::function<void(std::size_t, Outcome)>& done) {
  std::mutex mutex;
  std::set<std::size_t> again;
  inParallel(count, threads, [&](std::size_t job) {
    Outcome outcome = attemptJob(grade, job);
    const std::lock_guard lock(mutex);
    if (!outcome.result || outcome.result->wallClockTimeout) {
      again.insert(job);
    } else {
      done(job, std::move(outcome));
    }
  });
  for (const std::size_t job : again) done(job, attemptJob(grade, job));
}

}  // namespace gridstride::classroom
