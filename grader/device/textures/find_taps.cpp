#include <algorithm>
#include <bit>
#include <utility>

#include "base/error.h"
#include "device/textures/coordinates.h"

namespace gridstride::device {
namespace {

using LaneInts = PerLane<std::int32_t>;

template <class Holds>
[[gnu::always_inline]] inline ops::LaneMask lanesWhere(Holds holds) {
  ops::LaneMask lanes = 0;
  for (int lane = 0; lane < ops::kWarpSize; ++lane) lanes |= ops::LaneMask{holds(lane)} << lane;
  return lanes;
}

// The level that each lane reads.
struct LaneLevels {
  void set(int lane, const TexelLevel& level) {
    offset[lane] = level.offset;
    pitch[lane] = static_cast<std::uint32_t>(level.pitch);
    size[0][lane] = static_cast<std::int32_t>(level.width);
    size[1][lane] = static_cast<std::int32_t>(level.height);
    size[2][lane] = static_cast<std::int32_t>(level.depth);
  }
  void setAll(const TexelLevel& level) {
    for (int lane = 0; lane < ops::kWarpSize; ++lane) set(lane, level);
  }

  PerLane<std::uint64_t> offset;
  PerLane<std::uint32_t> pitch;
  std::array<LaneInts, 3> size;
};

// A tap at these indices, of which x counts `step` bytes. A sector of a card's array holds 16 bytes
// of two rows.
Tap& addTap(const TextureObject& object, const LaneLevels& levels, const LaneInts& x, unsigned step,
            const LaneInts& y, const LaneInts& z, ops::LaneMask lanes, Taps& taps) {
  Tap& tap = taps.taps[taps.count++];
  tap.inside = lanes & lanesWhere([&](int lane) { return (x[lane] | y[lane] | z[lane]) >= 0; });
  tap.border = lanes & ~tap.inside;
  const bool tiled = object.isOverArray();
  for (int lane = 0; lane < ops::kWarpSize; ++lane) {
    const std::uint32_t row = std::uint32_t(z[lane]) * levels.size[1][lane] + y[lane];
    const std::uint64_t start = levels.offset[lane] + std::uint64_t{row} * levels.pitch[lane];
    const std::uint64_t along = std::uint64_t{std::uint32_t(x[lane])} * step;
    const std::uint32_t pair = std::uint32_t(start) - (levels.pitch[lane] & -(y[lane] & 1));
    tap.offsets[lane] = (start + along) & -std::uint64_t{tap.inside >> lane & 1};
    tap.sectors[lane] = tiled ? pair + std::uint32_t(along / 16) : (start + along) / 32;
  }
  // Nothing makes a texture over linear or pitched memory fit its buffer.
  const std::uint64_t size = object.memory->size();
  ops::forEachLane(tiled || object.layout.levels[0].end() - 1 < size ? 0 : tap.inside,
                   [&](int lane) {
                     if (tap.offsets[lane] < size && taps.bytes <= size - tap.offsets[lane]) return;
                     taps.pastMemory |= 1U << lane;
                     tap.inside &= ~(1U << lane);
                     tap.offsets[lane] = 0;
                   });
  return tap;
}

LaneInts intsOf(const ops::Plane* plane) { return std::bit_cast<LaneInts>(plane->lane); }

// A layer is unsigned, so one below the first is taken for the last.
LaneInts layersOf(const TexelInputs& in, std::uint32_t count) {
  LaneInts layers;
  for (int lane = 0; lane < ops::kWarpSize; ++lane) {
    layers[lane] = static_cast<std::int32_t>(std::min(in[TexelOp::kLayer]->lane[lane], count - 1));
  }
  return layers;
}

// For tex1Dfetch and surfaces, whose coordinates are integers.
void findExactTap(const TexelOp& op, const TextureObject& object, const TexelInputs& in,
                  ops::LaneMask lanes, Taps& taps) {
  const TexelLevel& level = object.layout.levels[0];
  const auto step = static_cast<std::int32_t>(op.onSurface() ? op.bytes() : 1);
  const std::uint64_t row =
      level.width * std::uint64_t{op.onSurface() ? object.layout.format.bytes() : 1};
  const auto columns = static_cast<std::int32_t>(row / step);
  const bool volume = op.geometry == Geometry::Volume;
  LaneInts x = intsOf(in[TexelOp::kX]), y = intsOf(in[TexelOp::kY]);
  LaneInts z = intsOf(in[volume ? TexelOp::kZ : TexelOp::kLayer]);
  taps.misaligned = lanes & lanesWhere([&](int lane) { return (x[lane] & (step - 1)) != 0; });
  for (std::int32_t& column : x) column >>= std::countr_zero(std::uint32_t(step));
  if (op.onSurface() && op.boundary == TexelOp::Boundary::Clamp && columns != 0) {
    if (!volume) z = layersOf(in, level.depth);
    for (int lane = 0; lane < ops::kWarpSize; ++lane) {
      x[lane] = std::clamp(x[lane], 0, columns - 1);
      y[lane] = std::clamp<std::int32_t>(y[lane], 0, level.height - 1);
      z[lane] = std::clamp<std::int32_t>(z[lane], 0, level.depth - 1);
    }
  }
  if (!volume && object.layout.geometry == Geometry::Volume) z = {};
  const ops::LaneMask within = lanesWhere([&](int lane) {
    return (std::uint32_t(x[lane]) < std::uint32_t(columns)) &&
           (std::uint32_t(y[lane]) < level.height) && (std::uint32_t(z[lane]) < level.depth);
  });
  if (op.boundary == TexelOp::Boundary::Trap) taps.outside = lanes & ~within;
  LaneLevels levels;
  levels.setAll(level);
  addTap(object, levels, x, taps.bytes, y, z, lanes & within & ~taps.misaligned, taps);
}

// A weight that is only rounded to 0 still reads its texel, and lets an infinity through.
struct TapShare {
  LaneInts weights;
  ops::LaneMask lanes;
};

// Shares a weight between two texels, so that the shares add up. A tie goes to one of them.
std::array<TapShare, 2> sharedOut(const TapShare& whole, const LaneInts& fraction,
                                  bool tieToFirst) {
  std::array<TapShare, 2> shares;
  for (int lane = 0; lane < ops::kWarpSize; ++lane) {
    const std::int32_t second =
        (whole.weights[lane] * fraction[lane] + (tieToFirst ? 127 : 128)) >> 8;
    shares[0].weights[lane] = whole.weights[lane] - second;
    shares[1].weights[lane] = second;
  }
  shares[0].lanes = whole.lanes;
  shares[1].lanes = whole.lanes & lanesWhere([&](int lane) { return fraction[lane] != 0; });
  return shares;
}

// One warp's fetch by floats.
class Sampling {
 public:
  Sampling(const TexelOp& op, const TextureObject& object, const TexelInputs& in,
           ops::LaneMask lanes, Taps& taps)
      : object_(object),
        lanes_(lanes),
        taps_(taps),
        geometry_(object.layout.geometry),
        gathers_(op.kind == TexelOp::Kind::Gather),
        linear_(object.sampler.linear || gathers_) {
    for (unsigned k = 0; k < 3; ++k)
      at_[k] = std::bit_cast<PerLane<float>>(in[TexelOp::kX + k]->lane);
    layers_ = layersOf(in, object.layout.levels[0].depth / (isCube(geometry_) ? 6 : 1));
    for (int lane = 0; isCube(geometry_) && lane < ops::kWarpSize; ++lane) {
      const FacePoint point = facePointOf({at_[0][lane], at_[1][lane], at_[2][lane]});
      at_[0][lane] = point.s;
      at_[1][lane] = point.t;
      layers_[lane] = 6 * layers_[lane] + point.face;
    }
  }

  // The card shares out a level's weight along z, then x, then y.
  void addLevel(const LaneLevels& levels, const TapShare& weight) {
    TexelAxis x, y, z;
    place(0, levels, x);
    if (geometry_ == Geometry::Lines) {
      y = {};
    } else {
      place(1, levels, y);
    }
    if (geometry_ == Geometry::Volume) place(2, levels, z);
    const LaneInts& slice = geometry_ == Geometry::Volume ? z.index[0] : layers_;
    if (!linear_) return add(levels, x.index[0], y.index[0], slice, weight);
    if (geometry_ != Geometry::Volume) return addSquare(levels, x, y, slice, weight);
    const auto slices = sharedOut(weight, z.fraction, true);
    for (const unsigned k : {0, 1}) addSquare(levels, x, y, z.index[k], slices[k]);
  }

 private:
  bool isSeamless() const { return isCube(geometry_) && object_.sampler.seamless; }

  void place(unsigned axis, const LaneLevels& levels, TexelAxis& result) const {
    const Sampler& sampler = object_.sampler;
    const bool unit = sampler.unitCoordinates || isCube(geometry_);
    AxisRule rule{sampler.modes[axis], linear_, unit ? unitBitsOf(object_.layout) : 0};
    if (!unit && rule.mode != AddressMode::Border) rule.mode = AddressMode::Clamp;
    if (isSeamless()) rule.mode.reset();
    placeOnAxis(at_[axis], levels.size[axis], rule, result);
  }

  void add(const LaneLevels& levels, const LaneInts& x, const LaneInts& y, const LaneInts& z,
           const TapShare& weight) {
    Tap& tap =
        addTap(object_, levels, x, taps_.bytes, y, z, gathers_ ? lanes_ : weight.lanes, taps_);
    tap.weights = weight.weights;
    if (gathers_) tap.weights.fill(256);
  }

  void addSquare(const LaneLevels& levels, const TexelAxis& x, const TexelAxis& y,
                 const LaneInts& z, const TapShare& weight) {
    const auto columns = sharedOut(weight, x.fraction, false);
    const auto left = sharedOut(columns[0], y.fraction, true);
    const auto right = sharedOut(columns[1], y.fraction, false);
    std::array<TapShare, 4> weights = {left[0], right[0], left[1], right[1]};
    if (isSeamless()) return addAcrossSeams(levels, x, y, weights);
    for (unsigned k = 0; k < 4; ++k) add(levels, x.index[k % 2], y.index[k / 2], z, weights[k]);
  }

  // Only three texels meet at a corner, and they share the weight of the fourth.
  void addAcrossSeams(const LaneLevels& levels, const TexelAxis& x, const TexelAxis& y,
                      std::array<TapShare, 4>& weights) {
    std::array<LaneInts, 4> xs, ys, faces;
    for (unsigned k = 0; k < 4; ++k) {
      xs[k] = x.index[k % 2];
      ys[k] = y.index[k / 2];
      faces[k] = layers_;
      ops::forEachLane(lanes_, [&](int lane) {
        const std::int32_t size = levels.size[0][lane];
        const auto isOff = [&](std::int32_t index) { return index < 0 || index >= size; };
        if (isOff(xs[k][lane]) && isOff(ys[k][lane])) {
          const std::int32_t spare = std::exchange(weights[k].weights[lane], 0),
                             third = (spare + 1) / 3;
          weights[k ^ 1].weights[lane] += third;
          weights[k ^ 2].weights[lane] += third;
          weights[k ^ 3].weights[lane] += spare - 2 * third;
          for (TapShare& other : weights) other.lanes |= weights[k].lanes & 1U << lane;
          weights[k].lanes &= ~(1U << lane);
        }
        if (isOff(xs[k][lane]) || isOff(ys[k][lane])) {
          crossSeam(size, xs[k][lane], ys[k][lane], faces[k][lane]);
        }
      });
    }
    for (unsigned k = 0; k < 4; ++k) add(levels, xs[k], ys[k], faces[k], weights[k]);
  }

  const TextureObject& object_;
  ops::LaneMask lanes_;
  Taps& taps_;
  Geometry geometry_;
  bool gathers_, linear_;
  std::array<PerLane<float>, 3> at_;
  LaneInts layers_;
};

void findSampledTaps(const TexelOp& op, const TextureObject& object, const TexelInputs& in,
                     ops::LaneMask lanes, Taps& taps) {
  if (op.kind == TexelOp::Kind::Gradient && object.sampler.anisotropic) {
    throw Error("the simulator lacks anisotropic filtering, which " + nameOf(op) +
                " asks for where maxAnisotropy is above 1");
  }
  const std::vector<TexelLevel>& all = object.layout.levels;
  const bool between = all.size() > 1 && object.sampler.linearBetweenLevels &&
                       object.givesFloats() && op.kind != TexelOp::Kind::Gather;
  taps.filtered = op.kind != TexelOp::Kind::Gather && (object.sampler.linear || between);
  Sampling sampling(op, object, in, lanes, taps);
  LaneLevels fine;
  fine.setAll(all[0]);
  LaneInts fineWeight;
  fineWeight.fill(256);
  if (all.size() == 1) return sampling.addLevel(fine, {fineWeight, lanes});

  LaneLevels coarse = fine;
  LaneInts coarseWeight{};
  ops::forEachLane(lanes, [&](int lane) {
    const std::int32_t level = levelOf(op, object, in, lane);
    fine.set(lane, all[(level + (between ? 0 : 128)) / 256]);
    coarse.set(lane, all[(level + 255) / 256]);
    coarseWeight[lane] = between ? level % 256 : 0;
    fineWeight[lane] -= coarseWeight[lane];
  });
  sampling.addLevel(fine, {fineWeight, lanes});
  if (!between) return;
  sampling.addLevel(coarse,
                    {coarseWeight, lanesWhere([&](int lane) { return coarseWeight[lane] != 0; })});
}

}  // namespace

ops::LaneMask lanesWithOneHandle(const TexelInputs& in, ops::LaneMask lanes,
                                 std::uint64_t& handle) {
  const auto &lows = in[TexelOp::kHandle]->lane, &highs = in[TexelOp::kHandleHigh]->lane;
  const std::uint32_t low = lows[std::countr_zero(lanes)], high = highs[std::countr_zero(lanes)];
  handle = std::uint64_t{high} << 32 | low;
  return lanes &
         lanesWhere([&](int lane) { return ((lows[lane] ^ low) | (highs[lane] ^ high)) == 0; });
}

void findTaps(const TexelOp& op, const TextureObject& object, const TexelInputs& in,
              ops::LaneMask lanes, Taps& taps) {
  taps.bytes = op.onSurface() ? op.bytes() : object.layout.format.bytes();
  const TexelLevel& top = object.layout.levels[0];
  const bool empty = top.width == 0 || top.height == 0;
  if (op.onSurface() || op.geometry == Geometry::Linear || empty) {
    return findExactTap(op, object, in, lanes, taps);
  }
  findSampledTaps(op, object, in, lanes, taps);
}

}  // namespace gridstride::device
