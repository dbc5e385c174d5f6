#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "cuda/streams/footprint.h"

// Tells whether the bytes that a launch touches are as they were, without keeping them.
namespace gridstride::cuda {

// From the first byte that a launch touches in one allocation to the last, as offsets.
struct Extent {
  device::Allocation* allocation = nullptr;
  Range touched, written;

  bool isWritten() const { return written.begin != written.end; }
  bool operator==(const Extent&) const = default;
};

std::vector<Extent> extentsOf(const Footprint& footprint, const device::Memory& memory);

// Of an extent's touched bytes.
struct Contents {
  Fingerprint bytes{};
  std::vector<Range> undefined;

  bool operator==(const Contents&) const = default;
};

class ContentsReader {
 public:
  // Of live allocations. Nothing if their undefined bytes are too many pieces, or have more to them
  // than that: single bits, or origins.
  std::optional<std::vector<Contents>> read(const std::vector<Extent>& extents);

  // Saves reading what the caller has just put there.
  void remember(const Extent& extent, const Contents& contents);

 private:
  using Key = std::tuple<const device::Allocation*, std::uint64_t, std::uint64_t>;

  Fingerprint fingerprintOf(const Extent& extent);

  std::map<Key, std::pair<std::uint64_t, Fingerprint>> known_;  // with the allocation's version
};

}  // namespace gridstride::cuda
