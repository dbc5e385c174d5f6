#include "device/textures/texel_cost.h"

#include <algorithm>
#include <array>

namespace gridstride::device {

// A request is of four lanes, or of eight if their coordinates are integers.
TexelCost costOf(const TexelOp& op, const Taps& taps, ops::LaneMask lanes) {
  const int width = op.onSurface() || op.geometry == Geometry::Linear ? 8 : 4;
  TexelCost cost{op.onSurface()};
  for (int first = 0; first < ops::kWarpSize; first += width) {
    const ops::LaneMask request = lanes & ((1U << width) - 1) << first;
    std::array<std::uint32_t, 64> seen;
    auto* end = seen.begin();
    for (const Tap& tap : taps.all()) {
      ops::forEachLane(request & tap.inside, [&](int lane) {
        if (std::find(seen.begin(), end, tap.sectors[lane]) == end) *end++ = tap.sectors[lane];
      });
    }
    cost.requests += request != 0 ? 1 : 0;
    cost.sectors += end - seen.begin();
  }
  return cost;
}

}  // namespace gridstride::device
