#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "device/ops/operation.h"
#include "device/textures/texel_op.h"

// Which texels a warp's instruction reaches, and what it makes of them. The engine and the quick
// run share this. docs/textures.md has the rules, which were fitted to an H200's answers.
namespace gridstride::device {

template <class T>
using PerLane = std::array<T, ops::kWarpSize>;

using TexelInputs = std::array<const ops::Plane*, TexelOp::kInputs>;

// One texel for each lane. A lane in neither mask gives it no weight.
struct Tap {
  ops::LaneMask inside, border;
  PerLane<std::uint64_t> offsets;  // 0 unless the lane is inside
  PerLane<std::uint32_t> sectors;  // equal for texels that a card keeps in one
  PerLane<std::int32_t> weights;   // in 256ths
};

struct Taps {
  std::span<const Tap> all() const { return {taps.data(), count}; }

  std::array<Tap, 16> taps;  // x varies fastest, then y, z and the level
  unsigned count = 0;
  unsigned bytes = 0;                                         // of each
  bool filtered = false;                                      // the result is a weighted sum
  ops::LaneMask outside = 0, misaligned = 0, pastMemory = 0;  // these lanes are at fault
};

// The first of the lanes, and the others that have its handle.
ops::LaneMask lanesWithOneHandle(const TexelInputs& in, ops::LaneMask lanes, std::uint64_t& handle);

// For an object that reachesTexels() accepts. Throws Error for anisotropic filtering.
void findTaps(const TexelOp& op, const TextureObject& object, const TexelInputs& in,
              ops::LaneMask lanes, Taps& taps);

// Sets `op.pieces` planes.
void readTaps(const TexelOp& op, const TextureObject& object, const Taps& taps, ops::Plane* out);

// The bytes of a tap that go into a plane of the result. There may be none.
struct TexelPart {
  unsigned offset = 0, bytes = 0;
};
TexelPart partFor(const TexelOp& op, const TextureObject& object, unsigned tap, unsigned plane);

// What a store writes, as whole words.
std::array<ops::Plane, 4> wordsToStore(const TexelOp& op, const TexelInputs& in);
void writeTap(const TextureObject& object, const Taps& taps,
              const std::array<ops::Plane, 4>& words);

// The texel that stands for a border colour.
std::array<std::byte, 16> borderTexel(const std::array<float, 4>& colour, const TexelFormat& format,
                                      const Sampler& sampler);

}  // namespace gridstride::device
