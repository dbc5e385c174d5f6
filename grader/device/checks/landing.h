#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "device/checks/happens_before.h"

// Who may count on an asynchronous operation's having ended.
namespace gridstride::device {

// Calls each(piece, word) for the words that an access reaches.
template <class Each>
void forEachWordOf(const Access& access, Each each) {
  forEachLane(access.lanes, [&](int piece) {
    const std::uint64_t first = access.offsets[piece];
    for (std::uint64_t word = first / 4; word < (first + access.bytes + 3) / 4; ++word)
      each(piece, word);
  });
}

// A count that only rises, and when each warp of a block saw it: the phases of an mbarrier, or the
// groups of a warpgroup's products.
class Progress {
 public:
  explicit Progress(std::uint64_t block) : block_(block) {}

  void noteSeen(WarpId warp, LaneMask lanes, std::uint32_t count, Time time);
  // The lanes that have themselves seen at least that count.
  LaneMask seenBy(WarpId warp, std::uint32_t count) const;
  // Whether any thread's seeing it is ordered before the lane's next access.
  bool isKnown(HappensBefore& order, std::uint32_t count, WarpId warp, int lane) const;

  // An mbarrier's.
  const Allocation* allocation = nullptr;
  std::uint64_t offset = 0;

 private:
  struct Sighting {
    std::uint32_t count;
    LaneMask lanes;
    Time time;
  };

  // Calls each(new lanes, time) for the first sightings of that count or more.
  template <class Each>
  void forEachFirst(std::size_t warp, std::uint32_t count, Each each) const;

  std::uint64_t block_;
  std::vector<std::vector<Sighting>> byWarp_;
};

// What one instruction does to one allocation. Each of its lanes' parts ends by itself.
struct Landing {
  // Some lanes' parts have ended once `progress` has reached `count`.
  struct Milestone {
    LaneMask lanes;
    std::shared_ptr<const Progress> progress;
    std::uint32_t count;
  };
  struct Span {
    std::uint64_t begin, end;
    int lane;
  };

  // Some lanes of the warp that come after all its parts. It is quick, and may leave some out.
  LaneMask followers(HappensBefore& order, WarpId other);
  // Whether that part ends before the lane's next access.
  bool precedes(HappensBefore& order, int part, WarpId other, int lane);

  WarpId warp;
  LaneMask lanes = 0;
  const Site* site = nullptr;
  const Allocation* allocation = nullptr;
  AccessKind kind = AccessKind::Read;
  Queue queue = Queue::None;
  Time issued = 0;
  bool refills = false;  // it writes where an earlier copy did

  LaneMask committed = 0, awaited = 0;
  std::array<Time, kWarpSize> awaitedAt{};
  Time lastAwaited = 0;
  GroupWait wait;  // the one that it ended at, or else the latest that left it in flight
  std::vector<Milestone> milestones;

  std::uint32_t words = 0;  // of shared memory that it is the latest on; 1 while it has spans
  std::vector<Span> spans;  // of global memory
  std::uint64_t lowest = ~std::uint64_t{0}, highest = 0;

 private:
  // For the warps of the block that has the memory.
  LaneMask* cacheFor(WarpId other);

  std::array<LaneMask, kWarpSize> followers_{};
};

}  // namespace gridstride::device
