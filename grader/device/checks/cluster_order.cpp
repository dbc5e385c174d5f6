// HappensBefore's part for the barrier of a cluster.
#include <algorithm>

#include "device/checks/happens_before.h"

namespace gridstride::device {

HappensBefore::ClusterPhase& HappensBefore::openPhaseOf(std::uint64_t block) {
  ClusterState& cluster = clusters_[grouping_.firstBlockOf(block)];
  if (!cluster.open) {
    cluster.open = std::make_shared<ClusterPhase>();
    if (cluster.closed) cluster.open->arrivals = cluster.closed->arrivals;
  }
  return *cluster.open;
}

// An arrival that does not release passes on only what a fence before it did.
void HappensBefore::clusterArrive(WarpId id, bool releases) {
  BlockState& state = stateOf(id.block);
  const WarpState& warp = state.warp(id);
  ClusterPhase& phase = openPhaseOf(id.block);
  WarpClock& clock = phase.arrivals[id.block % kDistinctBlocks];
  const Time released = releases ? state.tick() : warp.fence[kWide];
  if (released == 0) return;
  for (Time& time : clock) time = std::max(time, std::min(released, state.barrier));
  Time& own = clock[id.firstThread / kWarpSize];
  own = std::max(own, released);
  for (const Knowledge* knowledge : {&warp.knowledge, &std::as_const(state).knowledge}) {
    work_ += knowledge->size();
    learn(phase.knowledge, *knowledge);
  }
}

// The barrier does not wait for threads that have exited, so their work counts as done.
void HappensBefore::clusterBarrier(std::uint64_t firstBlock) {
  ClusterPhase& phase = openPhaseOf(firstBlock);
  ClusterState& cluster = clusters_[firstBlock];
  for (const std::uint64_t block : cluster.ended) {
    phase.arrivals[block % kDistinctBlocks].fill(kEndOfTime);
  }
  cluster.closed = std::move(cluster.open);
}

void HappensBefore::clusterWait(WarpId id) {
  BlockState& state = stateOf(id.block);
  WarpState& warp = state.warp(id);
  warp.cluster = clusters_[grouping_.firstBlockOf(id.block)].closed;
  state.metCluster = true;
  work_ += warp.cluster->knowledge.size();
  learn(warp.knowledge, warp.cluster->knowledge);
}

void HappensBefore::leaveCluster(std::uint64_t block) {
  if (grouping_.size().count() == 1 && clusters_.empty()) return;
  const std::uint64_t first = grouping_.firstBlockOf(block);
  std::vector<std::uint64_t>& ended = clusters_[first].ended;
  ended.push_back(block);
  if (ended.size() == grouping_.size().count()) clusters_.erase(first);
}

bool HappensBefore::ClusterPhase::covers(ThreadKey other, Time time) const {
  const auto found = arrivals.find(other >> kThreadBits);
  if (found == arrivals.end()) return false;
  const Time before = found->second[other / kWarpSize % kWarpSize];
  return time < before || before == kEndOfTime;
}

}  // namespace gridstride::device
