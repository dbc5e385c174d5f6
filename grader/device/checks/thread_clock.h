#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "device/observer.h"

namespace gridstride::device {

// A thread of a launch, in 32 bits: its block's rank above its own. Blocks 2^22 apart look alike.
using ThreadKey = std::uint32_t;
inline constexpr unsigned kThreadBits = 10;
inline constexpr std::uint64_t kDistinctBlocks = 1 << (32 - kThreadBits);

constexpr ThreadKey keyOf(WarpId warp) { return warp.block << kThreadBits | warp.firstThread; }
constexpr bool sameBlock(ThreadKey a, ThreadKey b) { return (a ^ b) >> kThreadBits == 0; }
constexpr bool sameWarp(ThreadKey a, ThreadKey b) { return (a ^ b) < kWarpSize; }

// Each block has a clock, which moves on at each of its barriers, __syncwarps, fences and arrivals.
// It stops at kEndOfTime, and from then on the block's own accesses count as ordered.
using Time = std::uint32_t;
inline constexpr unsigned kTimeBits = 18;
inline constexpr Time kEndOfTime = (1U << kTimeBits) - 1;

// A vector clock over the threads of a cluster: for each, the time before which its accesses are
// known. Whole blocks and whole warps need only one time, so most are short.
class ThreadClock {
 public:
  struct OfBlock {
    void raise(std::uint32_t thread, Time time);

    ThreadKey first = 0;
    Time all = 0;
    std::array<Time, kWarpSize> warps{};
    std::vector<Time> threads;
  };

  bool empty() const { return blocks_.empty(); }
  OfBlock& of(ThreadKey thread);
  void join(const ThreadClock& other);
  bool covers(ThreadKey thread, Time time) const;

 private:
  std::vector<OfBlock> blocks_;
};

// A clock for each lane of a warp. Lanes that have waited together share one.
class LaneClocks {
 public:
  bool empty() const { return groups_.empty(); }
  void learn(LaneMask lanes, const ThreadClock& more);
  // Adds what any of the lanes knows to `clock`.
  void tell(LaneMask lanes, ThreadClock& clock) const;
  // The lanes each learn what the others know.
  void share(LaneMask lanes);
  bool covers(int lane, ThreadKey thread, Time time) const;

 private:
  struct Sharers {
    LaneMask lanes = 0;
    ThreadClock clock;
  };
  std::vector<Sharers> groups_;
};

}  // namespace gridstride::device
