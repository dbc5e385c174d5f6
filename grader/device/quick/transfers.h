#pragma once

#include <cstring>

#include "device/quick/region.h"

// Moves bytes between registers and memory that has been checked. Blocks that race do so on two of
// the host's threads as well, until that is found and their work is undone. That race is the
// simulated program's, so ThreadSanitizer is not shown these.
namespace gridstride::device::quick {

template <class Piece>
[[gnu::no_sanitize_thread]] void gatherPieces(const std::byte* at, const Pattern& pattern,
                                              unsigned count, Plane* __restrict out) {
  using Eight [[gnu::vector_size(32), gnu::may_alias]] = std::uint32_t;
  using Loose [[gnu::may_alias]] = Piece;
  const auto* eights = pattern.offsets.data();
  if (pattern.shape == Pattern::Shape::Rows && count == 1) {
    for (int first = 0; first < kWarpSize; first += 8) {
      const auto* row = reinterpret_cast<const Loose*>(at + eights[first]);
      for (int k = 0; k < 8; ++k) out->lane[first + k] = row[k];
    }
    return;
  }
  for (; count != 0; --count, ++out, at += sizeof(Piece)) {
    if (pattern.shape == Pattern::Shape::Words) {
      for (int first = 0; first < kWarpSize; first += 8) {
        const std::uint32_t word = *reinterpret_cast<const Loose*>(at + eights[first]);
        *reinterpret_cast<Eight*>(&out->lane[first]) = Eight{} + word;
      }
      continue;
    }
    for (int lane = 0; lane < kWarpSize; ++lane) {
      out->lane[lane] = *reinterpret_cast<const Loose*>(at + pattern.offsets[lane]);
    }
  }
}

template <class Piece>
[[gnu::no_sanitize_thread]] void scatterPiece(std::byte* __restrict at, const Pattern& pattern,
                                              bool alone, const Plane& __restrict from) {
  using Loose [[gnu::may_alias]] = Piece;
  if (pattern.shape == Pattern::Shape::Rows && alone) {
    for (int first = 0; first < kWarpSize; first += 8) {
      auto* row = reinterpret_cast<Loose*>(at + pattern.offsets[first]);
      for (int k = 0; k < 8; ++k) row[k] = static_cast<Piece>(from.lane[first + k]);
    }
    return;
  }
  for (LaneMask lanes = pattern.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    *reinterpret_cast<Loose*>(at + pattern.offsets[lane]) = static_cast<Piece>(from.lane[lane]);
  }
}

// One warp's atomic, whole, so that it can wait for its turn.
struct Update {
  std::byte* at = nullptr;
  const Port* port = nullptr;
  LaneMask lanes = 0;
  bool shared = false;
  std::array<std::int32_t, kWarpSize> offsets;
  std::array<Plane, 2> operand;
};

// Lanes take their turns lowest first. `old` may be null.
template <class Word>
[[gnu::no_sanitize_thread]] void applyUpdate(const Update& update, Plane* old) {
  using Loose [[gnu::may_alias]] = Word;
  const ops::Combine combine = update.port->code->transfer->combine;
  for (LaneMask lanes = update.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    Loose& word = *reinterpret_cast<Loose*>(update.at + update.offsets[lane]);
    const std::uint64_t before = word;
    std::uint64_t operand = update.operand[0].lane[lane];
    if (sizeof(Word) == 8) operand |= std::uint64_t{update.operand[1].lane[lane]} << 32;
    word = static_cast<Word>(combine(before, static_cast<Word>(operand), 0, update.shared));
    if (old == nullptr) continue;
    old[0].lane[lane] = static_cast<std::uint32_t>(before);
    if (sizeof(Word) == 8) old[1].lane[lane] = before >> 32;
  }
}

}  // namespace gridstride::device::quick
