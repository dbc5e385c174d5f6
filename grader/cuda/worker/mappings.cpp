#include "cuda/worker/mappings.h"

#include <sys/mman.h>
#include <unistd.h>

#include <deque>
#include <iterator>
#include <map>

#include "cuda/worker/link.h"
#include "cuda/worker/own_heap.h"
#include "cuda/worker/shadow.h"

namespace gridstride::worker {
namespace {

using protocol::kGuardBytes;

constexpr int kReservation = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
constexpr std::size_t kMostKeptReserved = 1024;

struct Shared {
  std::map<std::uint64_t, std::uint64_t> sizes;
  std::deque<std::pair<std::uint64_t, std::uint64_t>> freed;
};

std::uint64_t wholePages(std::uint64_t size) {
  const std::uint64_t page = getpagesize();
  return (size + page - 1) / page * page;
}

std::uint64_t reserve(std::uint64_t size) {
  void* region = mmap(nullptr, size + 2 * kGuardBytes, PROT_NONE, kReservation, -1, 0);
  return region != MAP_FAILED ? word(region) + kGuardBytes : 0;
}

}  // namespace

std::uint64_t mapHostBuffer(std::uint64_t size) {
  const std::uint64_t pages = wholePages(size), first = reserve(pages);
  if (first == 0 || mprotect(pointerTo(first), pages, PROT_READ | PROT_WRITE) != 0) return 0;
  addPoison({first, first + pages - size, protocol::kForbidden});
  return first + pages - size;
}

std::uint64_t mapShared(std::uint64_t offset, std::uint64_t size) {
  const std::uint64_t pages = wholePages(size), first = reserve(pages);
  if (first == 0 || mmap(pointerTo(first), pages, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                         protocol::kSharedFile, static_cast<off_t>(offset)) == MAP_FAILED) {
    return 0;
  }
  addPoison({first + size, first + pages, protocol::kForbidden});
  lasting<Shared>().sizes[first] = pages;
  return first;
}

bool isShared(std::uint64_t address) {
  const auto& sizes = lasting<Shared>().sizes;
  const auto next = sizes.upper_bound(address);
  return next != sizes.begin() && address - std::prev(next)->first < std::prev(next)->second;
}

void unmapShared(std::uint64_t address) {
  auto& shared = lasting<Shared>();
  const auto mapping = shared.sizes.extract(address);
  if (!mapping) return;
  discardShadow(address, address + mapping.mapped());
  if (mmap(pointerTo(address), mapping.mapped(), PROT_NONE, kReservation | MAP_FIXED, -1, 0) ==
      MAP_FAILED) {
    return;
  }
  shared.freed.emplace_back(address, mapping.mapped());
  if (shared.freed.size() > kMostKeptReserved) {
    const auto [oldest, size] = shared.freed.front();
    munmap(pointerTo(oldest - kGuardBytes), size + 2 * kGuardBytes);
    shared.freed.pop_front();
  }
}

}  // namespace gridstride::worker
