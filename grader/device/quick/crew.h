#pragma once

#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "device/quick/runner.h"

namespace gridstride::device::quick {

// The threads of one attempt. The caller's is the first, and others join as the launch proves long.
class Crew {
 public:
  // It adds to `runners` as it needs.
  Crew(const Code& code, std::deque<Runner>& runners, Attempt& attempt, unsigned threads)
      : code_(code), runners_(runners), attempt_(attempt), threads_(threads) {}

  // Returns when all have stopped, with those that took part.
  std::vector<Runner*> run();
  // What a thread threw, other than a Setback.
  std::exception_ptr failure() const { return failure_; }

 private:
  Runner& enlist();
  void work(Runner& runner, const std::function<void()>& pause);
  void growAndReport();

  const Code& code_;
  std::deque<Runner>& runners_;
  Attempt& attempt_;
  unsigned threads_;
  std::vector<Runner*> working_;
  std::uint64_t nextReport_ = 0;
  std::once_flag failed_;
  std::exception_ptr failure_;
  std::vector<std::jthread> others_;
};

}  // namespace gridstride::device::quick
