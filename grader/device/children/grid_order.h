#pragma once

#include <array>
#include <unordered_map>

#include "device/children/grid.h"

namespace gridstride::device {

// One thread's place in a tree of grids, at some time.
struct Moment {
  const Grid* grid = nullptr;
  WarpId warp;
  int lane = 0;
  Tick tick = 0;
};

// Which accesses of other grids are ordered before those of the one that is running.
//
// Launches, streams and events are followed exactly. Barriers, fences and atomics are given the
// benefit of the doubt: any barrier counts for its whole block, and an atomic that follows another
// thread's fence and atomic on the same word orders all that was run before those.
class GridOrder {
 public:
  void begin(Grid& grid);
  void end();

  void endBlock(std::uint64_t block) { blocks_.erase(block); }
  void barrier(std::uint64_t block) { blocks_[block].barrier = ++now_; }
  void widerBarrier(std::uint64_t block) { hear(block, ++now_); }
  void warpSync(WarpId warp) {
    blocks_[warp.block].warpSyncs[warp.firstThread / kWarpSize] = ++now_;
  }
  void fence(std::uint64_t block) { blocks_[block].fenced = true; }
  void synchronise(const Access& access);  // any that is not plain
  bool anyPublished() const { return !published_.empty(); }

  Tick now() const { return now_; }
  Launcher launcherOf(const Site& site, WarpId warp, int lane);

  // The time before which all accesses are ordered before this block's next.
  Tick heardBy(std::uint64_t block) const;
  // Whether launches, streams and events put it before the whole of the running grid.
  bool precedes(const Moment& earlier) const;

 private:
  struct BlockState {
    Tick barrier = 0, heard = 0;
    std::array<Tick, kWarpSize> warpSyncs{};
    bool fenced = false;
  };

  void hear(std::uint64_t block, Tick tick);

  Grid* running_ = nullptr;
  Tick now_ = 1, inherited_ = 0;
  std::unordered_map<std::uint64_t, BlockState> blocks_;
  std::unordered_map<Address, Tick> published_;
};

}  // namespace gridstride::device
