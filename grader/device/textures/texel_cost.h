#pragma once

#include <cstdint>

#include "device/textures/taps.h"

namespace gridstride::device {

// As Nsight Compute counts them in the texture pipe.
struct TexelCost {
  bool surface = false;
  std::uint32_t requests = 0, sectors = 0;
};

TexelCost costOf(const TexelOp& op, const Taps& taps, ops::LaneMask lanes);

}  // namespace gridstride::device
