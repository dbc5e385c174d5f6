#include "judge/cases/writers.h"

#include <algorithm>

namespace gridstride::cases {
namespace {

// Host code chooses its allocations' sizes, and a record is many times larger than an element.
constexpr std::uint64_t kMostUnwatchedElements = 1 << 21;
constexpr std::size_t kMostUnwatchedRecords = 8;

}  // namespace

WriteRecord& Writers::watch(const device::Allocation& allocation, std::uint64_t elementSize) {
  WriteRecord& record = records_[&allocation];
  record.elementSize = elementSize;
  record.launches = launches_;
  return record;
}

void Writers::attach(device::Launch& launch) {
  launches_->push_back({launch.shape});
  launch.observers.push_back(this);
}

bool Writers::follows(const device::LaunchShape& child) {
  launches_->push_back({child});
  return true;
}

const WriteRecord* Writers::of(const device::Allocation* allocation) const {
  const auto found = records_.find(allocation);
  return found == records_.end() ? nullptr : &found->second;
}

void Writers::onAccess(const device::Access& access) {
  if (access.kind == device::AccessKind::Read) return;
  const device::Allocation& allocation = access.allocation;
  const auto found = records_.find(&allocation);
  WriteRecord* record = found == records_.end() ? nullptr : &found->second;
  if (record == nullptr) {
    const std::uint64_t size =
        allocation.label.type.elementSize ? allocation.label.type.elementSize : 4;
    if (allocation.kind() != device::MemoryKind::Device ||
        records_.size() >= kMostUnwatchedRecords ||
        allocation.size() / size > kMostUnwatchedElements) {
      return;
    }
    record = &watch(allocation, size);
  }
  record->atomics = record->atomics || access.kind == device::AccessKind::Atomic;
  const std::uint64_t size = record->elementSize;
  record->elements.resize((allocation.size() + size - 1) / size);

  LaunchSites& launch = launches_->back();
  launch.lines.try_emplace(access.site.id, access.site.where);
  device::forEachLane(access.lanes, [&](int lane) {
    const Writer writer{&launch, access.warp.block, access.warp.firstThread + access.laneOf(lane),
                        access.site.id};
    const std::uint64_t begin = access.offsets[lane], end = begin + access.bytes;
    for (std::uint64_t index = begin / size; index * size < end; ++index) {
      ElementWriters& element = record->elements[index];
      if (element.bytes == 0) element.first = writer;
      element.last = writer;
      element.bytes += std::min(end, (index + 1) * size) - std::max(begin, index * size);
    }
  });
}

}  // namespace gridstride::cases
