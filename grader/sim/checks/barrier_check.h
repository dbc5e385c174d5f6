#pragma once

#include "sim/engine/execution.h"

namespace gridstride::sim {

// Whether two groups are at the same step, reached through the same calls.
bool atSamePlace(const Group& a, const Group& b);

// The student's line at which a group waits.
const Site& siteOf(const Group& group);

// `divergent-barrier`, for a block whose live threads wait at different places.
void reportDivergentBarrier(Execution& execution, const Block& block);

}  // namespace gridstride::sim
