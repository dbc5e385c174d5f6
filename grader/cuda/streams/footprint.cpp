#include "cuda/streams/footprint.h"

#include <algorithm>
#include <utility>

#include "device/memory/naming.h"

namespace gridstride::cuda {
namespace {

using device::AccessKind;

constexpr std::size_t kMostClashes = 8;

void addRanges(const device::ByteSet& bytes, device::Address base, RangeSet& set) {
  bytes.forEachRange([&](std::uint64_t first, std::uint64_t count) {
    set.add(Range{bitsOf(base) + first, bitsOf(base) + first + count});
  });
}

}  // namespace

bool Footprint::reachesHost() const {
  return std::ranges::any_of(byKind, [](const RangeSet& set) {
    return !set.empty() && (!isDeviceAddress(set.ranges().front().begin) ||
                            !isDeviceAddress(set.ranges().back().begin));
  });
}

RangeSet Footprint::written() const {
  RangeSet all = (*this)[AccessKind::Write];
  all.add((*this)[AccessKind::Atomic]);
  return all;
}

std::uint64_t Footprint::distinctSectors() const {
  constexpr std::uint64_t kSectorBytes = 32;
  return written().piecesOf(kSectorBytes) + (*this)[AccessKind::Read].piecesOf(kSectorBytes);
}

FootprintTracker::FootprintTracker(const Footprint& others) {
  for (const AccessKind own : kAccessKinds) {
    for (const AccessKind other : kAccessKinds) {
      if (conflicts(own, other)) forbidden_[own].add(others[other]);
    }
  }
}

FootprintTracker::Touched& FootprintTracker::touchedFor(const device::Allocation& allocation,
                                                        AccessKind kind, const device::Site& site) {
  const auto [found, added] = touched_.try_emplace({allocation.base(), kind});
  if (added) {
    found->second = {device::ByteSet(allocation.size()), site.where,
                     forbidden_[kind].firstIn(rangeOf(allocation)).has_value()};
  }
  return found->second;
}

void FootprintTracker::lookForClash(const device::Access& access, AccessKind kind,
                                    Touched& touched) {
  const std::uint64_t base = bitsOf(access.allocation.base());
  device::forEachLane(access.lanes, [&](int lane) {
    const std::uint64_t first = base + access.offsets[lane];
    if (!touched.mayClash) return;
    const auto address = forbidden_[kind].firstIn(Range{first, first + access.bytes});
    if (!address) return;
    touched.mayClash = false;
    if (clashes_.size() == kMostClashes) return;
    clashes_.push_back({access.site.where, *address, elementOf(access.allocation, *address - base),
                        kind, access.warp.block, access.warp.firstThread + access.laneOf(lane)});
  });
}

void FootprintTracker::onAccess(const device::Access& access) {
  const device::MemoryKind memory = access.allocation.kind();
  if (!isGlobal(memory) && memory != device::MemoryKind::Constant) return;
  const bool plain = access.ordering == device::Ordering::Plain;
  const bool atomic = !plain && access.ordering != device::Ordering::Volatile;
  const AccessKind kind = atomic ? AccessKind::Atomic : access.kind;
  if (memory == device::MemoryKind::Managed || memory == device::MemoryKind::Pinned) {
    signalsHost_ |= (access.kind == AccessKind::Write && !plain) ||
                    access.ordering == device::Ordering::Release;
    // It polls a flag that the host is to set while it runs.
    signalsHost_ |=
        memory == device::MemoryKind::Pinned && access.kind == AccessKind::Read && !plain;
  }

  Touched& touched = touchedFor(access.allocation, kind, access.site);
  if (touched.mayClash) lookForClash(access, kind, touched);
  if (access.consecutive)
    return touched.bytes.add(access.offsets[0], access.bytes * device::kWarpSize);
  std::uint64_t previous = ~std::uint64_t{0};
  device::forEachLane(access.lanes, [&](int lane) {
    const std::uint64_t first = access.offsets[lane];
    if (std::exchange(previous, first) != first) touched.bytes.add(first, access.bytes);
  });
}

bool FootprintTracker::acceptsSummary(std::span<const device::Reached> reached) const {
  return std::ranges::none_of(reached, [&](const device::Reached& one) {
    if (!forbidden_[one.kind].firstIn(rangeOf(*one.allocation))) return false;
    RangeSet ranges;
    addRanges(one.bytes, one.allocation->base(), ranges);
    return forbidden_[one.kind].firstIn(ranges).has_value();
  });
}

void FootprintTracker::onSummary(std::span<const device::Reached> reached) {
  for (const device::Reached& one : reached) {
    touchedFor(*one.allocation, one.kind, *one.first);
    addRanges(one.bytes, one.allocation->base(), summarised_[one.kind]);
  }
}

Footprint FootprintTracker::footprint() const {
  Footprint footprint = summarised_;
  for (const auto& [key, touched] : touched_)
    addRanges(touched.bytes, key.first, footprint[key.second]);
  return footprint;
}

FootprintTracker::Lines FootprintTracker::firstLines() const {
  Lines lines;
  for (const auto& [key, touched] : touched_) lines[key] = touched.firstLine;
  return lines;
}

}  // namespace gridstride::cuda
