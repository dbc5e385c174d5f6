#pragma once

#include <unordered_map>

#include "device/counters/line_counter.h"
#include "device/engine/work_tally.h"
#include "device/quick/attempt.h"
#include "device/quick/local_memory.h"
#include "device/quick/transfers.h"
#include "device/quick/watched_lines.h"

namespace gridstride::device::quick {

// Makes one thread's accesses, and gives up at any that is out of bounds, misaligned, undefined or
// part of a race. What only all threads together can show is left in globals().
class Accesses {
 public:
  using Regions = std::unordered_map<const Allocation*, Region>;

  explicit Accesses(const Code& code);

  // `registers` hold what the launch's first block has worked out.
  void beginLaunch(Attempt& attempt, const Plane* registers);
  void beginBatch(const Batch& batch) { batch_ = batch; }
  void beginBlock(std::uint64_t block);
  void switchTo(unsigned warp, LocalMemory& locals) {
    ++stint_;
    warp_ = warp;
    locals_ = &locals;
    path_ = counting_ ? tally_.pathOf({block_, warp * kWarpSize}) : nullptr;
  }

  void load(std::size_t access, const Plane* registers, LaneMask lanes, Plane* out);
  void store(std::size_t access, const Plane* registers, LaneMask lanes);
  void update(std::size_t access, const Plane* registers, LaneMask lanes, Plane* out);
  void reachTexels(std::size_t number, const Plane* registers, LaneMask lanes, Plane* out);

  // copies.cpp
  void copyFrom(std::size_t access, const Plane* registers, const Plane& sizes, LaneMask lanes,
                Plane* out);
  void copyTo(std::size_t access, const Plane* registers, const Plane& sizes, LaneMask lanes);
  void commitCopies(LaneMask lanes);
  void awaitCopies(LaneMask lanes, unsigned newest);

  void passBarrier();
  void endBlock();
  void endBatch();
  // However the attempt has ended.
  void endLaunch();

  void watchAs(const Accesses& other);
  void watchAll();
  Regions& globals() { return globals_; }
  LineCounter& counter() { return counter_; }
  WorkTally& tally() { return tally_; }
  WarpPath* path() const { return path_; }  // of the running warp, if it is sampled

 private:
  Spot locate(Port& port, const Plane* registers, LaneMask lanes);
  Pattern& relearn(Port& port, const Plane* registers, LaneMask lanes, std::uint64_t& address);
  void admit(Port& port, std::uint64_t address);
  Region& globalAt(Address address);
  Region& sharedAt(Address address);

  template <AccessKind Kind>
  void check(Port& port, const Spot& spot);
  void skim(Port& port, const Spot& spot);
  template <AccessKind Kind>
  void mark(Port& port, const Spot& spot);
  template <AccessKind Kind>
  void watchGlobal(const Port& port, const Spot& spot);
  template <AccessKind Kind>
  void watchShared(const Port& port, const Spot& spot);
  void requireDefinedShared(const Port& port, const Spot& spot) const;
  void requireNoLocalAddress(const Port& port, const Plane* registers, LaneMask lanes) const;
  void count(Port& port, const Spot& spot);
  void sample(const Port& port, const Spot& spot);
  void takeTurn();
  template <class Value>
  void setCells(const Copy& copy, Value value) const;
  void passCopies();
  void dropCopies();

  const Code& code_;
  unsigned granuleShift_;
  std::vector<Port> ports_;

  Attempt* attempt_ = nullptr;
  bool counting_ = false;
  Batch batch_;
  std::uint64_t block_ = 0;
  Phases phases_;
  unsigned warp_ = 0;
  std::uint64_t stint_ = 0;  // counts the times that a warp has begun to run
  LocalMemory* locals_ = nullptr;

  Regions globals_;
  std::unordered_map<std::size_t, Region> shared_;  // by slot
  std::vector<Region> localRegions_;
  std::vector<Port*> inShared_;  // admitted since the last barrier
  WatchedLines lines_;
  std::vector<Update> waiting_;  // for the turn
  LineCounter counter_;
  std::array<std::vector<Copy>, kWarpSize> copies_;  // by warp
  bool copiesInPhase_ = false;  // some have been in flight since the last barrier
  WorkTally tally_;
  WarpPath* path_ = nullptr;
};

}  // namespace gridstride::device::quick
