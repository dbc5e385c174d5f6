#include "cuda/operations/contents.h"

#include <algorithm>
#include <cstddef>
#include <iterator>

namespace gridstride::cuda {
namespace {

constexpr std::size_t kMostUndefinedPieces = 1 << 14, kMostFingerprints = 1 << 14;

void widen(Range& range, Range by) {
  range =
      range == Range{} ? by : Range{std::min(range.begin, by.begin), std::max(range.end, by.end)};
}

std::optional<std::vector<Range>> undefinedPiecesOf(const Extent& extent) {
  const device::Allocation& allocation = *extent.allocation;
  std::vector<Range> pieces;
  const std::uint64_t end = extent.touched.end;
  for (std::uint64_t at = extent.touched.begin; at < end;) {
    const std::uint64_t first = allocation.firstUndefined(at, end - at).value_or(end);
    if (!allocation.isDefined(at, first - at)) return {};
    if (first == end) break;
    if (allocation.hasOrigins() || pieces.size() == kMostUndefinedPieces) return {};
    at = allocation.firstDefined(first, end - first).value_or(end);
    pieces.push_back({first, at});
  }
  return pieces;
}

}  // namespace

std::vector<Extent> extentsOf(const Footprint& footprint, const device::Memory& memory) {
  std::vector<Extent> extents;
  std::map<const device::Allocation*, std::size_t> places;
  for (const device::AccessKind kind : kAccessKinds) {
    const auto ranges = footprint[kind].ranges();
    std::uint64_t at = 0;
    for (auto range = ranges.begin(); range != ranges.end();) {
      // A range may go on into a neighbour, where host memory was registered in parts.
      at = std::max(at, range->begin);
      device::Allocation* allocation = memory.nearest(device::Address{at});
      if (allocation == nullptr || !allocation->contains(device::Address{at}, 1)) {
        ++range;
        continue;
      }
      const Range all = rangeOf(*allocation);
      range = std::ranges::lower_bound(range, ranges.end(), all.end, {}, &Range::begin);
      const std::uint64_t end = std::prev(range)->end;
      if (end > all.end) --range;
      const Range offsets{at - all.begin, std::min(end, all.end) - all.begin};
      const auto [place, added] = places.try_emplace(allocation, extents.size());
      Extent& extent = added ? extents.emplace_back(Extent{allocation}) : extents[place->second];
      widen(extent.touched, offsets);
      if (kind != device::AccessKind::Read) widen(extent.written, offsets);
      at = all.end;
    }
  }
  return extents;
}

std::optional<std::vector<Contents>> ContentsReader::read(const std::vector<Extent>& extents) {
  std::vector<Contents> all;
  for (const Extent& extent : extents) {
    std::optional<std::vector<Range>> undefined = undefinedPiecesOf(extent);
    if (!undefined) return {};
    all.push_back({fingerprintOf(extent), std::move(*undefined)});
  }
  return all;
}

// The host writes its own memory without a word, so that is read every time.
Fingerprint ContentsReader::fingerprintOf(const Extent& extent) {
  const auto& [allocation, touched, written] = extent;
  const auto known = known_.find({allocation, touched.begin, touched.end});
  if (known != known_.end() && known->second.first == allocation->version() &&
      isDeviceAddress(bitsOf(allocation->base()))) {
    return known->second.second;
  }
  const Fingerprint now =
      fingerprint(allocation->bytes().subspan(touched.begin, touched.end - touched.begin));
  remember(extent, {now});
  return now;
}

void ContentsReader::remember(const Extent& extent, const Contents& contents) {
  if (known_.size() == kMostFingerprints) known_.clear();
  known_[{extent.allocation, extent.touched.begin, extent.touched.end}] = {
      extent.allocation->version(), contents.bytes};
}

}  // namespace gridstride::cuda
