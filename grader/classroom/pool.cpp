#include "classroom/pool.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace gridstride::classroom {

void forEach(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::once_flag failed;
  std::exception_ptr failure;
  const auto drain = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min<std::size_t>(threads, count)) others.emplace_back(drain);
    drain();
  }
  if (failure) std::rethrow_exception(failure);
}

void gradeJobs(std::size_t count, unsigned threads,
               const std::function<report::Result(std::size_t)>& grade,
               const std::function<void(std::size_t, Outcome)>& done) {
  const auto attempt = [&](std::size_t job) -> Outcome {
    try {
      return {grade(job)};
    } catch (const std::exception& error) {
      return {std::nullopt, error.what()};
    }
  };
  std::mutex mutex;
  std::set<std::size_t> again;
  forEach(count, threads, [&](std::size_t job) {
    Outcome outcome = attempt(job);
    const std::lock_guard lock(mutex);
    if (outcome.result && outcome.result->wallClockTimeout) {
      again.insert(job);
    } else {
      done(job, std::move(outcome));
    }
  });
  for (const std::size_t job : again) done(job, attempt(job));
}

}  // namespace gridstride::classroom
