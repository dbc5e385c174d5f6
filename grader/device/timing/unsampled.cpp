#include "device/timing/unsampled.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "device/timing/memory_system.h"
#include "device/timing/rates.h"

namespace gridstride::device {
namespace {

// ptxas may merge so many accesses into one, whose conflicts the counters take apart.
constexpr double kMostMerged = 4;
constexpr double kUnsampledLoadsInFlight = 4;

// Of one instruction's requests to global memory.
struct SampledWaste {
  std::uint64_t requests = 0, excessSectors = 0;
};

std::uint64_t excessSectorsOf(const SampledRequest& request) {
  std::array<std::uint32_t, kWarpSize> offsets{};
  auto* end = offsets.begin();
  forEachLane(request.lanes, [&](int lane) { *end++ = request.offsets[lane]; });
  std::sort(offsets.begin(), end);
  end = std::unique(offsets.begin(), end);
  const std::uint64_t ideal = ((end - offsets.begin()) * request.bytes + 31) / 32;
  const auto sameSector = [](std::uint32_t a, std::uint32_t b) { return a / 32 == b / 32; };
  const std::uint64_t sectors = std::unique(offsets.begin(), end, sameSector) - offsets.begin();
  return sectors - std::min(sectors, ideal);
}

}  // namespace

// The sums are of integers, so the order of the maps does not matter.
void addWhatSamplesMissed(const WorkTally& tally, MachineCode& code, const LaunchShape& shape,
                          const Counters& counters, Workload& work) {
  std::unordered_map<const ptx::Instruction*, SampledWaste> sampled;
  bool cut = false;
  for (const auto& [rank, paths] : tally.samples) {
    for (const WarpPath& path : paths) {
      cut = cut || path.cut;
      for (const SampledRequest& request : path.requests) {
        if (!isGlobal(request.memory) || request.kind == AccessKind::Atomic) continue;
        SampledWaste& waste = sampled[path.instructions[request.position]];
        ++waste.requests;
        waste.excessSectors += excessSectorsOf(request);
      }
    }
  }
  std::uint64_t shown = 0, loads = 0, unseenLoads = 0;
  for (const auto& [instruction, runs] : tally.runs) {
    const auto found = sampled.find(instruction);
    if (found != sampled.end())
      shown += runs * found->second.excessSectors / found->second.requests;
    const MachineOp& op = code[instruction];
    if (op.role != OpRole::Load || op.space != ptx::Space::Global) continue;
    loads += runs;
    if (found == sampled.end()) unseenLoads += runs;
  }

  const double loaded = counters.globalLoadSectors - counters.globalLoadIdealSectors;
  const double stored = counters.globalStoreSectors - counters.globalStoreIdealSectors;
  const double missed = loaded + stored - static_cast<double>(shown);
  if (2 * missed > static_cast<double>(counters.globalLoadSectors + counters.globalStoreSectors)) {
    work.demand.add(MemorySystem::serveScattered(loaded, stored), missed / (loaded + stored));
  }
  if (const double conflicts = counters.sharedBankConflicts;
      conflicts > kMostMerged * work.demand.sharedWavefronts) {
    work.demand[Unit::L1] += conflicts;
    work.demand.sharedWavefronts += conflicts;
  }
  // An instruction that its guard turns off runs, but loads nothing.
  const double unseen =
      std::min(unseenLoads, counters.globalLoadRequests -
                                std::min(counters.globalLoadRequests, loads - unseenLoads));
  if (cut || 2 * unseen <= static_cast<double>(counters.globalLoadRequests)) return;
  const double waits =
      unseen / std::ceil(1.0 * shape.block.count() / kWarpSize) / kUnsampledLoadsInFlight;
  work.coldCycles += waits * rates::kDramLatency;
  work.warmCycles += waits * rates::kL2Latency;
}

}  // namespace gridstride::device
