#pragma once

#include <cstdint>
#include <optional>

#include "device/children/grid_tree.h"
#include "device/engine/steps/system_call.h"

// What the calls of the device's own runtime share. nvcc gives them names that start __cudaCDP2.
namespace gridstride::device {

// The values of cudaError_t that they return.
enum class RuntimeError : std::uint8_t {
  None = 0,
  InvalidValue = 1,
  MemoryAllocation = 2,
  InvalidConfiguration = 9,
  InvalidPitchValue = 12,
  InvalidMemcpyDirection = 21,
  PendingCountExceeded = 69,
  InvalidDeviceFunction = 98,
  UnsupportedLimit = 215,
};

inline GridTree& treeOf(const Caller& caller) { return *caller.cursor.execution.launch.tree; }

inline RuntimeError& lastErrorOf(const Caller& caller) {
  const WarpId warp = caller.cursor.warp.id;
  return treeOf(caller).running.lastErrors[{warp.block, warp.firstThread + caller.lane}];
}

// Makes a SystemFunction's `run` of a call that returns an error, which its thread then keeps.
template <RuntimeError (*kCall)(const Caller&)>
std::uint64_t keepingError(const Caller& caller) {
  const RuntimeError error = kCall(caller);
  if (error != RuntimeError::None) lastErrorOf(caller) = error;
  return static_cast<std::uint64_t>(error);
}

// Reports it on the call's line.
void reportCall(const Caller& caller, Finding finding);

// Null unless the address is a kernel's.
const Kernel* kernelAt(const Caller& caller, std::uint64_t address);

// Gives the work its place in the stream with that handle.
RuntimeError queueInStream(const Caller& caller, Grid work, std::uint64_t handle);

}  // namespace gridstride::device
