#pragma once

#include <array>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "device/checks/thread_clock.h"
#include "device/launch.h"

namespace gridstride::device {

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

  void atMbarrier(const MbarrierEvent& event);
  bool anyMbarrier() const { return anyMbarrier_; }
  Time tick(std::uint64_t block) { return stateOf(block).tick(); }
  // Whether anything at all orders what `other` did at `time` before the lane's next access.
  bool precedes(ThreadKey other, Time time, WarpId warp, int lane);
  // A time before which barriers have ordered all that one warp did before all lanes of another.
  Time settledFor(WarpId other, WarpId warp);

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

  // What arrivals at an mbarrier pass on.
  struct Released {
    ThreadClock clock;
    Knowledge knowledge;
  };
  struct Phases {
    Released arrived, complete;
  };

  struct WarpState {
    LaneClocks clocks;                            // what it has learnt at mbarriers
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
    std::unordered_map<unsigned, WarpClock> arrived;   // by number
    std::unordered_map<unsigned, ThreadClock> learnt;  // by those, at mbarriers
  };

  struct BlockState {
    Time now = 1, barrier = 1;
    Time gathered = 1;  // to other blocks, a partial barrier counts as a whole one
    std::unique_ptr<PartialBarriers> partial;
    bool metCluster = false;
    Times fence{};
    std::vector<WarpState> warps;
    Knowledge knowledge;
    ThreadClock clock;  // what its warps had learnt at mbarriers by its latest barrier
    std::unordered_map<const Mbarrier*, Phases> mbarriers;

    Time tick() { return now = std::min(now + 1, kEndOfTime); }
    WarpState& warp(WarpId id);
    void gather();
  };

  static void learn(Knowledge& knowledge, const Knowledge& more);
  ClusterPhase& openPhaseOf(std::uint64_t block);
  void leaveCluster(std::uint64_t block);
  void release(WarpId warp, LaneMask lanes, Released& released);
  void acquire(WarpId warp, LaneMask lanes, const Released& released);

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
  bool anyMbarrier_ = false;
};

}  // namespace gridstride::device
