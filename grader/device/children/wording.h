#pragma once

#include <cstdint>

#include "device/children/grid_order.h"

// The findings about grids that kernels launch.
namespace gridstride::device {

struct GridAccess {
  Moment when;
  const Site* site = nullptr;  // null if only the grid is known
  AccessKind kind = AccessKind::Read;
  bool strong = false;  // atomic or volatile, and so no rival of another such

  bool operator==(const GridAccess& other) const {
    return when.grid == other.when.grid && when.tick == other.when.tick &&
           when.warp.block == other.when.warp.block &&
           when.warp.firstThread == other.when.warp.firstThread && site == other.site &&
           kind == other.kind && strong == other.strong;
  }
};

// `later` is of the running grid.
Finding describeRaceOfGrids(const Allocation& allocation, std::uint64_t offset,
                            const GridAccess& later, const GridAccess& earlier);

// Says which launch a finding of that grid's own checks is in.
void placeInGrid(Finding& finding, const Grid& grid);

}  // namespace gridstride::device
