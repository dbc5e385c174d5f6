#pragma once

#include <array>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "device/launch.h"

namespace gridstride::device {

// A thread of a launch, in 32 bits: its block's rank above its own. Blocks 2^22 apart look alike.
using ThreadKey = std::uint32_t;
inline constexpr unsigned kThreadBits = 10;
inline constexpr std::uint64_t kDistinctBlocks = 1 << (32 - kThreadBits);

constexpr ThreadKey keyOf(WarpId warp) { return warp.block << kThreadBits | warp.firstThread; }
constexpr bool sameBlock(ThreadKey a, ThreadKey b) { return (a ^ b) >> kThreadBits == 0; }
constexpr bool sameWarp(ThreadKey a, ThreadKey b) { return (a ^ b) < kWarpSize; }

// Each block has a clock, which moves on at each of its barriers, __syncwarps and fences. It stops
// at kEndOfTime, and from then on the block's own accesses count as ordered.
using Time = std::uint32_t;
inline constexpr unsigned kTimeBits = 18;
inline constexpr Time kEndOfTime = (1U << kTimeBits) - 1;

// Which earlier accesses of a launch are ordered before a thread's next one.
//
// Barriers and __syncwarp need only a time. An atomic after a fence publishes what its thread has
// done or seen to the atomic's address, and a later atomic or volatile read there takes it up. An
// address keeps a log of what was published, so taking it up costs one number: how much of the log.
class HappensBefore {
 public:
  explicit HappensBefore(const Clusters& grouping) : grouping_(grouping) {}

  void endBlock(std::uint64_t block);
  void barrier(std::uint64_t block);
  void arrive(WarpId warp, unsigned number);
  void partialBarrier(std::uint64_t block, unsigned number, WarpMask warps);
  void warpSync(WarpId warp, LaneMask lanes);
  void fence(WarpId warp, LaneMask lanes, bool blockOnly);
  void publish(WarpId warp, int lane, Address address);
  // Unless it `acquires`, what it takes up is promised only after its next fence.
  void takeUp(WarpId warp, Address address, bool acquires);

  void clusterArrive(WarpId warp, bool releases);
  void clusterBarrier(std::uint64_t firstBlock);
  void clusterWait(WarpId warp);
  bool hasMetCluster(std::uint64_t block) { return stateOf(block).metCluster; }

  // The block's time, and the time before which all its accesses are ordered.
  std::pair<Time, Time> timesOf(std::uint64_t block) {
    const BlockState& state = stateOf(block);
    return {state.now, state.now == kEndOfTime ? kEndOfTime + 1 : state.barrier};
  }
  bool hasFenced(std::uint64_t block) { return stateOf(block).fence[kNarrow] != 0; }
  // How many entries of logs it has gone through. Fences beside atomics on many words make that
  // grow far faster than the launch's steps.
  std::uint64_t work() const { return work_; }
  bool anyPublished() const { return !logs_.empty(); }

  // Whether what `other` did at `time` is ordered before the lane's next access by a __syncwarp, a
  // partial barrier or atomics. Unless it must be `promised`, an atomic needs no fence after it.
  bool orders(ThreadKey other, Time time, WarpId warp, int lane, bool promised);

 private:
  // A fence orders for its own block (narrow) and, unless it is __threadfence_block, for all
  // (wide).
  static constexpr int kNarrow = 0, kWide = 1;
  using Times = std::array<Time, 2>;

  struct Log;
  // How many of a log's entries have been taken up, and how many of those acquired.
  struct Known {
    std::uint32_t seen = 0, acquired = 0;
  };
  using Knowledge = std::unordered_map<const Log*, Known>;

  struct Log {
    struct Entry {
      std::uint32_t number;
      Times before;  // accesses before these times are published
    };
    using Entries = std::unordered_map<ThreadKey, std::vector<Entry>>;
    std::uint32_t entries = 0;
    Entries threads, blocks;
    Entries relays;  // by block: the fences of its publishers that had taken something up
    // What the publishers knew of other logs: pairs of an entry here and a length there.
    std::unordered_map<const Log*, std::vector<std::pair<std::uint32_t, std::uint32_t>>> inherited;
  };

  // For each warp of a block, the time before which its accesses are known.
  using WarpClock = std::array<Time, kWarpSize>;

  // What one opening of a cluster's barrier passes on.
  struct ClusterPhase {
    std::map<ThreadKey, WarpClock> arrivals;  // by block
    Knowledge knowledge;
    bool covers(ThreadKey other, Time time) const;
  };
  struct ClusterState {
    std::shared_ptr<ClusterPhase> open, closed;
    std::vector<std::uint64_t> ended;
  };

  struct WarpState {
    std::shared_ptr<const ClusterPhase> cluster;  // the latest that it has waited for
    Time wholeSync = 0;
    // synced[a][b]: lane a has seen what lane b did before this time. Only for partial masks.
    std::unique_ptr<std::array<std::array<Time, kWarpSize>, kWarpSize>> synced;
    Times fence{};
    std::unique_ptr<std::array<Times, kWarpSize>> laneFences;
    Knowledge knowledge;

    Time syncedWith(int lane, int other) const {
      return std::max(wholeSync, synced ? (*synced)[lane][other] : 0);
    }
  };

  struct PartialBarriers {
    std::array<WarpClock, kWarpSize> ofWarp{};
    std::unordered_map<unsigned, WarpClock> arrived;  // by number
  };

  struct BlockState {
    Time now = 1, barrier = 1;
    Time gathered = 1;  // to other blocks, a partial barrier counts as a whole one
    std::unique_ptr<PartialBarriers> partial;
    bool metCluster = false;
    Times fence{};
    std::vector<WarpState> warps;
    Knowledge knowledge;

    Time tick() { return now = std::min(now + 1, kEndOfTime); }
    WarpState& warp(WarpId id);
    void gather();
  };

  static void learn(Knowledge& knowledge, const Knowledge& more);
  ClusterPhase& openPhaseOf(std::uint64_t block);
  void leaveCluster(std::uint64_t block);

  BlockState& stateOf(std::uint64_t block) {
    if (current_ == nullptr || block != currentRank_) {
      current_ = &blocks_[block];
      currentRank_ = block;
    }
    return *current_;
  }

  Clusters grouping_;
  std::unordered_map<std::uint64_t, ClusterState> clusters_;  // by first block
  std::unordered_map<std::uint64_t, BlockState> blocks_;
  BlockState* current_ = nullptr;
  std::uint64_t currentRank_ = 0;
  std::unordered_map<Address, Log> logs_;
  std::uint64_t work_ = 0;
};

}  // namespace gridstride::device
