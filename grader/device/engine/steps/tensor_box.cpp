#include "device/engine/steps/tensor_box.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace gridstride::device {
namespace {

constexpr std::uint32_t kSwizzledBytes = 16;

// A swizzle permutes the 16-byte pieces of each 128 bytes, by the number of that line.
std::uint32_t swizzledAddress(std::uint32_t address, unsigned width) {
  return width == 0 ? address : address ^ (address >> 7 & (width / kSwizzledBytes - 1)) << 4;
}

// To nearest, and to even on a tie.
std::uint32_t roundedToTf32(std::uint32_t bits) {
  constexpr std::uint32_t kDropped = 0x1fff, kNan = 0x7fff'e000;
  if ((bits & 0x7fff'ffff) > 0x7f80'0000) return kNan;
  return (bits + kDropped / 2 + (bits >> 13 & 1)) & ~kDropped;
}

}  // namespace

std::vector<BoxRun> runsOfBox(const TensorMap& map, const Coordinates& corner,
                              std::uint32_t tileAddress) {
  const std::int64_t element = map.elementBytes(), rowBytes = map.box[0] * element;
  const unsigned width = map.swizzleBytes();
  const std::int64_t left = corner[0] * element,
                     edge = static_cast<std::int64_t>(map.sizes[0]) * element;
  std::uint32_t rows = 1;
  for (unsigned k = 1; k < map.rank; ++k) rows *= map.boxElements(k);

  std::vector<BoxRun> runs;
  for (std::uint32_t row = 0; row < rows; ++row) {
    Address start{map.address};
    bool inside = true;
    for (unsigned k = 1, rest = row; k < map.rank; rest /= map.boxElements(k++)) {
      const std::int64_t index = std::int64_t{corner[k]} + rest % map.boxElements(k) * map.steps[k];
      inside = inside && index >= 0 && static_cast<std::uint64_t>(index) < map.sizes[k];
      start = start + index * map.strides[k - 1];
    }
    // A row that is narrower than its swizzle is padded.
    const std::uint32_t first = tileAddress + row * (width != 0 ? width : rowBytes);
    for (std::int64_t at = 0, bytes = 0; at < rowBytes; at += bytes) {
      const std::int64_t x = left + at;
      bytes = width != 0 ? kSwizzledBytes : x < 0 ? std::min(-x, rowBytes - at) : rowBytes - at;
      const std::int64_t held = inside && x >= 0 ? std::clamp<std::int64_t>(edge - x, 0, bytes) : 0;
      runs.push_back({swizzledAddress(first + at, width) - tileAddress,
                      static_cast<std::uint32_t>(bytes), start + x,
                      static_cast<std::uint32_t>(held)});
    }
  }
  return runs;
}

void finishLoadedRun(const TensorMap& map, std::span<std::byte> bytes, std::uint32_t inside) {
  const std::size_t loaded = std::min<std::size_t>(inside, bytes.size());
  for (std::size_t at = 0; map.type >= TensorMap::Type::Tf32 && at + 4 <= loaded; at += 4) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &bytes[at], sizeof bits);
    bits = roundedToTf32(bits);
    std::memcpy(&bytes[at], &bits, sizeof bits);
  }
  // 7ff7, repeated, is a NaN in every format.
  for (std::size_t at = loaded; map.fillsWithNan != 0 && at < bytes.size(); ++at) {
    bytes[at] = at % 2 == 0 ? std::byte{0xf7} : std::byte{0x7f};
  }
}

}  // namespace gridstride::device
