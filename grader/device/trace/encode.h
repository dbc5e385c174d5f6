#pragma once

#include <optional>
#include <span>

#include "device/trace/record.h"

namespace gridstride::trace {

// Two accesses in the order in which they ran, each with its block's nearest barriers.
struct Collision {
  struct Side {
    Rank who;
    const Event* access = nullptr;
    const Event* barrierBefore = nullptr;
    const Event* barrierAfter = nullptr;
  };

  std::uint64_t offset = 0;
  Side first, second;
};

// What a data-race finding of this launch is about, if both accesses were recorded.
std::optional<Collision> findCollision(const LaunchRecord& launch, const Finding& finding);

// The events of a launch that are written out.
struct Selection {
  std::map<std::uint64_t, std::vector<const Event*>> blocks;  // by rank
  std::vector<Run> gaps;  // blocks of which something, or everything, is left out
};

// At most `budget` events: first those of the blocks that a finding, a bad access or a wrong
// element points to, then of the first and last blocks, then of the others in order.
Selection select(const LaunchRecord& launch, const CaseRecord& record,
                 std::span<const Finding> findings, std::size_t budget);

}  // namespace gridstride::trace
