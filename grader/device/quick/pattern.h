#pragma once

#include <array>
#include <bit>

#include "device/counters/request_cost.h"
#include "device/quick/code.h"

namespace gridstride::device::quick {

// Where the lanes of an access lie, counted from the first of them. One instruction nearly always
// has the same pattern, whatever the shape of its block, so all that follows from the pattern is
// worked out once, and only the first lane's address each time.
class Pattern {
 public:
  // Whether the lanes have this pattern now. If so, it adds the first one's terms to `address`.
  [[gnu::always_inline]] bool fits(const AccessCode& access, const Plane* registers,
                                   LaneMask active, std::uint64_t& address) const {
    if (active != lanes) return false;
    std::uint32_t differences = 0;
    std::uint64_t sum = address;
    const Index* known = indices_.data();
    for (const Term& term : access.varying) {
      const Plane& index = registers[term.slot];
      const std::uint32_t own = index.lane[firstLane_], biased = own ^ term.bias;
      for (int lane = 0; lane < kWarpSize; ++lane) {
        differences |= ((index.lane[lane] - own) & active_.lane[lane]) ^ known->steps.lane[lane];
      }
      differences |= biased - known->lowest > known->range;
      sum += biased * term.factor;
      ++known;
    }
    if (differences == 0) address = sum;
    return differences == 0;
  }

  // The same, for the pattern that it takes from the lanes. False if they lie 2 GiB apart, or are
  // not aligned alike.
  bool learn(const AccessCode& access, const Plane* registers, LaneMask active,
             std::uint64_t& address);

  // Calls each(lane, count, offset) for the runs of lanes in which each follows the one before.
  // Lanes in `left` are left out, and must not follow another.
  template <class Each>
  [[gnu::always_inline]] void forEachRun(LaneMask left, Each each) const {
    forEachLane(lanes & ~follows & ~left, [&](int lane) {
      each(lane, 1 + std::countr_one(follows >> lane >> 1), offsets[lane]);
    });
  }

  // Of an access to that allocation, whose first lane is at `offset`.
  RequestCost costAt(const Allocation& allocation, std::uint64_t offset, const AccessCode& access) {
    const bool shared = allocation.kind() == MemoryKind::Shared;
    const unsigned key = (bitsOf(allocation.base()) + offset) % 32 + (shared ? 32 : 0);
    if ((costsKnown_ >> key & 1) == 0) addCost(key, allocation, offset, access);
    return {costs_[key][0], costs_[key][1]};
  }
  // From the first lane to the second.
  std::int64_t stride() const;

  // Of each lane, in bytes. Lanes that take no part have the first one's.
  alignas(32) std::array<std::int32_t, kWarpSize> offsets{};
  std::int64_t least = 0, most = 0;
  LaneMask lanes = 0;
  LaneMask follows = 0;  // lanes that begin where the one before ends
  LaneMask repeats = 0;  // lanes that are where the one before is
  LaneMask echoes = 0;   // lanes that begin no run that an earlier one has not
  enum class Shape : std::uint8_t {
    Scattered,
    Rows,   // each eight lanes follow one another
    Words,  // each eight lanes are at one place
  } shape = Shape::Scattered;

 private:
  struct Index {
    Plane steps{};  // from the first lane's
    // The first lane's values with which no other lane's wraps round.
    std::uint32_t lowest = 0, range = 0;
  };

  void findRuns(unsigned bytes);
  void addCost(unsigned key, const Allocation& allocation, std::uint64_t offset,
               const AccessCode& access);

  int firstLane_ = 0;
  Plane active_{};
  std::array<Index, kMostTerms> indices_;
  std::uint64_t costsKnown_ = 0;
  std::array<std::array<std::uint8_t, 2>, 64> costs_{};  // by space, and place in a sector
};

}  // namespace gridstride::device::quick
