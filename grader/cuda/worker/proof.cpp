#include "cuda/worker/proof.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <csignal>
#include <cstddef>
#include <cstring>

#include "cuda/protocol/summary.h"
#include "cuda/worker/heap.h"
#include "cuda/worker/link.h"
#include "cuda/worker/mappings.h"
#include "cuda/worker/own_heap.h"
#include "cuda/worker/shadow.h"

namespace gridstride::worker {
namespace {

using protocol::kSummarisedBegin;
using protocol::kSummarisedEnd;

constexpr std::uint64_t kGranule = 8, kEachByte = 0x0101'0101'0101'0101;
constexpr std::uint8_t kNonePass = 0xff;

// Only a struct's first and last bytes are checked. So no access passes this closely behind poison
// that could lie inside one. A larger struct is copied by memcpy, which sees every byte.
constexpr std::uint64_t kLargestInlineCopy = 256;

std::uint8_t* summaryOf(std::uint64_t address) {
  return reinterpret_cast<std::uint8_t*>(address / kGranule + protocol::kSummaryOffset);
}

// The summary is mapped to be read, since what can be written counts against the limit on memory.
void makeWritable(std::uint64_t begin, std::uint64_t end) {
  constexpr std::uint64_t kStretch = 32 << 20;
  static std::atomic<bool> writable[(kSummarisedEnd - kSummarisedBegin) / kStretch];
  for (std::uint64_t at = begin - begin % kStretch; at < end; at += kStretch) {
    std::atomic<bool>& done = writable[(at - kSummarisedBegin) / kStretch];
    if (done) continue;
    if (mprotect(summaryOf(at), kStretch / kGranule, PROT_READ | PROT_WRITE) != 0) giveUpProof();
    done = true;
  }
}

void fillSummary(std::uint64_t begin, std::uint64_t end, std::uint8_t value) {
  begin = std::max(begin, kSummarisedBegin);
  end = std::min(end, kSummarisedEnd);
  if (begin >= end) return;
  makeWritable(begin, end);
  const OwnHeap own;
  std::memset(summaryOf(begin), value, summaryOf(end - 1) + 1 - summaryOf(begin));
}

// A byte of poison for each of the granule's.
std::uint64_t poisonOf(std::uint64_t granule) {
  std::uint64_t poison = 0;
  if (const ShadowLeaf* leaf = leafAt(granule)) {
    __builtin_memcpy(&poison, leaf->poison + granule % kFanOut, sizeof poison);
  }
  return poison;
}

bool followsPoisonInArray(std::uint64_t granule) {
  for (std::uint64_t back = kGranule; back <= kLargestInlineCopy; back += kGranule) {
    const std::uint64_t poison = poisonOf(granule - back);
    if (poison != 0) return (poison & kEachByte * protocol::kForbidden) == 0;
  }
  return false;
}

// Lets pass what may. An array that is filled in order never needs the search.
[[gnu::always_inline]] inline void settle(std::uint64_t granule, std::uint64_t poison) {
  std::uint8_t* summary = summaryOf(granule);
  const int clean = std::countr_zero(poison) / 8;
  if (clean == 0 || *summary == 0) return;
  if (*summary == kNonePass && summary[-1] % kGranule != 0 && followsPoisonInArray(granule)) return;
  // With 8, an access that is not aligned cannot run on into the next granule unseen.
  const bool open =
      poison == 0 && (poisonOf(granule + kGranule) & ~(kEachByte * protocol::kUndefined)) == 0;
  *summary = open ? 0 : clean;
}

// A load of what unfinished work only reads is harmless, but the compiler leaves out the check of
// a store that follows it.
[[gnu::noinline]] void examineForProof(std::uint64_t address, std::uint64_t size, bool store) {
  const OwnHeap own;
  const std::uint64_t end = address + size;
  if (firstPoisoned(address, end, 0xff & ~protocol::kUndefined)) giveUpProof();
  if (store) {
    removePoison({address, end, protocol::kUndefined});
  } else if (!findUndefined(address, end).ranges.empty()) {
    giveUpProof();
  }
  for (std::uint64_t at = address - address % kGranule; at < end; at += kGranule) {
    settle(at, poisonOf(at));
  }
}

// Most are the first store to a number.
[[gnu::always_inline]] inline void lookCloser(void* pointer, std::uint64_t size, bool store) {
  const std::uint64_t address = word(pointer), offset = address % kGranule;
  if (offset + size > kGranule) return examineForProof(address, size, store);
  const std::uint64_t granule = address - offset, within = granule % kFanOut;
  const std::uint64_t before = poisonOf(granule), own = UINT64_MAX >> (64 - 8 * size) << 8 * offset;
  const std::uint64_t after = before & ~own;
  if (after != before) {
    // A store to a leaf's last granule may leave it clean, so that it can be given back.
    ShadowLeaf* leaf = leafAt(granule);
    if (!store || (before & own & ~(kEachByte * protocol::kUndefined)) != 0 || isUniform(leaf) ||
        within + kGranule == kFanOut) {
      return examineForProof(address, size, store);
    }
    // Whole, since the processor stalls on a word that was just written in parts. If two threads
    // share the granule, one may put the other's poison back, which can only end the proof.
    __builtin_memcpy(leaf->poison + within, &after, sizeof after);
  }
  settle(granule, after);
}

void lookCloserAtRange(void* pointer, std::uint64_t size, bool store) {
  std::uint64_t address = word(pointer);
  const std::uint64_t end = address + size;
  for (std::uint64_t piece = 0; address < end; address += piece) {
    piece = std::min(end - address, kGranule - address % kGranule);
    piece == 8 ? lookCloser(pointerTo(address), 8, store)
               : (piece == 4 ? lookCloser(pointerTo(address), 4, store)
                             : examineForProof(address, piece, store));
  }
}

}  // namespace

void startProving() {
  if (!protocol::stackIsSummarised()) giveUpProof();
  std::uint8_t* wanted = summaryOf(kSummarisedBegin);
  void* made = mmap(wanted, (kSummarisedEnd - kSummarisedBegin) / kGranule, PROT_READ,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (made != wanted) giveUpProof();
  proving = true;
}

void giveUpProof() { endProcess(SIGKILL); }

void summarisePoison(const Poisoned& added) {
  if (added.begin >= added.end) return;
  const std::uint64_t before = (added.poison & protocol::kUndefined) != 0 ? 0 : kGranule;
  const std::uint64_t after = added.poison == protocol::kForbidden ? 0 : kLargestInlineCopy;
  fillSummary(added.begin - before, added.end + after, kNonePass);
}

void summariseClean(std::uint64_t begin, std::uint64_t end) {
  fillSummary(begin + kLargestInlineCopy + kGranule, end - 2 * kGranule, 0);
}

void discardSummary(std::uint64_t begin, std::uint64_t end) {
  const std::uint64_t page = getpagesize();
  const std::uint64_t first = (word(summaryOf(begin)) + page - 1) / page * page;
  const std::uint64_t last = word(summaryOf(end)) / page * page;
  if (first < last) madvise(pointerTo(first), last - first, MADV_DONTNEED);
}

void requireAllocated(const Poisoned& range) {
  if (!proving || range.poison == 0 || blockNear(range.begin)) return;
  const Turn turn;
  if (!isShared(range.begin)) giveUpProof();
}

}  // namespace gridstride::worker

using namespace gridstride::worker;

extern "C" {

// A local array has been overrun. The C library would say so, and the student would see it twice.
void __stack_chk_fail() {
  if (proving) giveUpProof();
  libcs<void()>("__stack_chk_fail")();
}

void __asan_report_load1_noabort(void* address) { lookCloser(address, 1, false); }
void __asan_report_load2_noabort(void* address) { lookCloser(address, 2, false); }
void __asan_report_load4_noabort(void* address) { lookCloser(address, 4, false); }
void __asan_report_load8_noabort(void* address) { lookCloser(address, 8, false); }
void __asan_report_load16_noabort(void* address) { lookCloserAtRange(address, 16, false); }
void __asan_report_load_n_noabort(void* address, std::size_t size) {
  lookCloserAtRange(address, size, false);
}

void __asan_report_store1_noabort(void* address) { lookCloser(address, 1, true); }
void __asan_report_store2_noabort(void* address) { lookCloser(address, 2, true); }
void __asan_report_store4_noabort(void* address) { lookCloser(address, 4, true); }
void __asan_report_store8_noabort(void* address) { lookCloser(address, 8, true); }
void __asan_report_store16_noabort(void* address) { lookCloserAtRange(address, 16, true); }
void __asan_report_store_n_noabort(void* address, std::size_t size) {
  lookCloserAtRange(address, size, true);
}

}  // extern "C"
