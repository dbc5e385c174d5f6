// Lanes that wait at an mbarrier sleep, so that a wait costs nothing however long it is. As on a
// card, the rest of their warp waits to meet them again, and their test may also give up and fail.
#include <algorithm>
#include <utility>

#include "device/engine/execution.h"

namespace gridstride::device {
namespace {

// A cluster hangs if its tests have failed this often, and for this many steps, with no change to
// memory. A loop that gives up sooner is let do so.
constexpr std::uint32_t kRoundsOfAHang = 256;
constexpr std::uint64_t kStepsOfAHang = 1 << 18;

// So that a wait with a time limit reaches it.
constexpr std::uint64_t kTicksOfAFailedWait = 1 << 22;

template <class Visit>
bool anyWarp(Cluster& cluster, Visit visit) {
  bool any = false;
  for (const auto& block : cluster.blocks) {
    for (Warp& warp : block->warps) any = visit(warp) || any;
  }
  return any;
}

}  // namespace

void fallAsleep(Cursor& cursor, LaneMask lanes, Mbarrier& barrier, Reg result) {
  cursor.registers.fill(result, 0, lanes);
  cursor.warp.sleeps.push_back(
      {&barrier, lanes, &cursor.registers, result, &cursor.siteOf(cursor.step())});
  cursor.warp.held = barrier.hasSleepers = true;
  cursor.park(lanes, cursor.pc, Group::State::Asleep);
}

bool wakeSleepers(Execution& execution, Mbarrier& barrier, bool passing) {
  if (!std::exchange(barrier.hasSleepers, false)) return false;
  for (Warp& warp : barrier.block->warps) {
    std::erase_if(warp.sleeps, [&](const Sleep& sleep) {
      if (sleep.barrier != &barrier) return false;
      if (passing) {
        sleep.registers->fill(sleep.result, ~0U, sleep.lanes);
        execution.notify(&Observer::onMbarrier, MbarrierEvent{MbarrierEvent::Kind::Pass, barrier,
                                                              warp.id, sleep.lanes, *sleep.site});
      }
      warp.wake(Group::State::Asleep, sleep.lanes);
      warp.held = false;
      return true;
    });
  }
  return true;
}

bool rouseSleepers(Execution& execution, Cluster& cluster, bool mayHang) {
  if (!anyWarp(cluster, [](const Warp& warp) { return !warp.sleeps.empty(); })) return false;
  const auto letGo = [](Warp& warp) {
    return std::exchange(warp.held, false) && warp.lanesIn(Group::State::Ready) != 0;
  };
  if (anyWarp(cluster, letGo)) return true;

  Cluster::Stall& stall = cluster.stall;
  if (!mayHang || stall.rounds == 0 || stall.changes != execution.changes) {
    stall = {execution.changes, execution.steps};
  }
  if (++stall.rounds > kRoundsOfAHang && execution.steps - stall.firstStep > kStepsOfAHang) {
    execution.notify(&Observer::onHang, cluster);
    throw Stop{Outcome::Timeout};
  }
  execution.letTimePass(kTicksOfAFailedWait);
  return anyWarp(cluster, [&](Warp& warp) {
    while (!warp.sleeps.empty()) wakeSleepers(execution, *warp.sleeps.back().barrier, false);
    return true;
  });
}

}  // namespace gridstride::device
