#include "cuda/textures/arrays.h"

#include <algorithm>
#include <bit>

#include "cuda/state.h"

namespace gridstride::cuda {
namespace {

using device::Geometry;

// Of cudaChannelFormatKind: unsigned and then signed, 8 and then 16 bits, 1, 2 and 4 channels.
constexpr std::uint64_t kFirstNormalizedKind = 5, kNormalizedKinds = 12;
constexpr std::uint64_t kColourAttachmentArray = 0x20;

Geometry geometryOf(const protocol::ArrayShape& shape) {
  const bool layered = (shape.flags & kLayeredArray) != 0;
  if ((shape.flags & kCubeArray) != 0) return layered ? Geometry::Cubes : Geometry::Cube;
  if (layered) return shape.extent.y == 0 ? Geometry::Lines : Geometry::Planes;
  if (shape.extent.z != 0) return Geometry::Volume;
  return shape.extent.y == 0 ? Geometry::Line : Geometry::Plane;
}

// As cudaDeviceProp has them.
protocol::Extent largestArray(const protocol::ArrayShape& shape, bool mipmapped) {
  const bool narrow = mipmapped || (shape.flags & kGatherArray) != 0;
  switch (geometryOf(shape)) {
    case Geometry::Line:
      return {narrow || (shape.flags & kSurfaceArray) != 0 ? 32768U : 131072U, 0, 0};
    case Geometry::Plane: return {narrow ? 32768U : 131072U, narrow ? 32768U : 65536U, 0};
    case Geometry::Volume:
      return shape.extent.z > 16384 ? protocol::Extent{8192, 8192, 32768}
                                    : protocol::Extent{16384, 16384, 16384};
    default: return {32768, 32768, 2048};
  }
}

}  // namespace

std::uint64_t Arrays::add(const ArrayRecord& record) {
  records_.push_back(record);
  const std::uint64_t whole = kFirst + kStep * (records_.size() - 1);
  return record.mipmapped ? whole : handleOfLevel(whole, 0);
}

std::optional<Arrays::Found> Arrays::find(std::uint64_t handle) const {
  const std::uint64_t number = (handle - kFirst) / kStep, place = handle % kStep / kLevelStep;
  if (number >= records_.size() || handle % kLevelStep != 0) return {};
  const ArrayRecord& record = records_[number];
  if (place == 0) return record.mipmapped ? std::optional(Found{&record, {}}) : std::nullopt;
  if (place > record.memory->allocation->label.texels->levels.size()) return {};
  return Found{&record, static_cast<unsigned>(place - 1)};
}

bool isNormalizedKind(const protocol::ChannelFormat& format) {
  return format.kind - kFirstNormalizedKind < kNormalizedKinds;
}

std::optional<device::TexelFormat> texelFormatOf(const protocol::ChannelFormat& format) {
  using Kind = device::TexelFormat::Kind;
  const std::int32_t bits = format.bits[0];
  const unsigned channels = format.bits[1] == 0 ? 1 : format.bits[2] == 0 ? 2 : 4;
  for (unsigned k = 0; k < 4; ++k) {
    if (format.bits[k] != (k < channels ? bits : 0)) return {};
  }
  if (bits != 8 && bits != 16 && bits != 32) return {};
  const unsigned bytes = bits / 8;
  if (isNormalizedKind(format)) {
    const std::uint64_t number = format.kind - kFirstNormalizedKind;
    if (channels != 1U << number % 3 || bytes != 1 + number / 3 % 2) return {};
    return {{number < kNormalizedKinds / 2 ? Kind::Unsigned : Kind::Signed, bytes, channels}};
  }
  const auto kind = static_cast<Kind>(format.kind);
  if (format.kind > static_cast<unsigned>(Kind::Float) || (kind == Kind::Float && bits == 8))
    return {};
  return {{kind, bytes, channels}};
}

Message flawIn(const protocol::ArrayShape& shape, bool mipmapped) {
  const auto [width, height, depth] = shape.extent;
  const Geometry geometry = geometryOf(shape);
  constexpr std::uint64_t kKnown =
      kLayeredArray | kSurfaceArray | kCubeArray | kGatherArray | kColourAttachmentArray;
  if ((shape.flags & ~kKnown) != 0) return msg("texture.flaw.flags");
  if (width == 0 || (geometry == Geometry::Volume && height == 0) ||
      (geometry > Geometry::Volume && depth == 0)) {
    return msg("texture.flaw.extent");
  }
  if (isCube(geometry) &&
      (width != height || depth % 6 != 0 || (geometry == Geometry::Cube && depth != 6))) {
    return msg("texture.flaw.cube");
  }
  if ((shape.flags & kGatherArray) != 0 && geometry != Geometry::Plane) {
    return msg("texture.flaw.gather");
  }
  const protocol::Extent most = largestArray(shape, mipmapped);
  if (width <= most.x && height <= most.y && depth <= most.z) return {};
  return msg("texture.flaw.too-large", {{"width", most.x}, {"height", most.y}, {"depth", most.z}});
}

device::TexelLayout layoutOf(const protocol::ArrayShape& shape, device::TexelFormat format,
                             std::uint64_t levels) {
  device::TexelLayout layout{format, geometryOf(shape)};
  const auto [width, height, depth] = shape.extent;
  const bool volume = layout.geometry == Geometry::Volume;
  const std::uint64_t most = std::bit_width(std::max({width, height, volume ? depth : 0}));
  std::uint64_t end = 0;
  for (unsigned number = 0; number < std::clamp<std::uint64_t>(levels, 1, most); ++number) {
    const auto atLeastOne = [](std::uint64_t size) { return std::max<std::uint32_t>(size, 1); };
    device::TexelLevel level{end, 0, atLeastOne(width >> number), atLeastOne(height >> number),
                             atLeastOne(volume ? depth >> number : depth)};
    // A surface reads any row in whole words, which the checks need to be aligned.
    level.pitch = wordOf(std::uint64_t{level.width} * format.bytes() + 3);
    end = layout.levels.emplace_back(level).end();
  }
  return layout;
}

}  // namespace gridstride::cuda
