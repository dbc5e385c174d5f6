#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "cuda/protocol/textures.h"
#include "device/memory/texels.h"

namespace gridstride::cuda {

struct AllocationRecord;

// A CUDA array, or all the levels of a mipmapped one. It is one allocation of device memory, whose
// address the program never learns.
struct ArrayRecord {
  AllocationRecord* memory = nullptr;
  protocol::ArrayShape shape{};
  bool mipmapped = false;
};

// No handle is used twice, and none is an address that a program can use.
class Arrays {
 public:
  struct Found {
    const ArrayRecord* record;
    std::optional<unsigned> level;  // none for a whole mipmapped array
  };

  std::uint64_t add(const ArrayRecord& record);
  // Also one that has been freed.
  std::optional<Found> find(std::uint64_t handle) const;

  static std::uint64_t handleOfLevel(std::uint64_t mipmap, std::uint64_t level) {
    return mipmap + kLevelStep * (level + 1);
  }

 private:
  static constexpr std::uint64_t kFirst = 0x5a77'0000'0000, kStep = 256, kLevelStep = 8;

  std::deque<ArrayRecord> records_;
};

// Whether a format's kind is one of those that say "Normalized", which fix its channels.
bool isNormalizedKind(const protocol::ChannelFormat& format);

// Nothing if a card refuses it.
std::optional<device::TexelFormat> texelFormatOf(const protocol::ChannelFormat& format);

// Why a card refuses the extent and the flags. Empty if it does not.
Message flawIn(const protocol::ArrayShape& shape, bool mipmapped);

// For a shape without a flaw. It has at least one level, and no more than its size allows.
device::TexelLayout layoutOf(const protocol::ArrayShape& shape, device::TexelFormat format,
                             std::uint64_t levels);

inline constexpr std::uint64_t kLayeredArray = 1, kSurfaceArray = 2, kCubeArray = 4,
                               kGatherArray = 8;

}  // namespace gridstride::cuda
