#include "cuda/worker/watch.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "cuda/worker/link.h"
#include "cuda/worker/own_heap.h"
#include "cuda/worker/proof.h"

namespace gridstride::worker {
namespace {

using protocol::kBeingRead;
using protocol::kBeingWritten;

struct Watched {
  SpinLock lock;
  std::vector<Poisoned> pages, bytes;
};

std::atomic<std::uint64_t> generation = 0;

// Calls `visit` for what `ranges` have and `others` lack. Both are in the order of protocol::Watch.
void forEachLeft(std::span<const Poisoned> ranges, std::span<const Poisoned> others,
                 void visit(const Poisoned&)) {
  auto other = others.begin();
  for (Poisoned range : ranges) {
    for (; other != others.end() && other->poison <= range.poison; ++other) {
      if (other->poison < range.poison || other->end <= range.begin) continue;
      if (other->begin >= range.end) break;
      visit({range.begin, other->begin, range.poison});
      range.begin = other->end;
      if (other->end >= range.end) break;
    }
    visit(range);
  }
}

}  // namespace

void watch(std::span<const Poisoned> pages, std::span<const Poisoned> bytes) {
  std::ranges::for_each(bytes, requireAllocated);
  openPages(0, INT64_MAX);
  auto& watched = lasting<Watched>();
  const std::lock_guard held(watched.lock);
  ++generation;
  forEachLeft(watched.bytes, bytes, removePoison);
  forEachLeft(bytes, watched.bytes, addPoison);
  for (const Poisoned& range : pages) {
    mprotect(pointerTo(range.begin), range.end - range.begin,
             range.poison == kBeingRead ? PROT_READ : PROT_NONE);
  }
  watched.pages.assign(pages.begin(), pages.end());
  watched.bytes.assign(bytes.begin(), bytes.end());
}

void checkWatched(std::uint64_t address, std::uint64_t size, bool write) {
  const auto conflict =
      firstPoisoned(address, address + size, write ? kBeingWritten | kBeingRead : kBeingWritten);
  if (conflict && !Turn::held()) request(protocol::HostUse{.address = *conflict, .wrote = write});
}

bool openPages(std::uint64_t address, std::uint64_t size) {
  const std::uint64_t page = getpagesize();
  auto& watched = lasting<Watched>();
  const std::lock_guard held(watched.lock);
  bool opened = false;
  for (const Poisoned& range : watched.pages) {
    const std::uint64_t begin = std::max(range.begin, address / page * page);
    const std::uint64_t end = std::min(range.end, address + size);
    if (begin < end) opened = mprotect(pointerTo(begin), end - begin, PROT_READ | PROT_WRITE) == 0;
  }
  return opened;
}

bool resumeWatchedAccess(std::uint64_t address, bool write) {
  thread_local std::uint64_t generationSeen = 0;
  checkWatched(address, 1, write);
  // The page may have been released since the fault, by that report or by another thread.
  return openPages(address, 1) || std::exchange(generationSeen, generation) != generation;
}

}  // namespace gridstride::worker
