#include "device/memory/allocation.h"

#include <algorithm>
#include <cstring>

#include "base/machine_memory.h"
#include "device/memory/storage.h"
#include "device/ops/operation.h"

namespace gridstride::device {
namespace {

// Past this many, an undefined value is traced only to its latest load.
constexpr std::size_t kMostOrigins = 1 << 16;

// Long writes go in pieces, so that the machine's memory is looked at as they touch new pages.
void inPieces(std::uint64_t count, const auto& write) {
  constexpr std::uint64_t kPiece = 8 << 20;
  for (std::uint64_t at = 0; at < count; at += kPiece) {
    if (count > kPiece) expectMemoryUse(kPiece);
    write(at, std::min(count - at, kPiece));
  }
}

}  // namespace

Allocation::Allocation(MemoryKind kind, Address base, std::uint64_t size, Label label)
    : label(std::move(label)),
      kind_(kind),
      base_(base),
      size_(size),
      owned_(kind == MemoryKind::Local ? (size + 3) / 4 * 4 * ops::kWarpSize : size),
      data_(owned_.data()),
      laneStride_(kind == MemoryKind::Local ? owned_.size() / ops::kWarpSize : 0),
      defined_(owned_.size(), false),
      undefinedAreZero_(true) {}

Allocation::Allocation(MemoryKind kind, Address base, std::span<std::byte> bytes, Label label)
    : label(std::move(label)),
      hostWritesUnseen(true),
      kind_(kind),
      base_(base),
      size_(bytes.size()),
      data_(bytes.data()),
      defined_(bytes.size(), true) {}

std::span<std::byte> Allocation::overwrite(std::uint64_t offset, std::uint64_t count) {
  noteChange();
  setDefined(offset, count, true);
  return {data_ + offset, count};
}

void Allocation::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  std::byte* to = overwrite(offset, bytes.size()).data();
  if (!bytes.empty()) std::memmove(to, bytes.data(), bytes.size());
}

void Allocation::fill(std::uint64_t offset, std::uint64_t count, std::byte value) {
  const bool needless = value == std::byte{0} && isUntouched(offset, count);
  std::byte* to = overwrite(offset, count).data();
  if (needless) return;
  inPieces(count, [&](std::uint64_t at, std::uint64_t size) { std::fill_n(to + at, size, value); });
}

void Allocation::copy(std::uint64_t offset, const Allocation& from, std::uint64_t fromOffset,
                      std::uint64_t count) {
  const bool backwards = &from == this && offset > fromOffset;
  inPieces(count, [&](std::uint64_t done, std::uint64_t size) {
    const std::uint64_t at = backwards ? count - done - size : done;
    std::memmove(data_ + offset + at, from.data_ + fromOffset + at, size);
  });
  noteChange();
  if (hostWritesUnseen || !from.firstUndefined(fromOffset, count)) {
    return setDefined(offset, count, true);
  }
  DefinedBits moved(count, false);
  moved.copy(0, from.defined_, fromOffset, count);
  defined_.copy(offset, moved, 0, count);
  undefinedAreZero_ = false;

  auto carried = from.originsWithin(fromOffset, count);
  for (auto& [word, origin] : carried) word = (4 * word - fromOffset + offset) / 4;
  forgetOrigins(offset, count);
  if (origins_.size() < kMostOrigins) origins_.insert(carried.begin(), carried.end());
}

bool Allocation::isUntouched(std::uint64_t offset, std::uint64_t count) const {
  return undefinedAreZero_ && !defined_.firstDefined(offset, count);
}

std::vector<std::pair<std::uint64_t, Origin>> Allocation::originsWithin(std::uint64_t offset,
                                                                        std::uint64_t count) const {
  const std::uint64_t first = (offset + 3) / 4, end = (offset + count) / 4;
  std::vector<std::pair<std::uint64_t, Origin>> within;
  if (count / 4 < origins_.size()) {
    for (std::uint64_t word = first; word < end; ++word) {
      const auto found = origins_.find(word);
      if (found != origins_.end()) within.emplace_back(*found);
    }
  } else {
    for (const auto& [word, origin] : origins_) {
      if (word >= first && word < end) within.emplace_back(word, origin);
    }
  }
  return within;
}

void Allocation::forgetOrigins(std::uint64_t offset, std::uint64_t count) {
  if (origins_.empty()) return;
  for (const auto& [word, origin] : originsWithin(offset, count)) origins_.erase(word);
}

void Allocation::setDefined(std::uint64_t offset, std::uint64_t count, bool defined) {
  if (!defined) {
    defined_.clear(offset, count);
    undefinedAreZero_ = false;
  } else if (count == size_) {
    defined_.reset(true);
  } else {
    defined_.set(offset, count);
  }
  forgetOrigins(offset, count);
}

std::optional<std::uint64_t> Allocation::firstUndefined(std::uint64_t offset,
                                                        std::uint64_t count) const {
  return defined_.firstUndefined(offset, count);
}

std::optional<std::uint64_t> Allocation::firstDefined(std::uint64_t offset,
                                                      std::uint64_t count) const {
  return defined_.firstDefined(offset, count);
}

std::optional<Origin> Allocation::originAt(std::uint64_t offset) const {
  const auto found = origins_.find(offset / 4);
  if (found == origins_.end() || defined_.has(offset, 1)) return std::nullopt;
  return found->second;
}

void Storage::renew() const {
  allocation_.freedAt_.reset();
  allocation_.defined_.reset(false);
  allocation_.undefinedAreZero_ = false;
  if (!allocation_.origins_.empty()) allocation_.origins_.clear();
}

void Storage::markUndefined(std::uint64_t position, std::uint32_t bits,
                            const Origin& origin) const {
  if (allocation_.hostWritesUnseen) return;
  allocation_.undefinedAreZero_ = false;
  for (unsigned byte = 0; byte < 4; ++byte) {
    const auto defined = static_cast<std::uint8_t>(~bits >> 8 * byte);
    if (defined != 0xff) allocation_.defined_.setBits(position + byte, defined);
  }
  auto& origins = allocation_.origins_;
  if (origin.site != nullptr && origins.size() < kMostOrigins) {
    origins[position / 4] = origin;
  } else {
    origins.erase(position / 4);
  }
}

const Origin* Storage::originAt(std::uint64_t position) const {
  const auto found = allocation_.origins_.find(position / 4);
  return found == allocation_.origins_.end() ? nullptr : &found->second;
}

}  // namespace gridstride::device
