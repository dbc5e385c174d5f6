#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "device/engine/routine.h"
#include "device/observer.h"
#include "gridstride/counters.h"

// What the time model is told of a launch. All of it is a sum, a maximum or one warp's own history,
// so it does not depend on the order in which warps ran, nor on whether the run was a quick one.
namespace gridstride::device {

struct SampledRequest {
  std::uint32_t position = 0;  // of its instruction in the path
  MemoryKind memory = MemoryKind::Device;
  AccessKind kind = AccessKind::Read;
  std::uint32_t bytes = 0;  // of each lane
  LaneMask lanes = 0;
  std::uint64_t base = 0;
  std::array<std::uint32_t, kWarpSize> offsets{};
};

// What one warp did, for as long as there was room.
class WarpPath {
 public:
  explicit WarpPath(std::size_t room) : room_(room) {}

  void add(const Step& step);
  // For the instruction that was added or sought last.
  void add(SampledRequest request);

  // A quick run adds a run of steps first, and then seeks the instruction of each request in it.
  void beginRun() { nextSought_ = instructions.size(); }
  void seek(const ptx::Instruction* instruction);

  std::vector<const ptx::Instruction*> instructions;
  std::vector<std::uint32_t> steps;  // how many it had run, at each instruction
  std::vector<SampledRequest> requests;
  bool cut = false;

 private:
  std::size_t room_, nextSought_ = 0;
  std::uint32_t stepsRun_ = 0;
  std::size_t current_ = 0;  // past the end, if the instruction found no room
};

// Where the global atomics of one instruction went. L2 deals out memory to its slices in pieces.
struct AtomicTally {
  static constexpr std::uint64_t kPieceBytes = 512;
  static constexpr std::size_t kSlices = 71, kWords = 509;  // primes, so that strides spread
  static constexpr std::uint64_t kPass = 5;                 // the unit of `passes`

  void add(const SampledRequest& request);
  void add(const AtomicTally& other);

  // A pass serves one sector, and in it each address once.
  std::array<std::uint64_t, kSlices> passes{}, sectors{};
  std::array<std::uint64_t, kSlices> chains{};  // of each request, the most lanes on one address
  std::array<std::uint64_t, kWords> words{};    // updates, by a hash of the address
};

class WorkTally final : public Observer {
 public:
  struct Steps {
    std::uint64_t sum = 0, most = 0;

    void add(std::uint64_t steps) { add(Steps{steps, steps}); }
    void add(Steps other) { *this = {sum + other.sum, std::max(most, other.most)}; }
  };

  WorkTally() = default;
  explicit WorkTally(const LaunchShape& shape);

  // Null unless the warp's block is one of the few that are sampled.
  WarpPath* pathOf(WarpId warp);
  // How often warps came to each step of the routine. It is counted when the launch ends.
  std::uint64_t* runsOf(const Routine& routine);
  void addRuns(const Step& step, std::uint64_t warps);
  void addBlock(Steps ofWarps);
  // `path` may be null.
  void addRequest(WarpPath* path, const ptx::Instruction* instruction,
                  const SampledRequest& request);
  // What other blocks of the launch did.
  void add(WorkTally&& other);

  void onAccess(const Access& access) override;
  void onLaunchEnd() override;

  std::unordered_map<const ptx::Instruction*, std::uint64_t> runs;  // by warps
  std::unordered_map<const ptx::Instruction*, AtomicTally> atomics;
  std::map<std::uint64_t, std::vector<WarpPath>> samples;  // by rank; empty until the block runs
  Steps ofBlocks, ofLongestWarps;

 private:
  std::uint64_t warpsOfABlock_ = 0;
  std::unordered_map<const Routine*, std::vector<std::uint64_t>> routines_;
};

}  // namespace gridstride::device
