#include "device/checks/thread_clock.h"

#include <algorithm>
#include <span>
#include <utility>

namespace gridstride::device {
namespace {

void raiseTimes(std::span<Time> times, std::span<const Time> others) {
  for (std::size_t k = 0; k < others.size(); ++k) times[k] = std::max(times[k], others[k]);
}

}  // namespace

void ThreadClock::OfBlock::raise(std::uint32_t thread, Time time) {
  if (thread >= threads.size()) threads.resize((thread / kWarpSize + 1) * kWarpSize);
  threads[thread] = std::max(threads[thread], time);
}

ThreadClock::OfBlock& ThreadClock::of(ThreadKey thread) {
  for (OfBlock& block : blocks_) {
    if (sameBlock(block.first, thread)) return block;
  }
  return blocks_.emplace_back(OfBlock{thread >> kThreadBits << kThreadBits});
}

void ThreadClock::join(const ThreadClock& other) {
  for (const OfBlock& more : other.blocks_) {
    OfBlock& own = of(more.first);
    own.all = std::max(own.all, more.all);
    raiseTimes(own.warps, more.warps);
    own.threads.resize(std::max(own.threads.size(), more.threads.size()));
    raiseTimes(own.threads, more.threads);
  }
}

bool ThreadClock::covers(ThreadKey thread, Time time) const {
  for (const OfBlock& block : blocks_) {
    if (!sameBlock(block.first, thread)) continue;
    const std::uint32_t rank = thread - block.first;
    const Time before = std::max({block.all, block.warps[rank / kWarpSize],
                                  rank < block.threads.size() ? block.threads[rank] : 0});
    return time < before || before == kEndOfTime;
  }
  return false;
}

void LaneClocks::learn(LaneMask lanes, const ThreadClock& more) {
  for (std::size_t k = 0, known = groups_.size(); k < known && lanes != 0; ++k) {
    const LaneMask others = groups_[k].lanes & ~lanes;
    if (others == groups_[k].lanes) continue;
    if (others != 0) groups_.push_back({others, groups_[k].clock});
    groups_[k].lanes &= lanes;
    groups_[k].clock.join(more);
    lanes &= ~groups_[k].lanes;
  }
  if (lanes != 0) groups_.push_back({lanes, more});
}

void LaneClocks::tell(LaneMask lanes, ThreadClock& clock) const {
  for (const Sharers& group : groups_) {
    if ((group.lanes & lanes) != 0) clock.join(group.clock);
  }
}

void LaneClocks::share(LaneMask lanes) {
  const auto holdsAll = [&](const Sharers& group) { return (lanes & ~group.lanes) == 0; };
  if (groups_.empty() || std::ranges::any_of(groups_, holdsAll)) return;
  ThreadClock all;
  tell(lanes, all);
  for (Sharers& group : groups_) group.lanes &= ~lanes;
  std::erase_if(groups_, [](const Sharers& group) { return group.lanes == 0; });
  groups_.push_back({lanes, std::move(all)});
}

bool LaneClocks::covers(int lane, ThreadKey thread, Time time) const {
  for (const Sharers& group : groups_) {
    if ((group.lanes & laneBit(lane)) != 0) return group.clock.covers(thread, time);
  }
  return false;
}

}  // namespace gridstride::device
