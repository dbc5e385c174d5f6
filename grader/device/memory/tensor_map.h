#pragma once

#include <array>
#include <cstdint>

namespace gridstride::device {

// The 128 bytes of a CUtensorMap. NVIDIA keeps their layout to itself, so this one is our own: the
// stand-in for the driver writes it, and the engine reads it.
struct TensorMap {
  static constexpr unsigned kMostDimensions = 5;
  static constexpr std::uint64_t kMark = 0x70616d726f736e74;

  // As cuda.h numbers them.
  enum class Type : std::uint8_t {
    U8,
    U16,
    U32,
    S32,
    U64,
    S64,
    F16,
    F32,
    F64,
    BF16,
    F32Ftz,
    Tf32,
    Tf32Ftz,
  };

  constexpr unsigned elementBytes() const {
    using enum Type;
    if (type == U8) return 1;
    if (type == U16 || type == F16 || type == BF16) return 2;
    return type == U64 || type == S64 || type == F64 ? 8 : 4;
  }
  // 0 for no swizzle.
  constexpr unsigned swizzleBytes() const { return swizzle == 0 ? 0 : 16U << swizzle; }
  // How many elements a copy moves along a dimension. The innermost takes no steps.
  constexpr unsigned boxElements(unsigned dimension) const {
    const unsigned step = dimension == 0 ? 1 : steps[dimension];
    return (box[dimension] + step - 1) / step;
  }

  // Whether the driver would have made it. Its bytes come from the student's process.
  constexpr bool isValid() const {
    if (mark != kMark || rank < 1 || rank > kMostDimensions || type > Type::Tf32Ftz) return false;
    if (swizzle > 3 || interleave > 2 || fillsWithNan > (type >= Type::F16 ? 1 : 0)) return false;
    const unsigned alignment = interleave == 2 ? 32 : 16;
    std::uint64_t bytes = elementBytes();
    for (unsigned k = 0; k < rank; ++k) {
      if (sizes[k] < 1 || sizes[k] > std::uint64_t{1} << 32 || box[k] < 1 || box[k] > 256 ||
          steps[k] < 1 || steps[k] > 8) {
        return false;
      }
      if (k > 0 && (strides[k - 1] % alignment != 0 || strides[k - 1] >> 40 != 0)) return false;
      bytes *= (box[k] + steps[k] - 1) / steps[k];
    }
    const unsigned row = box[0] * elementBytes();
    const bool rowFits = row % 16 == 0 && (swizzle == 0 || row <= swizzleBytes());
    constexpr std::uint64_t kLargestBox = 228 << 10;
    return address % alignment == 0 && bytes <= kLargestBox &&
           (interleave == 0 ? rowFits : rank >= 3);
  }

  std::uint64_t mark = kMark;
  std::uint64_t address = 0;
  std::array<std::uint64_t, kMostDimensions> sizes{};        // in elements
  std::array<std::uint64_t, kMostDimensions - 1> strides{};  // in bytes, from the second dimension
  std::array<std::uint32_t, kMostDimensions> box{};
  std::array<std::uint16_t, kMostDimensions> steps{};
  std::uint16_t rank = 0;
  Type type = Type::U8;
  std::uint8_t interleave = 0, swizzle = 0, fillsWithNan = 0;
  std::uint32_t unused = 0;
};

static_assert(sizeof(TensorMap) == 128);

}  // namespace gridstride::device
