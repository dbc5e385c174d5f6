#pragma once

#include "device/engine/program.h"
#include "device/engine/warp.h"

namespace gridstride::device {

class WorkTally;

// Thrown to end a launch early, once the observers have been told why.
struct Stop {
  Outcome outcome;
};

// Each reading of the clock moves it on, and so does the end of a launch.
inline constexpr std::uint64_t kTicksOfAReading = 1024;

// %tid, for each warp of a block.
std::vector<std::array<Plane, 3>> threadIndicesOf(Dim3 block);

// Puts the launch's arguments where the kernel reads them.
void passArguments(const Kernel& kernel, const Launch& launch);

// One launch while it runs: what its steps can reach, and the order in which its threads run.
//
// A cluster of blocks runs to its end before the next starts, and a warp runs until it must wait.
// Lanes that loop without getting anywhere yield, first to the rest of their warp, then to their
// block, then to other blocks, so that locks and grid-wide barriers make progress as they do on
// hardware.
class Execution {
 public:
  Execution(const Kernel& kernel, const Launch& launch, std::uint64_t clock);

  // Observers hear each event in the order that they were added.
  void add(Observer& observer);
  Outcome run();

  void notify(const Access& access) {
    ++accesses;
    for (Observer* observer : accessObservers_) observer->onAccess(access);
  }
  template <class... Parameters, class... Arguments>
  void notify(void (Observer::*event)(Parameters...), const Arguments&... arguments) {
    for (Observer* observer : observers_) (observer->*event)(arguments...);
  }

  // Null if the address is near no variable or buffer. One from mapa gives the other block's.
  Allocation* allocationAt(Block& block, Address address);
  // The rank in the cluster that mapa has put in an address, if it has.
  std::optional<unsigned> rankIn(Address address) const {
    return isShared(address) ? program.sharedLayout().rankIn(bitsOf(address)) : std::nullopt;
  }
  // The address without that rank, as an Allocation has it.
  Address unmapped(Address address) const {
    return rankIn(address) ? kSharedBegin + (bitsOf(address) & SharedLayout::kOffsetMask) : address;
  }

  // A frame for `lanes`, whose call is on `site`. Ends the launch if a thread has no room for it.
  Frame& enter(Routine& routine, Frame* caller, const Site& site, LaneMask lanes);

  // Called where a launch might otherwise go on for ever: at back edges, calls and new blocks.
  void checkBudget(const Cursor* cursor, const Step* step) {
    if (steps >= nextCheck_) passCheckpoint(cursor, step);
  }

  std::uint64_t readClock();
  void letTimePass(std::uint64_t ticks) { clock_ += ticks; }

  const Kernel& kernel;
  const Launch& launch;
  Program& program;
  const Clusters clusters;

  std::vector<std::array<Plane, 3>> threadIndices;
  Registers exchange{2};          // where lanes put what they shuffle
  Address gridWorkspace{};        // what grid.sync() counts in
  bool watchesRegisters = false;  // see RegisterWatch
  std::uint64_t steps = 0;
  std::uint64_t changes = 0;  // of memory that another thread could be waiting on
  std::uint64_t accesses = 0;
  std::uint64_t flights = 0;
  std::string errorOutput;
  WorkTally* tally = nullptr;  // of a launch that counts

 private:
  enum class Status : std::uint8_t { Done, Polling, Busy, Stuck };

  void runGrid();
  std::unique_ptr<Cluster> startCluster();
  void startBlock(Block& block);
  void endCluster(std::unique_ptr<Cluster> cluster);
  Status runCluster(Cluster& cluster);
  Status runBlock(Block& block);
  void runWarp(Block& block, Warp& warp);
  template <bool Counting>
  void runGroup(Cursor& cursor);
  void passCheckpoint(const Cursor* cursor, const Step* step);

  std::vector<Observer*> observers_, accessObservers_;
  std::vector<StepCounts> stepCounts_;  // by site

  Routine& routine_;
  std::uint64_t clock_;
  std::uint64_t started_ = 0;  // clusters
  std::uint64_t ended_ = 0;    // blocks
  std::unique_ptr<Cluster> spare_;
  std::uint64_t nextCheck_ = 0, lastBlockEnd_ = 0;  // in steps

  // The outermost loop seen since the budget ran out.
  struct Suspect {
    std::uint32_t depth = ~0U;
    Pc end = 0;
    Culprit culprit{};
  } suspect_;
};

// How threads that wait for one another are let go. Threads that have exited are not waited for.
// This lets go the lanes whose whole member masks have arrived; with `force`, all that wait.
void releaseWarpSyncs(Execution& execution, Block& block, Warp& warp, bool force);
// Lets go the threads at every barrier that is complete. False if none is.
bool releaseBarriers(Execution& execution, Block& block);
// The same for a cluster's barrier.
bool releaseClusterBarrier(Execution& execution, Cluster& cluster);
// For a block whose threads all wait and cannot be let go: reports it, and lets some go on.
void breakDeadlock(Execution& execution, Block& block);

// The lanes' test of the barrier, whose answer goes in `result`, ends when they are woken.
void fallAsleep(Cursor& cursor, LaneMask lanes, Mbarrier& barrier, Reg result);
// False if none sleep there.
bool wakeSleepers(Execution& execution, Mbarrier& barrier, bool passing);
// For a cluster that is getting nowhere. False if none of its threads sleep.
bool rouseSleepers(Execution& execution, Cluster& cluster, bool mayHang);

// The group of lanes that is running.
struct Cursor {
  Execution& execution;
  Block& block;
  Warp& warp;
  Frame& frame;
  Registers& registers;
  LaneMask lanes;
  Pc pc;
  Pc stopAt;

  // The one that is running, until it jumps.
  const Step& step() const { return *frame.routine.steps[pc - 1]; }
  const Site& siteOf(const Step& step) const {
    return step.site != nullptr ? *step.site : *frame.site;
  }
  ThreadId threadOf(int lane) const {
    return {block.index, Index3::of(warp.id.firstThread + lane, execution.launch.shape.block)};
  }
  Culprit culprit(const Step& step, int lane) const { return {&siteOf(step), threadOf(lane)}; }

  // Takes lanes out of the running group, which then gives way.
  void leave(LaneMask leaving) {
    lanes &= ~leaving;
    stopAt = 0;
  }
  void park(LaneMask leaving, Pc at, Group::State state) {
    warp.park({&frame, at, leaving, state});
    leave(leaving);
  }

  // A lane's undefined bits in a plane. An unset register is blamed on the first step that uses it.
  UndefinedBits undefinedBits(const Step& step, Reg reg, int lane) const;
  // Reports undefined bits in the planes, and returns the lanes that have any.
  LaneMask require(const Step& step, Planes planes, LaneMask active, Use use) const {
    LaneMask undefined = 0;
    for (unsigned k = 0; k < planes.count; ++k)
      undefined |= registers.undefinedLanes(planes.first + k);
    if ((undefined & active) != 0) notifyUse(step, planes, undefined & active, use);
    return undefined & active;
  }

  void use(const Step& step, const Origin& origin, Use use) const {
    execution.notify(&Observer::onUndefinedUse, origin, siteOf(step), use);
  }

  // Ends the launch. `text` is an assertion's condition.
  [[noreturn]] void crash(const Step& step, int lane, Fault fault,
                          std::string_view text = {}) const;

 private:
  void notifyUse(const Step& step, Planes planes, LaneMask undefined, Use use) const;
};

}  // namespace gridstride::device
