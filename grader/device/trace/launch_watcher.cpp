#include "device/trace/launch_watcher.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "device/counters/request_cost.h"
#include "device/memory/naming.h"

namespace gridstride::trace {
namespace {

// A thread's own memory would make a buffer for each thread.
bool isPictured(const device::Allocation& allocation) {
  return !isPrivate(allocation.kind()) && allocation.kind() != device::MemoryKind::Heap;
}

// A launch lends its parameters' names and types, so this waits until it has begun.
void copyLabel(const device::Allocation& allocation, std::uint32_t accessBytes,
               BufferRecord& buffer) {
  const ptx::DebugType& type = allocation.label.type;
  buffer.name = nameOf(allocation);
  buffer.isNamed = !allocation.label.name.empty();
  buffer.type = type.element;
  buffer.elementSize = type.elementSize != 0 ? type.elementSize : accessBytes;
  if (type.extents.size() > 1) buffer.columns = type.extents.back();
}

}  // namespace

LaunchWatcher::LaunchWatcher(std::string kernel, const device::Launch& launch,
                             const device::Memory& memory, Limits limits)
    : limits_(limits) {
  record_.kernel = std::move(kernel);
  record_.shape = launch.shape;
  record_.wholeBlocks = launch.shape.grid.count();
  // A buffer that the kernel forgets belongs in the picture too, so look at each argument, and at
  // each field of one that is a struct.
  for (const auto& argument : launch.arguments) {
    for (std::size_t at = 0; at + sizeof(device::Address) <= argument.size();
         at += sizeof(device::Address)) {
      device::Address address{};
      std::memcpy(&address, &argument[at], sizeof address);
      const device::Allocation* allocation = memory.nearest(address);
      if (allocation != nullptr && isPictured(*allocation) && allocation->contains(address, 0)) {
        indexOf(*allocation);
      }
    }
  }
}

void LaunchWatcher::onBlockStart(std::uint64_t block) { blocksStarted_ = block + 1; }

void LaunchWatcher::onAccess(const device::Access& access) {
  if (!isPictured(access.allocation)) return;
  const std::uint32_t buffer = touch(access.allocation, access.bytes);
  watched_[buffer].tally.add(access);
  if (!hasRoomFor(access.warp.block)) return;
  if (access.soleLane() >= 0) return addRanges(access, buffer);

  const device::RequestCost cost = access.allocation.kind() == device::MemoryKind::Shared
                                       ? device::wavefrontsOf(access)
                                       : device::sectorsOf(access);
  Event& event = record_.events.emplace_back(
      Event{access.warp, noteSite(access.site), /*isBarrier=*/false, access.kind, buffer,
            access.bytes, access.lanes, static_cast<std::uint16_t>(cost.actual),
            static_cast<std::uint16_t>(cost.ideal)});
  device::forEachLane(access.lanes, [&](int lane) { event.offsets[lane] = access.offsets[lane]; });
}

// One thread's bulk operation shows as a wide access for each run of its bytes.
void LaunchWatcher::addRanges(const device::Access& access, std::uint32_t buffer) {
  constexpr std::uint32_t kSectorBytes = 32, kBankRowBytes = 128;
  const std::uint32_t unit =
      access.allocation.kind() == device::MemoryKind::Shared ? kBankRowBytes : kSectorBytes;
  const int lane = access.soleLane();
  std::vector<std::uint64_t> offsets(access.offsets, access.offsets + std::popcount(access.lanes));
  std::ranges::sort(offsets);
  for (std::size_t first = 0, end = 1; first < offsets.size(); first = end++) {
    while (end < offsets.size() && offsets[end] == offsets[end - 1] + access.bytes) ++end;
    const std::uint32_t bytes = (end - first) * access.bytes;
    const auto cost = static_cast<std::uint16_t>((bytes + unit - 1) / unit);
    record_.events
        .emplace_back(Event{access.warp, noteSite(access.site), /*isBarrier=*/false, access.kind,
                            buffer, bytes, device::laneBit(lane), cost, cost})
        .offsets[lane] = offsets[first];
  }
}

void LaunchWatcher::onBadAccess(const device::BadAccess& access) {
  if (++record_.strayCount > limits_.strays) return;
  Stray stray{access.warp.block, access.warp.firstThread + access.lane, noteSite(access.site),
              access.kind, access.reason};
  if (access.allocation != nullptr && isPictured(*access.allocation)) {
    stray.buffer = touch(*access.allocation, access.bytes);
    stray.offset = access.address - access.allocation->base();
  }
  record_.strays.push_back(stray);
}

void LaunchWatcher::onBarrier(std::uint64_t block, const device::Site& site) {
  if (hasRoomFor(block)) record_.events.push_back({{block}, noteSite(site), /*isBarrier=*/true});
}

LaunchRecord LaunchWatcher::finish(const device::LaunchResult& result) {
  record_.completed = result.outcome == device::Outcome::Completed;
  record_.findings = result.findings;
  if (!record_.completed && blocksStarted_ > 0) {
    record_.wholeBlocks = std::min(record_.wholeBlocks, blocksStarted_ - 1);
  }
  for (std::size_t i = 0; i < watched_.size(); ++i) {
    BufferRecord& buffer = record_.buffers[i];
    if (buffer.kind == device::MemoryKind::Shared) continue;
    if (buffer.elementSize == 0) copyLabel(*watched_[i].allocation, sizeof(float), buffer);
    watched_[i].tally.summarise(*watched_[i].allocation, limits_.runs, buffer);
  }
  return std::move(record_);
}

std::uint32_t LaunchWatcher::indexOf(const device::Allocation& allocation) {
  const auto found = std::ranges::find(watched_, &allocation, &Watched::allocation);
  if (found != watched_.end()) return found - watched_.begin();
  BufferRecord& buffer = record_.buffers.emplace_back();
  buffer.id = idOf(allocation);
  buffer.kind = allocation.kind();
  buffer.size = allocation.size();
  watched_.push_back({&allocation, Tally(buffer.kind == device::MemoryKind::Shared
                                             ? 0
                                             : std::min(buffer.size, limits_.bytes))});
  return watched_.size() - 1;
}

std::uint32_t LaunchWatcher::touch(const device::Allocation& allocation,
                                   std::uint32_t accessBytes) {
  const std::uint32_t index = indexOf(allocation);
  BufferRecord& buffer = record_.buffers[index];
  if (buffer.elementSize == 0) copyLabel(allocation, accessBytes, buffer);
  return index;
}

std::uint32_t LaunchWatcher::noteSite(const device::Site& site) {
  if (site.id >= record_.sites.size()) record_.sites.resize(site.id + 1);
  if (!record_.sites[site.id]) record_.sites[site.id] = site.where;
  return site.id;
}

bool LaunchWatcher::hasRoomFor(std::uint64_t block) {
  if (record_.events.size() < limits_.heldEvents) return true;
  record_.wholeBlocks = std::min(record_.wholeBlocks, block);
  return false;
}

}  // namespace gridstride::trace
