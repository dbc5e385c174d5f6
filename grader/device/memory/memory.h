#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "device/memory/allocation.h"
#include "device/memory/texels.h"

namespace gridstride::device {

// Below the device's global memory lie the windows of the other spaces. An address in the local,
// constant, parameter or global space equals its generic address; one in the shared space is its
// low 32 bits.
// Each local variable of each call frame has a slot, and lies in the middle of it.
inline constexpr Address kLocalBegin{0x0100'0000'0000};
inline constexpr Address kLocalEnd{0x0700'0000'0000};
inline constexpr unsigned kLocalSlotBits = 22;

inline constexpr Address kSharedBegin{0x0800'0000'0000};
inline constexpr Address kSharedEnd = kSharedBegin + (std::uint64_t{1} << 32);

// A function's address is this plus its index in the module.
inline constexpr Address kFunctionsBegin{0x0900'0000'0000};

constexpr bool isLocal(Address address) { return address >= kLocalBegin && address < kLocalEnd; }
constexpr bool isShared(Address address) { return address >= kSharedBegin && address < kSharedEnd; }

// Memory::allocate hands out addresses from this range, in which Linux maps nothing unasked.
inline constexpr Address kDeviceBegin{0x1000'0000'0000};
inline constexpr Address kDeviceEnd{0x5000'0000'0000};

// The least that malloc in a kernel takes of the heap. An H200 takes 92 bytes for 4, 185 for 100
// and 2220 for 1000.
constexpr std::uint64_t heapCostOf(std::uint64_t size) { return (size + 15) / 16 * 16 + 64; }

// The device's global memory. Allocations lie far apart and no address is used twice, so a stray or
// stale address still names the buffer that it came from. Allocation objects live as long as this.
// Only kernels can allocate without end, so the oldest of very many that they freed is used again.
class Memory {
 public:
  explicit Memory(std::uint64_t capacity) : capacity_(capacity) {}

  // Undefined contents, aligned to 256 bytes. Null if it does not fit. The size may be 0.
  Allocation* allocate(MemoryKind kind, std::uint64_t size, Label label);

  // Lets kernels reach `bytes` at a host's address outside the device range. Released allocations
  // that it overlaps are forgotten. Null if it overlaps a live one or the device range.
  Allocation* adopt(MemoryKind kind, Address base, std::span<std::byte> bytes, Label label);

  void release(Allocation& allocation, SourceLine where);
  // Gives released device memory its address again, with undefined contents, as a graph's node does
  // at each launch. False if it does not fit.
  bool renew(Allocation& allocation);

  // Between launches: notices the allocations that have become wholly defined, which are then
  // smaller and quicker to check.
  void settle();

  // The allocation, live or released, that holds the address or that it most likely strayed from.
  // Null for an address that is near none, such as a host pointer.
  Allocation* nearest(Address address) const;

  TextureTable& textures() { return textures_; }

  std::uint64_t capacity() const { return capacity_; }
  std::uint64_t used() const { return used_; }
  std::uint64_t usedByHeap() const { return usedByHeap_; }

 private:
  Allocation* keep(std::unique_ptr<Allocation> allocation);

  Allocation* reuse(std::uint64_t size, Label& label);

  std::uint64_t capacity_;
  std::uint64_t used_ = 0;
  std::uint64_t usedByHeap_ = 0;
  std::map<std::uint64_t, std::deque<Allocation*>> freedHeap_;  // by size, oldest first
  std::uint64_t freedHeapBytes_ = 0;
  Address next_ = kDeviceBegin;
  std::map<Address, Allocation*> byAddress_;
  std::set<Allocation*> live_;  // but for the heap's
  std::vector<std::unique_ptr<Allocation>> allocations_;
  TextureTable textures_;
};

}  // namespace gridstride::device
