#include "cuda/worker/shadow.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <span>
#include <utility>

#include "cuda/worker/link.h"
#include "cuda/worker/own_heap.h"
#include "cuda/worker/proof.h"

namespace gridstride::worker {
namespace {

using protocol::kUndefined;

constexpr std::uint64_t kLargestStack = 64 << 20;

using Slot = std::atomic<ShadowLeaf*>;

// Leaves are read with no lock, so none is ever unmapped.
SpinLock leavesLock;
ShadowLeaf* spareLeaves = nullptr;  // all zeros

// Null if there is no room, which leaves that memory unchecked.
template <class Node>
Node* mapNode() {
  void* made = mmap(nullptr, sizeof(Node), PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return made != MAP_FAILED ? static_cast<Node*>(made) : nullptr;
}

void fillLeaf(ShadowLeaf& leaf, std::uint8_t poison) {
  const OwnHeap own;
  std::memset(leaf.poison, poison, kFanOut);
}

ShadowLeaf* uniformLeaf(std::uint8_t poison) {
  ShadowLeaf& leaf = uniformLeaves[poison];
  if (leaf.poison[0] != poison) fillLeaf(leaf, poison);
  return poison != 0 ? &leaf : nullptr;
}

// Makes the slot's leaf one that can be written.
ShadowLeaf* ownLeaf(Slot& slot) {
  ShadowLeaf* shared = slot;
  if (shared != nullptr && !isUniform(shared)) return shared;
  ShadowLeaf* leaf = spareLeaves != nullptr ? std::exchange(spareLeaves, spareLeaves->nextSpare)
                                            : mapNode<ShadowLeaf>();
  if (leaf != nullptr && shared != nullptr) fillLeaf(*leaf, shared->poison[0]);
  return slot = leaf;
}

// While an array is filled, its leaves take turns with the pages of one.
void releaseLeaf(Slot& slot, bool clean) {
  ShadowLeaf* leaf = slot.exchange(nullptr);
  if (leaf == nullptr || isUniform(leaf)) return;
  const bool keepsPages = clean && spareLeaves == nullptr;
  madvise(keepsPages ? leaf->values : leaf->poison, (keepsPages ? 1 : 2) * kFanOut, MADV_DONTNEED);
  leaf->nextSpare = std::exchange(spareLeaves, leaf);
}

// Calls visit(address, size, slot) for each leaf's part of the range, where there is a branch.
template <class Visit>
void forEachSlot(std::uint64_t begin, std::uint64_t end, bool grow, Visit visit) {
  end = std::min(end, kFanOut * kFanOut * kFanOut);
  for (std::uint64_t at = begin, size = 0; at < end; at += size) {
    std::atomic<ShadowBranch*>& root = shadowRoot[at / kFanOut / kFanOut % kFanOut];
    if (grow && root == nullptr) {
      const std::lock_guard held(leavesLock);
      if (root == nullptr) root = mapNode<ShadowBranch>();
    }
    ShadowBranch* branch = root;
    // A wild size is crossed in large steps.
    const std::uint64_t step = branch == nullptr ? kFanOut * kFanOut : kFanOut;
    size = std::min(end - at, step - at % step);
    if (branch != nullptr) visit(at, size, (*branch)[at / kFanOut % kFanOut]);
  }
}

std::span<std::uint8_t> partOf(ShadowLeaf& leaf, std::uint64_t at, std::uint64_t size) {
  return {leaf.poison + at % kFanOut, size};
}

bool allAre(std::span<const std::uint8_t> bytes, std::uint8_t value, std::uint8_t bits = 0xff) {
  std::uint8_t differences = 0;
  for (const std::uint8_t byte : bytes) differences |= byte ^ value;
  return (differences & bits) == 0;
}

// How many bytes have the source of the first.
std::size_t runOf(std::span<const std::uint8_t> poison) {
  constexpr std::size_t kStride = 256;
  std::size_t count = 0;
  while (count + kStride <= poison.size() &&
         allAre(poison.subspan(count, kStride), poison[0], kUndefined)) {
    count += kStride;
  }
  while (count < poison.size() && ((poison[count] ^ poison[0]) & kUndefined) == 0) ++count;
  return count;
}

bool anyHas(std::span<const std::uint8_t> poison, std::uint8_t bits) {
  std::uint8_t all = 0;
  for (const std::uint8_t byte : poison) all |= byte;
  return (all & bits) != 0;
}

bool partHas(ShadowLeaf* leaf, std::uint64_t at, std::uint64_t size, std::uint8_t bits) {
  return leaf != nullptr && anyHas(partOf(*leaf, at, isUniform(leaf) ? 1 : size), bits);
}

void changePart(Slot& slot, std::uint64_t at, std::uint64_t size, std::uint8_t removed,
                std::uint8_t added) {
  const std::lock_guard held(leavesLock);
  const ShadowLeaf* old = slot;
  if (size == kFanOut && (old == nullptr || isUniform(old))) {
    slot = uniformLeaf(((old != nullptr ? old->poison[0] : 0) & ~removed) | added);
    return;
  }
  ShadowLeaf* leaf = ownLeaf(slot);
  if (leaf == nullptr) return;
  for (std::uint8_t& byte : partOf(*leaf, at, size)) byte = (byte & ~removed) | added;
  if (added == 0 && (at + size) % kFanOut == 0 && !anyHas(leaf->poison, 0xff)) {
    releaseLeaf(slot, true);
  }
}

}  // namespace

std::optional<std::uint64_t> firstPoisoned(std::uint64_t begin, std::uint64_t end,
                                           std::uint8_t bits) {
  std::optional<std::uint64_t> first;
  forEachSlot(begin, end, false, [&](std::uint64_t at, std::uint64_t size, ShadowLeaf* leaf) {
    if (first || !partHas(leaf, at, size, bits)) return;
    const auto poison = partOf(*leaf, at, size);
    const auto has = [&](std::uint8_t byte) { return (byte & bits) != 0; };
    first = at + (std::ranges::find_if(poison, has) - poison.begin());
  });
  return first;
}

void addPoison(const Poisoned& range) {
  forEachSlot(range.begin, range.end, true, [&](std::uint64_t at, std::uint64_t size, Slot& slot) {
    changePart(slot, at, size, 0, range.poison);
  });
  if (proving) summarisePoison(range);
}

void removePoison(const Poisoned& range) {
  forEachSlot(range.begin, range.end, false, [&](std::uint64_t at, std::uint64_t size, Slot& slot) {
    if (!partHas(slot, at, size, range.poison)) return;
    changePart(slot, at, size, range.poison, 0);
    if (proving && !partHas(slot, at, size, 0xff)) summariseClean(at, at + size);
  });
}

void discardShadow(std::uint64_t begin, std::uint64_t end) {
  const std::lock_guard held(leavesLock);
  forEachSlot(begin, end, false, [](auto, auto, Slot& slot) { releaseLeaf(slot, false); });
  if (proving) discardSummary(begin, end);
}

void setUndefined(const Poisoned& range, std::uint64_t values) {
  requireAllocated(range);
  removePoison({range.begin, range.end, kUndefined});
  if (range.poison == 0) return;
  addPoison(range);
  forEachSlot(range.begin, range.end, false, [&](std::uint64_t at, std::uint64_t size, Slot& slot) {
    ShadowLeaf* leaf = slot;
    if (range.poison == protocol::kNewHeap || leaf == nullptr) return;
    const auto* now = reinterpret_cast<const std::uint8_t*>(values + (at - range.begin));
    // Most are zeros, whose pages then stay untouched.
    if (std::equal(now, now + size, leaf->values + at % kFanOut)) return;
    {
      const std::lock_guard held(leavesLock);
      leaf = ownLeaf(slot);
    }
    if (leaf != nullptr) std::copy_n(now, size, leaf->values + at % kFanOut);
  });
  if (isOnStack(range.begin)) {
    deepestPoison = std::min(deepestPoison, word(__builtin_frame_address(0)));
  }
}

bool isOnStack(std::uint64_t address) {
  return address - word(__builtin_frame_address(0)) < kLargestStack;
}

Undefined findUndefined(std::uint64_t begin, std::uint64_t end) {
  Undefined found;
  auto& ranges = found.ranges;
  forEachSlot(begin, end, false, [&](std::uint64_t at, std::uint64_t size, ShadowLeaf* leaf) {
    if (leaf == nullptr) return;
    const auto poison = partOf(*leaf, at, size);
    const std::uint8_t* values = leaf->values + at % kFanOut;
    for (std::size_t i = 0, run = 0; i < poison.size() && !found.overwritten; i += run, at += run) {
      run = runOf(poison.subspan(i));
      const std::uint8_t source = poison[i] & kUndefined;
      if (source == 0) continue;
      const std::span now(reinterpret_cast<const std::uint8_t*>(at), run);
      found.overwritten = source == protocol::kNewHeap
                              ? !allAre(now, kUnfilledByte)
                              : !std::equal(now.begin(), now.end(), values + i);
      if (ranges.empty() || ranges.back().end != at || ranges.back().poison != source) {
        ranges.push_back({at, at, source});
      }
      ranges.back().end += run;
    }
  });
  if (found.overwritten) ranges.clear();
  return found;
}

}  // namespace gridstride::worker
