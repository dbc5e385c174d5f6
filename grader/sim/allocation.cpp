#include "sim/allocation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "ops/operation.h"
#include "sim/launch.h"
#include "sim/storage.h"
#include "support/text.h"

namespace gridstride::sim {
namespace {

// Past this many, an undefined value is traced only to its latest load.
constexpr std::size_t kMostOrigins = 1 << 16;

std::int64_t floorDivide(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

// "[3][16]". The outermost index takes whatever lies beyond the array.
std::string subscripts(std::int64_t index, const std::vector<std::uint64_t>& extents) {
  std::string text;
  for (std::size_t axis = extents.size(); axis > 1 && index >= 0 && extents[axis - 1] > 0; --axis) {
    text.insert(0, fmt::format("[{}]", index % extents[axis - 1]));
    index /= static_cast<std::int64_t>(extents[axis - 1]);
  }
  return fmt::format("[{}]{}", index, text);
}

}  // namespace

Allocation::Allocation(MemoryKind kind, Address base, std::uint64_t size, Label label)
    : label(std::move(label)),
      kind_(kind),
      base_(base),
      size_(size),
      owned_(kind == MemoryKind::Local ? (size + 3) / 4 * 4 * kWarpSize : size),
      data_(owned_.data()),
      laneStride_(kind == MemoryKind::Local ? owned_.size() / kWarpSize : 0),
      defined_(owned_.size()) {}

Allocation::Allocation(MemoryKind kind, Address base, std::span<std::byte> bytes, Label label)
    : label(std::move(label)), kind_(kind), base_(base), size_(bytes.size()), data_(bytes.data()) {}

void Allocation::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  if (!bytes.empty()) std::memmove(data_ + offset, bytes.data(), bytes.size());
  setDefined(offset, bytes.size(), true);
}

void Allocation::fill(std::uint64_t offset, std::uint64_t count, std::byte value) {
  std::fill_n(data_ + offset, count, value);
  setDefined(offset, count, true);
}

void Allocation::copy(std::uint64_t offset, const Allocation& from, std::uint64_t fromOffset,
                      std::uint64_t count) {
  const bool hostWrites = owned_.data() == nullptr;
  if (hostWrites || !from.firstUndefined(fromOffset, count)) {
    write(offset, from.bytes().subspan(fromOffset, count));
    return;
  }
  std::memmove(data_ + offset, from.data_ + fromOffset, count);
  if (defined_.data() == nullptr) setDefined(offset, count, false);
  std::memmove(defined_.data() + offset, from.defined_.data() + fromOffset, count);
}

void Allocation::setDefined(std::uint64_t offset, std::uint64_t count, bool defined) {
  if (defined && count == size_) {
    defined_ = Pages();
    origins_.clear();
    return;
  }
  if (defined_.data() == nullptr) {
    if (defined) return;
    defined_ = Pages(size_);
    std::memset(defined_.data(), 0xff, size_);
  }
  std::memset(defined_.data() + offset, defined ? 0xff : 0, count);
}

std::optional<std::uint64_t> Allocation::firstUndefined(std::uint64_t offset,
                                                        std::uint64_t count) const {
  if (defined_.data() == nullptr) return std::nullopt;
  const void* found = std::memchr(defined_.data() + offset, 0, count);
  if (found == nullptr) return std::nullopt;
  return static_cast<const std::byte*>(found) - defined_.data();
}

std::optional<UndefinedOrigin> Allocation::originOf(std::uint64_t offset) const {
  const auto found = origins_.find(offset / 4);
  if (found == origins_.end()) return std::nullopt;
  const Origin& origin = found->second;
  const auto axesOf = [](Index3 index) { return Dim3{1, index.y + 1, index.z + 1}; };
  const LaunchShape shape{axesOf(origin.thread.block), axesOf(origin.thread.thread)};
  return UndefinedOrigin{
      origin.site->where,
      origin.allocation != nullptr ? origin.allocation->elementName(origin.offset) : "",
      origin.thread, shape.nameOf(origin.thread)};
}

std::string Allocation::name() const {
  if (!label.name.empty()) return label.name;
  switch (kind_) {
    case MemoryKind::Shared: return "a __shared__ array";
    case MemoryKind::Local: return "a local array";
    case MemoryKind::Parameter: return "an argument of the kernel";
    default: break;
  }
  if (!label.allocatedAt) return "a buffer";
  return fmt::format("the buffer allocated on line {}", label.allocatedAt.line);
}

std::string Allocation::elementName(std::int64_t offset) const {
  const auto elementSize = static_cast<std::int64_t>(label.type.elementSize);
  if (elementSize == 0) return fmt::format("byte {} of {}", offset, name());
  const std::int64_t index = floorDivide(offset, elementSize);
  if (label.name.empty()) return fmt::format("element {} of {}", index, name());
  const bool declared = kind_ >= MemoryKind::Variable;
  if (declared && label.type.extents.empty() && index == 0) return label.name;
  return label.name + subscripts(index, label.type.extents);
}

std::string Allocation::extent() const {
  const ptx::DebugType& type = label.type;
  if (type.elementSize == 0) return counted(size_, "byte");
  if (size_ % type.elementSize != 0) return counted(size_, "byte");
  const bool word = !type.element.empty() && std::isalpha(type.element.back()) != 0 &&
                    type.element.back() != 's' && !type.element.ends_with("_t");
  std::string count = counted(size_ / type.elementSize, word ? type.element : "element");
  if (type.extents.size() != 2 || type.extents[1] == 0) return count;
  return fmt::format("{} ({} of {})", count, counted(type.extents[0], "row"), type.extents[1]);
}

void Storage::renew() const {
  Pages& defined = allocation_.defined_;
  std::memset(defined.data(), 0, defined.size());
  if (!allocation_.origins_.empty()) allocation_.origins_.clear();
}

void Storage::markUndefined(std::uint64_t position, std::uint32_t bits,
                            const Origin& origin) const {
  // The host's own writes to memory that it shares cannot be seen, so there all counts as defined.
  if (allocation_.owned_.data() == nullptr) return;
  for (unsigned byte = 0; byte < 4; ++byte) {
    const auto undefined = static_cast<std::byte>(bits >> 8 * byte);
    if (undefined == std::byte{0}) continue;
    allocation_.setDefined(position + byte, 1, false);
    defined()[position + byte] = ~undefined;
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

}  // namespace gridstride::sim
