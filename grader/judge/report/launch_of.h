#pragma once

#include "gridstride/log.h"
#include "judge/report/result.h"

namespace gridstride::report {

// What a profile shows of a launch that ran: its counters, its modelled time, and what to change.
// `ownShape`: the student chose the grid and the block, and so can change them.
Launch launchOf(const cuda::LaunchRecord& record, const SourceLine& where, bool ownShape = true);

}  // namespace gridstride::report
