// HappensBefore's part for mbarriers. A pipeline has thousands of phases and no other barrier, so
// they keep no logs: an arrival adds to the barrier's vector clock, and a wait takes that up.
#include <algorithm>
#include <utility>

#include "device/checks/happens_before.h"
#include "device/engine/mbarrier.h"

namespace gridstride::device {

void HappensBefore::atMbarrier(const MbarrierEvent& event) {
  using enum MbarrierEvent::Kind;
  anyMbarrier_ = true;
  Phases& phases = stateOf(event.barrier.allocation->owner).mbarriers[&event.barrier];
  switch (event.kind) {
    case Init: phases = {}; return;
    case Use: return;
    case Complete: phases.complete = phases.arrived; return;
    case Pass: return acquire(event.warp, event.lanes, phases.complete);
    default: release(event.warp, event.lanes, phases.arrived);
  }
}

void HappensBefore::release(WarpId id, LaneMask lanes, Released& released) {
  BlockState& state = stateOf(id.block);
  const WarpState& warp = state.warp(id);
  const std::size_t index = id.firstThread / kWarpSize;
  released.clock.join(state.clock);
  warp.clocks.tell(lanes, released.clock);

  ThreadClock::OfBlock& own = released.clock.of(keyOf(id));
  own.all = std::max(own.all, state.barrier);
  for (int other = 0; state.partial && other < kWarpSize; ++other) {
    own.warps[other] = std::max(own.warps[other], state.partial->ofWarp[index][other]);
  }
  const Time now = state.tick();
  own.warps[index] = std::max(own.warps[index], lanes == kAllLanes ? now : warp.wholeSync);
  forEachLane(lanes == kAllLanes ? 0 : lanes, [&](int lane) {
    own.raise(id.firstThread + lane, now);
    for (int other = 0; warp.synced && other < kWarpSize; ++other) {
      own.raise(id.firstThread + other, warp.syncedWith(lane, other));
    }
  });
  for (const Knowledge* knowledge : {&warp.knowledge, &std::as_const(state).knowledge}) {
    work_ += knowledge->size();
    learn(released.knowledge, *knowledge);
  }
}

void HappensBefore::acquire(WarpId id, LaneMask lanes, const Released& released) {
  if (released.clock.empty()) return;
  BlockState& state = stateOf(id.block);
  WarpState& warp = state.warp(id);
  warp.clocks.learn(lanes, released.clock);
  work_ += released.knowledge.size();
  learn(warp.knowledge, released.knowledge);
  state.gathered = state.now;
}

Time HappensBefore::settledFor(WarpId other, WarpId id) {
  if (other.block != id.block) return 0;
  BlockState& state = stateOf(id.block);
  const Time met =
      state.partial
          ? state.partial->ofWarp[id.firstThread / kWarpSize][other.firstThread / kWarpSize]
          : 0;
  return std::max({timesOf(id.block).second, met,
                   other.firstThread == id.firstThread ? state.warp(id).wholeSync : 0});
}

bool HappensBefore::precedes(ThreadKey other, Time time, WarpId id, int lane) {
  return other == keyOf(id) + lane ||
         (sameBlock(other, keyOf(id)) && time < timesOf(id.block).second) ||
         orders(other, time, id, lane, false);
}

}  // namespace gridstride::device
