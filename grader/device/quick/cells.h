#pragma once

#include <cstdint>

#include "device/observer.h"

// Proves that a block's threads do not race with one another. Only a barrier orders them here, and
// nothing is forgiven, so this passes less than checks/race_check.cpp does, and names nothing.
namespace gridstride::device::quick {

// Who has touched one granule of memory since the last barrier: the phase, a state, and a thread.
// Phases rise, so an old cell needs no clearing.
using Cell = std::uint32_t;

inline constexpr Cell kWritten = 1 << 10, kManyReaders = 1 << 11, kUpdated = 1 << 12;
inline constexpr Cell kOnePhase = 1 << 13;
// A copy has yet to be waited for. Every access races with it.
inline constexpr Cell kInFlight = ~kUpdated;

// What a run of cells said of an access.
struct Touched {
  std::uint32_t races = 0;
  std::uint32_t fresh = 0;  // cells that the block had not touched
};

struct Phases {
  Cell first = 0;  // the block's
  Cell now = 0;
};

// The k-th of `count` cells is touched by thread `thread + ((skipped + k) >> spread)`.
template <AccessKind Kind>
[[gnu::always_inline]] inline void touchCells(Cell* cells, unsigned count, Phases phases,
                                              unsigned thread, unsigned skipped, unsigned spread,
                                              Touched& touched) {
  std::uint32_t races = 0, fresh = 0;
  for (unsigned k = 0; k < count; ++k) {
    const Cell cell = cells[k], mine = phases.now + thread + ((skipped + k) >> spread);
    const Cell recent = 0U - (cell >= phases.now);
    const Cell others = recent & (0U - ((cell & ~kWritten) != mine));
    fresh += cell < phases.first;
    if constexpr (Kind == AccessKind::Read) {
      races |= others & cell & (kWritten | kUpdated);
      cells[k] = (cell & recent) | (mine & ~recent) | (others & kManyReaders);
    } else if constexpr (Kind == AccessKind::Write) {
      races |= others;
      cells[k] = mine | kWritten;
    } else {
      races |= recent & ~cell & kUpdated;
      cells[k] = phases.now | kUpdated;
    }
  }
  touched.races |= races;
  touched.fresh += fresh;
}

}  // namespace gridstride::device::quick
