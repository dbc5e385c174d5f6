#pragma once

#include "device/textures/taps.h"

// From a fetch's floats to texels and levels, in the card's fixed point.
namespace gridstride::device {

// How a texture takes one coordinate.
struct AxisRule {
  std::optional<AddressMode> mode;  // with none, an index may lie one outside
  bool linear = false;
  unsigned unitBits = 0;  // that a normalised coordinate keeps; 0 if it counts texels
};

// The texels on each side of a coordinate. A negative index is the border's.
struct TexelAxis {
  std::array<PerLane<std::int32_t>, 2> index;
  PerLane<std::int32_t> fraction;  // the second one's weight, in 256ths
};

void placeOnAxis(const PerLane<float>& at, const PerLane<std::int32_t>& size, const AxisRule& rule,
                 TexelAxis& axis);

unsigned unitBitsOf(const TexelLayout& layout);

// A face of a cube, and normalised coordinates on it.
struct FacePoint {
  int face;
  float s, t;
};
FacePoint facePointOf(const std::array<float, 3>& direction);

// Moves a texel that lies just off its face to the next face.
void crossSeam(std::int32_t size, std::int32_t& x, std::int32_t& y, std::int32_t& face);

// The level that a lane asks for, in 256ths, within the texture's limits.
std::int32_t levelOf(const TexelOp& op, const TextureObject& object, const TexelInputs& in,
                     int lane);

}  // namespace gridstride::device
