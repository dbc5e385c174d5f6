#include "device/counters/request_cost.h"

#include <algorithm>
#include <array>

namespace gridstride::device {
namespace {

constexpr unsigned kSectorBytes = 32;
constexpr unsigned kBanks = 32;

// The most different words that the lanes ask of one bank. A lane's first word stands for all of
// its words, since it is aligned.
std::uint32_t passesFor(const Access& access, LaneMask lanes) {
  std::array<std::array<std::uint32_t, kWarpSize>, kBanks> words;
  std::array<std::uint8_t, kBanks> counts{};
  std::uint32_t most = 0;
  forEachLane(lanes, [&](int lane) {
    const auto word = static_cast<std::uint32_t>(access.offsets[lane] / 4);
    auto& asked = words[word % kBanks];
    std::uint8_t& count = counts[word % kBanks];
    for (unsigned k = 0; k < count; ++k) {
      if (asked[k] == word) return;
    }
    asked[count++] = word;
    most = std::max<std::uint32_t>(most, count);
  });
  return most;
}

// Offsets that span less than one row of banks cannot meet in one.
bool fitsOneRow(const Access& access) {
  auto least = static_cast<std::uint32_t>(access.offsets[0]), greatest = least;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    least = std::min(least, static_cast<std::uint32_t>(access.offsets[lane]));
    greatest = std::max(greatest, static_cast<std::uint32_t>(access.offsets[lane]));
  }
  return greatest / 4 - least / 4 < kBanks;
}

RequestCost sectorsOfLanes(const Access& access, LaneMask lanes) {
  const std::uint64_t base = bitsOf(access.allocation.base());
  std::array<std::uint64_t, kWarpSize> addresses;
  auto* end = addresses.begin();
  forEachLane(lanes, [&](int lane) { *end++ = base + access.offsets[lane]; });
  if (!std::is_sorted(addresses.begin(), end)) std::sort(addresses.begin(), end);
  std::uint32_t distinct = 1, sectors = 1;
  for (const auto* address = addresses.begin() + 1; address < end; ++address) {
    distinct += address[0] != address[-1] ? 1 : 0;
    sectors += address[0] / kSectorBytes != address[-1] / kSectorBytes ? 1 : 0;
  }
  return {sectors, (distinct * access.bytes + kSectorBytes - 1) / kSectorBytes};
}

}  // namespace

RequestCost sectorsOf(const Access& access) {
  if (access.soleLane() < 0) {
    if (!access.consecutive) return sectorsOfLanes(access, access.lanes);
    const bool shifted = bitsOf(access.allocation.base() + access.offsets[0]) % kSectorBytes != 0;
    return {access.bytes + (shifted ? 1 : 0), access.bytes};
  }
  // The copy engine asks for 128 bytes at a time, which are eight pieces.
  RequestCost cost;
  for (LaneMask eight = 0xff; (access.lanes & eight) != 0; eight <<= 8) {
    const RequestCost part = sectorsOfLanes(access, access.lanes & eight);
    cost = {cost.actual + part.actual, cost.ideal + part.ideal};
  }
  return cost;
}

// A pass delivers 128 bytes, so 8-byte accesses go by half warps and 16-byte ones by quarters.
RequestCost wavefrontsOf(const Access& access) {
  if (access.bytes <= 4 && (access.consecutive || fitsOneRow(access))) return {1, 1};
  const unsigned width = kWarpSize / std::max(1U, access.bytes / 4);
  RequestCost cost;
  for (unsigned first = 0; first < kWarpSize; first += width) {
    const LaneMask lanes = access.lanes & kAllLanes >> (kWarpSize - width) << first;
    cost.actual += passesFor(access, lanes);
    cost.ideal += lanes != 0 ? 1 : 0;
  }
  return cost;
}

}  // namespace gridstride::device
