#pragma once

#include "gridstride/log.h"
#include "judge/report/result.h"

namespace gridstride::report {

// What a profile shows of a launch that ran: its counters, its modelled time, and what to change.
Launch launchOf(const cuda::LaunchRecord& record, const SourceLine& where);

}  // namespace gridstride::report
