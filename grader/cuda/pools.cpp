#include "cuda/pools.h"

#include <algorithm>

namespace gridstride::cuda {
namespace {

// As recorded on a card.
constexpr std::uint64_t kPoolChunk = 32 << 20, kPoolAlignment = 512;

std::uint64_t inWhole(std::uint64_t unit, std::uint64_t bytes) {
  return (bytes + unit - 1) / unit * unit;
}

}  // namespace

bool Pool::hasRoomFor(std::uint64_t bytes) const {
  const std::uint64_t most = inWhole(kPoolChunk, mostBytes);
  return most == 0 || bytes <= most - occupied;
}

void Pool::take(std::uint64_t bytes) {
  used += bytes;
  occupied += inWhole(kPoolAlignment, bytes);
  reserved = std::max(reserved, inWhole(kPoolChunk, occupied));
  usedHigh = std::max(usedHigh, used);
  reservedHigh = std::max(reservedHigh, reserved);
}

void Pool::giveBack(std::uint64_t bytes) {
  used -= bytes;
  occupied -= inWhole(kPoolAlignment, bytes);
}

void Pool::trimTo(std::uint64_t keptBytes) {
  reserved = inWhole(kPoolChunk, std::max(occupied, std::min(keptBytes, reserved)));
}

Pool* Pools::find(std::uint64_t handle) {
  const auto found = byHandle.find(handle);
  return found != byHandle.end() ? &found->second : nullptr;
}

void Pools::trimToThresholds() {
  for (auto& [handle, pool] : byHandle) {
    if (handle != protocol::kGraphPool) pool.trimTo(pool.threshold / kPoolChunk * kPoolChunk);
  }
}

}  // namespace gridstride::cuda
