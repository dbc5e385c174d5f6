#include "device/quick/crew.h"

#include <algorithm>
#include <new>
#include <system_error>

namespace gridstride::device::quick {
namespace {

constexpr std::uint64_t kStepsBetweenQuickReports = 1 << 22;

}  // namespace

std::vector<Runner*> Crew::run() {
  nextReport_ = kStepsBetweenQuickReports;
  work(enlist(), [this] { growAndReport(); });
  others_.clear();
  for (Runner* runner : working_) {
    runner->finish();
    working_[0]->accesses().watchAs(runner->accesses());
  }
  return working_;
}

Runner& Crew::enlist() {
  if (runners_.size() == working_.size()) runners_.emplace_back(code_);
  Runner& runner = *working_.emplace_back(&runners_[working_.size()]);
  runner.accesses().watchAs(working_[0]->accesses());
  return runner;
}

void Crew::work(Runner& runner, const std::function<void()>& pause) {
  try {
    runner.run(attempt_, pause);
  } catch (const Setback setback) {
    attempt_.fail(setback);
  } catch (const std::bad_alloc&) {
    attempt_.fail(Setback::GiveUp);
  } catch (...) {
    std::call_once(failed_, [&] { failure_ = std::current_exception(); });
    attempt_.fail(Setback::GiveUp);
  }
}

void Crew::growAndReport() {
  const std::size_t wanted = std::min<std::size_t>(threads_, 2 * working_.size());
  while (working_.size() < wanted && attempt_.hasBatchesLeft()) {
    try {
      others_.emplace_back([this, &runner = enlist()] { work(runner, [] {}); });
    } catch (const std::system_error&) {  // the machine allows no more threads
      working_.pop_back();
      threads_ = working_.size();
      break;
    }
  }
  if (!attempt_.launch.progress || attempt_.steps < nextReport_) return;
  nextReport_ = attempt_.steps + kStepsBetweenQuickReports;
  attempt_.launch.progress(attempt_.blocksDone);
}

}  // namespace gridstride::device::quick
