// How operations in flight come to an end: at a wait for their group, or with an mbarrier's phase.
#include <algorithm>
#include <bit>
#include <utility>

#include "device/checks/flights.h"

namespace gridstride::device {

const std::shared_ptr<Progress>& Flights::productsOf(WarpId warp) {
  auto& products = blocks_[warp.block].products[warp.firstThread / kWarpgroupThreads];
  if (!products) products = std::make_shared<Progress>(warp.block);
  return products;
}

// Less those that no memory remembers any more.
std::vector<Flights::Queued>& Flights::queuedBy(WarpId warp) {
  std::vector<Queued>& queued = blocks_[warp.block].warps[warp.firstThread / kWarpSize].queued;
  std::erase_if(queued,
                [](const Queued& one) { return one.lanes == 0 || one.landing->words == 0; });
  return queued;
}

void Flights::enqueue(const std::shared_ptr<Landing>& landing) {
  const WarpId warp = landing->warp;
  WarpFlights& own = blocks_[warp.block].warps[warp.firstThread / kWarpSize];
  if (landing->queue == Queue::Multiply) {
    landing->milestones.push_back({landing->lanes, productsOf(warp), own.productGroups + 1});
  } else if (landing->queue != Queue::None) {
    // A warp that never waits must not keep them all.
    const bool full = own.queued.size() == own.queued.capacity();
    (full ? queuedBy(warp) : own.queued).push_back({landing, landing->lanes});
  }
}

void Flights::commit(WarpId warp, LaneMask lanes, Queue queue) {
  if (queue == Queue::Multiply) {
    ++blocks_[warp.block].warps[warp.firstThread / kWarpSize].productGroups;
    return;
  }
  std::vector<Queued>& queued = queuedBy(warp);
  for (std::size_t k = 0, known = queued.size(); k < known; ++k) {
    if (queued[k].landing->queue != queue || (queued[k].lanes & lanes) == 0) continue;
    if (const LaneMask others = queued[k].lanes & ~lanes; others != 0) {
      queued.push_back({queued[k].landing, others, queued[k].commits});
    }
    queued[k].lanes &= lanes;
    queued[k].landing->committed |= queued[k].lanes;
    ++queued[k].commits;
  }
}

void Flights::await(WarpId warp, LaneMask lanes, const GroupWait& wait) {
  const Time now = order_.timesOf(warp.block).first;
  if (wait.queue == Queue::Multiply) {
    const std::uint32_t groups =
        blocks_[warp.block].warps[warp.firstThread / kWarpSize].productGroups;
    return productsOf(warp)->noteSeen(warp, lanes, groups - std::min(groups, wait.newest), now);
  }
  for (Queued& queued : queuedBy(warp)) {
    Landing& landing = *queued.landing;
    const LaneMask waiting = queued.lanes & lanes;
    if (landing.queue != wait.queue || waiting == 0) continue;
    landing.wait = wait;
    if (queued.commits <= wait.newest || (wait.readsOnly && landing.kind != AccessKind::Read))
      continue;
    forEachLane(waiting, [&](int lane) { landing.awaitedAt[lane] = now; });
    landing.awaited |= waiting;
    landing.lastAwaited = now;
    queued.lanes &= ~waiting;
  }
}

void Flights::atMbarrier(const MbarrierEvent& event) {
  using enum MbarrierEvent::Kind;
  if (event.kind == Complete) return;
  const Mbarrier& barrier = event.barrier;
  BarrierFlights& own = blocks_[barrier.allocation->owner].barriers[&barrier];
  const Time now = order_.timesOf(event.warp.block).first;
  const int first = std::countr_zero(event.lanes), last = std::bit_width(event.lanes) - 1;
  if (event.kind == Init) {
    own = {std::make_shared<Progress>(event.warp.block), keyOf(event.warp) + first, now};
    own.phases->allocation = barrier.allocation;
    own.phases->offset = barrier.offset;
    return;
  }
  if (!own.phases) return;  // its block has left
  for (const int lane : {first, last}) {
    if (order_.precedes(own.initialiser, own.initialised, event.warp, lane)) continue;
    reports_.addUnseenInit(event, lane, own.initialiser);
  }
  if (event.kind == Pass) own.phases->noteSeen(event.warp, event.lanes, barrier.phase, now);
  if (event.kind == OperationArrives) {
    for (const Issued& issued : std::exchange(issued_, {})) {
      if (issued.landing->queue != Queue::None) continue;
      issued.landing->milestones.push_back({issued.landing->lanes, own.phases, barrier.phase + 1});
    }
  }
  if (event.kind != CopiesArrive) return;
  for (const Queued& queued : queuedBy(event.warp)) {
    if (queued.landing->queue != Queue::Copy) continue;
    LaneMask lanes = queued.lanes & event.lanes;
    for (const Landing::Milestone& known : queued.landing->milestones) {
      if (known.progress == own.phases) lanes &= ~known.lanes;
    }
    if (lanes != 0) queued.landing->milestones.push_back({lanes, own.phases, barrier.phase + 1});
  }
}

void Flights::endBlock(std::uint64_t block) {
  const auto ended = blocks_.extract(block);
  for (std::size_t warp = 0; ended && warp < kWarpSize; ++warp) {
    for (const Queued& queued : ended.mapped().warps[warp].queued) {
      const Landing& landing = *queued.landing;
      if (landing.queue == Queue::Bulk && landing.kind == AccessKind::Read && queued.lanes != 0 &&
          landing.words != 0) {
        reports_.addAbandoned(landing);
      }
    }
  }
  std::erase_if(shadows_, [&](const auto& shadow) { return shadow.first->owner == block; });
  issued_.clear();
}

}  // namespace gridstride::device
