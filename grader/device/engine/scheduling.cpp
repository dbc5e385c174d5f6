// The order in which a launch's clusters, blocks and warps run.
#include <algorithm>
#include <utility>

#include "base/target.h"
#include "device/engine/execution.h"
#include "device/engine/warpgroup.h"
#include "device/engine/work_tally.h"

namespace gridstride::device {
namespace {

// After so many, other clusters get a turn: this one may be polling between its barriers.
constexpr std::uint32_t kTurnsOfACluster = 1 << 12;

// The one that holds up the others: not all its threads are at the cluster's barrier.
Block& stuckBlockOf(Cluster& cluster) {
  const auto holdsUp = [](const Warp& warp) { return (warp.alive & ~warp.inCluster.arrived) != 0; };
  return **std::ranges::find_if(cluster.blocks, [&](const auto& block) {
    return std::ranges::any_of(block->warps, holdsUp);
  });
}

WorkTally::Steps stepsOfWarps(const Block& block) {
  WorkTally::Steps steps;
  for (const Warp& warp : block.warps) steps.add(warp.steps);
  return steps;
}

}  // namespace

void Execution::runGrid() {
  const std::uint64_t count = clusters.grid().count();
  const std::uint64_t shared = kernel.staticSharedBytes + launch.shape.dynamicSharedBytes;
  const std::uint64_t room = kTarget.residentClusters(
      clusters.size().count(),
      std::max<std::uint64_t>(1, kTarget.residentBlocks(launch.shape.block.count(), shared)));
  std::vector<std::unique_ptr<Cluster>> resident;
  while (started_ < count || !resident.empty()) {
    for (std::unique_ptr<Cluster>& cluster : resident) {
      if (runCluster(*cluster) == Status::Done) endCluster(std::move(cluster));
    }
    std::erase(resident, nullptr);
    while (started_ < count && resident.size() < room) {
      std::unique_ptr<Cluster> cluster = startCluster();
      const Status status = runCluster(*cluster);
      if (status == Status::Done) {
        endCluster(std::move(cluster));
        continue;
      }
      resident.push_back(std::move(cluster));
      if (status == Status::Busy) break;
    }
  }
}

std::unique_ptr<Cluster> Execution::startCluster() {
  checkBudget(nullptr, nullptr);
  std::unique_ptr<Cluster> cluster = spare_ ? std::move(spare_) : std::make_unique<Cluster>();
  cluster->rank = started_++;
  cluster->stall = {};
  for (std::uint32_t rank = 0; rank < clusters.size().count(); ++rank) {
    if (rank == cluster->blocks.size()) {
      cluster->blocks.push_back(
          std::make_unique<Block>(Block{.cluster = cluster.get(), .clusterRank = rank}));
    }
    startBlock(*cluster->blocks[rank]);
  }
  return cluster;
}

void Execution::startBlock(Block& block) {
  block.rank = clusters.blockOf(block.cluster->rank, block.clusterRank);
  block.index = Index3::of(block.rank, launch.shape.grid);
  block.ended = false;
  block.arrived = {};
  block.mbarriers.clear();
  block.shared.assign(program.sharedLayout().slots(), nullptr);
  block.warps.resize(threadIndices.size());
  std::uint32_t first = 0;
  for (Warp& warp : block.warps) {
    const std::uint64_t threads = launch.shape.block.count() - first;
    warp.id = {block.rank, std::exchange(first, first + kWarpSize)};
    warp.alive = threads >= kWarpSize ? kAllLanes : laneBit(threads) - 1;
    warp.park({nullptr, 0, warp.alive});
    warp.iterations.clear();
    warp.products.reset();
    warp.inCluster = {};
    warp.steps = 0;
  }
  notify(&Observer::onBlockStart, block.rank);
}

void Execution::endCluster(std::unique_ptr<Cluster> cluster) {
  for (const auto& block : cluster->blocks) {
    for (std::size_t slot = 0; slot < block->shared.size(); ++slot) {
      if (block->shared[slot] == nullptr) continue;
      if (cluster->blocks.size() > 1) notify(&Observer::onFree, *block->shared[slot]);
      program.releaseShared(slot, *block->shared[slot]);
    }
  }
  lastBlockEnd_ = steps;
  spare_ = std::move(cluster);
}

// Blocks that poll may be waiting for one another, so they give way only once nothing changes.
Execution::Status Execution::runCluster(Cluster& cluster) {
  for (std::uint32_t turn = 1; turn < kTurnsOfACluster; ++turn) {
    const std::uint64_t stepsBefore = steps, changesBefore = changes;
    bool alive = false, polling = false, busy = false;
    for (const auto& block : cluster.blocks) {
      if (block->ended) continue;
      const Status status = runBlock(*block);
      polling = polling || status == Status::Polling;
      busy = busy || status == Status::Busy;
      block->ended = status == Status::Done;
      alive = alive || !block->ended;
      if (!block->ended) continue;
      notify(&Observer::onBlockEnd, block->rank);
      if (tally != nullptr) tally->addBlock(stepsOfWarps(*block));
      ++ended_;
    }
    if (!alive) return Status::Done;
    if (releaseClusterBarrier(*this, cluster)) continue;
    const bool helped = cluster.blocks.size() > 1 && changes != changesBefore;
    if (polling && changes == changesBefore) rouseSleepers(*this, cluster, false);
    if (polling && !helped) return Status::Polling;
    if (busy) return Status::Busy;
    if (steps != stepsBefore) continue;
    if (rouseSleepers(*this, cluster, true)) {
      turn = 0;  // if it hangs, so would the clusters after it
    } else if (!abandonWarpgroups(*this, cluster)) {
      breakDeadlock(*this, stuckBlockOf(cluster));
    }
  }
  return Status::Busy;
}

Execution::Status Execution::runBlock(Block& block) {
  for (std::uint32_t turn = 1;; ++turn) {
    bool alive = false, yielded = false, polling = false;
    for (Warp& warp : block.warps) {
      if (warp.alive == 0) continue;
      runWarp(block, warp);
      alive = alive || warp.alive != 0;
      if (warp.lanesIn(Group::State::Yielded) == 0) continue;
      warp.wake(Group::State::Yielded);
      yielded = true;
      polling = polling || warp.waiting;
    }
    if (!alive) return Status::Done;
    const bool released = releaseBarriers(*this, block);
    if (yielded) return polling ? Status::Polling : Status::Busy;
    if (!released) return Status::Stuck;
    if (turn % (1 << 12) == 0) return Status::Busy;  // it may be polling between its barriers
  }
}

}  // namespace gridstride::device
