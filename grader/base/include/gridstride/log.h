#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gridstride/counters.h"

namespace gridstride {
struct Target;
}

namespace gridstride::device {
class Allocation;
struct Kernel;
struct Workload;
}  // namespace gridstride::device

// What host code asks of CUDA, and what a case can change about the answers.
namespace gridstride::cuda {

// The values of cudaError_t that the runtime itself gives. Any other may be injected.
enum class Status : std::int32_t {
  Success = 0,
  InvalidValue = 1,
  MemoryAllocation = 2,
  InvalidConfiguration = 9,
  InvalidPitchValue = 12,
  InvalidSymbol = 13,
  InvalidTexture = 18,
  InvalidChannelDescriptor = 20,
  InvalidMemcpyDirection = 21,
  InvalidFilterSetting = 26,
  InvalidNormSetting = 27,
  DevicesUnavailable = 46,
  InvalidDeviceFunction = 98,
  InvalidDevice = 101,
  UnsupportedLimit = 215,
  InvalidResourceHandle = 400,
  IllegalState = 401,
  NotReady = 600,
  IllegalAddress = 700,
  LaunchOutOfResources = 701,
  LaunchTimeout = 702,
  Assert = 710,
  HostMemoryAlreadyRegistered = 712,
  HostMemoryNotRegistered = 713,
  IllegalInstruction = 715,
  MisalignedAddress = 716,
  LaunchFailure = 719,
  CooperativeLaunchTooLarge = 720,
  NotPermitted = 800,
  NotSupported = 801,
  StreamCaptureUnsupported = 900,
  StreamCaptureInvalidated = 901,
  StreamCaptureMerge = 902,
  StreamCaptureUnmatched = 903,
  StreamCaptureUnjoined = 904,
  StreamCaptureIsolation = 905,
  StreamCaptureImplicit = 906,
  CapturedEvent = 907,
  StreamCaptureWrongThread = 908,
  GraphExecUpdateFailure = 910,
  InvalidClusterSize = 912,
};

enum class CallKind : std::uint8_t {
  Allocate,
  Free,
  Copy,
  Memset,
  Launch,
  EventRecord,
  ElapsedTime,
  Sync,   // of the device, a stream or an event
  Clock,  // a reading of a host clock; of real ones, only the first after each call
  Sleep,
  Other,
  Library,  // work that cuBLAS, cuRAND or cuFFT is given
};

// Where the two sides really lie. Managed memory counts as the device's.
enum class Direction : std::uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice };

// Modelled milliseconds since the session began. The host and the device share one time axis.
struct Interval {
  double start = 0, end = 0;

  double length() const { return end - start; }
};

// One side of a copy, or what an allocation, a free or a memset concerns.
struct Place {
  std::uint64_t address = 0;
  const device::Allocation* allocation = nullptr;  // null for pageable host memory
  std::string buffer;        // the Session::hostBuffer that it lies in, if any
  std::uint64_t offset = 0;  // into whichever of the two is set
};

struct LaunchRecord {
  std::string kernel;  // as a reader would name it: "vecAdd", "reduce<256>"
  const device::Kernel* code = nullptr;
  device::LaunchShape shape;
  std::vector<std::vector<std::byte>> arguments;
  bool ran = false;    // false if it was refused, or the device had already failed
  bool first = false;  // this kernel had not run before, so its time includes loading it
  device::LaunchCounts result;
  std::uint64_t distinctSectors = 0;   // of global memory: those read, and those written
  std::uint64_t hostBytesWritten = 0;  // in pinned or managed memory
  std::shared_ptr<const device::Workload> workload;  // what the time model needs
};

// One thing that the host code did.
struct Call {
  CallKind kind = CallKind::Other;
  std::string name;  // "cudaMemcpy", "clock_gettime"; "launch" for <<<>>>
  SourceLine where;
  Status status = Status::Success;  // what it returned
  bool injected = false;            // it met the session's injected failure

  // The loads and stores that the debug build's host code made before it, under virtual clocks.
  std::uint64_t hostSteps = 0;
  Interval host;                   // from the call to its return; a Clock reads host.start
  std::optional<Interval> device;  // the work that it queued; an EventRecord's has no length
  std::uint32_t stream = 0;        // 0 is the default stream; others count up as they are made

  std::uint64_t bytes = 0;  // Allocate, Free, Copy, Memset
  Place to, from;           // `from` only for a Copy
  Direction direction = Direction::HostToHost;
  bool pageable = false;  // a Copy of which one side is ordinary host memory
  bool async = false;     // an …Async call

  std::shared_ptr<const LaunchRecord> launch;  // Launch

  double libraryMs = 0;  // Library: the modelled time of its work

  // A successful ElapsedTime: the log indices of its two EventRecords, and its answer.
  std::size_t startRecord = 0, stopRecord = 0;
  float elapsedMs = 0;

  std::uint32_t thread = 0;  // of the host, counted from 1

  // It only added a node to a graph, so its kind is Other. Each time that the node runs, it is
  // logged as a call of its own, with the name and line of this one, after its cudaGraphLaunch.
  bool captured = false;
  // Of a cudaGraphLaunch and its nodes: which launch of a graph it is, from 1, and the line.
  std::uint32_t graphLaunch = 0;
  SourceLine graphLaunchedAt;
};

// How host code gave control back.
enum class EndingKind : std::uint8_t {
  Returned,
  Exited,    // called exit(). It is no finding: the caller decides what it means
  Crashed,   // has a finding
  TimedOut,  // has a finding
};

// Fails one operation as the hardware might. It is no finding.
struct Injection {
  enum class Target : std::uint8_t {
    Allocation,  // any cudaMalloc… or cudaHostAlloc; the pointer is set to null
    Copy,        // any cudaMemcpy…; nothing is copied
    Launch,      // refused; only cudaGetLastError and cudaPeekAtLastError see it
    Kernel,      // launched, but faults: every call from the next synchronisation on fails
  };
  Target target = Target::Allocation;
  int index = 0;  // which of its kind, from 0
  Status status = Status::MemoryAllocation;
};

// What a session charges for each thing that happens. A case may put in its own.
struct TimeModel {
  // How long the host takes over a call, apart from waiting for the device. It is given the call
  // with its kind, name and line.
  std::function<double(const Call&)> hostMs;
  // How long the device works on a launch, a copy or a memset. It is given all but the times.
  std::function<double(const Call&)> deviceMs;
  double hostStepMs = 0;         // for each of Call::hostSteps
  double instantiateNodeMs = 0;  // of the host, for each node of a graph

  // Each load of this number by host code, as a float or a double, counts as more steps.
  struct SlowValue {
    float value = 0;
    bool stored = false;      // each store of it, instead
    std::uint64_t steps = 0;  // none turns it off
  };
  SlowValue slowValue;

  static TimeModel of(const Target& target);
};

}  // namespace gridstride::cuda
