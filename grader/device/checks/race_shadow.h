#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "device/checks/happens_before.h"
#include "device/memory/pages.h"

namespace gridstride::device {

// When and in what manner an access was made, in 32 bits. 0 is no access.
struct Stamp {
  static constexpr unsigned kTimeShift = 32 - kTimeBits;
  static constexpr std::uint32_t kShared = 1;  // several threads wrote this same value
  static constexpr std::uint32_t kManners = 1U << (kTimeShift - 1);

  static constexpr std::uint32_t of(Time time, std::uint32_t manner) {
    return time << kTimeShift | manner << 1;
  }
  static constexpr Time timeOf(std::uint32_t stamp) { return stamp >> kTimeShift; }
  static constexpr std::uint32_t mannerOf(std::uint32_t stamp) { return (stamp >> 1) % kManners; }
};

// One remembered access for each of a run of granules.
struct Cells {
  static constexpr std::size_t kCount = 1024;  // at most
  ThreadKey* thread = nullptr;
  std::uint32_t* stamp = nullptr;

  explicit operator bool() const { return thread != nullptr; }
};

// What is remembered of each granule. Two readers are enough: the first that is not yet ordered,
// and the latest.
enum Role : std::uint8_t { kWriter, kReader, kLatestReader, kUpdater, kRoles };

// Hands out zeroed Cells, which last as long as it does.
class CellPool {
 public:
  struct Full {};  // thrown at the limit

  explicit CellPool(std::uint64_t limit) : left_(limit) {}

  Cells take(std::size_t count);  // a power of two
  void give(Cells cells);

 private:
  std::vector<Pages> slabs_;
  std::size_t used_ = 0;  // of the last slab
  std::uint64_t left_;
  std::array<std::vector<Cells>, std::bit_width(Cells::kCount)> spare_;  // by the count's logarithm
};

// Reads that have not been entered in a shadow. A read matters only if a write follows, and most
// memory is only read (an input, or a tile between two barriers), so reads wait here until one
// does.
class ReadLog {
 public:
  struct Entry {
    ThreadKey first;
    std::uint32_t stamp, lastSettled;
    LaneMask lanes;
    std::uint16_t bytes;
    bool consecutive;
    std::int8_t soleLane;
  };

  bool empty() const { return entries_.empty(); }
  const Entry& last() const { return entries_.back(); }
  std::size_t bytesHeld() const { return entries_.size() * sizeof(Entry) + offsets_.size() * 4; }

  // The offsets must fit in 32 bits.
  void add(const Entry& entry, const std::uint64_t* offsets) {
    entries_.push_back(entry);
    if (entry.consecutive) return offsets_.push_back(offsets[0]);
    offsets_.insert(offsets_.end(), offsets, offsets + kWarpSize);
  }

  void clear() {
    entries_.clear();
    offsets_.clear();
  }

  // Calls each(entry, offsets) in order, and empties the log.
  template <class Each>
  void drain(Each each) {
    const std::uint32_t* next = offsets_.data();
    std::array<std::uint64_t, kWarpSize> offsets;
    for (const Entry& entry : entries_) {
      for (int lane = 0; lane < kWarpSize; ++lane) {
        offsets[lane] = entry.consecutive ? next[0] + lane * entry.bytes : next[lane];
      }
      next += entry.consecutive ? 1 : kWarpSize;
      each(entry, offsets.data());
    }
    clear();
  }

 private:
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> offsets_;
};

// The remembered accesses to one allocation. Cells are made when first needed, and a granule is as
// large as the narrowest access so far, up to a word.
class RaceShadow {
 public:
  using Chunk = std::array<Cells, kRoles>;

  explicit RaceShadow(std::uint64_t bytes)
      : bytes_(bytes), chunks_(chunksFor(shift_) * sizeof(Chunk)) {}

  unsigned shift() const { return shift_; }
  Chunk& chunkOf(std::uint64_t granule) {
    return reinterpret_cast<Chunk*>(chunks_.data())[granule / Cells::kCount];
  }
  const Cells& cellsOf(Chunk& chunk, Role role, CellPool& pool) const {
    return chunk[role] ? chunk[role] : chunk[role] = pool.take(cellsOfAChunk());
  }
  void release(CellPool& pool);
  // Makes granules no larger than `bytes`.
  void fit(unsigned bytes, CellPool& pool) {
    while (bytes < 1U << shift_) halve(pool);
  }

  // The block and the time of the latest write or atomic: reads of memory with none open need no
  // check.
  std::pair<std::uint64_t, Time> lastWrite{0, 0};
  ReadLog waitingReads;

 private:
  std::size_t chunksFor(unsigned shift) const { return (bytes_ >> shift) / Cells::kCount + 1; }
  std::size_t cellsOfAChunk() const {
    return std::min<std::size_t>(Cells::kCount, std::bit_ceil((bytes_ >> shift_) + 1));
  }
  void halve(CellPool& pool);

  std::uint64_t bytes_;
  unsigned shift_ = 2;
  Pages chunks_;
};

}  // namespace gridstride::device
