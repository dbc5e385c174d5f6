#include "cuda/time_model.h"

#include <algorithm>
#include <memory>

#include "cuda/streams/footprint.h"
#include "device/timing/time_model.h"

namespace gridstride::cuda {
namespace {

constexpr double kLaunchCallMs = 0.003;  // which events also see, if the card is idle
constexpr double kFirstLaunchMs = 0.15;  // the kernel is loaded on first use

// Of graphs, from testdata/graph-times.txt.
constexpr double kGraphCallMs = 0.0012, kGraphStartMs = 0.0011, kKernelNodeMs = 0.0005;
constexpr double kTrivialKernelMs = 0.0001;  // the work that a node's time was measured with
constexpr double kInstantiateNodeMs = 0.0027;
constexpr double kPoolCallMs = 0.0005;  // from the same, where the pool need not grow

// In a graph, a kernel is already loaded, and far less than a launch's fixed time separates it from
// the next.
double kernelNodeMs(const LaunchRecord& launch, const Target& target) {
  const LaunchRecord idle{.shape = {Dim3{1, 1, 1}, Dim3{1, 1, 1}}};
  return kKernelNodeMs +
         std::max(0.0, kernelMs(launch, target) - kernelMs(idle, target) - kTrivialKernelMs);
}

device::CopyPath pathOf(const Call& copy) {
  using enum device::CopyPath;
  if (copy.direction == Direction::DeviceToDevice) return WithinDevice;
  return copy.pageable || copy.direction == Direction::HostToHost ? Pageable : Pinned;
}

double deviceMsOf(const Call& call, const Target& target) {
  if (call.kind == CallKind::Copy) return device::copyMs(call.bytes, pathOf(call), target);
  if (call.kind == CallKind::Memset) return device::fillMs(call.bytes, target);
  if (call.name == "cudaGraphLaunch") return kGraphStartMs;
  if (call.kind == CallKind::Library) return call.libraryMs;
  if (!call.launch) return 0;
  if (call.graphLaunch != 0) return kernelNodeMs(*call.launch, target);
  return kernelMs(*call.launch, target) + (call.launch->first ? kFirstLaunchMs : 0);
}

double hostMsOf(const Call& call) {
  switch (call.kind) {
    case CallKind::Allocate:
    case CallKind::Free: return call.name.ends_with("Async") ? kPoolCallMs : 0.1;
    case CallKind::Library:
    case CallKind::Launch: return kLaunchCallMs;
    case CallKind::Copy:
    case CallKind::Memset: return 0.002;
    case CallKind::Clock: return 0.00003;
    default: return call.name == "cudaGraphLaunch" ? kGraphCallMs : 0.001;
  }
}

}  // namespace

void recordWork(LaunchRecord& record, device::Workload workload, const Footprint& footprint) {
  constexpr std::uint64_t kSectorBytes = 32, kFetchedBytes = 64;
  const RangeSet written = footprint.written();
  workload.dramReadBytes =
      kFetchedBytes * footprint[device::AccessKind::Read].piecesOf(kFetchedBytes);
  workload.dramWrittenBytes = kSectorBytes * written.piecesOf(kSectorBytes);
  record.workload = std::make_shared<device::Workload>(workload);
  record.distinctSectors = footprint.distinctSectors();
  for (const Range& range : written.ranges()) {
    if (!isDeviceAddress(range.begin)) record.hostBytesWritten += range.end - range.begin;
  }
}

double kernelMs(const LaunchRecord& launch, const Target& target, double scale) {
  const device::Workload none;
  return device::estimateOf(launch.shape, launch.workload ? *launch.workload : none, target, scale)
      .ms;
}

TimeModel TimeModel::of(const Target& target) {
  return {.hostMs = hostMsOf,
          .deviceMs = [target](const Call& call) { return deviceMsOf(call, target); },
          .hostStepMs = 0.5e-6,
          .instantiateNodeMs = kInstantiateNodeMs};
}

}  // namespace gridstride::cuda
