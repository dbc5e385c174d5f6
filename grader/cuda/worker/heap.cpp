#include "cuda/worker/heap.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>

#include "cuda/worker/debug_info.h"
#include "cuda/worker/link.h"
#include "cuda/worker/own_heap.h"
#include "cuda/worker/shadow.h"
#include "cuda/worker/steps.h"
#include "cuda/worker/undefined_uses.h"

extern "C" {
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);
}

namespace gridstride::worker {
namespace {

using protocol::kForbidden;
using Contents = HeapRequest::Contents;

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kNarrowestSide = 32, kWidestSide = 4096, kMostSpare = 16 * kMiB;
constexpr std::uint64_t kMostMarked = 256 * kMiB;    // at once; each is filled
constexpr std::uint64_t kWorthHugePages = 8 * kMiB;  // else faults take longer than filling it
constexpr std::uint64_t kNotableGrowth = 64 * kMiB;

// A freed block of this size gives its pages back, and an access to them faults.
constexpr std::uint64_t kLargeBlock = kMiB;

// Freed blocks that libc does not have back yet, oldest first.
struct Quarantine {
  std::uint64_t capacity;
  std::uint64_t held = 0;
  std::deque<std::uint64_t> blocks;
};

struct Heap {
  std::map<std::uint64_t, HeapBlock> blocks;  // by begin
  Quarantine small{16 * kMiB}, large{32};     // in bytes, and in blocks
  std::uint64_t liveBytes = 0, markedBytes = 0, notedBytes = 0;
};

SpinLock heapLock;
bool checking = false, marking = false;

bool isLarge(const HeapBlock& block) { return block.size >= kLargeBlock; }
std::uint64_t weightOf(const HeapBlock& block) {
  return isLarge(block) ? 1 : block.end - block.begin;
}

// The whole pages of a large block, and none of a small one.
Poisoned pagesOf(const HeapBlock& block) {
  const std::uint64_t page = getpagesize(), end = block.base + block.size;
  if (!isLarge(block)) return {end, end};
  return {(block.base + page - 1) / page * page, end / page * page};
}

HeapBlock* recordNear(Heap& heap, std::uint64_t address) {
  const auto after = heap.blocks.upper_bound(address);
  if (after == heap.blocks.begin()) return nullptr;
  HeapBlock& block = std::prev(after)->second;
  return address < block.end ? &block : nullptr;
}

// Forgets the oldest block if there are too many, and gives it for libc to free. That may crash, so
// it is not done here, under a lock which the crash's report needs.
void* takeExcess(Quarantine& waiting) {
  const std::lock_guard held(heapLock);
  if (waiting.held <= waiting.capacity) return nullptr;
  const HeapBlock block = lasting<Heap>().blocks.extract(waiting.blocks.front()).mapped();
  waiting.blocks.pop_front();
  waiting.held -= weightOf(block);
  const Poisoned pages = pagesOf(block);
  if (isLarge(block)) {
    mprotect(pointerTo(pages.begin), pages.end - pages.begin, PROT_READ | PROT_WRITE);
  }
  removePoison({block.begin, pages.begin, kForbidden});
  removePoison({pages.end, block.end, kForbidden});
  return pointerTo(block.begin);
}

void quarantine(Quarantine& waiting, const HeapBlock& block) {
  const Poisoned pages = pagesOf(block);
  removePoison({block.base, block.base + block.size, protocol::kUndefined});
  addPoison({block.base, pages.begin, kForbidden});
  addPoison({pages.end, block.base + block.size, kForbidden});
  if (isLarge(block)) {
    madvise(pointerTo(pages.begin), pages.end - pages.begin, MADV_DONTNEED);
    mprotect(pointerTo(pages.begin), pages.end - pages.begin, PROT_NONE);
  }
  waiting.blocks.push_back(block.begin);
  waiting.held += weightOf(block);
}

// Gives the heap's size if it has grown a long way since that was last given, and else 0.
std::uint64_t remember(HeapBlock block) {
  const OwnHeap own;
  const std::lock_guard held(heapLock);
  Heap& heap = lasting<Heap>();
  block.marked = block.marked && heap.markedBytes + block.size <= kMostMarked;
  if (block.marked) {
    heap.markedBytes += block.size;
    std::memset(pointerTo(block.base), kUnfilledByte, block.size);
    addPoison({block.base, block.base + block.size, protocol::kNewHeap});
  }
  heap.blocks[block.begin] = block;
  heap.liveBytes += block.end - block.begin;
  if (!checking) return 0;
  addPoison({block.begin, block.base, kForbidden});
  addPoison({block.base + block.size, block.end, kForbidden});
  if (heap.liveBytes < heap.notedBytes + kNotableGrowth) return 0;
  return heap.notedBytes = heap.liveBytes;
}

// Nothing for a pointer that is no live block's. libc would crash or abort on one, so where the
// heap is checked that ends the process.
std::optional<HeapBlock> liveBlockAt(void* pointer) {
  decideLoad();
  chargeLastStore();
  const std::optional<HeapBlock> block = blockNear(word(pointer));
  const bool known = block && block->base == word(pointer);
  if (known && block->freedAt == 0) return block;
  if (!checking) return {};
  request(protocol::HostFree{word(pointer), known});
  endProcess(SIGABRT);
}

// Within the room that it has, unless that would leave far too much.
bool resizeInPlace(const HeapBlock& block, std::uint64_t size) {
  const std::uint64_t room = block.end - block.base;
  if (!checking || size > room || room - size < kNarrowestSide ||
      room - size > std::min(size, kMostSpare) + kWidestSide) {
    return false;
  }
  const std::lock_guard held(heapLock);
  Heap& heap = lasting<Heap>();
  removePoison({block.base + block.size, block.base + size, kForbidden});
  removePoison({block.base + size, block.base + block.size, protocol::kUndefined});
  addPoison({block.base + size, block.base + block.size, kForbidden});
  if (block.marked) heap.markedBytes += size - block.size;
  heap.blocks.at(block.begin).size = size;
  return true;
}

}  // namespace

void* allocateBlock(const HeapRequest& wanted) {
  const std::uint64_t size = wanted.size;
  // A size that is negative as a number must not wrap round to a small one.
  const bool possible = size <= PTRDIFF_MAX && wanted.alignment <= PTRDIFF_MAX / 4;
  const std::uint64_t alignment = possible ? std::bit_ceil(wanted.alignment) : 1;
  const std::uint64_t before = checking ? std::max(alignment, kNarrowestSide) : 0;
  const std::uint64_t after =
      checking ? std::clamp(size / 8, kNarrowestSide, kWidestSide) + wanted.spare : 1;
  const std::uint64_t all = possible ? before + size + after : SIZE_MAX;
  const std::uint64_t begin = word(
      wanted.contents == Contents::Zeros ? __libc_calloc(1, all) : __libc_memalign(alignment, all));
  if (begin == 0) {
    if (checking) request(protocol::HeapNote{.bytes = size, .refused = true});
    errno = ENOMEM;
    return nullptr;
  }
  if (size >= kWorthHugePages && wanted.contents != Contents::Zeros) {
    const Poisoned pages = pagesOf({.base = begin + before, .size = size});
    madvise(pointerTo(pages.begin), pages.end - pages.begin, MADV_HUGEPAGE);
  }
  const bool marked = marking && wanted.contents == Contents::Unfilled &&
                      lasting<DebugInfo>().fileAddress(word(wanted.caller));
  const std::uint64_t grownTo =
      remember({begin + before, size, begin, begin + all, word(wanted.caller), 0, marked});
  if (grownTo != 0) request(protocol::HeapNote{.bytes = grownTo});
  return pointerTo(begin + before);
}

void* resizeBlock(void* pointer, std::size_t size, void* caller) {
  const std::optional<HeapBlock> block = liveBlockAt(pointer);
  if (!block) return __libc_realloc(pointer, size);
  if (size != 0 && resizeInPlace(*block, size)) return pointer;
  void* moved = nullptr;
  if (size != 0) {
    // An array that grows by one element at a time must not be copied each time.
    moved =
        allocateBlock({.size = size, .caller = caller, .spare = std::min(size / 2, kMostSpare)});
    if (moved == nullptr) return nullptr;
    std::memcpy(moved, pointer, std::min(size, block->size));
  }
  freeBlock(pointer, caller);
  return moved;
}

void freeBlock(void* pointer, void* caller) {
  const std::optional<HeapBlock> block = liveBlockAt(pointer);
  if (!block) return __libc_free(pointer);
  const OwnHeap own;
  std::unique_lock held(heapLock);
  Heap& heap = lasting<Heap>();
  heap.blocks.at(block->begin).freedAt = word(caller);
  heap.liveBytes -= block->end - block->begin;
  if (block->marked) heap.markedBytes -= block->size;
  if (!checking) {
    heap.blocks.erase(block->begin);
    held.unlock();
    return __libc_free(pointer);
  }
  Quarantine& waiting = isLarge(*block) ? heap.large : heap.small;
  quarantine(waiting, *block);
  held.unlock();
  while (void* oldest = takeExcess(waiting)) __libc_free(oldest);
}

std::optional<HeapBlock> blockNear(std::uint64_t address) {
  const std::lock_guard held(heapLock);
  const HeapBlock* block = recordNear(lasting<Heap>(), address);
  if (block == nullptr) return {};
  return *block;
}

void checkHeap() { checking = true; }
void markUnfilledBlocks() { marking = true; }

}  // namespace gridstride::worker
