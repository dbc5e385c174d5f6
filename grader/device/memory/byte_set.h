#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

namespace gridstride::device {

// Some of an allocation's bytes, as a bit for each. The bits come in pieces, so that a few bytes of
// a large array cost little.
class ByteSet {
 public:
  // The bytes of one line, the first in the lowest bit.
  using Bits = std::uint64_t;
  static constexpr std::uint64_t kLineBytes = 64;

  ByteSet() = default;
  explicit ByteSet(std::uint64_t bytes) : bytes_(bytes) {}

  // Calls each(line, bits) for the lines of a range that is not empty.
  template <class Each>
  [[gnu::always_inline]] static void forEachLine(std::uint64_t first, std::uint64_t count,
                                                 Each each) {
    const std::uint64_t last = first + count - 1;
    Bits bits = ~Bits{0} << first % kLineBytes;
    for (std::uint64_t line = first / kLineBytes; line < last / kLineBytes; ++line) {
      each(line, bits);
      bits = ~Bits{0};
    }
    each(last / kLineBytes, bits & ~Bits{0} >> (kLineBytes - 1 - last % kLineBytes));
  }

  // Calls each(first, count) for the runs of one line's bits.
  template <class Each>
  static void forEachRun(std::uint64_t line, Bits bits, Each each) {
    while (bits != 0) {
      const int first = std::countr_zero(bits), count = std::countr_one(bits >> first);
      each(line * kLineBytes + first, count);
      bits &= bits + (Bits{1} << first);
    }
  }

  bool empty() const { return pieces_.empty(); }

  Bits at(std::uint64_t line) const {
    const Piece* piece = empty() ? nullptr : pieces_[line / kPieceLines].get();
    return piece != nullptr ? (*piece)[line % kPieceLines] : 0;
  }
  Bits& operator[](std::uint64_t line) {
    Piece* piece = empty() ? nullptr : pieces_[line / kPieceLines].get();
    return (piece != nullptr ? *piece : addPiece(line / kPieceLines))[line % kPieceLines];
  }

  void add(std::uint64_t first, std::uint64_t count) {
    forEachLine(first, count, [&](std::uint64_t line, Bits bits) { (*this)[line] |= bits; });
  }
  void add(ByteSet other);
  bool meets(const ByteSet& other) const;

  // Calls each(first, count) for the longest runs, in rising order.
  template <class Each>
  void forEachRange(Each each) const {
    std::uint64_t begin = 0, end = 0;
    const auto extend = [&](std::uint64_t first, std::uint64_t count) {
      if (first != end) {
        if (begin != end) each(begin, end - begin);
        begin = first;
      }
      end = first + count;
    };
    for (std::uint64_t piece = 0; piece < pieces_.size(); ++piece) {
      for (std::uint64_t line = 0; pieces_[piece] && line < kPieceLines; ++line) {
        forEachRun(piece * kPieceLines + line, (*pieces_[piece])[line], extend);
      }
    }
    if (begin != end) each(begin, end - begin);
  }

 private:
  static constexpr std::uint64_t kPieceLines = 512;
  using Piece = std::array<Bits, kPieceLines>;

  Piece& addPiece(std::uint64_t index);

  std::uint64_t bytes_ = 0;
  std::vector<std::unique_ptr<Piece>> pieces_;
};

}  // namespace gridstride::device
