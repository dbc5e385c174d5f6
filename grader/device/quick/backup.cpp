#include "device/quick/backup.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <thread>

#include "base/error.h"
#include "base/machine_memory.h"
#include "device/memory/storage.h"
#include "device/quick/attempt.h"

namespace gridstride::device::quick {
namespace {

constexpr std::uint64_t kSlabBytes = 4 << 20;
// New memory costs far more than the copying, so this much is kept from launch to launch.
constexpr std::size_t kSlabsKept = 16;

Descriptor namelessFile() {
  std::error_code ignored;
  std::string path = std::filesystem::temp_directory_path(ignored) / "gridstride-backup-XXXXXX";
  Descriptor file(::mkostemp(path.data(), O_CLOEXEC));
  if (file) ::unlink(path.c_str());
  return file;
}

}  // namespace

Backup::Copy::Copy(Backup& backup, Allocation& allocation)
    : backup_(backup),
      allocation_(allocation),
      bytes_(Storage(allocation).data(), allocation.size()),
      pages_(allocation.size() / kPageBytes + 1) {}

std::span<std::byte> Backup::Copy::bytesOf(std::uint64_t page) const {
  return bytes_.subspan(page * kPageBytes, std::min(kPageBytes, bytes_.size() - page * kPageBytes));
}

void Backup::Copy::save(std::uint64_t page) {
  std::atomic<State>& state = pages_[page].state;
  for (State seen = State::Unsaved; !state.compare_exchange_weak(seen, State::Saving);) {
    if (seen == State::Saved) return;
    seen = State::Unsaved;
    std::this_thread::yield();
  }
  try {
    const std::span<const std::byte> bytes = bytesOf(page);
    // Those are zeros, and to read them would map them twice.
    if (!allocation_.isUntouched(page * kPageBytes, bytes.size())) keep(bytes, pages_[page]);
  } catch (...) {
    state = State::Unsaved;
    throw;
  }
  state = State::Saved;
}

void Backup::Copy::keep(std::span<const std::byte> bytes, Page& page) {
  const std::size_t word = std::min(sizeof page.word, bytes.size());
  std::memcpy(&page.word, bytes.data(), word);
  if (std::memcmp(bytes.data(), bytes.data() + word, bytes.size() - word) == 0) return;
  {
    const std::lock_guard lock(backup_.mutex_);
    std::uint64_t& used = backup_.usedBytes_;
    page.inFile = used >= backup_.mostBytes_;
    if (page.inFile) {
      if (!backup_.file_ && !(backup_.file_ = namelessFile())) giveUp();
      page.word = std::exchange(backup_.fileBytes_, backup_.fileBytes_ + kPageBytes);
    } else {
      if (used / kSlabBytes == backup_.slabs_.size()) {
        expectMemoryUse(kSlabBytes);
        backup_.slabs_.emplace_back(kSlabBytes);
      }
      page.bytes = backup_.slabs_[used / kSlabBytes].data() + used % kSlabBytes;
      used += kPageBytes;
    }
  }
  if (!page.inFile) {
    std::memcpy(page.bytes, bytes.data(), bytes.size());
  } else if (::pwrite(backup_.file_.get(), bytes.data(), bytes.size(), page.word) !=
             std::ssize(bytes)) {
    giveUp();
  }
}

void Backup::Copy::fetch(const Page& page, std::span<std::byte> bytes) const {
  if (page.inFile) {
    if (::pread(backup_.file_.get(), bytes.data(), bytes.size(), page.word) != std::ssize(bytes)) {
      throw Error("the simulator could not read its temporary copy of the device's memory");
    }
  } else if (page.bytes != nullptr) {
    std::memcpy(bytes.data(), page.bytes, bytes.size());
  } else {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof page.word) {
      std::memcpy(&bytes[at], &page.word, std::min(sizeof page.word, bytes.size() - at));
    }
  }
}

void Backup::Copy::restore(const ByteSet& written) const {
  std::vector<std::byte> old(kPageBytes);
  std::uint64_t fetched = pages_.size();
  written.forEachRange([&](std::uint64_t first, std::uint64_t count) {
    for (const std::uint64_t end = first + count; first < end;
         first = (first | (kPageBytes - 1)) + 1) {
      const std::uint64_t page = first / kPageBytes, within = first % kPageBytes;
      if (pages_[page].state != State::Saved) continue;
      if (std::exchange(fetched, page) != page) {
        fetch(pages_[page], std::span(old).first(bytesOf(page).size()));
      }
      std::memcpy(&bytes_[first], &old[within], std::min(end - first, kPageBytes - within));
    }
  });
}

void Backup::reset(std::uint64_t mostBytes) {
  copies_.clear();
  slabs_.resize(std::min(slabs_.size(), kSlabsKept));
  file_ = {};
  mostBytes_ = mostBytes;
  usedBytes_ = fileBytes_ = 0;
}

Backup::Copy& Backup::of(Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  return copies_.try_emplace(&allocation, *this, allocation).first->second;
}

}  // namespace gridstride::device::quick
