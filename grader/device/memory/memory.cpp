#include "device/memory/memory.h"

namespace gridstride::device {
namespace {

// The first allocations get a gap wider than any 32-bit index can reach; the rest share the second
// half of the range.
constexpr std::uint64_t kWideGap = std::uint64_t{1} << 36;
constexpr std::uint64_t kNarrowGap = std::uint64_t{1} << 20;
constexpr Address kMiddle = kDeviceBegin + (kDeviceEnd - kDeviceBegin) / 2;

// Around memory at a host's address lies the host's other memory, so only a near miss is its own.
constexpr std::uint64_t kHostMargin = 64 << 10;

// Freed blocks of the heap are kept up to this much, each counted with its record.
constexpr std::uint64_t kQuarantineBytes = 32 << 20, kRecordBytes = 512;

bool inDeviceRange(Address address) { return address >= kDeviceBegin && address < kDeviceEnd; }

std::uint64_t distance(const Allocation& allocation, Address address) {
  if (address < allocation.base()) return allocation.base() - address;
  const std::uint64_t offset = address - allocation.base();
  return offset < allocation.size() ? 0 : offset - allocation.size() + 1;
}

}  // namespace

Allocation* Memory::keep(std::unique_ptr<Allocation> allocation) {
  Allocation* kept = allocations_.emplace_back(std::move(allocation)).get();
  byAddress_[kept->base()] = kept;
  if (kept->kind() != MemoryKind::Heap) live_.insert(kept);
  return kept;
}

// Observers keep what they know of an allocation by its size, so that stays the same.
Allocation* Memory::reuse(std::uint64_t size, Label& label) {
  const auto freed = freedHeap_.find(size);
  if (freedHeapBytes_ < kQuarantineBytes || freed == freedHeap_.end() || freed->second.empty()) {
    return nullptr;
  }
  Allocation* oldest = freed->second.front();
  freed->second.pop_front();
  freedHeapBytes_ -= size + kRecordBytes;
  *oldest = Allocation(MemoryKind::Heap, oldest->base(), size, std::move(label));
  return oldest;
}

Allocation* Memory::allocate(MemoryKind kind, std::uint64_t size, Label label) {
  if (size > capacity_ - used_) return nullptr;
  Allocation* allocation = kind == MemoryKind::Heap ? reuse(size, label) : nullptr;
  if (allocation == nullptr) {
    const std::uint64_t gap = next_ < kMiddle && kind != MemoryKind::Heap ? kWideGap : kNarrowGap;
    const Address base = next_ + gap / 2;
    const Address end = base + (size + kNarrowGap - 1) / kNarrowGap * kNarrowGap + gap / 2;
    if (end > kDeviceEnd) return nullptr;
    allocation = keep(std::make_unique<Allocation>(kind, base, size, std::move(label)));
    next_ = end;
  }
  used_ += size;
  if (kind == MemoryKind::Heap) usedByHeap_ += heapCostOf(size);
  return allocation;
}

Allocation* Memory::adopt(MemoryKind kind, Address base, std::span<std::byte> bytes, Label label) {
  const Address end = base + bytes.size();
  if (end < base || (base < kDeviceEnd && end > kDeviceBegin)) return nullptr;
  auto first = byAddress_.lower_bound(base);
  if (first != byAddress_.begin() && distance(*std::prev(first)->second, base) == 0) --first;
  const auto last = byAddress_.lower_bound(std::max(end, base + 1));
  for (auto other = first; other != last; ++other) {
    if (!other->second->freedAt()) return nullptr;
  }
  byAddress_.erase(first, last);
  return keep(std::make_unique<Allocation>(kind, base, bytes, std::move(label)));
}

void Memory::release(Allocation& allocation, SourceLine where) {
  if (allocation.freedAt_) return;
  if (inDeviceRange(allocation.base())) used_ -= allocation.size();
  if (allocation.kind() == MemoryKind::Heap) {
    usedByHeap_ -= heapCostOf(allocation.size());
    freedHeap_[allocation.size()].push_back(&allocation);
    freedHeapBytes_ += allocation.size() + kRecordBytes;
  }
  allocation.freedAt_ = std::move(where);
  allocation.owned_ = Pages();
  allocation.defined_ = DefinedBits();
  allocation.data_ = nullptr;
  allocation.origins_.clear();
  live_.erase(&allocation);
}

bool Memory::renew(Allocation& allocation) {
  if (allocation.size() > capacity_ - used_) return false;
  const std::uint64_t version = allocation.version();
  allocation =
      Allocation(allocation.kind(), allocation.base(), allocation.size(), allocation.label);
  allocation.version_ = version + 1;
  used_ += allocation.size();
  live_.insert(&allocation);
  return true;
}

void Memory::settle() {
  for (Allocation* allocation : live_) allocation->defined_.settle();
}

Allocation* Memory::nearest(Address address) const {
  Allocation* best = nullptr;
  const auto consider = [&](Allocation* candidate) {
    if (inDeviceRange(candidate->base()) != inDeviceRange(address)) return;
    const std::uint64_t away = distance(*candidate, address);
    if (!inDeviceRange(address) && away > (candidate->freedAt() ? 0 : kHostMargin)) return;
    if (best == nullptr || away < distance(*best, address)) best = candidate;
  };
  const auto after = byAddress_.upper_bound(address);
  if (after != byAddress_.begin()) consider(std::prev(after)->second);
  if (after != byAddress_.end()) consider(after->second);
  return best;
}

}  // namespace gridstride::device
