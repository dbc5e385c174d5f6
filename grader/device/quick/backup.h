#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "base/descriptor.h"
#include "device/memory/allocation.h"
#include "device/memory/byte_set.h"

namespace gridstride::device::quick {

// What memory held before an attempt wrote it, page by page. A page of one repeated word takes no
// room, and past a limit pages go to a temporary file, so that a launch that rewrites a large array
// does not double it.
class Backup {
 public:
  static constexpr std::uint64_t kPageBytes = 32 << 10;

  // Of one allocation. Any thread may call `cover`.
  class Copy {
   public:
    Copy(Backup& backup, Allocation& allocation);

    // Before those bytes are written.
    void cover(std::uint64_t first, std::uint64_t count) {
      for (std::uint64_t page = first / kPageBytes; page * kPageBytes < first + count; ++page) {
        if (pages_[page].state.load(std::memory_order_acquire) != State::Saved) save(page);
      }
    }
    // The host may be writing other bytes of a page that it shares, so only these are put back.
    void restore(const ByteSet& written) const;

   private:
    enum class State : std::uint8_t { Unsaved, Saving, Saved };
    struct Page {
      std::atomic<State> state = State::Unsaved;
      bool inFile = false;
      std::byte* bytes = nullptr;
      std::uint64_t word = 0;  // its place in the file, or what it repeats if it has no bytes
    };

    std::span<std::byte> bytesOf(std::uint64_t page) const;
    void save(std::uint64_t page);
    void keep(std::span<const std::byte> bytes, Page& page);
    void fetch(const Page& page, std::span<std::byte> bytes) const;

    Backup& backup_;
    const Allocation& allocation_;
    std::span<std::byte> bytes_;
    std::vector<Page> pages_;
  };

  // Forgets all copies. The next ones may take so much memory.
  void reset(std::uint64_t mostBytes);
  Copy& of(Allocation& allocation);

 private:
  std::mutex mutex_;
  std::map<const Allocation*, Copy> copies_;
  std::vector<Pages> slabs_;
  std::uint64_t mostBytes_ = 0, usedBytes_ = 0;
  Descriptor file_;
  std::uint64_t fileBytes_ = 0;
};

}  // namespace gridstride::device::quick
