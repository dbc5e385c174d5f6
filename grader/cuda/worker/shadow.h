#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "cuda/protocol/watch.h"

// The poison of each byte of the program's memory; see protocol/watch.h. It is a tree, like a page
// table, so that it needs no fixed address and costs nothing where there is no poison.
namespace gridstride::worker {

using protocol::Poisoned;

inline constexpr std::uint64_t kFanOut = 1 << 16;  // three levels cover 48 bits

// What each byte of protocol::kNewHeap holds. With zeros, a library that wrote zeros would not
// show. As a float or a double it is small, so adding to it does not look like a copy.
inline constexpr std::uint8_t kUnfilledByte = 0xbe;

struct ShadowLeaf {
  std::uint8_t poison[kFanOut];
  std::uint8_t values[kFanOut];  // what each other undefined byte held when it became so
  ShadowLeaf* nextSpare;
};

// Those whose bytes all have one poison, and held zeros. They are shared, and copied to be changed.
inline ShadowLeaf uniformLeaves[256];
inline bool isUniform(const ShadowLeaf* leaf) {
  return reinterpret_cast<std::uintptr_t>(leaf) - reinterpret_cast<std::uintptr_t>(uniformLeaves) <
         sizeof uniformLeaves;
}

using ShadowBranch = std::atomic<ShadowLeaf*>[kFanOut];
inline std::atomic<ShadowBranch*> shadowRoot[kFanOut];

inline ShadowLeaf* leafAt(std::uint64_t address) {
  ShadowBranch* branch = shadowRoot[address / kFanOut / kFanOut % kFanOut];
  return branch != nullptr ? (*branch)[address / kFanOut % kFanOut].load() : nullptr;
}

// For an access of up to 8 bytes: whether it meets no poison, or only defines bytes, which is then
// done.
inline bool passesQuickly(std::uint64_t address, std::uint64_t size, bool store) {
  constexpr std::uint64_t kAllUndefined = 0x0101'0101'0101'0101 * protocol::kUndefined, kNone = 0;
  ShadowLeaf* leaf = leafAt(address);
  const std::uint64_t offset = address % kFanOut;
  if (offset + size > kFanOut) return false;
  std::uint64_t poison = 0;
  if (leaf != nullptr) __builtin_memcpy(&poison, leaf->poison + offset, size);
  if (poison == 0) return true;
  if (!store || (poison & ~kAllUndefined) != 0) return false;
  // A store to a leaf's last byte may leave it clean, so that it can be given back.
  if (isUniform(leaf) || offset + size == kFanOut) return false;
  __builtin_memcpy(leaf->poison + offset, &kNone, size);
  return true;
}

// The first byte with any of these bits.
std::optional<std::uint64_t> firstPoisoned(std::uint64_t begin, std::uint64_t end,
                                           std::uint8_t bits);
void addPoison(const Poisoned& range);
void removePoison(const Poisoned& range);

// Frees the shadow of memory that is unmapped and has guards round it.
void discardShadow(std::uint64_t begin, std::uint64_t end);

// The bytes hold what is now at `values`, or are about to.
void setUndefined(const Poisoned& range, std::uint64_t values);

struct Undefined {
  std::vector<Poisoned> ranges;
  // One of the bytes has changed, so code that announces nothing has been writing there. What it
  // wrote may equal what was there, so then none counts as undefined.
  bool overwritten = false;
};
Undefined findUndefined(std::uint64_t begin, std::uint64_t end);

bool isOnStack(std::uint64_t address);  // of the calling thread

// Poison on the calling thread's stack lies above this.
inline thread_local std::uint64_t deepestPoison = UINT64_MAX;

}  // namespace gridstride::worker
