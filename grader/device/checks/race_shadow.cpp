#include "device/checks/race_shadow.h"

#include <utility>

namespace gridstride::device {

Cells CellPool::take(std::size_t count) {
  if (std::vector<Cells>& spare = spare_.at(std::countr_zero(count)); !spare.empty()) {
    const Cells cells = spare.back();
    spare.pop_back();
    std::fill_n(cells.thread, 2 * count, 0);
    return cells;
  }
  constexpr std::size_t kCellBytes = sizeof(ThreadKey) + sizeof(std::uint32_t);
  const std::size_t bytes = count * kCellBytes;
  if (bytes > left_) throw Full{};
  left_ -= bytes;
  if (slabs_.empty() || used_ + bytes > slabs_.back().size()) {
    // A small launch clears little; a large one gets huge pages.
    const std::size_t chunks = std::size_t{4} << 2 * std::min<std::size_t>(slabs_.size(), 4);
    slabs_.emplace_back(chunks * Cells::kCount * kCellBytes);
    used_ = 0;
  }
  auto* words = reinterpret_cast<std::uint32_t*>(slabs_.back().data() + used_);
  used_ += bytes;
  return {words, words + count};
}

void CellPool::give(Cells cells) {
  const std::size_t count = cells.stamp - cells.thread;
  if (cells) spare_[std::countr_zero(count)].push_back(cells);
}

void RaceShadow::release(CellPool& pool) {
  for (std::size_t chunk = 0; chunk < chunksFor(shift_); ++chunk) {
    for (Cells& cells : chunkOf(chunk * Cells::kCount)) pool.give(std::exchange(cells, {}));
  }
}

void RaceShadow::halve(CellPool& pool) {
  RaceShadow coarse(0);
  std::swap(coarse.chunks_, chunks_);
  coarse.bytes_ = bytes_;
  coarse.shift_ = shift_--;
  chunks_ = Pages(chunksFor(shift_) * sizeof(Chunk));
  for (std::size_t first = 0; first < chunksFor(shift_) * Cells::kCount; first += Cells::kCount) {
    for (const Role role : {kWriter, kReader, kLatestReader, kUpdater}) {
      const Cells from = coarse.chunkOf(first / 2)[role];
      if (!from) continue;
      const Cells to = cellsOf(chunkOf(first), role, pool);
      for (std::size_t cell = 0; cell < cellsOfAChunk(); ++cell) {
        const std::size_t parent = (first + cell) / 2 % Cells::kCount;
        to.thread[cell] = from.thread[parent];
        to.stamp[cell] = from.stamp[parent];
      }
    }
  }
  coarse.release(pool);
}

}  // namespace gridstride::device
