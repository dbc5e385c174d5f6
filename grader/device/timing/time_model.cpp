#include "device/timing/time_model.h"

#include <algorithm>

namespace gridstride::device {
namespace {

constexpr double kLaunchMs = 0.0060;  // what two events round an empty kernel measure
constexpr double kBytesPerSector = 32;
constexpr double kCacheSpeedup = 3;  // over memory, for sectors that are used again
constexpr double kSchedulers = 4;    // for each multiprocessor
constexpr double kAtomicsPerCycle = 64;
constexpr double kInstructionCycles = 4, kLoadCycles = 150;  // for a warp that runs alone

double msToMove(double bytes, double gigabytesPerSecond) {
  return bytes / gigabytesPerSecond / 1e6;
}
double msOfCycles(double cycles, const Target& target) { return cycles / target.clockGHz / 1e6; }

// Of the busiest part of the card.
double throughputMs(const LaunchWork& work, const Target& target) {
  const Counters& counters = work.counters;
  const std::uint64_t sectors = counters.globalLoadSectors + counters.globalStoreSectors;
  const double sharedWavefronts = counters.sharedLoadRequests + counters.sharedStoreRequests +
                                  counters.sharedBankConflicts + counters.sharedAtomics / 32.0;
  return std::max({
      msToMove(kBytesPerSector * work.distinctSectors, target.streamingGBs),
      msToMove(kBytesPerSector * sectors, kCacheSpeedup * target.streamingGBs),
      msOfCycles(counters.warpInstructions / (kSchedulers * target.multiprocessors), target),
      msOfCycles(sharedWavefronts / target.multiprocessors, target),
      msOfCycles(counters.globalAtomics / kAtomicsPerCycle, target),
  });
}

// Too few warps cannot hide their own waiting, however little they ask of the machine.
double latencyMs(const LaunchWork& work, const Target& target, double scale) {
  const std::uint64_t inBlock = (work.shape.block.count() + target.warpSize - 1) / target.warpSize;
  const std::uint32_t room = target.threadsPerMultiprocessor / target.warpSize;
  const double warps =
      std::min<double>(scale * work.shape.grid.count() * inBlock, room * target.multiprocessors);
  const double cycles = kInstructionCycles * work.counters.warpInstructions +
                        kLoadCycles * work.counters.globalLoadRequests;
  return msOfCycles(cycles / warps, target);
}

}  // namespace

double launchMs(const LaunchWork& work, const Target& target, double scale) {
  return kLaunchMs + scale * std::max(throughputMs(work, target), latencyMs(work, target, scale));
}

double copyMs(std::uint64_t bytes, CopyPath path, const Target& target) {
  if (path == CopyPath::WithinDevice) return 0.004 + msToMove(2.0 * bytes, target.deviceCopyGBs);
  if (path == CopyPath::Pinned) return 0.004 + msToMove(bytes, target.pinnedCopyGBs);
  return 0.006 + msToMove(bytes, target.pageableCopyGBs);
}

double fillMs(std::uint64_t bytes, const Target& target) {
  return 0.002 + msToMove(bytes, target.deviceCopyGBs);
}

}  // namespace gridstride::device
