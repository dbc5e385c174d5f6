#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "device/memory/allocation.h"
#include "device/memory/tensor_map.h"

// Where the elements of a tensor map's box lie, in the tensor and in shared memory.
namespace gridstride::device {

using Coordinates = std::array<std::int32_t, TensorMap::kMostDimensions>;

// Bytes that lie together on both sides.
struct BoxRun {
  std::uint32_t tile = 0;  // from the tile's start
  std::uint32_t bytes = 0;
  Address tensor{};
  std::uint32_t inside = 0;  // the rest of its bytes are past the tensor's edge
};

// `tileAddress` is in the shared space, since a swizzle depends on it. The innermost coordinate is
// a multiple of 16 bytes.
std::vector<BoxRun> runsOfBox(const TensorMap& map, const Coordinates& corner,
                              std::uint32_t tileAddress);

// Gives a run that has been loaded its fill, and rounds what is loaded as tf32.
void finishLoadedRun(const TensorMap& map, std::span<std::byte> bytes, std::uint32_t inside);

}  // namespace gridstride::device
