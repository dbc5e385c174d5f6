#include <algorithm>
#include <utility>

#include "device/trace/encode.h"

namespace gridstride::trace {
namespace {

// One thread's access, and how many barriers its block had passed.
struct Touch {
  std::size_t index;
  const Event* event;
  std::uint64_t offset;
  std::size_t phase;
};

// Two threads' touches are compared in pairs, so this bounds the work.
constexpr std::size_t kMaxTouches = 4096;

std::vector<Touch> touchesOf(const LaunchRecord& launch, Rank who, const SourceLine& where) {
  std::vector<Touch> touches;
  std::size_t phase = 0;
  for (std::size_t i = 0; i < launch.events.size() && touches.size() < kMaxTouches; ++i) {
    const Event& event = launch.events[i];
    if (event.isBarrier && event.warp.block == who.block) ++phase;
    const auto lane = who.laneIn(event);
    if (lane && launch.sites[event.site] == where) {
      touches.push_back({i, &event, event.offsets[*lane], phase});
    }
  }
  return touches;
}

bool collide(const Touch& a, const Touch& b) {
  const Event &first = *a.event, &second = *b.event;
  const bool harmless = first.kind == second.kind && first.kind != device::AccessKind::Write;
  const bool ordered = first.warp.block == second.warp.block && a.phase != b.phase;
  return first.buffer == second.buffer && !harmless && !ordered &&
         a.offset < b.offset + second.bytes && b.offset < a.offset + first.bytes;
}

Collision::Side sideOf(const LaunchRecord& launch, Rank who, const Touch& touch) {
  Collision::Side side{who, touch.event};
  for (std::size_t i = 0; i < launch.events.size() && side.barrierAfter == nullptr; ++i) {
    const Event& event = launch.events[i];
    if (!event.isBarrier || event.warp.block != who.block) continue;
    (i < touch.index ? side.barrierBefore : side.barrierAfter) = &event;
  }
  return side;
}

}  // namespace

std::optional<Collision> findCollision(const LaunchRecord& launch, const Finding& finding) {
  const auto other = std::ranges::find_if(
      finding.related, [](const RelatedLine& line) { return line.thread.has_value(); });
  if (finding.code != Code::DataRace || !finding.thread || other == finding.related.end())
    return {};
  const Rank one = Rank::of(*finding.thread, launch.shape);
  const Rank two = Rank::of(*other->thread, launch.shape);
  const std::vector<Touch> others = touchesOf(launch, two, other->where);
  for (const Touch& a : touchesOf(launch, one, finding.where)) {
    for (const Touch& b : others) {
      if (!collide(a, b)) continue;
      Collision found{std::max(a.offset, b.offset), sideOf(launch, one, a), sideOf(launch, two, b)};
      if (b.index < a.index) std::swap(found.first, found.second);
      return found;
    }
  }
  return {};
}

}  // namespace gridstride::trace
