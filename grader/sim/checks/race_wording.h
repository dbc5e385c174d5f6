#pragma once

#include "sim/checks/happens_before.h"
#include "sim/launch.h"

namespace gridstride::sim {

// One side of a race.
struct Racer {
  Who who;
  AccessKind kind;
  const Site& site;
};

// `lostUpdate`: both threads read the element and then write it, as in `sum += x`.
Finding describeRace(const LaunchShape& shape, const Allocation& allocation, std::uint64_t offset,
                     const Racer& later, const Racer& earlier, bool lostUpdate);

}  // namespace gridstride::sim
