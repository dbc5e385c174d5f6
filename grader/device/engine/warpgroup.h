#pragma once

#include <array>
#include <cstdint>
#include <deque>

#include "device/engine/register_watch.h"

namespace gridstride::device {

// One warp's part in its warpgroup's wgmma. Products are numbered from 1.
struct WarpProducts {
  using Descriptors = std::array<std::uint64_t, 2>;

  std::uint64_t started = 0, committed = 0;
  std::deque<std::uint64_t> groups;  // the last product of each that has not been waited for
  std::array<Descriptors, 64> descriptors{};  // of the latest, round and round
  const Site* site = nullptr;                 // of the very latest
  const ptx::Instruction* instruction = nullptr;
  bool alone = false;  // it has given up on the other warps
  RegisterWatch registers;
};

WarpProducts& productsOf(Warp& warp);

// For a cluster whose threads all wait: reports the warps that wait for the rest of their
// warpgroup, and lets them go on. False if none does.
bool abandonWarpgroups(Execution& execution, Cluster& cluster);

}  // namespace gridstride::device
