#pragma once

#include <map>
#include <memory>
#include <vector>

#include "device/engine/build_policy.h"
#include "device/engine/mbarrier.h"

namespace gridstride::device {

// A step that lanes are at, or inside the call of.
struct Place {
  const Frame* frame;
  Pc pc;

  const Step& step() const { return *frame->routine.steps[pc]; }
  const Site& site() const { return step().site != nullptr ? *step().site : *frame->site; }
};

// Lanes of a warp that are at the same place.
struct Group {
  enum class State : std::uint8_t {
    Ready,
    Yielded,  // it has looped for long, and lets others run
    AtBarrier,
    AtWarpSync,
    AtClusterBarrier,
    Asleep,       // at an mbarrier
    AtWarpgroup,  // it runs wgmma.wait_group again once another warp has got further
  };

  Frame* frame = nullptr;
  Pc pc = 0;  // the next step; a waiting group waits at the one before
  LaneMask lanes = 0;
  State state = State::Ready;

  bool waits() const { return state != State::Ready && state != State::Yielded; }
  Place place() const { return {frame, pc - 1}; }  // of one that waits
};

// Whether `a` runs before `b`. A call must end before its caller's other lanes go on.
bool isBehind(const Group& a, const Group& b);

// Whether two groups wait at the same step, or at copies of it, reached through the same calls.
bool atSamePlace(const Group& a, const Group& b, const BuildPolicy& policy);

// How often each lane has gone round a loop since its block last passed a barrier. They are counted
// only for loops with a way round their barriers.
struct Iterations {
  const Routine* routine = nullptr;
  Pc first = 0, last = 0;  // the loop's steps
  std::array<std::uint32_t, kWarpSize> count{};
};

// Lanes that wait for an mbarrier's phase to complete.
struct Sleep {
  Mbarrier* barrier;
  LaneMask lanes;
  Registers* registers;
  Reg result;  // of their test
  const Site* site;
};

struct WarpProducts;

struct Warp {
  // Adds lanes, which join any that are in the same state at the same place.
  void park(const Group& group);

  // Takes out the ready group that is furthest behind. `stopAt` is where it would catch up with
  // another. False if none is ready.
  bool takeNext(Group& next, Pc& stopAt);

  LaneMask lanesIn(Group::State state) const;
  // Makes those of `lanes` that are in that state ready.
  void wake(Group::State state, LaneMask lanes = kAllLanes);

  WarpId id;
  LaneMask alive = 0;
  std::uint64_t steps = 0;  // that it has run, in a launch that counts
  std::vector<Group> groups;
  std::vector<Iterations> iterations;
  std::shared_ptr<WarpProducts> products;  // of wgmma; see warpgroup.h
  std::vector<Sleep> sleeps;
  bool held = false;  // its other lanes wait for those that sleep, while any other warp can run

  // For telling a loop that waits for another thread from one that works.
  bool polled = false;   // since the last back edge it has read something that others may change
  bool waiting = false;  // it last yielded because it was only polling
  std::uint32_t idleRounds = 0;
  std::uint32_t rounds = 0;
  std::uint64_t changesSeen = 0;

  struct InCluster {
    LaneMask arrived = 0;  // at the cluster's barrier, which has not opened since
    LaneMask mayPass = 0;  // it has, and they have yet to wait
    std::uint64_t accessesAtArrival = 0;
    bool worked = false;  // between its arrival and its wait, or its arrival released nothing
  } inCluster;

  bool missedWorkspace = false;  // it asked for the grid's barrier in a launch that has none
};

struct Cluster;

// A block that has started, and whose cluster has not ended.
struct Block {
  static constexpr unsigned kBarriers = 16;

  std::uint64_t rank = 0;
  Index3 index;
  Cluster* cluster = nullptr;
  std::uint32_t clusterRank = 0;
  bool ended = false;
  std::vector<Warp> warps;
  std::vector<Allocation*> shared;                 // by slot; null until the block uses it
  std::array<std::uint32_t, kBarriers> arrived{};  // threads that passed bar.arrive
  std::map<Address, Mbarrier> mbarriers;
};

// Blocks that start together, and keep their shared memory until the last has ended.
struct Cluster {
  std::uint64_t rank = 0;
  std::vector<std::unique_ptr<Block>> blocks;  // by rank in the cluster

  // Since when its sleeping threads have been woken in vain.
  struct Stall {
    std::uint64_t changes = 0, firstStep = 0;
    std::uint32_t rounds = 0;
  } stall;
};

}  // namespace gridstride::device
