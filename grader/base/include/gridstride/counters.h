#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gridstride/code.h"
#include "gridstride/coordinates.h"

namespace gridstride::device {

struct LaunchShape {
  Dim3 grid, block;
  std::uint64_t dynamicSharedBytes = 0;
  Dim3 cluster;  // in blocks; it divides the grid

  ThreadId threadOf(std::uint64_t blockRank, std::uint32_t threadRank) const {
    return {Index3::of(blockRank, grid), Index3::of(threadRank, block)};
  }
  std::string toString() const;  // "<<<4, 256>>>"
};

// How a launch, or one line of it, used the machine. A request is one warp's execution of one
// access; a sector is an aligned 32 bytes. They describe hardware only for optimised PTX.
struct Counters {
  std::uint64_t globalLoadRequests = 0, globalLoadSectors = 0, globalLoadBytes = 0;
  std::uint64_t globalStoreRequests = 0, globalStoreSectors = 0, globalStoreBytes = 0;
  // The fewest sectors that could hold the distinct bytes of each request.
  std::uint64_t globalLoadIdealSectors = 0, globalStoreIdealSectors = 0;
  // A request of these is of four or eight lanes. They are no part of the global counts.
  std::uint64_t textureRequests = 0, textureSectors = 0, surfaceRequests = 0, surfaceSectors = 0;
  std::uint64_t sharedLoadRequests = 0, sharedStoreRequests = 0;
  std::uint64_t sharedBankConflicts = 0;               // wavefronts beyond the fewest possible
  std::uint64_t globalAtomics = 0, sharedAtomics = 0;  // for each thread
  std::uint64_t branches = 0, divergentBranches = 0;   // for each warp
  std::uint64_t barriers = 0;                          // for each block
  std::uint64_t shuffles = 0;                          // for each warp; votes and matches too
  std::uint64_t arithmetic = 0;                        // computing instructions, for each thread
  std::uint64_t flops = 0;                             // for each thread; an fma is two
  std::uint64_t flopInstructions = 0;                  // for each warp
  std::uint64_t warpInstructions = 0, threadInstructions = 0;
  std::uint64_t tensorInstructions = 0;  // for each warp
  std::uint64_t tensorOperations = 0;    // a multiplication and its addition are two

  Counters& operator+=(const Counters& other);
};

struct LineCounters {
  SourceLine where;
  Counters counters;
  // Bytes between the first two lanes, in the line's most wasteful global and shared request.
  std::int64_t globalStride = 0, sharedStride = 0;
};

struct LaunchCounts {
  Counters counters;
  std::vector<LineCounters> lines;  // in source order
};

}  // namespace gridstride::device
