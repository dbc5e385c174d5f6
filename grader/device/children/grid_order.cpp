#include "device/children/grid_order.h"

#include <algorithm>

namespace gridstride::device {
namespace {

const Grid& runningChildOf(const Grid& grid) { return *grid.children[grid.started - 1]; }

bool isKnownTo(const Launcher& launcher, const Moment& access) {
  Tick known = 0;
  if (access.warp.block == launcher.warp.block) {
    known = launcher.ofBlock;
    if (access.warp.firstThread == launcher.warp.firstThread) {
      known = std::max(known, access.lane == launcher.lane ? launcher.ofThread : launcher.ofWarp);
    }
  }
  return access.tick < known;
}

}  // namespace

void GridOrder::begin(Grid& grid) {
  running_ = &grid;
  ++now_;
  inherited_ = grid.launcher.ofAll;
  const bool waits = std::ranges::any_of(grid.after, [](const auto& it) { return it.second > 0; });
  if (grid.tail || waits) inherited_ = std::max(inherited_, grid.parent->heard);
  grid.heard = inherited_;
}

void GridOrder::end() { blocks_.clear(); }

void GridOrder::hear(std::uint64_t block, Tick tick) {
  Tick& heard = blocks_[block].heard;
  heard = std::max(heard, tick);
  running_->heard = std::max(running_->heard, tick);
}

void GridOrder::synchronise(const Access& access) {
  if (access.ordering == Ordering::Release) fence(access.warp.block);
  const bool publishes = access.kind != AccessKind::Read && blocks_[access.warp.block].fenced;
  if (!publishes && published_.empty()) return;
  forEachLane(access.lanes, [&](int lane) {
    const Address address = access.allocation.base() + access.offsets[lane];
    const auto found = published_.find(address);
    if (access.kind != AccessKind::Write && found != published_.end()) {
      hear(access.warp.block, found->second);
    }
    if (publishes) published_[address] = ++now_;
  });
}

Launcher GridOrder::launcherOf(const Site& site, WarpId warp, int lane) {
  const BlockState& block = blocks_[warp.block];
  return {.site = &site,
          .warp = warp,
          .lane = lane,
          .ofThread = ++now_,
          .ofWarp = block.warpSyncs[warp.firstThread / kWarpSize],
          .ofBlock = block.barrier,
          .ofAll = heardBy(warp.block)};
}

Tick GridOrder::heardBy(std::uint64_t block) const {
  const auto found = blocks_.find(block);
  return std::max(inherited_, found != blocks_.end() ? found->second.heard : 0);
}

// Grids run depth first, so one that is not complete is an ancestor of the running one.
bool GridOrder::precedes(const Moment& earlier) const {
  if (!earlier.grid->complete) {
    const Grid& child = runningChildOf(*earlier.grid);
    return child.tail || isKnownTo(child.launcher, earlier);
  }
  const Grid& first = outermostComplete(*earlier.grid);
  const Grid& second = runningChildOf(*first.parent);
  if (second.tail) return true;
  const auto waited = second.after.find(first.stream);
  return waited != second.after.end() && waited->second > first.after.at(first.stream);
}

}  // namespace gridstride::device
