#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "device/children/grid_order.h"
#include "device/children/wording.h"

namespace gridstride::device {

// `data-race` between the grids of one tree. Each grid's own checks find those inside it.
class GridRaces final : public Observer {
 public:
  GridRaces(GridOrder& order, std::vector<Finding>& findings)
      : order_(order), findings_(findings) {}

  void begin(const Grid& grid) { running_ = &grid; }

  void onAccess(const Access& access) override;
  bool acceptsSummary(std::span<const Reached> reached) const override;
  void onSummary(std::span<const Reached> reached) override;
  void onFree(const Allocation& allocation) override;

  void onBlockEnd(std::uint64_t block) override { order_.endBlock(block); }
  void onBarrier(std::uint64_t block, const Site& /*site*/) override { order_.barrier(block); }
  void onWarpSync(WarpId warp, LaneMask /*lanes*/) override { order_.warpSync(warp); }
  void onClusterWait(WarpId warp) override { order_.widerBarrier(warp.block); }
  void onMbarrier(const MbarrierEvent& event) override;
  void onFence(WarpId warp, LaneMask /*lanes*/, bool /*blockOnly*/) override {
    order_.fence(warp.block);
  }

 private:
  // An index into uses_, above a lane. 0 is no access.
  using Mark = std::uint32_t;
  struct Cell {
    Mark write = 0, update = 0, read = 0, otherRead = 0;
  };
  static constexpr std::uint64_t kCellsOfAPage = 256;
  using Page = std::array<Cell, kCellsOfAPage>;
  // A cell stands for a word, until an access is to less.
  struct Shadow {
    unsigned shift = 2;
    std::unordered_map<std::uint64_t, std::unique_ptr<Page>> pages;
  };

  Mark markOf(const GridAccess& use);
  GridAccess useOf(Mark mark) const;
  void splitIntoBytes(Shadow& shadow);
  Cell* cellAt(Shadow& shadow, std::uint64_t index);
  bool isOpen(Mark mark, Tick heard) const;
  Mark rivalIn(const Cell& cell, const GridAccess& use, Tick heard, bool sameValue) const;
  void remember(Cell& cell, const GridAccess& use, Mark mark, Tick heard) const;
  void report(const Allocation& allocation, std::uint64_t offset, const GridAccess& later,
              Mark rival);

  GridOrder& order_;
  std::vector<Finding>& findings_;
  const Grid* running_ = nullptr;
  std::vector<GridAccess> uses_{1};
  std::unordered_map<const ptx::Instruction*, Mark> latest_;
  std::unordered_map<const Allocation*, Shadow> shadows_;
  std::uint64_t pages_ = 0;
  std::set<std::pair<const Site*, const Site*>> reported_;
};

}  // namespace gridstride::device
