#pragma once

#include <vector>

#include "device/quick/attempt.h"
#include "device/quick/region.h"

namespace gridstride::device::quick {

// The lines of global memory that the running block has made watched accesses to.
class WatchedLines {
 public:
  struct Line {
    Region* region;
    std::uint64_t number;
    std::array<ByteSet::Bits, kKindsOfAccess> touched;
    std::uint32_t bucket;
    std::uint32_t firstCell;
  };

  explicit WatchedLines(unsigned cellsOfALine) : cellsOfALine_(cellsOfALine), buckets_(256) {}

  // It stays where it is until the next call.
  Line& find(Region& region, std::uint64_t number) {
    for (std::size_t bucket = bucketOf(region, number);;
         bucket = (bucket + 1) & (buckets_.size() - 1)) {
      if (buckets_[bucket] == 0) return add(region, number, bucket);
      Line& line = lines_[buckets_[bucket] - 1];
      if (line.number == number && line.region == &region) return line;
    }
  }
  Cell* cellsOf(const Line& line) { return &cells_[line.firstCell]; }

  // Moves what the block has touched to its regions. It must give up if that races with an earlier
  // block, and retry if an unwatched read may have seen what it wrote.
  Setback endBlock();
  // For when every cell's phase is to start again.
  void clearCells() { cells_.clear(); }

 private:
  std::size_t bucketOf(const Region& region, std::uint64_t number) const {
    return (region.base / ByteSet::kLineBytes + number) * 0x9e3779b97f4a7c15 >> 32 &
           (buckets_.size() - 1);
  }
  Line& add(Region& region, std::uint64_t number, std::size_t bucket);

  unsigned cellsOfALine_;
  std::vector<std::uint32_t> buckets_;  // one more than a line's index
  std::vector<Line> lines_;
  std::vector<Cell> cells_;
};

}  // namespace gridstride::device::quick
