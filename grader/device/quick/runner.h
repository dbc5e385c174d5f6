#pragma once

#include <array>
#include <functional>
#include <vector>

#include "device/engine/step_counts.h"
#include "device/quick/accesses.h"

namespace gridstride::device::quick {

// Runs blocks of one kernel on one of the host's threads. As in the engine, a warp runs until it
// must wait, and its lanes that are furthest behind run first.
class Runner {
 public:
  explicit Runner(const Code& code) : code_(code), accesses_(code) {}

  // Takes batches until there are none, or throws a Setback. It calls `pause` now and then.
  void run(Attempt& attempt, const std::function<void()>& pause);
  // However that has ended.
  void finish();

  Accesses& accesses() { return accesses_; }

 private:
  struct Lanes {
    BlockId at;
    LaneMask lanes;
  };
  // What a warp keeps while others run. With no barrier, one serves them all.
  struct WarpStore {
    std::vector<Plane> registers;
    LocalMemory locals;
  };
  struct BlockRuns {
    std::uint64_t warps = 0, threads = 0;
    StepRuns branch;
  };

  void beginLaunch();
  void runBlock(std::uint64_t rank);
  void tallyBlock();
  // The block whose barrier the warp waits at. Nothing if it has ended.
  template <bool Counting>
  std::optional<BlockId> runWarp(BlockId at, LaneMask all);
  template <bool Parted>
  void runOps(const CodeBlock& block, Plane* registers, LaneMask lanes, LaneMask alive);
  void runRareOp(const Op& op, const Plane* registers, LaneMask lanes, LaneMask alive, Plane* out);
  void testSpace(const Op& op, const Plane* registers, LaneMask lanes, Plane& out) const;
  void readSource(const Node& source, Plane& out) const;
  void park(Lanes lanes);
  void passCheckpoint();

  const Code& code_;
  Accesses accesses_;
  std::vector<WarpStore> stores_;
  std::vector<std::array<Plane, 3>> threadIndices_;
  std::vector<BlockRuns> runs_;
  std::vector<const Plane*> listed_;  // the inputs of the op that is running

  Attempt* attempt_ = nullptr;
  const std::function<void()>* pause_ = nullptr;
  Index3 blockIndex_;
  std::array<std::uint64_t, kWarpSize> warpSteps_{};  // of the block, in a launch that counts
  unsigned warp_ = 0;
  WarpStore* store_ = nullptr;
  std::vector<Lanes> parked_;  // the furthest behind is last
  std::uint64_t steps_ = 0, stepsReported_ = 0, nextCheck_ = 0, blockEnd_ = 0;
};

}  // namespace gridstride::device::quick
