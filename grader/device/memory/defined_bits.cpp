#include "device/memory/defined_bits.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

namespace gridstride::device {

void DefinedBits::clear(std::uint64_t first, std::uint64_t count) {
  if (count == 0) return;
  if (all()) {
    whole_ = Pages((size_ / 64 + 1) * sizeof(Word));
    set(0, size_);
  }
  forEachWord(first, count, [](Word& word, Word mask) { word &= ~mask; });
  settled_ = std::min(settled_, first);
  if (partial_.data() != nullptr) std::memset(partial_.data() + first, 0, count);
}

std::uint64_t DefinedBits::bitsAt(std::uint64_t first, unsigned count) const {
  if (has(first, count)) return kFull >> (64 - 8 * count);
  std::uint64_t bits = 0;
  for (unsigned k = 0; k < count; ++k) {
    if (has(first + k, 1)) {
      bits |= std::uint64_t{0xff} << 8 * k;
    } else if (partial_.data() != nullptr) {
      bits |= std::to_integer<std::uint64_t>(partial_.data()[first + k]) << 8 * k;
    }
  }
  return bits;
}

void DefinedBits::setBits(std::uint64_t position, std::uint8_t bits) {
  if (bits == 0xff) return set(position, 1);
  clear(position, 1);
  if (bits == 0) return;
  if (partial_.data() == nullptr) partial_ = Pages(size_);
  partial_.data()[position] = std::byte{bits};
}

std::uint64_t DefinedBits::find(std::uint64_t first, std::uint64_t end, bool set) const {
  const Word* bits = words();
  if (bits == nullptr) return set ? first : end;
  for (std::uint64_t at = first; at < end; at = (at | 63) + 1) {
    const Word found = (bits[at / 64] ^ (set ? 0 : kFull)) >> at % 64;
    if (found != 0) return std::min(end, at + std::countr_zero(found));
  }
  return end;
}

std::optional<std::uint64_t> DefinedBits::firstUndefined(std::uint64_t first,
                                                         std::uint64_t count) const {
  const std::uint64_t end = first + count;
  for (auto at = find(first, end, false); at < end; at = find(at + 1, end, false)) {
    if (bitsAt(at, 1) == 0) return at;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> DefinedBits::firstDefined(std::uint64_t first,
                                                       std::uint64_t count) const {
  std::uint64_t at = find(first, first + count, true);
  if (const std::byte* some = partial_.data()) {
    at = std::find_if(some + first, some + at, [](std::byte b) { return b != std::byte{}; }) - some;
  }
  return at < first + count ? std::optional(at) : std::nullopt;
}

void DefinedBits::copy(std::uint64_t first, const DefinedBits& from, std::uint64_t fromFirst,
                       std::uint64_t count) {
  const std::uint64_t end = fromFirst + count, shift = first - fromFirst;
  for (std::uint64_t at = fromFirst; at < end;) {
    const std::uint64_t gap = from.find(at, end, false);
    set(at + shift, gap - at);
    at = from.find(gap, end, true);
    clear(gap + shift, at - gap);
    for (std::uint64_t k = gap; from.partial_.data() != nullptr && k < at; ++k) {
      const auto bits = std::to_integer<std::uint8_t>(from.partial_.data()[k]);
      if (bits != 0) setBits(k + shift, bits);
    }
  }
}

void DefinedBits::reset(bool defined) {
  settled_ = 0;
  if (partial_.data() != nullptr) partial_ = Pages();
  if (defined) {
    whole_ = Pages();
  } else if (all()) {
    whole_ = Pages((size_ / 64 + 1) * sizeof(Word));
  } else {
    std::memset(whole_.data(), 0, whole_.size());
  }
}

void DefinedBits::settle() {
  if (all()) return;
  settled_ = find(settled_, size_, false);
  if (settled_ == size_) reset(true);
}

}  // namespace gridstride::device
