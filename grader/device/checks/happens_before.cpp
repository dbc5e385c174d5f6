#include "device/checks/happens_before.h"

#include <algorithm>
#include <utility>

namespace gridstride::device {
namespace {

// An entry that is kept costs memory as well as time.
constexpr std::uint64_t kWorkToKeep = 4;

std::array<Time, 2> notAfter(std::array<Time, 2> times, Time limit) {
  return {std::min(times[0], limit), std::min(times[1], limit)};
}

}  // namespace

HappensBefore::WarpState& HappensBefore::BlockState::warp(WarpId id) {
  const std::size_t index = id.firstThread / kWarpSize;
  if (index >= warps.size()) warps.resize(index + 1);
  return warps[index];
}

void HappensBefore::endBlock(std::uint64_t block) {
  leaveCluster(block);
  blocks_.erase(block);
  current_ = nullptr;
}

void HappensBefore::learn(Knowledge& knowledge, const Knowledge& more) {
  for (const auto& [log, known] : more) {
    Known& all = knowledge[log];
    all = {std::max(all.seen, known.seen), std::max(all.acquired, known.acquired)};
  }
}

void HappensBefore::BlockState::gather() {
  gathered = tick();
  for (WarpState& warp : warps) {
    if (!warp.knowledge.empty()) learn(knowledge, std::exchange(warp.knowledge, {}));
  }
}

void HappensBefore::barrier(std::uint64_t block) {
  BlockState& state = stateOf(block);
  state.gather();
  state.barrier = state.gathered;
  if (!anyMbarrier_) return;
  for (WarpState& warp : state.warps) std::exchange(warp.clocks, {}).tell(kAllLanes, state.clock);
}

void HappensBefore::arrive(WarpId id, unsigned number) {
  BlockState& state = stateOf(id.block);
  if (!state.partial) state.partial = std::make_unique<PartialBarriers>();
  const std::size_t warp = id.firstThread / kWarpSize;
  WarpClock& arrived = state.partial->arrived[number];
  for (int other = 0; other < kWarpSize; ++other) {
    arrived[other] = std::max(arrived[other], state.partial->ofWarp[warp][other]);
  }
  arrived[warp] = state.tick();
  if (anyMbarrier_) state.warp(id).clocks.tell(kAllLanes, state.partial->learnt[number]);
}

void HappensBefore::partialBarrier(std::uint64_t block, unsigned number, WarpMask warps) {
  forEachLane(warps, [&](std::uint32_t warp) { arrive({block, warp * kWarpSize}, number); });
  BlockState& state = stateOf(block);
  forEachLane(warps,
              [&](int warp) { state.partial->ofWarp[warp] = state.partial->arrived[number]; });
  state.partial->arrived.erase(number);
  if (const auto learnt = state.partial->learnt.extract(number)) {
    forEachLane(warps,
                [&](int warp) { state.warps[warp].clocks.learn(kAllLanes, learnt.mapped()); });
  }
  state.gather();
}

void HappensBefore::warpSync(WarpId id, LaneMask lanes) {
  BlockState& state = stateOf(id.block);
  WarpState& warp = state.warp(id);
  const Time now = state.tick();
  warp.clocks.share(lanes);
  if (lanes == kAllLanes) {
    warp.wholeSync = now;
    return;
  }
  if (!warp.synced) warp.synced = std::make_unique<decltype(warp.synced)::element_type>();
  std::array<Time, kWarpSize> seen{};
  forEachLane(lanes, [&](int lane) {
    const auto& own = (*warp.synced)[lane];
    for (int other = 0; other < kWarpSize; ++other) seen[other] = std::max(seen[other], own[other]);
    seen[lane] = now;
  });
  forEachLane(lanes, [&](int lane) { (*warp.synced)[lane] = seen; });
}

void HappensBefore::fence(WarpId id, LaneMask lanes, bool blockOnly) {
  BlockState& state = stateOf(id.block);
  WarpState& warp = state.warp(id);
  if (!warp.laneFences) warp.laneFences = std::make_unique<std::array<Times, kWarpSize>>();
  const Time now = state.tick();
  for (Knowledge* knowledge : {&warp.knowledge, &state.knowledge}) {
    work_ += knowledge->size();
    for (auto& [log, known] : *knowledge) known.acquired = known.seen;
  }
  for (int scope = kNarrow; scope <= (blockOnly ? kNarrow : kWide); ++scope) {
    state.fence[scope] = warp.fence[scope] = now;
    forEachLane(lanes, [&](int lane) { (*warp.laneFences)[lane][scope] = now; });
  }
}

// The fence may come before or after the barrier that gathers the other threads' work.
void HappensBefore::publish(WarpId id, int lane, Address address) {
  BlockState& state = stateOf(id.block);
  const WarpState& warp = state.warp(id);
  Log& log = logs_[address];
  const std::uint32_t number = ++log.entries;
  work_ += kWorkToKeep;
  const auto record = [&](auto& entries, ThreadKey thread, Times before) {
    if (before[kNarrow] <= 1) return;
    auto& known = entries[thread];
    if (!known.empty()) {
      const Times old = known.back().before;
      before = {std::max(before[kNarrow], old[kNarrow]), std::max(before[kWide], old[kWide])};
      if (before == old) return;
    }
    known.push_back({number, before});
  };
  const ThreadKey first = keyOf(id);
  record(log.blocks, first >> kThreadBits, notAfter(state.fence, state.gathered));
  if (warp.cluster) {
    for (const auto& [block, clock] : warp.cluster->arrivals) {
      const Time released = std::ranges::max(clock);
      record(log.blocks, block, {released, state.fence[kWide] != 0 ? released : 0});
    }
  }
  if (warp.laneFences) record(log.threads, first + lane, (*warp.laneFences)[lane]);
  if (warp.laneFences && !(warp.knowledge.empty() && state.knowledge.empty())) {
    record(log.relays, first >> kThreadBits, (*warp.laneFences)[lane]);
  }
  for (int other = 0; other < kWarpSize && (warp.synced || warp.wholeSync > state.barrier);
       ++other) {
    record(log.threads, first + other, notAfter(warp.fence, warp.syncedWith(lane, other)));
  }
  for (const Knowledge* knowledge : {&warp.knowledge, &std::as_const(state).knowledge}) {
    for (const auto& [other, taken] : *knowledge) {
      if (other == &log) continue;
      work_ += kWorkToKeep;
      const std::uint32_t entries = taken.seen;
      auto& known = log.inherited[other];
      if (known.empty() || known.back().second < entries) known.emplace_back(number, entries);
    }
  }
}

// The whole warp learns, as it would by a shuffle of what the atomic returned.
void HappensBefore::takeUp(WarpId id, Address address, bool acquires) {
  const auto found = logs_.find(address);
  if (found == logs_.end()) return;
  Known& known = stateOf(id.block).warp(id).knowledge[&found->second];
  known.seen = found->second.entries;
  if (acquires) known.acquired = known.seen;
}

bool HappensBefore::orders(ThreadKey other, Time time, WarpId id, int lane, bool promised) {
  BlockState& state = stateOf(id.block);
  const WarpState& warp = state.warp(id);
  if (sameWarp(other, keyOf(id)) && time < warp.syncedWith(lane, other % kWarpSize)) return true;
  if (state.partial && sameBlock(other, keyOf(id)) &&
      time < state.partial->ofWarp[id.firstThread / kWarpSize][other / kWarpSize % kWarpSize]) {
    return true;
  }
  if (warp.cluster && warp.cluster->covers(other, time)) return true;
  if (warp.clocks.covers(lane, other, time) || state.clock.covers(other, time)) return true;
  if (warp.knowledge.empty() && state.knowledge.empty()) return false;

  // A fence for the block is enough in that block, or once one for the device has relayed it.
  bool forBlock = false, relayed = sameBlock(other, keyOf(id));
  const auto settles = [&](const Log& log, std::uint32_t entries) {
    ++work_;
    const auto covers = [&](const Log::Entries& all, ThreadKey key, int scope) {
      const auto found = all.find(key);
      if (found == all.end()) return false;
      const auto after = std::ranges::upper_bound(found->second, entries, {}, &Log::Entry::number);
      const Time before = after == found->second.begin() ? 0 : std::prev(after)->before[scope];
      return time < before || before == kEndOfTime;
    };
    const ThreadKey block = other >> kThreadBits;
    if (covers(log.threads, other, kWide) || covers(log.blocks, block, kWide)) return true;
    forBlock =
        forBlock || covers(log.threads, other, kNarrow) || covers(log.blocks, block, kNarrow);
    relayed = relayed || covers(log.relays, block, kWide);
    return forBlock && relayed;
  };
  std::vector<std::pair<const Log*, std::uint32_t>> work;
  for (const Knowledge* knowledge : {&warp.knowledge, &std::as_const(state).knowledge}) {
    for (const auto& [log, known] : *knowledge) {
      const std::uint32_t entries = promised ? known.acquired : known.seen;
      if (settles(*log, entries)) return true;
      work.emplace_back(log, entries);
    }
  }
  std::unordered_map<const Log*, std::uint32_t> searched;
  while (!work.empty()) {
    const auto [log, entries] = work.back();
    work.pop_back();
    if (searched[log] >= entries) continue;
    searched[log] = entries;
    if (settles(*log, entries)) return true;
    work_ += log->inherited.size();
    for (const auto& [next, known] : log->inherited) {
      const auto after = std::upper_bound(known.begin(), known.end(), std::pair(entries, ~0U));
      if (after != known.begin()) work.emplace_back(next, std::prev(after)->second);
    }
  }
  return false;
}

}  // namespace gridstride::device
