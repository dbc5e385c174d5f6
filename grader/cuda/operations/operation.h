#pragma once

#include <array>
#include <variant>
#include <vector>

#include "cuda/operations/launch_refusal.h"
#include "cuda/state.h"

namespace gridstride::library {
struct Job;
}

// Work for the device, as values. None holds a stream or anything of one run, so one can be kept,
// and checked and queued again.
namespace gridstride::cuda {

// One side of a copy or a fill.
struct Side {
  bool source = false;
  std::uint64_t address = 0, pitch = 0;
  std::uint64_t extent = 0;                  // from its first byte to its last
  device::Allocation* allocation = nullptr;  // null for pageable memory
  bool registered = false;
  HostObject object;                // what pageable memory is part of, if that is known
  std::uint64_t room = UINT64_MAX;  // how much of that object follows. A copy keeps to it

  bool pageable() const { return allocation == nullptr; }
  bool onlyOnDevice() const { return isDeviceAddress(address); }
  bool inWorker() const { return pageable() || registered; }
  std::uint64_t offset() const { return device::Address{address} - allocation->base(); }
};

struct Copy {
  Side to, from;
  std::uint64_t width = 0, height = 0;
  std::uint64_t kind = 0;  // the cudaMemcpyKind that the program claims
  bool toSymbol = false, fromSymbol = false;
};

struct Fill {
  Side to;
  std::uint64_t width = 0, height = 0;
  int value = 0;  // of which only the lowest `elementSize` bytes count
  std::uint64_t elementSize = 1;
};

struct Launch {
  LoadedKernel* kernel = nullptr;
  device::LaunchShape shape;
  std::vector<std::vector<std::byte>> arguments;
  bool cooperative = false;
  std::uint64_t cudaMajor = 0;
  ClusterTerms clusters;
  bool startsEarly = false;  // a programmatic dependent launch

  std::shared_ptr<LaunchRecord> newRecord() const {
    return std::make_shared<LaunchRecord>(
        LaunchRecord{kernel->name, kernel->code, shape, arguments});
  }
};

// What a call of cuBLAS, cuRAND or cuFFT has the device do.
struct LibraryWork {
  std::shared_ptr<const library::Job> job;
  std::array<std::array<std::byte, 16>, 2> scalars{};  // alpha and beta, if the host gave them
  std::vector<std::uint64_t> pointers;                 // to its operands
};

using Operation = std::variant<Copy, Fill, Launch, LibraryWork>;

// Reports what is wrong with it, and gives what the hardware's runtime returns: success, for a
// mistake that CUDA cannot see.
Status check(State& state, const Call& call, const Operation& operation);

// Runs an operation that check() has accepted and gives it its place in the call's stream, unless
// the device has failed. The host does not wait. In a stream that is being captured, it is only
// kept, to be checked and queued at each launch of the graph.
Status enqueue(State& state, Call& call, const Operation& operation);

}  // namespace gridstride::cuda
