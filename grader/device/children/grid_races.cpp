#include "device/children/grid_races.h"

#include <algorithm>
#include <cstring>

#include "device/engine/mbarrier.h"

namespace gridstride::device {
namespace {

// Past these, 256 MiB each, further accesses are checked but not remembered.
constexpr std::size_t kMostUses = 1 << 22;
constexpr std::uint64_t kMostPages = 1 << 16;

bool storesWhatIsThere(const Access& access, int lane) {
  if (access.kind != AccessKind::Write || access.values == nullptr) return false;
  const std::byte* there = &access.allocation.bytes()[access.offsets[lane]];
  for (std::uint32_t at = 0; at < access.bytes; at += 4) {
    const std::uint32_t* value = &access.values[at / 4]->lane[lane];
    if (std::memcmp(there + at, value, std::min(access.bytes, 4U)) != 0) return false;
  }
  return true;
}

// A quick run tells neither the thread nor, for each byte, the line.
GridAccess wholeGrids(const Grid* grid, const Reached& reached, Tick now) {
  return {.when = {.grid = grid, .tick = now},
          .kind = reached.kind,
          .strong = reached.kind == AccessKind::Atomic};
}

}  // namespace

GridRaces::Mark GridRaces::markOf(const GridAccess& use) {
  if (uses_.size() == kMostUses) return 0;
  uses_.push_back(use);
  return (uses_.size() - 1) * kWarpSize;
}

GridAccess GridRaces::useOf(Mark mark) const {
  GridAccess use = uses_[mark / kWarpSize];
  use.when.lane = static_cast<int>(mark % kWarpSize);
  return use;
}

GridRaces::Cell* GridRaces::cellAt(Shadow& shadow, std::uint64_t index) {
  auto page = shadow.pages.find(index / kCellsOfAPage);
  if (page == shadow.pages.end()) {
    if (pages_ == kMostPages) return nullptr;
    ++pages_;
    page = shadow.pages.emplace(index / kCellsOfAPage, std::make_unique<Page>()).first;
  }
  return &(*page->second)[index % kCellsOfAPage];
}

void GridRaces::splitIntoBytes(Shadow& shadow) {
  if (shadow.shift == 0) return;
  const Shadow words = std::exchange(shadow, {.shift = 0});
  pages_ -= words.pages.size();
  for (const auto& [number, page] : words.pages) {
    for (std::uint64_t k = 0; k < 4 * kCellsOfAPage; ++k) {
      if (Cell* cell = cellAt(shadow, 4 * kCellsOfAPage * number + k)) *cell = (*page)[k / 4];
    }
  }
}

// Whether it is another grid's, and nothing orders it before the running one's.
bool GridRaces::isOpen(Mark mark, Tick heard) const {
  const Moment& then = uses_[mark / kWarpSize].when;
  return mark >= kWarpSize && then.grid != running_ && then.tick >= heard &&
         !order_.precedes(useOf(mark).when);
}

GridRaces::Mark GridRaces::rivalIn(const Cell& cell, const GridAccess& use, Tick heard,
                                   bool sameValue) const {
  const bool reads = use.kind == AccessKind::Read;
  for (const Mark mark : {sameValue ? 0 : cell.write, cell.update, reads ? 0 : cell.read,
                          reads ? 0 : cell.otherRead}) {
    if (!(use.strong && uses_[mark / kWarpSize].strong) && isOpen(mark, heard)) return mark;
  }
  return 0;
}

void GridRaces::remember(Cell& cell, const GridAccess& use, Mark mark, Tick heard) const {
  if (mark < kWarpSize) return;
  if (use.kind != AccessKind::Read) {
    (use.strong ? cell.update : cell.write) = mark;
    return;
  }
  // Another grid's read that is still open is worth more than a second of this grid's.
  const bool own = uses_[cell.read / kWarpSize].when.grid == running_;
  if (own ? !isOpen(cell.otherRead, heard) : isOpen(cell.read, heard)) cell.otherRead = cell.read;
  cell.read = mark;
}

void GridRaces::onAccess(const Access& access) {
  if (access.ordering > Ordering::Plain) order_.synchronise(access);
  if (!isGlobal(access.allocation.kind())) return;
  GridAccess use{{running_, access.warp, 0, order_.now()},
                 &access.site,
                 access.kind,
                 access.ordering > Ordering::Plain || access.terms.intent == Intent::Test};
  Mark& first = latest_[access.terms.instruction];
  if (!(uses_[first / kWarpSize] == use)) first = markOf(use);

  Shadow& shadow = shadows_[&access.allocation];
  if (access.bytes < 4) splitIntoBytes(shadow);
  const Tick heard = order_.heardBy(access.warp.block);
  forEachLane(access.lanes, [&](int lane) {
    use.when.lane = access.laneOf(lane);
    const bool sameValue = storesWhatIsThere(access, lane);
    const std::uint64_t start = access.offsets[lane];
    for (std::uint64_t at = start; at < start + access.bytes; at += 1U << shadow.shift) {
      Cell* cell = cellAt(shadow, at >> shadow.shift);
      if (cell == nullptr) continue;
      if (const Mark rival = rivalIn(*cell, use, heard, sameValue)) {
        report(access.allocation, at, use, rival);
      }
      remember(*cell, use, first + use.when.lane, heard);
    }
  });
}

void GridRaces::onMbarrier(const MbarrierEvent& event) {
  if (event.kind == MbarrierEvent::Kind::Pass) order_.barrier(event.warp.block);
}

void GridRaces::onFree(const Allocation& allocation) {
  if (const auto shadow = shadows_.extract(&allocation)) pages_ -= shadow.mapped().pages.size();
}

bool GridRaces::acceptsSummary(std::span<const Reached> reached) const {
  const Tick heard = order_.heardBy(0);
  bool clean = true;
  for (const Reached& one : reached) {
    if (one.kind == AccessKind::Atomic && order_.anyPublished()) return false;
    const auto found = shadows_.find(one.allocation);
    if (found == shadows_.end()) continue;
    const Shadow& shadow = found->second;
    const GridAccess use = wholeGrids(running_, one, order_.now());
    one.bytes.forEachRange([&](std::uint64_t first, std::uint64_t count) {
      for (std::uint64_t k = first >> shadow.shift; k << shadow.shift < first + count; ++k) {
        const auto page = shadow.pages.find(k / kCellsOfAPage);
        if (page == shadow.pages.end()) continue;
        clean = clean && rivalIn((*page->second)[k % kCellsOfAPage], use, heard, false) == 0;
      }
    });
  }
  return clean;
}

void GridRaces::onSummary(std::span<const Reached> reached) {
  // A grid that the host launched, and that launched none, has no other to race with.
  if (running_->parent == nullptr) return;
  const Tick heard = order_.heardBy(0);
  for (const Reached& one : reached) {
    if (!isGlobal(one.allocation->kind())) continue;
    Shadow& shadow = shadows_[one.allocation];
    const GridAccess use = wholeGrids(running_, one, order_.now());
    const Mark mark = markOf(use);
    one.bytes.forEachRange([&](std::uint64_t first, std::uint64_t count) {
      if ((first | count) % 4 != 0) splitIntoBytes(shadow);
      for (std::uint64_t k = first >> shadow.shift; k << shadow.shift < first + count; ++k) {
        if (Cell* cell = cellAt(shadow, k)) remember(*cell, use, mark, heard);
      }
    });
  }
}

void GridRaces::report(const Allocation& allocation, std::uint64_t offset, const GridAccess& later,
                       Mark rival) {
  const GridAccess earlier = useOf(rival);
  if (reported_.emplace(later.site, earlier.site).second) {
    findings_.push_back(describeRaceOfGrids(allocation, offset, later, earlier));
  }
}

}  // namespace gridstride::device
