#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "device/memory/allocation.h"

// What textures, surfaces and CUDA arrays are. device/textures has what kernels do with them.
namespace gridstride::device {

struct TexelFormat {
  enum class Kind : std::uint8_t { Signed, Unsigned, Float };

  Kind kind = Kind::Float;
  unsigned channelBytes = 4, channels = 1;

  unsigned bytes() const { return channelBytes * channels; }
};

// Of a resource, and of the call that is meant for it. Pitched memory is a Plane.
enum class Geometry : std::uint8_t { Linear, Line, Plane, Volume, Lines, Planes, Cube, Cubes };

constexpr bool isCube(Geometry geometry) { return geometry >= Geometry::Cube; }

// One image of a mipmap, or the only one. Its rows follow one another, through all its slices.
struct TexelLevel {
  std::uint64_t offset = 0, pitch = 0;             // in bytes
  std::uint32_t width = 1, height = 1, depth = 1;  // the depth counts slices, layers or faces

  std::uint64_t end() const { return offset + pitch * height * depth; }
};

// Where texels lie in an allocation.
struct TexelLayout {
  TexelFormat format;
  Geometry geometry = Geometry::Plane;
  std::vector<TexelLevel> levels;
};

// In the order of cudaTextureAddressMode.
enum class AddressMode : std::uint8_t { Wrap, Clamp, Mirror, Border };

struct Sampler {
  std::array<AddressMode, 3> modes{};
  bool linear = false, linearBetweenLevels = false;
  bool unitCoordinates = false, unitValues = false;
  bool srgb = false, seamless = false, anisotropic = false;
  float bias = 0, leastLevel = 0, mostLevel = 0;
  std::array<std::byte, 16> border{};  // as a texel
};

// A texture object or a surface object. Only `destroyedAt` changes once it is made.
struct TextureObject {
  bool surface = false;
  Allocation* memory = nullptr;  // null if it is over ordinary host memory
  TexelLayout layout;
  Sampler sampler;
  SourceLine madeAt;
  std::optional<SourceLine> destroyedAt;

  bool isOverArray() const { return memory != nullptr && memory->label.texels != nullptr; }
  bool givesFloats() const {
    return layout.format.kind == TexelFormat::Kind::Float || sampler.unitValues;
  }
};

// Handles count up from 1, as a card's do. None is used twice, so a stale one names its object.
class TextureTable {
 public:
  std::uint64_t add(TextureObject object) {
    if (object.memory != nullptr) object.memory->textured = true;
    objects_.push_back(std::move(object));
    return objects_.size();
  }
  void destroy(std::uint64_t handle, SourceLine where) {
    objects_.at(handle - 1).destroyedAt = std::move(where);
    ++destroyed_;
  }

  const TextureObject* find(std::uint64_t handle) const {
    return handle - 1 < objects_.size() ? &objects_[handle - 1] : nullptr;
  }
  bool empty() const { return objects_.empty(); }
  std::uint64_t destroyed() const { return destroyed_; }

 private:
  std::deque<TextureObject> objects_;
  std::uint64_t destroyed_ = 0;
};

}  // namespace gridstride::device
