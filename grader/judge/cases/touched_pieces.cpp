#include "judge/cases/touched_pieces.h"

#include <algorithm>

namespace gridstride::cases {
namespace {

constexpr std::uint64_t kPieceBytes = 4096;

// Allocation::write would also make the bytes count as defined, and hide a mistake.
std::span<std::byte> pieceAt(const device::Allocation& allocation, std::uint64_t offset) {
  const std::span<const std::byte> rest = allocation.bytes().subspan(offset);
  return {const_cast<std::byte*>(rest.data()), std::min<std::size_t>(rest.size(), kPieceBytes)};
}

}  // namespace

void TouchedPieces::onAccess(const device::Access& access) {
  const device::MemoryKind kind = access.allocation.kind();
  if (kind == device::MemoryKind::Heap ||
      (!isGlobal(kind) && kind != device::MemoryKind::Constant)) {
    return;
  }
  std::uint64_t previous = UINT64_MAX;
  device::forEachLane(access.lanes, [&](int lane) {
    const std::uint64_t offset = access.offsets[lane] / kPieceBytes * kPieceBytes;
    if (std::exchange(previous, offset) == offset) return;
    const bool first = touched_.emplace(&access.allocation, offset).second;
    if (first && before_) before_(pieceAt(access.allocation, offset));
  });
}

void TouchedPieces::onLaunchEnd() {
  for (const auto& [allocation, offset] : std::exchange(touched_, {})) {
    if (after_) after_(pieceAt(*allocation, offset));
  }
}

}  // namespace gridstride::cases
