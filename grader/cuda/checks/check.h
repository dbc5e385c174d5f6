#pragma once

#include <memory>
#include <string>

#include "cuda/operations/operation.h"

namespace gridstride::cuda {

// Watches one session. It keeps its own state and reports to State::report; it never changes what
// the program computes, and leaves hiding to base/causes.cpp. Checks are told of each event in the
// order of their names.
class Check {
 public:
  explicit Check(State& state) : state_(state) {}
  virtual ~Check() = default;

  // Any call of the student's, or reading of a clock, is about to return.
  virtual void onCall(const Call& /*call*/) {}
  virtual void onElapsedTime(const Call& /*call*/, const Event& /*start*/, const Event& /*stop*/) {}

  virtual void onAllocate(const Call& /*call*/, AllocationRecord& /*record*/) {}
  // Host code means to free it, and may be going about that wrongly.
  virtual void onFreeAttempt(const AllocationRecord& /*record*/) {}
  // It is about to go: freed, unregistered or swept away by a reset.
  virtual void onRelease(const Call& /*call*/, AllocationRecord& /*record*/) {}
  virtual void onReset() {}  // before anything is released

  // It has been accepted, but only becomes a node of a graph.
  virtual void onKeep(const Call& /*call*/, const Operation& /*operation*/) {}
  // An accepted operation gives these four in turn. Allocating or freeing in a stream's order gives
  // only onQueue, at which the work is not yet in the schedule.
  virtual void beforeRun(const Call& /*call*/, const Operation& /*operation*/) {}
  virtual void onQueue(const Call& /*call*/, const Work& /*work*/) {}
  // What the device found in a kernel, which a check may add evidence to.
  virtual void onKernelFinding(const Work& /*work*/, Finding& /*finding*/) {}
  virtual void afterRun(const Call& /*call*/, const Operation& /*operation*/) {}

  // Host code has used a value of the array that nothing wrote. A check may add evidence.
  virtual void onUnwritten(const device::Allocation& /*array*/, Finding& /*finding*/) {}

  // The host has learnt that all before the point has finished.
  virtual void onWait(const Point& /*point*/) {}
  // Host code is about to go on, so this is the time to give the worker directives.
  virtual void onResume() {}
  // Host code touched watched bytes; with no line, the session's owner reads a buffer.
  virtual void onHostAccess(Range /*range*/, bool /*write*/, const SourceLine& /*where*/) {}
  // The program has ended of its own accord, and its exit handlers have run.
  virtual void onEnd(const Ending& /*ending*/) {}

 protected:
  State& state_;
};

using MakeCheck = std::unique_ptr<Check> (*)(State& state);

// Every check, by name.
std::map<std::string, MakeCheck>& allChecks();

// A check's file ends with: const Registered<Leaks> kLeaks("leaks");
template <class T>
struct Registered {
  explicit Registered(const char* name) {
    allChecks()[name] = [](State& state) -> std::unique_ptr<Check> {
      return std::make_unique<T>(state);
    };
  }
};

}  // namespace gridstride::cuda
