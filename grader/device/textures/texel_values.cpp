// What the texels of some taps come to: conversions, and the filter's arithmetic.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "device/memory/storage.h"
#include "device/ops/reals.h"
#include "device/textures/srgb.h"
#include "device/textures/taps.h"

namespace gridstride::device {
namespace {

using LaneWords = PerLane<std::uint32_t>;
using ChannelKind = TexelFormat::Kind;

constexpr std::array<unsigned, 4> kGatheredTaps = {2, 3, 1, 0};

// A NaN keeps its payload.
std::uint32_t floatBitsOfHalf(std::uint32_t half) {
  const std::uint32_t rest = (half & 0x7fff) << 13;
  const auto finite = std::bit_cast<std::uint32_t>(std::bit_cast<float>(rest) * 0x1p112F);
  return (half & 0x8000) << 16 | (rest >= 0x0f80'0000 ? rest | 0x7f80'0000 : finite);
}

// The last of two or four channels is alpha.
bool isSrgb(const TexelFormat& format, const Sampler& sampler, unsigned channel) {
  return sampler.srgb && sampler.unitValues && format.kind == ChannelKind::Unsigned &&
         format.channelBytes == 1 && (channel == 0 || channel + 1 < format.channels);
}

template <class Piece>
LaneWords piecesOfTap(const TextureObject& object, const Tap& tap, unsigned skip) {
  LaneWords words{};
  const std::byte* bytes = Storage(*object.memory).data() + skip;
  const auto at = [](const std::byte* place) {
    Piece piece;
    std::memcpy(&piece, place, sizeof piece);
    return static_cast<std::uint32_t>(piece);
  };
  if (tap.inside == ~ops::LaneMask{0}) {
    for (int lane = 0; lane < ops::kWarpSize; ++lane) words[lane] = at(bytes + tap.offsets[lane]);
    return words;
  }
  ops::forEachLane(tap.inside, [&](int lane) { words[lane] = at(bytes + tap.offsets[lane]); });
  ops::forEachLane(tap.border, [&](int lane) { words[lane] = at(&object.sampler.border[skip]); });
  return words;
}

LaneWords piecesOfTap(const TextureObject& object, const Tap& tap, TexelPart part, bool isSigned) {
  if (part.bytes == 4) return piecesOfTap<std::uint32_t>(object, tap, part.offset);
  if (part.bytes == 2) {
    return isSigned ? piecesOfTap<std::int16_t>(object, tap, part.offset)
                    : piecesOfTap<std::uint16_t>(object, tap, part.offset);
  }
  return isSigned ? piecesOfTap<std::int8_t>(object, tap, part.offset)
                  : piecesOfTap<std::uint8_t>(object, tap, part.offset);
}

// One channel of a texture, as the card holds it before any filter.
class TexelChannel {
 public:
  TexelChannel(const TextureObject& object, unsigned number)
      : object_(object),
        format_(object.layout.format),
        number_(number),
        srgb_(isSrgb(format_, object.sampler, number)) {}

  LaneWords unfiltered(const Tap& tap) const {
    LaneWords words = wordsOf(tap);
    if (!isReal() && object_.sampler.unitValues) scale(words, 8 * format_.channelBytes);
    return words;
  }

  LaneWords filtered(std::span<const Tap> taps) const {
    return isReal() ? sumOfReals(taps) : sumOfIntegers(taps);
  }

 private:
  bool isReal() const { return srgb_ || format_.kind == ChannelKind::Float; }
  bool isHalf() const { return isReal() && format_.channelBytes < 4; }
  bool isSigned() const { return format_.kind == ChannelKind::Signed; }

  // Integers, or the bits of floats.
  LaneWords wordsOf(const Tap& tap) const {
    LaneWords words = piecesOfTap(
        object_, tap, {number_ * format_.channelBytes, format_.channelBytes}, isSigned());
    for (int lane = 0; srgb_ && lane < ops::kWarpSize; ++lane)
      words[lane] = kSrgbHalves[words[lane]];
    if (isHalf()) std::ranges::transform(words, words.begin(), floatBitsOfHalf);
    return words;
  }

  void scale(LaneWords& words, unsigned bits) const {
    const auto most = static_cast<float>((1U << (bits - (isSigned() ? 1 : 0))) - 1);
    for (std::uint32_t& word : words) {
      const float unit = static_cast<float>(static_cast<std::int32_t>(word)) / most;
      word = std::bit_cast<std::uint32_t>(std::max(unit, -1.0F));
    }
  }

  // The sum is rounded to 16 bits, whatever the texels have.
  LaneWords sumOfIntegers(std::span<const Tap> taps) const {
    LaneWords sums{};
    for (const Tap& tap : taps) {
      const LaneWords words = wordsOf(tap);
      for (int lane = 0; lane < ops::kWarpSize; ++lane)
        sums[lane] += words[lane] * tap.weights[lane];
    }
    for (std::uint32_t& word : sums) {
      const auto sum = static_cast<std::int32_t>(word);
      word = format_.channelBytes == 2 ? (sum + 128) >> 8
             : isSigned()              ? sum + (((sum >> 4) + (sum >> 12) + 4) >> 3)
                                       : (sum * 257 + 128) >> 8;
    }
    scale(sums, 16);
    return sums;
  }

  // The texels of a group keep so many digits of the largest one's. A tap that is not
  // read counts as -0, which changes no sum.
  void addGroup(std::span<const Tap> group, unsigned digits, PerLane<double>& sums) const {
    std::array<LaneWords, 4> words;
    LaneWords top{};
    for (std::size_t k = 0; k < group.size(); ++k) {
      words[k] = wordsOf(group[k]);
      const ops::LaneMask lanes = group[k].inside | group[k].border;
      for (int lane = 0; lane < ops::kWarpSize; ++lane) {
        std::uint32_t& word = words[k][lane];
        const std::uint32_t kept = (word & 0x7f80'0000) == 0 ? word & 0x8000'0000 : word;
        word = (lanes >> lane & 1) == 0 ? 0x8000'0000 : kept;
        if (group[k].weights[lane] != 0) top[lane] = std::max(top[lane], word >> 23 & 255);
      }
    }
    for (std::size_t k = 0; k < group.size(); ++k) {
      for (int lane = 0; lane < ops::kWarpSize; ++lane) {
        const std::uint64_t unit = top[lane] + 1023 - 127 - (digits - 1);
        const double units = std::trunc(std::bit_cast<float>(words[k][lane]) *
                                        std::bit_cast<double>((2046 - unit) << 52));
        const double weight = std::isinf(units) ? 1 : group[k].weights[lane];
        sums[lane] += units * weight * std::bit_cast<double>((unit - 8) << 52);
      }
    }
  }

  // The sum is rounded to the texels' own format, with ties away from zero.
  LaneWords sumOfReals(std::span<const Tap> taps) const {
    const bool half = isHalf();
    const unsigned digits = half ? 11 : 24;
    PerLane<double> sums;
    sums.fill(-0.0);
    const std::size_t group = taps.size() < 4 ? 1 : 4;  // those of one slice of one level
    for (std::size_t first = 0; first < taps.size(); first += group) {
      addGroup(taps.subspan(first, group), srgb_ ? 8 : digits + 4, sums);
    }
    const std::uint64_t last = std::uint64_t{1} << (53 - digits);
    const std::uint32_t nan = half ? 0x7fff'e000 : ops::kNan32;
    LaneWords words;
    for (int lane = 0; lane < ops::kWarpSize; ++lane) {
      const auto rounded = (std::bit_cast<std::uint64_t>(sums[lane]) + last / 2) & ~(last - 1);
      const float sum = ops::flushed(static_cast<float>(std::bit_cast<double>(rounded)));
      words[lane] = std::isnan(sums[lane]) ? nan : std::bit_cast<std::uint32_t>(sum);
    }
    for (int lane = 0; half && lane < ops::kWarpSize; ++lane) {
      if (!(std::abs(sums[lane]) < 0x1p-14)) continue;
      const double subnormal = std::round(sums[lane] * 0x1p24) * 0x1p-24;
      words[lane] = std::bit_cast<std::uint32_t>(static_cast<float>(subnormal));
    }
    return words;
  }

  const TextureObject& object_;
  const TexelFormat& format_;
  unsigned number_;
  bool srgb_;
};

// An integer texture that is read as it is takes the float's bits for its own.
std::uint32_t borderChannel(float colour, const TexelFormat& format, const Sampler& sampler,
                            unsigned channel) {
  if (format.kind == ChannelKind::Float && format.channelBytes == 2) {
    const ops::Flags towardsZero{std::uint32_t(ops::Rounding::Zero) << ops::kRoundingShift};
    return ops::bitsOf(colour, ptx::Type::F16, towardsZero);
  }
  if (!sampler.unitValues) return std::bit_cast<std::uint32_t>(colour);
  const bool isSigned = format.kind == ChannelKind::Signed;
  const double unit = isSigned && colour < 0 ? -ops::saturated(-colour) : ops::saturated(colour);
  if (isSrgb(format, sampler, channel)) {
    return std::lround(255 *
                       (unit < 0.0031308 ? 12.92 * unit : 1.055 * std::pow(unit, 1 / 2.4) - 0.055));
  }
  // The colour is cut off four bits below the channel's last, and then rounded.
  const double steps = 1U << (8 * format.channelBytes - (isSigned ? 1 : 0));
  return std::lround(std::trunc(unit * steps * 16) / (steps * 16) * (steps - 1));
}

}  // namespace

TexelPart partFor(const TexelOp& op, const TextureObject& object, unsigned tap, unsigned plane) {
  if (op.onSurface()) return {plane * op.pieceBytes, op.pieceBytes};
  const TexelFormat& format = object.layout.format;
  const bool gathers = op.kind == TexelOp::Kind::Gather;
  const unsigned channel = gathers ? op.channel : plane;
  if (channel >= format.channels || (gathers && tap != kGatheredTaps[plane])) return {};
  return {channel * format.channelBytes, format.channelBytes};
}

void readTaps(const TexelOp& op, const TextureObject& object, const Taps& taps, ops::Plane* out) {
  const bool gathers = op.kind == TexelOp::Kind::Gather;
  for (unsigned plane = 0; plane < op.pieces; ++plane) {
    const unsigned tap = gathers ? kGatheredTaps[plane] : 0;
    const TexelPart part = partFor(op, object, tap, plane);
    if (part.bytes == 0 || tap >= taps.count) {
      out[plane].lane = {};
    } else if (op.onSurface()) {
      out[plane].lane = piecesOfTap(object, taps.taps[0], part, false);
    } else {
      const TexelChannel channel(object, part.offset / part.bytes);
      // Each float of a gather passes through the filter alone.
      out[plane].lane = taps.filtered                     ? channel.filtered(taps.all())
                        : gathers && object.givesFloats() ? channel.filtered({&taps.taps[tap], 1})
                                                          : channel.unfiltered(taps.taps[tap]);
    }
  }
}

std::array<ops::Plane, 4> wordsToStore(const TexelOp& op, const TexelInputs& in) {
  std::array<ops::Plane, 4> words{};
  const std::uint32_t mask = ~0U >> (32 - 8 * op.pieceBytes);
  for (unsigned k = 0; k < op.pieces; ++k) {
    const unsigned at = k * op.pieceBytes;
    for (int lane = 0; lane < ops::kWarpSize; ++lane) {
      words[at / 4].lane[lane] |= (in[TexelOp::kValues + k]->lane[lane] & mask) << at % 4 * 8;
    }
  }
  return words;
}

void writeTap(const TextureObject& object, const Taps& taps,
              const std::array<ops::Plane, 4>& words) {
  std::byte* bytes = Storage(*object.memory).data();
  const Tap& tap = taps.taps[0];
  ops::forEachLane(tap.inside, [&](int lane) {
    const std::array texel = {words[0].lane[lane], words[1].lane[lane], words[2].lane[lane],
                              words[3].lane[lane]};
    std::memcpy(bytes + tap.offsets[lane], texel.data(), taps.bytes);
  });
}

std::array<std::byte, 16> borderTexel(const std::array<float, 4>& colour, const TexelFormat& format,
                                      const Sampler& sampler) {
  std::array<std::byte, 16> texel{};
  for (unsigned channel = 0; channel < format.channels; ++channel) {
    const std::uint32_t bits = borderChannel(colour[channel], format, sampler, channel);
    std::memcpy(&texel[std::size_t{channel} * format.channelBytes], &bits, format.channelBytes);
  }
  return texel;
}

}  // namespace gridstride::device
