#pragma once

#include <chrono>

namespace gridstride::sandbox {

// A limit on the clock for all children of this process, in every thread. While the object lives
// and its time has passed, waiting for a child throws Error, so that work of any depth unwinds.
// There is one at a time.
class TimeLimit {
 public:
  explicit TimeLimit(std::chrono::milliseconds allowed);
  TimeLimit(const TimeLimit&) = delete;
  TimeLimit& operator=(const TimeLimit&) = delete;
  ~TimeLimit();

  // Whether a child was cut off. If so, nothing that the work concluded can be trusted.
  bool struck() const;

  // Returns when `fd` is readable, or at once if there is no limit. Throws Error when time is up.
  static void await(int fd);
};

}  // namespace gridstride::sandbox
