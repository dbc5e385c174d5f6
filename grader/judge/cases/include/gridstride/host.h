#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gridstride/feedback.h"
#include "gridstride/launch.h"

// Calling the student's host code, in a lesson with `kind: host`.
namespace gridstride::cases {

using cuda::Call;
using cuda::CallKind;
using cuda::Direction;
using cuda::Injection;
using cuda::Interval;
using cuda::Status;
using cuda::TimeModel;
using device::LaunchCounts;

// What a call charges unless its case says otherwise. Start from this, and change a part.
TimeModel usualTimeModel();

// An allocation or a device variable, as a hook sees it. Offsets and counts must lie inside it.
class DeviceMemory {
 public:
  explicit DeviceMemory(device::Allocation& allocation) : allocation_(&allocation) {}

  std::span<const std::byte> bytes() const;
  std::uint64_t size() const { return bytes().size(); }
  bool pinned() const;  // it is the host's, and kernels reach it across the bus
  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void fill(std::uint64_t offset, std::uint64_t count, std::byte value);

 private:
  device::Allocation* allocation_;
};

// A launch that is about to run, or has just run. It lasts as long as the hook's call.
struct LaunchContext {
  std::string name;                   // the kernel's
  LaunchRecord launch;                // only its shape and arguments
  std::vector<DeviceMemory*> memory;  // all that a kernel can reach
};

// One warp's load, store or atomic in global memory.
struct KernelAccess {
  const SourceLine& where;
  std::uint64_t bytes;  // of all its lanes
  bool writes, pinned;
};

// Those that only the simulator can honour (inject, timeModel, the hooks) skip the case on a GPU.
struct CallOptions {
  bool optimised = false;  // run the optimised build, whose counters describe the hardware
  std::optional<Injection> inject;
  std::optional<TimeModel> timeModel;
  std::function<void(const LaunchContext&)> beforeLaunch;
  std::function<void(const LaunchContext&, const LaunchCounts&)> afterLaunch;

  // The case judges the call itself: its findings and output are only returned, and it goes on
  // after an exit() or a crash. It passes on what it likes with fail().
  bool judgeMyself = false;

  // Off, a large call is faster, but nothing can tell which thread wrote an element.
  bool recordWriters = true;

  std::function<void(const KernelAccess&)> onKernelAccess;

  // These see each piece of global memory that a launch touches: before it first does, and when it
  // has ended. A piece begins at a multiple of 4096 bytes in its allocation. They cost what the
  // launch touches, where a hook that goes through all memory makes many small launches slow.
  std::function<void(std::span<std::byte>)> beforeTouch, afterTouch;

  // Nothing is noted of single threads, for feedback or for pictures, so that a large call with no
  // hook on its accesses is simulated many times faster. Every check stays on.
  bool quick = false;
};

// What happened in one call.
struct HostRun {
  using Ending = cuda::EndingKind;
  std::string function;
  Ending ending = Ending::Returned;
  int exitStatus = 0;
  SourceLine endedAt;  // of the exit(), the crash or the endless loop
  SourceLine where;    // the function's first line

  std::vector<PlainFinding> findings;  // first cause first
  std::string output;
  std::vector<std::byte> returned;

  // Every CUDA call and clock reading, in order, with modelled times. It skips the case on a GPU.
  const std::vector<Call>& log() const;
  // The launches that ran, for bars.h. It needs CallOptions::optimised, and skips as log() does.
  std::vector<Profile> profiles() const;

  struct Record;
  std::shared_ptr<const Record> record;
};

template <class Result>
struct Returned : HostRun {
  Result value{};  // zero unless the function returned
};
template <>
struct Returned<void> : HostRun {};

HostRun callFunction(const CallOptions& options, const std::string& function,
                     const std::type_info& result, const std::vector<Argument>& arguments);

// Calls a function of the student's or of the lesson's harness.cpp, in a fresh worker with a fresh
// device. Buffers are in host memory unless they are onDevice(); an output starts as bytes of 0xfb.
// If the function is missing or does not return, the case ends here; an exit() is a `crash`.
// For call<cudaError_t>, include <driver_types.h>.
template <class Result = void, class... Arguments>
Returned<Result> call(const CallOptions& options, const std::string& function,
                      const Arguments&... arguments) {
  Returned<Result> run{callFunction(options, function, typeid(Result), {Argument(arguments)...})};
  if constexpr (!std::is_void_v<Result>) {
    if (run.returned.size() == sizeof(Result)) {
      std::memcpy(&run.value, run.returned.data(), sizeof(Result));
    }
  }
  return run;
}
// The name's type is deduced, since gcc 12 would take two options in braces for a string.
template <class Result = void, std::convertible_to<std::string> Name, class... Arguments>
Returned<Result> call(const Name& function, const Arguments&... arguments) {
  return call<Result>(CallOptions{}, function, arguments...);
}

void failReturned(const HostRun& run, const std::string& actual, const std::string& expected);

std::string requireFunction(const std::string& function, const std::type_info& result,
                            const std::vector<const std::type_info*>& parameters);

// Ends the case with `missing-function` unless the student has defined the function. For one that
// only the harness calls: requireFunction<bool, void (*)(int)>("verify"). It returns the symbol,
// by which dlsym finds the function also if it is extern "C" or in a namespace.
template <class Result, class... Parameters>
std::string requireFunction(const std::string& function) {
  return requireFunction(function, typeid(Result), {&typeid(Parameters)...});
}

// The copies and kernels of a run, a lane for each stream, in modelled time.
Chart timeline(std::string title, const HostRun& run);

}  // namespace gridstride::cases

// The first release had no other way to choose an injected error, or to get a time model.
namespace gridstride::runtime {
using cuda::Status;
const Target& h100();
}  // namespace gridstride::runtime
