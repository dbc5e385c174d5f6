#include "device/textures/coordinates.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "device/ops/reals.h"

namespace gridstride::device {
namespace {

using Direction3 = std::array<float, 3>;

constexpr float kFarthestTexel = 1 << 20, kFarthestLevel = 64;

// A NaN counts as 0.
float bounded(float x, float least, float most) {
  return x >= least ? (x <= most ? x : most) : (x < least ? least : 0);
}

// In 512ths of a texel, rounded down.
PerLane<std::int32_t> finePlacesOf(const PerLane<float>& at, const PerLane<std::int32_t>& size,
                                   const AxisRule& rule) {
  PerLane<std::int32_t> places;
  if (rule.unitBits == 0) {
    for (int lane = 0; lane < ops::kWarpSize; ++lane) {
      const float x = bounded(ops::flushed(at[lane]), -kFarthestTexel, kFarthestTexel);
      places[lane] = static_cast<std::int32_t>(std::floor(x * 512));
    }
    return places;
  }
  const auto one = static_cast<float>(1U << rule.unitBits);
  const bool repeats = rule.mode == AddressMode::Wrap || rule.mode == AddressMode::Mirror;
  for (int lane = 0; lane < ops::kWarpSize; ++lane) {
    const float x = std::floor(ops::flushed(at[lane]) * one);
    const float near = repeats ? x - 2 * one * std::floor(x * (0.5F / one)) : x;
    const std::int64_t fixed = static_cast<std::int32_t>(bounded(near, -2 * one, 3 * one));
    places[lane] = static_cast<std::int32_t>(fixed * size[lane] >> (rule.unitBits - 9));
  }
  return places;
}

// An index that repeats is from -1 to twice the size.
void applyMode(AddressMode mode, const PerLane<std::int32_t>& size, PerLane<std::int32_t>& index) {
  const auto each = [&](auto moved) {
    for (int lane = 0; lane < ops::kWarpSize; ++lane) index[lane] = moved(index[lane], size[lane]);
  };
  switch (mode) {
    case AddressMode::Clamp: return each([](int i, int n) { return std::clamp(i, 0, n - 1); });
    case AddressMode::Border: return each([](int i, int n) { return i < n ? i : -1; });
    case AddressMode::Wrap:
      return each([](int i, int n) { return i < 0 ? n - 1 : i < n ? i : i < 2 * n ? i - n : 0; });
    case AddressMode::Mirror:
      return each([](int i, int n) { return std::max(0, i < n ? i : 2 * n - 1 - i); });
  }
}

Direction3 floatsAt(const TexelInputs& in, unsigned first, int lane) {
  const auto at = [&](unsigned k) { return std::bit_cast<float>(in[first + k]->lane[lane]); };
  return {at(0), at(1), at(2)};
}

float longestOf(const Direction3& v) {
  return std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])});
}

// The card's estimate of a length, which takes no root.
float roughLength(Direction3 v) {
  for (float& x : v) x = bounded(std::abs(x), 0, kFarthestTexel);
  std::ranges::sort(v);
  return v[2] + v[1] * (11.0F / 32) + v[0] / 4;
}

// In texels of level 0. On a cube it is the step between two points of the cube's surface.
Direction3 gradientOf(const TexelLayout& layout, const TexelInputs& in, unsigned first, int lane) {
  const TexelLevel& top = layout.levels[0];
  Direction3 step = floatsAt(in, first, lane);
  if (!isCube(layout.geometry)) {
    return {step[0] * top.width, step[1] * top.height, step[2] * top.depth};
  }
  const Direction3 from = floatsAt(in, TexelOp::kX, lane);
  const Direction3 to = {from[0] + step[0], from[1] + step[1], from[2] + step[2]};
  for (unsigned k = 0; k < 3; ++k) {
    step[k] = (to[k] / longestOf(to) - from[k] / longestOf(from)) * top.width / 2;
  }
  return step;
}

// The logarithm of the footprint's longest side or diagonal, from the top 8 bits of its fraction.
std::int32_t levelOfGradients(const Direction3& x, const Direction3& y) {
  const float diagonal = std::max(roughLength({x[0] + y[0], x[1] + y[1], x[2] + y[2]}),
                                  roughLength({x[0] - y[0], x[1] - y[1], x[2] - y[2]}));
  const auto bits = std::bit_cast<std::int32_t>(
      std::max({roughLength(x), roughLength(y), diagonal * (11.0F / 16)}));
  const std::int32_t fraction = bits >> 15 & 255;
  const auto logarithm = std::lround(256 * std::log2(1 + (fraction + 0.45) / 256));
  return ((bits >> 23) - 127) * 256 + (fraction != 0 ? static_cast<std::int32_t>(logarithm) : 0);
}

std::int32_t fixedLevel(float level) {
  return static_cast<std::int32_t>(bounded(level, -kFarthestLevel, kFarthestLevel) * 256);
}

}  // namespace

void placeOnAxis(const PerLane<float>& at, const PerLane<std::int32_t>& size, const AxisRule& rule,
                 TexelAxis& axis) {
  const PerLane<std::int32_t> fine = finePlacesOf(at, size, rule);
  if (!rule.linear) {
    for (int lane = 0; lane < ops::kWarpSize; ++lane) axis.index[0][lane] = fine[lane] >> 9;
    return applyMode(rule.mode.value_or(AddressMode::Clamp), size, axis.index[0]);
  }
  const bool clamps = rule.mode == AddressMode::Clamp;
  for (int lane = 0; lane < ops::kWarpSize; ++lane) {
    const std::int32_t place = ((fine[lane] + 1) >> 1) - 128, first = place >> 8;
    axis.index[0][lane] = first;
    axis.index[1][lane] = first + 1;
    axis.fraction[lane] = clamps && (first < 0 || first >= size[lane] - 1) ? 0 : place & 255;
  }
  if (!rule.mode) return;
  for (PerLane<std::int32_t>& index : axis.index) applyMode(*rule.mode, size, index);
}

unsigned unitBitsOf(const TexelLayout& layout) {
  const TexelLevel& top = layout.levels[0];
  const std::uint32_t longest =
      std::max({top.width, top.height, layout.geometry == Geometry::Volume ? top.depth : 1});
  return longest <= 8192 ? 21 : longest <= 65536 ? 22 : 23;
}

FacePoint facePointOf(const std::array<float, 3>& direction) {
  const auto [x, y, z] = direction;
  const float longest = longestOf(direction), scale = 1 / longest;
  const auto on = [&](int face, float s, float t) {
    return FacePoint{face, (bounded(s * scale, -1, 1) + 1) / 2,
                     (bounded(t * scale, -1, 1) + 1) / 2};
  };
  if (std::abs(z) == longest) return z < 0 ? on(5, -x, -y) : on(4, x, -y);
  if (std::abs(y) == longest) return y < 0 ? on(3, x, -z) : on(2, x, z);
  return x < 0 ? on(1, z, -y) : on(0, -z, -y);
}

void crossSeam(std::int32_t size, std::int32_t& x, std::int32_t& y, std::int32_t& face) {
  const auto n = static_cast<float>(size);
  const auto s = static_cast<float>(2 * x + 1 - size), t = static_cast<float>(2 * y + 1 - size);
  const Direction3 centres[] = {{n, -t, -s}, {-n, -t, s}, {s, n, t},
                                {s, -n, -t}, {s, -t, n},  {-s, -t, -n}};
  const FacePoint point = facePointOf(centres[face % 6]);
  const auto texelAt = [&](float unit) {
    // The centre is seen from size + 1 half texels away.
    const float halves = (2 * unit - 1) * (n + 1);
    return std::clamp(static_cast<std::int32_t>(std::floor((halves + n) / 2)), 0, size - 1);
  };
  x = texelAt(point.s);
  y = texelAt(point.t);
  face += point.face - face % 6;
}

std::int32_t levelOf(const TexelOp& op, const TextureObject& object, const TexelInputs& in,
                     int lane) {
  const Sampler& sampler = object.sampler;
  std::int32_t level = 0;
  if (op.kind == TexelOp::Kind::Level) {
    level = fixedLevel(floatsAt(in, TexelOp::kLod, lane)[0]) + fixedLevel(sampler.bias);
  } else if (op.kind == TexelOp::Kind::Gradient) {
    level = levelOfGradients(gradientOf(object.layout, in, TexelOp::kDx, lane),
                             gradientOf(object.layout, in, TexelOp::kDy, lane)) +
            fixedLevel(sampler.bias);
  }
  level = std::max(std::min(level, fixedLevel(sampler.mostLevel)), fixedLevel(sampler.leastLevel));
  return std::clamp(level, 0, 256 * static_cast<std::int32_t>(object.layout.levels.size() - 1));
}

}  // namespace gridstride::device
