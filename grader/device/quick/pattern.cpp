#include "device/quick/pattern.h"

#include <algorithm>
#include <utility>

namespace gridstride::device::quick {

bool Pattern::learn(const AccessCode& access, const Plane* registers, LaneMask active,
                    std::uint64_t& address) {
  if (active != std::exchange(lanes, 0)) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      active_.lane[lane] = (active & kLaneBits[lane]) != 0 ? ~0U : 0U;
    }
    firstLane_ = std::countr_zero(active);
  }
  costsKnown_ = 0;
  Plane sums{};
  __uint128_t span = 0;
  Index* known = indices_.data();
  for (const Term& term : access.varying) {
    const Plane& index = registers[term.slot];
    const std::uint32_t own = index.lane[firstLane_], biased = own ^ term.bias;
    const auto factor = static_cast<std::uint32_t>(term.factor);
    std::uint32_t low = biased, high = biased;
    Plane steps;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      steps.lane[lane] = (index.lane[lane] - own) & active_.lane[lane];
      low = std::min(low, biased + steps.lane[lane]);
      high = std::max(high, biased + steps.lane[lane]);
      sums.lane[lane] += steps.lane[lane] * factor;
    }
    *known++ = {steps, biased - low, ~(high - low)};
    span += __uint128_t{high - low} * std::min(term.factor, 0 - term.factor);
    address += biased * term.factor;
  }
  std::int32_t lowest = 0, highest = 0, bits = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const std::int32_t offset = offsets[lane] = static_cast<std::int32_t>(sums.lane[lane]);
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset);
    bits |= offset;
  }
  const unsigned bytes = access.transfer->bytes;
  if (span >> 31 != 0 || (bits & (bytes - 1)) != 0) return false;
  least = lowest;
  most = highest;
  lanes = active;
  findRuns(bytes);
  return true;
}

void Pattern::findRuns(unsigned bytes) {
  constexpr int kHalf = kWarpSize / 2;
  std::array<std::uint32_t, kWarpSize> before{};
  std::copy(offsets.begin(), offsets.end() - 1, before.begin() + 1);
  LaneMask next = 0, same = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const std::uint32_t step = offsets[lane] - before[lane];
    next |= kLaneBits[lane] & (0U - (step == bytes));
    same |= kLaneBits[lane] & (0U - (step == 0));
  }
  std::int32_t halvesDiffer = 0;
  for (int lane = 0; lane < kHalf; ++lane) halvesDiffer |= offsets[lane] ^ offsets[lane + kHalf];

  follows = next & lanes & lanes << 1;
  repeats = same & lanes & lanes << 1;
  echoes = repeats & ~(follows >> 1);
  if (lanes == kAllLanes && halvesDiffer == 0) echoes |= kAllLanes << kHalf & ~follows;
  constexpr LaneMask kFirstOfEight = 0x01010101;
  shape = (follows | kFirstOfEight) == kAllLanes   ? Shape::Rows
          : (repeats | kFirstOfEight) == kAllLanes ? Shape::Words
                                                   : Shape::Scattered;
}

void Pattern::addCost(unsigned key, const Allocation& allocation, std::uint64_t offset,
                      const AccessCode& access) {
  std::array<std::uint64_t, kWarpSize> all;
  for (int lane = 0; lane < kWarpSize; ++lane) all[lane] = offset + offsets[lane];
  const RequestCost cost = costOf({.site = *access.site,
                                   .allocation = allocation,
                                   .bytes = access.transfer->bytes,
                                   .lanes = lanes,
                                   .offsets = all.data(),
                                   .consecutive = follows == kAllLanes << 1});
  costs_[key] = {static_cast<std::uint8_t>(cost.actual), static_cast<std::uint8_t>(cost.ideal)};
  costsKnown_ |= std::uint64_t{1} << key;
}

std::int64_t Pattern::stride() const {
  const LaneMask others = lanes & (lanes - 1);
  return others != 0 ? offsets[std::countr_zero(others)] : 0;
}

}  // namespace gridstride::device::quick
