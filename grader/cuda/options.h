#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cuda/time_model.h"
#include "device/device.h"

namespace gridstride::cuda {

class Resources;

// A launch that the simulator is about to run, or has just run.
struct LaunchContext {
  const std::string& name;  // as LaunchRecord::kernel
  const device::Kernel& kernel;
  device::Launch& launch;                       // `before` may add observers
  std::span<device::Allocation* const> memory;  // live allocations and device variables; writable
};

// How the simulated device and its runtime behave.
struct RuntimeOptions {
  std::vector<std::shared_ptr<const ptx::Module>> modules;  // toolchain::Build::ptx, parsed
  device::SourceNamer namer;
  // Without it, registers and the stack limit nothing, and a question about them is an Error.
  std::shared_ptr<Resources> resources;
  std::optional<TimeModel> timeModel;  // the target's, if unset
  std::optional<Injection> inject;

  // Host clocks read the modelled time, and sleeping only advances it. Otherwise they are real.
  bool virtualClocks = true;
  // Follow undefined bytes into host code, which must have been built with announceAccesses.
  bool findsUndefinedOnHost = false;
  // The object is the twin that proveAccesses asks for. If the run is Crashed, it shows nothing.
  bool onlyProves = false;
  // Otherwise a lesson's cases call its functions. They judge its timing themselves, and may mean
  // it to read memory from malloc that their own code was to fill.
  bool wholeProgram = true;
  // Keep every launch's counters. Otherwise they are taken only once the program makes an event.
  bool count = true;
  std::uint64_t memoryBytes = std::uint64_t{1} << 30;
  // Warp instructions, for all launches together. Calls and copies are charged a little too, so
  // that an endless loop of them ends alike on every machine.
  static constexpr std::uint64_t kNoBudget = UINT64_MAX;
  std::uint64_t budget = 200'000'000;
  std::size_t logLimit = 100'000;  // later calls are carried out, but not logged

  std::vector<std::string> forbidden;        // libraries, as course.yaml names them
  std::optional<std::byte> spoilsLibraries;  // every byte that they write is this one

  std::function<void(const LaunchContext&)> beforeLaunch;
  std::function<void(const LaunchContext&, const device::LaunchResult&)> afterLaunch;
  // Is given a relative path that the program could not open, before the program tries it again.
  std::function<void(const std::string&)> onMissingFile;
};

}  // namespace gridstride::cuda
