// `data-race`: two accesses to the same bytes of shared or global memory, from different threads,
// with nothing to order them, one of them a write. manners.h says which may overlap even so. Nor is
// it a race if threads write one same value, and then read it.
#include <cstring>

#include <unordered_map>

#include "device/checks/check.h"
#include "device/checks/flights.h"
#include "device/checks/manners.h"
#include "device/checks/race_reports.h"
#include "device/checks/race_shadow.h"
#include "device/checks/remote_accesses.h"
#include "device/engine/execution.h"

namespace gridstride::device {
namespace {

// Past this many, every thread counts as one of a shared value's writers.
constexpr std::size_t kMostSameWriters = 1 << 18;

// A log may grow to its allocation's size and this much.
constexpr std::size_t kLeastLogBytes = 512 << 10;

std::uint64_t hashOf(const void* place, ThreadKey thread) {
  return reinterpret_cast<std::uintptr_t>(place) * 0x9e3779b97f4a7c15 + thread / kWarpSize;
}

LaneMask innerLanesOfRuns(const std::uint64_t* offsets) {
  LaneMask repeats = 0;
  for (int lane = 1; lane < kWarpSize; ++lane) {
    repeats |= offsets[lane] == offsets[lane - 1] ? laneBit(lane) : 0;
  }
  return repeats & repeats >> 1;
}

class RaceCheck final : public Check {
 public:
  using Check::Check;

  void onAccess(const Access& access) override;
  void onBlockStart(std::uint64_t block) override {
    if (clustered_) remote_.startBlock(block);
  }
  void onBlockEnd(std::uint64_t block) override {
    if (clustered_) remote_.endBlock(block);
    flights_.endBlock(block);
    order_.endBlock(block);
    manners_.endBlock(block);
    workAtBlockEnd_ = order_.work();
  }
  void onLaunchEnd() override { reports_.conclude(manners_); }
  void onFree(const Allocation& allocation) override;
  void onArrive(WarpId warp, unsigned number) override { order_.arrive(warp, number); }
  void onPartialBarrier(std::uint64_t block, const Site& /*site*/, unsigned number,
                        WarpMask warps) override {
    order_.partialBarrier(block, number, warps);
  }
  void onBarrier(std::uint64_t block, const Site& /*site*/) override { order_.barrier(block); }
  void onClusterArrive(WarpId warp, LaneMask /*lanes*/, bool releases) override {
    order_.clusterArrive(warp, releases);
  }
  void onClusterBarrier(std::uint64_t firstBlock) override { order_.clusterBarrier(firstBlock); }
  void onClusterWait(WarpId warp) override { order_.clusterWait(warp); }
  void onWarpSync(WarpId warp, LaneMask lanes) override { order_.warpSync(warp, lanes); }
  void onFence(WarpId warp, LaneMask lanes, bool blockOnly) override {
    order_.fence(warp, lanes, blockOnly);
  }
  void onCommit(WarpId warp, LaneMask lanes, Queue queue) override {
    flights_.commit(warp, lanes, queue);
  }
  void onAwait(WarpId warp, LaneMask lanes, const GroupWait& wait) override {
    flights_.await(warp, lanes, wait);
  }
  void onProxyFence(WarpId warp) override { flights_.proxyFence(warp); }
  void onMbarrier(const MbarrierEvent& event) override {
    flights_.atMbarrier(event);
    order_.atMbarrier(event);
  }

 private:
  struct Visit;
  // One lane's access to one granule.
  struct Touch {
    int lane;
    std::uint64_t granule;
    RaceShadow::Chunk& chunk;

    std::size_t cell() const { return granule % Cells::kCount; }
  };

  bool isScratchOfGroups(const Allocation& allocation) const;
  RaceShadow& shadowOf(const Allocation& allocation);
  void visitShadow(const Visit& visit);
  void startFlight(const Visit& visit);
  void synchronise(const Access& access, bool publishes);

  bool visitRun(const Visit& visit, Role role);
  void read(const Visit& visit);
  void enterWaitingReads(const Visit& visit);
  void enterRead(const Visit& visit, bool written);
  void write(const Visit& visit, const Touch& touch);
  void update(const Visit& visit, const Touch& touch);
  void checkRead(const Visit& visit, const Touch& touch);
  bool isUnordered(const Visit& visit, const Touch& touch, Role role);

  bool writesSameValue(const Visit& visit, const Touch& touch) const;
  void addSameWriter(const Touch& touch, ThreadKey thread);
  bool isSameWriter(const Touch& touch, ThreadKey thread) const;
  bool isLostUpdate(const Visit& visit, const Touch& touch, Role role) const;
  void checkOverlap(const Visit& visit, const Touch& touch, Role role);
  Race raceOf(const Visit& visit, const Touch& touch, Role role) const;
  void report(const Visit& visit, const Touch& touch, Role role);

  const Clusters clusters_{context_.kernel, shape()};
  const bool clustered_ = clusters_.size().count() > 1;
  HappensBefore order_{clusters_};
  RemoteAccesses remote_{context_.launch, order_, context_.findings};
  FlightReports flightReports_{shape(), context_.findings};
  Flights flights_{order_, flightReports_};
  Manners manners_;
  RaceReports reports_{shape(), context_.findings};
  CellPool pool_{context_.launch.shadowBytes};
  std::unordered_map<const Allocation*, RaceShadow> shadows_;
  std::array<std::pair<const Allocation*, RaceShadow*>, 16> recent_{};
  // The lanes that wrote a granule's shared value, by a hash of the granule and the warp.
  std::unordered_map<std::uint64_t, LaneMask> sameWriters_;
  bool globalAtomics_ = false;
  std::uint64_t workAtBlockEnd_ = 0;
};

// One Access, in the terms of the shadow.
struct RaceCheck::Visit {
  const Access& access;
  RaceShadow& shadow;
  ThreadKey first;  // lane 0
  std::uint32_t stamp;
  std::uint32_t lastSettled;  // the greatest stamp of this block that a barrier has ordered
  std::uint32_t global;  // 1 unless other blocks' cells are only left over, as in a lone block's
                         // shared memory
  Strength strength = Strength::Plain;
  int soleLane = -1;

  unsigned shift() const { return shadow.shift(); }
  unsigned granules() const { return access.bytes >> shift(); }  // for each lane

  // Nonzero unless the remembered access is plainly ordered: it is this thread's, or from before a
  // barrier. Written without branches, to be vectorised.
  std::uint32_t isOpen(ThreadKey thread, std::uint32_t then, ThreadKey me) const {
    const auto near = static_cast<std::uint32_t>(sameBlock(thread, me));
    const std::uint32_t recent = static_cast<std::uint32_t>(then > lastSettled) & (thread != me);
    return (near & recent) | ((near ^ 1) & global & (then != 0));
  }
  // Whether any thread's access of then may yet race: in global memory, with another block.
  bool mayRace(ThreadKey thread, std::uint32_t then) const {
    return global != 0 || (sameBlock(thread, first) && then > lastSettled);
  }
  bool isOpen(const Cells& cells, std::size_t cell, int lane) const {
    return cells && isOpen(cells.thread[cell], cells.stamp[cell], first + lane) != 0;
  }
  void remember(const Cells& cells, std::size_t cell, int lane) const {
    cells.thread[cell] = first + lane;
    cells.stamp[cell] = stamp;
  }

  template <class Each>
  void forEachTouch(LaneMask lanes, Each each) const {
    forEachLane(lanes, [&](int lane) {
      const std::uint64_t start = access.offsets[lane] >> shift();
      for (std::uint64_t granule = start; granule < start + granules(); ++granule) {
        each(Touch{soleLane < 0 ? lane : soleLane, granule, shadow.chunkOf(granule)});
      }
    });
  }
};

RaceShadow& RaceCheck::shadowOf(const Allocation& allocation) {
  auto& [known, shadow] = recent_[hashOf(&allocation, 0) >> 60];
  if (known != &allocation) {
    known = &allocation;
    shadow = &shadows_.try_emplace(&allocation, allocation.size()).first->second;
  }
  return *shadow;
}

void RaceCheck::onFree(const Allocation& allocation) {
  auto shadow = shadows_.extract(&allocation);
  if (shadow) shadow.mapped().release(pool_);
  recent_ = {};
  flights_.forget(allocation);
}

// Cooperative groups' large tiles pass values there, and count on shuffles to keep a warp in step.
bool RaceCheck::isScratchOfGroups(const Allocation& allocation) const {
  const Program* program = context_.kernel.program;
  return allocation.label.name.empty() && allocation.kind() == MemoryKind::Shared &&
         program != nullptr &&
         allocation.base() ==
             kSharedBegin + program->sharedLayout().offsetOf(SharedLayout::reserved());
}

void RaceCheck::onAccess(const Access& access) {
  if (access.allocation.kind() == MemoryKind::Constant) return;
  if (access.ordering == Ordering::Speculative) return;
  if (access.ordering == Ordering::Plain && isScratchOfGroups(access.allocation)) return;
  const bool fenced = access.ordering == Ordering::Volatile && order_.hasFenced(access.warp.block);
  const bool plain = access.ordering == Ordering::Plain && access.terms.intent == Intent::Unknown;
  const Strength strength = plain ? Strength::Plain : strengthOf(access, fenced);
  const std::uint32_t manner = manners_.numberOf(access, strength);
  if (strength == Strength::Tentative) manners_.noteTentative(access, manner);
  if (access.kind == AccessKind::Atomic) manners_.noteAtomic(access);
  flights_.visit(access);
  const bool shared = access.allocation.kind() == MemoryKind::Shared;
  if (shared && clustered_) remote_.note(access);
  const auto [now, barrier] = order_.timesOf(access.warp.block);
  try {
    visitShadow({access, shadowOf(access.allocation), keyOf(access.warp), Stamp::of(now, manner),
                 Stamp::of(barrier, 0) - 1, !shared || clustered_, strength, access.soleLane()});
  } catch (const CellPool::Full&) {
    reports_.addTooMuchMemory(access.site, context_.launch.shadowBytes);
    throw Stop{Outcome::Timeout};
  }
  if (access.ordering != Ordering::Plain && access.terms.flight == nullptr) {
    synchronise(access, isAtomic(strength) && access.kind != AccessKind::Read);
  }
  const Launch& launch = context_.launch;
  if (order_.work() > launch.budget || order_.work() - workAtBlockEnd_ > launch.blockBudget) {
    reports_.addTooMuchOrdering(access.site);
    throw Stop{Outcome::Timeout};
  }
}

void RaceCheck::visitShadow(const Visit& visit) {
  const Access& access = visit.access;
  if (access.terms.flight != nullptr && access.allocation.kind() == MemoryKind::Shared)
    return startFlight(visit);
  if (access.kind == AccessKind::Read) return read(visit);
  enterWaitingReads(visit);
  visit.shadow.fit(access.bytes, pool_);
  visit.shadow.lastWrite = {access.warp.block, Stamp::timeOf(visit.stamp)};
  if (isAtomic(visit.strength)) {
    globalAtomics_ = globalAtomics_ || isGlobal(access.allocation.kind());
    visit.forEachTouch(access.lanes, [&](const Touch& touch) { update(visit, touch); });
  } else if (!visitRun(visit, kWriter)) {
    visit.forEachTouch(access.lanes, [&](const Touch& touch) { write(visit, touch); });
  }
}

// An asynchronous operation must come after the ordinary accesses to its shared memory. Flights
// remembers it from then on, and in their place if it writes.
void RaceCheck::startFlight(const Visit& visit) {
  const Access& access = visit.access;
  const bool reads = access.kind == AccessKind::Read;
  if (reads && visit.shadow.lastWrite.second == 0) return;
  if (!reads) enterWaitingReads(visit);
  visit.shadow.fit(access.bytes, pool_);
  const Time fenced = reads ? flights_.lastProxyFence(access.warp.block) : kEndOfTime;
  visit.forEachTouch(access.lanes, [&](const Touch& touch) {
    for (const Role role : {kWriter, kUpdater, kReader, kLatestReader}) {
      const Cells& cells = touch.chunk[role];
      if (reads && role == kReader) return;
      if (!cells || cells.stamp[touch.cell()] == 0 ||
          (role == kUpdater && access.kind == AccessKind::Atomic))
        continue;
      const std::uint64_t offset = touch.granule << visit.shift();
      if (isUnordered(visit, touch, role)) {
        flightReports_.addEarlyStart(access, offset, raceOf(visit, touch, role));
      } else if (fenced != kEndOfTime && sameBlock(cells.thread[touch.cell()], visit.first) &&
                 Stamp::timeOf(cells.stamp[touch.cell()]) >= fenced) {
        flightReports_.addUnfenced(access, offset, raceOf(visit, touch, role));
      }
      if (access.kind == AccessKind::Write) cells.stamp[touch.cell()] = 0;
    }
  });
}

void RaceCheck::synchronise(const Access& access, bool publishes) {
  const auto addressOf = [&](int lane) {
    // Every block has its shared memory at the same addresses.
    const bool shared = access.allocation.kind() == MemoryKind::Shared;
    return access.allocation.base() + access.offsets[lane] +
           (shared ? access.allocation.owner << 48 : 0);
  };
  if (access.ordering == Ordering::Release)
    order_.fence(access.warp, access.lanes, access.terms.blockScope);
  if (publishes && order_.hasFenced(access.warp.block)) {
    forEachLane(access.lanes,
                [&](int lane) { order_.publish(access.warp, lane, addressOf(lane)); });
  }
  if (access.kind != AccessKind::Write && order_.anyPublished()) {
    // NVIDIA's own examples read what a counter has gathered with no fence after it.
    const bool acquires = access.terms.acquires || access.terms.intent == Intent::Count;
    forEachLane(access.lanes,
                [&](int lane) { order_.takeUp(access.warp, addressOf(lane), acquires); });
  }
}

// The usual access, a whole warp on consecutive granules with nothing open on them, in one go.
bool RaceCheck::visitRun(const Visit& visit, Role role) {
  const std::uint64_t start = visit.access.offsets[0] >> visit.shift();
  const std::size_t first = start % Cells::kCount;
  const unsigned count = kWarpSize * visit.granules(), spread = std::countr_zero(visit.granules());
  if (!visit.access.consecutive || visit.soleLane >= 0 || first + count > Cells::kCount)
    return false;
  RaceShadow::Chunk& chunk = visit.shadow.chunkOf(start);
  const auto openIn = [&](const Cells cells) {
    unsigned open = 0;
    for (unsigned k = 0; cells && k < count; ++k) {
      open += visit.isOpen(cells.thread[first + k], cells.stamp[first + k],
                           visit.first + (k >> spread));
    }
    return open;
  };
  if (openIn(chunk[kWriter]) + openIn(chunk[kUpdater]) != 0) return false;
  const unsigned readers = openIn(chunk[kReader]);
  if (role == kReader && readers == count) {
    role = kLatestReader;
  } else if (readers != 0 || (role == kWriter && openIn(chunk[kLatestReader]) != 0)) {
    return false;
  }
  const Cells cells = visit.shadow.cellsOf(chunk, role, pool_);
  const ThreadKey thread = visit.first;
  const std::uint32_t stamp = visit.stamp;
  for (unsigned k = 0; k < count; ++k) {
    cells.thread[first + k] = thread + (k >> spread);
    cells.stamp[first + k] = stamp;
  }
  return true;
}

void RaceCheck::read(const Visit& visit) {
  const Access& access = visit.access;
  const auto [block, time] = visit.shadow.lastWrite;
  const bool written = time != 0 && visit.mayRace(keyOf({block}), Stamp::of(time, 0));
  if (written || access.allocation.size() >> 32 != 0) return enterRead(visit, written);

  ReadLog& log = visit.shadow.waitingReads;
  if (!log.empty() && !visit.mayRace(log.last().first, log.last().stamp)) log.clear();
  log.add({visit.first, visit.stamp, visit.lastSettled, access.lanes,
           static_cast<std::uint16_t>(access.bytes), access.consecutive,
           static_cast<std::int8_t>(visit.soleLane)},
          access.offsets);
  if (log.bytesHeld() > access.allocation.size() + kLeastLogBytes) enterWaitingReads(visit);
}

void RaceCheck::enterWaitingReads(const Visit& visit) {
  ReadLog& log = visit.shadow.waitingReads;
  if (log.empty()) return;
  if (!visit.mayRace(log.last().first, log.last().stamp)) return log.clear();
  log.drain([&](const ReadLog::Entry& entry, const std::uint64_t* offsets) {
    Access access = visit.access;
    access.bytes = entry.bytes;
    access.lanes = entry.lanes;
    access.offsets = offsets;
    access.consecutive = entry.consecutive;
    enterRead({access, visit.shadow, entry.first, entry.stamp, entry.lastSettled, visit.global,
               Strength::Plain, entry.soleLane},
              false);
  });
}

void RaceCheck::enterRead(const Visit& visit, bool written) {
  visit.shadow.fit(visit.access.bytes, pool_);
  if (visitRun(visit, kReader)) return;
  // Of a run of lanes that read one place, the first and the last are all that is remembered.
  LaneMask lanes = visit.access.lanes;
  if (!written && lanes == kAllLanes) lanes &= ~innerLanesOfRuns(visit.access.offsets);
  visit.forEachTouch(lanes, [&](const Touch& touch) {
    if (written) checkRead(visit, touch);
    const bool second = visit.isOpen(touch.chunk[kReader], touch.cell(), touch.lane);
    visit.remember(visit.shadow.cellsOf(touch.chunk, second ? kLatestReader : kReader, pool_),
                   touch.cell(), touch.lane);
  });
}

// With a caution, if only an atomic that no fence follows has ordered a plain access.
bool RaceCheck::isUnordered(const Visit& visit, const Touch& touch, Role role) {
  const Cells& cells = touch.chunk[role];
  if (!visit.isOpen(cells, touch.cell(), touch.lane)) return false;
  const auto orders = [&](bool promised) {
    return order_.orders(cells.thread[touch.cell()], Stamp::timeOf(cells.stamp[touch.cell()]),
                         visit.access.warp, touch.lane, promised);
  };
  const bool plain = visit.strength == Strength::Plain && order_.anyPublished();
  if (orders(plain)) return false;
  if (!plain || !orders(false)) return true;
  reports_.addUnacquired(visit.access.allocation, touch.granule << visit.shift(),
                         raceOf(visit, touch, role));
  return false;
}

// Between this access and the remembered one, of which one only reads or both are atomics.
void RaceCheck::checkOverlap(const Visit& visit, const Touch& touch, Role role) {
  const Cells& cells = touch.chunk[role];
  if (!visit.isOpen(cells, touch.cell(), touch.lane)) return;
  std::uint32_t reader = Stamp::mannerOf(visit.stamp),
                writer = Stamp::mannerOf(cells.stamp[touch.cell()]);
  if (role == kReader || role == kLatestReader) std::swap(reader, writer);
  const Overlap overlap = overlapOf(manners_[reader].strength, manners_[writer].strength,
                                    sameBlock(cells.thread[touch.cell()], visit.first));
  const bool tentative = overlap == Overlap::AllowedBeforeOwnAtomic;
  if (overlap == Overlap::Allowed || (tentative && manners_[reader].ledToSameWord)) return;
  if (!isUnordered(visit, touch, role)) return;
  if (!tentative) return report(visit, touch, role);
  reports_.addUnlessOwnAtomic(reader, visit.access.allocation, touch.granule << visit.shift(),
                              raceOf(visit, touch, role));
}

void RaceCheck::checkRead(const Visit& visit, const Touch& touch) {
  if (visit.isOpen(touch.chunk[kWriter], touch.cell(), touch.lane) &&
      !isSameWriter(touch, visit.first + touch.lane)) {
    checkOverlap(visit, touch, kWriter);
  }
  if (touch.chunk[kUpdater]) checkOverlap(visit, touch, kUpdater);
}

void RaceCheck::write(const Visit& visit, const Touch& touch) {
  const Cells writers = visit.shadow.cellsOf(touch.chunk, kWriter, pool_);
  const std::size_t cell = touch.cell();
  const bool contested = isUnordered(visit, touch, kWriter);
  const bool again =
      (writers.stamp[cell] & Stamp::kShared) != 0 && writers.stamp[cell] > visit.lastSettled;
  const bool same =
      (contested || again) && visit.access.values != nullptr && writesSameValue(visit, touch);
  if (same) {
    writers.stamp[cell] |= Stamp::kShared;
    addSameWriter(touch, writers.thread[cell]);
    addSameWriter(touch, visit.first + touch.lane);
  } else if (contested) {
    report(visit, touch, kWriter);
  }
  for (const Role role : {kReader, kLatestReader}) {
    if (touch.chunk[role] && !(same && isSameWriter(touch, touch.chunk[role].thread[cell]))) {
      checkOverlap(visit, touch, role);
    }
  }
  if (isUnordered(visit, touch, kUpdater)) report(visit, touch, kUpdater);
  visit.remember(writers, cell, touch.lane);
  if (same) writers.stamp[cell] |= Stamp::kShared;
  // With no barrier to settle it, the first reader would otherwise keep its place for good.
  if (order_.anyMbarrier() && !contested && touch.chunk[kReader])
    touch.chunk[kReader].stamp[cell] = 0;
}

void RaceCheck::update(const Visit& visit, const Touch& touch) {
  if (isUnordered(visit, touch, kWriter)) report(visit, touch, kWriter);
  for (const Role role : {kReader, kLatestReader, kUpdater}) {
    if (touch.chunk[role] && (role != kUpdater || manners_.anyOfBlockScope()))
      checkOverlap(visit, touch, role);
  }
  // Atomics on one word happen in one order, so the thread that made the latest comes after all.
  visit.remember(visit.shadow.cellsOf(touch.chunk, kUpdater, pool_), touch.cell(), touch.lane);
}

// Memory has not changed yet, so the last writer's value is there unless it is a lane of this
// store.
bool RaceCheck::writesSameValue(const Visit& visit, const Touch& touch) const {
  const Access& access = visit.access;
  const std::uint64_t offset = touch.granule << visit.shift(), size = 1U << visit.shift();
  const std::uint64_t within = offset - access.offsets[touch.lane];
  const auto valueOf = [&](int lane) {
    return access.values[within / 4]->lane[lane] >> within % 4 * 8;
  };
  const ThreadKey thread = touch.chunk[kWriter].thread[touch.cell()];
  const int lane = thread % kWarpSize;
  std::uint32_t old = 0;
  if (sameWarp(thread, visit.first) && lane < touch.lane && (access.lanes & laneBit(lane)) != 0 &&
      access.offsets[lane] == access.offsets[touch.lane]) {
    old = valueOf(lane);
  } else {
    std::memcpy(&old, &access.allocation.bytes()[offset], size);
  }
  return (old ^ valueOf(touch.lane)) << (32 - 8 * size) == 0;
}

void RaceCheck::addSameWriter(const Touch& touch, ThreadKey thread) {
  if (sameWriters_.size() == kMostSameWriters) return;
  sameWriters_[hashOf(&touch.chunk[kWriter].thread[touch.cell()], thread)] |=
      laneBit(thread % kWarpSize);
}

bool RaceCheck::isSameWriter(const Touch& touch, ThreadKey thread) const {
  if ((touch.chunk[kWriter].stamp[touch.cell()] & Stamp::kShared) == 0) return false;
  if (sameWriters_.size() == kMostSameWriters) return true;
  const auto found = sameWriters_.find(hashOf(&touch.chunk[kWriter].thread[touch.cell()], thread));
  return found != sameWriters_.end() && (found->second & laneBit(thread % kWarpSize)) != 0;
}

// As in `sum += x`: this store follows its own load, and the other thread stores there too.
bool RaceCheck::isLostUpdate(const Visit& visit, const Touch& touch, Role role) const {
  const Access& access = visit.access;
  const auto readHere = [&](Role reader) {
    const Cells& readers = touch.chunk[reader];
    return readers && readers.thread[touch.cell()] == visit.first + touch.lane &&
           Stamp::timeOf(readers.stamp[touch.cell()]) == Stamp::timeOf(visit.stamp) &&
           manners_[Stamp::mannerOf(readers.stamp[touch.cell()])].site == access.site.id;
  };
  const ThreadKey other = touch.chunk[role].thread[touch.cell()];
  const int otherLane = other % kWarpSize;
  const bool storesToo =
      role == kWriter ||
      (sameWarp(other, visit.first) && (access.lanes & laneBit(otherLane)) != 0 &&
       access.offsets[otherLane] == access.offsets[touch.lane]);
  return access.kind == AccessKind::Write && storesToo &&
         (readHere(kReader) || readHere(kLatestReader));
}

Race RaceCheck::raceOf(const Visit& visit, const Touch& touch, Role role) const {
  const Access& access = visit.access;
  const ThreadKey thread = touch.chunk[role].thread[touch.cell()];
  const Manners::Manner& other = manners_[Stamp::mannerOf(touch.chunk[role].stamp[touch.cell()])];
  const AccessKind otherKind = role == kWriter    ? AccessKind::Write
                               : role == kUpdater ? AccessKind::Atomic
                                                  : AccessKind::Read;
  return {{visit.first + touch.lane, access.kind, access.site},
          {thread, otherKind, context_.sites[other.site]},
          access.site.id == other.site && isLostUpdate(visit, touch, role),
          isAtomic(visit.strength) && isAtomic(other.strength),
          globalAtomics_};
}

void RaceCheck::report(const Visit& visit, const Touch& touch, Role role) {
  reports_.addRace(visit.access.allocation, touch.granule << visit.shift(),
                   raceOf(visit, touch, role));
}

const Registered<RaceCheck> kRace("race");

}  // namespace
}  // namespace gridstride::device
