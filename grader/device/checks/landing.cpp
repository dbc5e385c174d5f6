#include "device/checks/landing.h"

#include <algorithm>
#include <bit>

namespace gridstride::device {
namespace {

// Lanes that wait one by one each make a sighting.
constexpr std::ptrdiff_t kMostSightings = 2 * kWarpSize;

}  // namespace

void Progress::noteSeen(WarpId warp, LaneMask lanes, std::uint32_t count, Time time) {
  byWarp_.resize(std::max<std::size_t>(byWarp_.size(), warp.firstThread / kWarpSize + 1));
  std::vector<Sighting>& own = byWarp_[warp.firstThread / kWarpSize];
  if (count == 0 || (lanes & ~seenBy(warp, count)) == 0) return;
  if (!own.empty() && own.back().time == time &&
      (own.back().lanes == lanes || time == kEndOfTime)) {
    own.back() = {count, own.back().lanes | lanes, time};
  } else {
    own.push_back({count, lanes, time});
  }
}

template <class Each>
void Progress::forEachFirst(std::size_t warp, std::uint32_t count, Each each) const {
  if (warp >= byWarp_.size()) return;
  const std::vector<Sighting>& own = byWarp_[warp];
  const auto first = std::ranges::lower_bound(own, count, {}, &Sighting::count);
  LaneMask seen = 0;
  for (auto next = first; next != own.end() && seen != kAllLanes && next - first < kMostSightings;
       ++next) {
    each(next->lanes & ~seen, next->time);
    seen |= next->lanes;
  }
}

LaneMask Progress::seenBy(WarpId warp, std::uint32_t count) const {
  LaneMask seen = 0;
  if (warp.block != block_) return seen;
  forEachFirst(warp.firstThread / kWarpSize, count, [&](LaneMask lanes, Time) { seen |= lanes; });
  return seen;
}

bool Progress::isKnown(HappensBefore& order, std::uint32_t count, WarpId warp, int lane) const {
  bool known = false;
  for (std::uint32_t other = 0; !known && other < byWarp_.size(); ++other) {
    const ThreadKey first = keyOf({block_, other * kWarpSize});
    forEachFirst(other, count, [&](LaneMask lanes, Time time) {
      for (; !known && lanes != 0; lanes &= lanes - 1) {
        known = order.precedes(first + std::countr_zero(lanes), time, warp, lane);
      }
    });
  }
  return known;
}

LaneMask* Landing::cacheFor(WarpId other) {
  const std::uint64_t home =
      allocation->kind() == MemoryKind::Shared ? allocation->owner : warp.block;
  return other.block == home ? &followers_[other.firstThread / kWarpSize] : nullptr;
}

LaneMask Landing::followers(HappensBefore& order, WarpId other) {
  LaneMask* cached = cacheFor(other);
  LaneMask found = cached != nullptr ? *cached : 0;
  if (found == kAllLanes) return found;
  if (awaited == lanes && lastAwaited < order.settledFor(warp, other)) found = kAllLanes;
  for (const Milestone& milestone : milestones) {
    if (milestone.lanes == lanes) found |= milestone.progress->seenBy(other, milestone.count);
  }
  if (cached != nullptr) *cached = found;
  return found;
}

bool Landing::precedes(HappensBefore& order, int part, WarpId other, int lane) {
  LaneMask ended = 0;
  if ((awaited & laneBit(part)) != 0 &&
      order.precedes(keyOf(warp) + part, awaitedAt[part], other, lane)) {
    ended = laneBit(part);
  }
  for (const Milestone& milestone : milestones) {
    if (ended == 0 && (milestone.lanes & laneBit(part)) != 0 &&
        milestone.progress->isKnown(order, milestone.count, other, lane)) {
      ended = milestone.lanes;
    }
  }
  if (LaneMask* cached = cacheFor(other); cached != nullptr && ended == lanes)
    *cached |= laneBit(lane);
  return ended != 0;
}

}  // namespace gridstride::device
