#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "device/memory/byte_set.h"
#include "device/quick/backup.h"
#include "device/quick/cells.h"
#include "device/quick/pattern.h"

namespace gridstride::device::quick {

struct Port;

constexpr std::size_t indexOf(AccessKind kind) { return static_cast<std::size_t>(kind); }
inline constexpr std::size_t kKindsOfAccess = 3;

// Whether every write to a region stores one same value, as to a flag. Those may overlap.
class Writes {
 public:
  // A value and its size, if it is the same for the whole launch.
  using Value = std::optional<std::pair<std::uint32_t, unsigned>>;

  void add(const Value& value) {
    value_ = !any_ || value == value_ ? value : std::nullopt;
    any_ = true;
  }
  void add(const Writes& other) {
    if (other.any_) add(other.value_);
  }
  bool areAlike() const { return value_.has_value(); }

  bool overlap = false;  // some have

 private:
  bool any_ = false;
  Value value_;
};

// Some of a shared variable's bytes, to the nearest 16.
class Stretches {
 public:
  void clear(std::uint64_t size) { bits_.assign(size / kBytes / ByteSet::kLineBytes + 1, 0); }
  // True if `other` has any of them.
  [[gnu::always_inline]] bool add(std::uint64_t first, std::uint64_t count,
                                  const Stretches& other) {
    ByteSet::Bits common = 0;
    ByteSet::forEachLine(first / kBytes, (first + count - 1) / kBytes - first / kBytes + 1,
                         [&](std::uint64_t line, ByteSet::Bits bits) {
                           bits_[line] |= bits;
                           common |= other.bits_[line] & bits;
                         });
    return common != 0;
  }

 private:
  static constexpr std::uint64_t kBytes = 16;
  std::vector<ByteSet::Bits> bits_;
};

// An allocation or a local variable, as one thread of an attempt knows it.
struct Region {
  enum class Space : std::uint8_t { Global, Shared, Parameter, Local };

  // Memory that is only read, only written once or only updated by atomics can have no race, so
  // most accesses need no cells. One goes unwatched until its region has two kinds of access: in a
  // launch for global memory, between two barriers for shared. Throws Setback::Retry if that shows
  // only after it has been made.
  void admit(Port& port);
  [[noreturn]] void watchAllAndRetry();
  // An unwatched read of global memory must be watched only if its very bytes are written, since
  // one field of a struct is often read by all and another written.
  [[noreturn]] void watchReadersAndRetry(std::uint64_t line, ByteSet::Bits written, unsigned warp);

  Space space = Space::Global;
  Allocation* allocation = nullptr;  // null for a local variable
  std::uint64_t base = 0, size = 0;
  std::byte* data = nullptr;
  unsigned kinds = 0;
  std::vector<Port*> unwatched;

  // Global memory. A watched access is in `touched` once its block has ended.
  struct First {
    const Site* site = nullptr;
    std::uint64_t block = 0;
  };
  std::array<ByteSet, kKindsOfAccess> touched;
  std::array<First, kKindsOfAccess> first;
  // By unwatched reads, until the launch ends. Rewritten ones need no check for races.
  ByteSet skimmed, rewritten;
  std::vector<Port*> skimmers;
  ByteSet fetched;  // through textures and surfaces
  Writes writes;
  Backup::Copy* backup = nullptr;
  bool allDefined = false;
  bool copiedFrom = false;  // by cp.async

  // Shared memory. A cell that the block has touched is defined.
  std::unique_ptr<Allocation> own;
  std::vector<Cell> cells;
  std::uint64_t undefinedCells = 0;
  // Since the last barrier: where unwatched accesses may have been, and where copies. A stage is
  // read while another is filled, and while the two keep apart the reads need no cells.
  Stretches glanced, copied;

  // A local variable.
  std::size_t number = 0;
};

// One access of the code, as one thread of an attempt knows it.
struct Port {
  const AccessCode* code = nullptr;
  std::uint64_t fixedAddress = 0;  // all but the varying terms
  // The region that it was last admitted to. No offset is below the limit if there is none.
  std::uint64_t base = 0, limit = 0;
  Region* region = nullptr;
  unsigned bytes = 0, pieceBytes = 0;
  AccessKind kind = AccessKind::Read;
  bool watched = false;  // it stays so for later launches
  Writes::Value storedValue;
  // Of its latest access. The stint is 0 if its pattern or its region has changed since.
  std::uint64_t lastOffset = 0, lastStint = 0;

  // The latest of each warp. They share one until they prove to differ.
  std::array<Pattern*, kWarpSize> patterns{};
  std::array<RequestSums, 2> sums;  // of global and of shared memory
  std::array<std::uint32_t, 2> mostWaste{};
  Pattern common;
  std::array<std::unique_ptr<Pattern>, kWarpSize> others;  // by a hash of the warp and its mask
};

// One warp's cp.async that is in flight.
struct Copy {
  Region* region;
  std::uint64_t offset;         // of its first lane
  std::uint64_t first, extent;  // of all of them
  std::array<std::int32_t, kWarpSize> offsets;
  LaneMask lanes;
  unsigned bytes;
  unsigned commits = 0;  // since its issue
};

// Where an access's first lane is.
struct Spot {
  Pattern& pattern;
  Region& region;
  std::uint64_t offset;
};

}  // namespace gridstride::device::quick
