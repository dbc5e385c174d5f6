#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "cuda/protocol/graphs.h"

namespace gridstride::cuda {

// A memory pool's counters, as a card keeps them. Its memory is the device's own: no address is
// used twice, so that a stale pointer is still found.
struct Pool {
  std::uint64_t used = 0, usedHigh = 0, reserved = 0, reservedHigh = 0;
  std::uint64_t threshold = 0, mostBytes = 0;
  std::array<std::uint64_t, 3> reuse = {1, 1, 1};
  std::uint64_t occupied = 0;  // `used`, with each allocation's padding

  bool hasRoomFor(std::uint64_t bytes) const;
  void take(std::uint64_t bytes);
  void giveBack(std::uint64_t bytes);
  void trimTo(std::uint64_t keptBytes);
};

struct Pools {
  std::map<std::uint64_t, Pool> byHandle = {{protocol::kDefaultPool, {}},
                                            {protocol::kGraphPool, {}}};
  std::uint64_t current = protocol::kDefaultPool, made = 0;

  Pool* find(std::uint64_t handle);  // null once it is destroyed
  void trimToThresholds();           // as they do when the host waits
};

}  // namespace gridstride::cuda
