#pragma once

#include <optional>

#include "base/architecture.h"
#include "base/message.h"
#include "cuda/gpu/driver.h"
#include "toolchain/toolkit.h"

namespace gridstride::grading {

// Why the card cannot run what the toolkit builds for a lesson's `arch`, as a clause; empty if it
// can.
Message cardObstacle(const gpu::Card& card, const toolchain::Toolkit& toolkit,
                     const std::optional<Architecture>& architecture);

// For a card that disagrees with the simulator: that it is of another kind. Empty if it is not.
Message cardDifference(const gpu::Card& card);

}  // namespace gridstride::grading
