#include "device/memory/byte_set.h"

#include <utility>

namespace gridstride::device {

ByteSet::Piece& ByteSet::addPiece(std::uint64_t index) {
  pieces_.resize(bytes_ / kLineBytes / kPieceLines + 1);
  return *(pieces_[index] = std::make_unique<Piece>());
}

void ByteSet::add(ByteSet other) {
  if (pieces_.size() < other.pieces_.size()) std::swap(pieces_, other.pieces_);
  for (std::size_t piece = 0; piece < other.pieces_.size(); ++piece) {
    std::unique_ptr<Piece>&ours = pieces_[piece], &theirs = other.pieces_[piece];
    if (!ours) std::swap(ours, theirs);
    for (std::size_t line = 0; theirs && line < kPieceLines; ++line) {
      (*ours)[line] |= (*theirs)[line];
    }
  }
}

bool ByteSet::meets(const ByteSet& other) const {
  Bits common = 0;
  for (std::size_t piece = 0; piece < std::min(pieces_.size(), other.pieces_.size()); ++piece) {
    if (!pieces_[piece] || !other.pieces_[piece]) continue;
    for (std::size_t line = 0; line < kPieceLines; ++line) {
      common |= (*pieces_[piece])[line] & (*other.pieces_[piece])[line];
    }
  }
  return common != 0;
}

}  // namespace gridstride::device
