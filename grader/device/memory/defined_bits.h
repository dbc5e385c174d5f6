#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "device/memory/pages.h"

namespace gridstride::device {

// Which bytes of one allocation are defined. It holds nothing while all are, and otherwise a bit
// for each byte. Ranges must lie inside it. Several threads may call its const members at once.
class DefinedBits {
 public:
  DefinedBits() = default;
  DefinedBits(std::uint64_t size, bool defined) : size_(size) { reset(defined); }

  // False may also mean that settle() has not yet noticed.
  bool all() const { return words() == nullptr; }

  // Whether every bit of these bytes is defined.
  bool has(std::uint64_t first, std::uint64_t count) const {
    Word missing = 0;
    if (!all()) forEachWord(first, count, [&](Word word, Word mask) { missing |= ~word & mask; });
    return missing == 0;
  }
  void set(std::uint64_t first, std::uint64_t count) {
    if (!all()) forEachWord(first, count, [](Word& word, Word mask) { word |= mask; });
  }
  void clear(std::uint64_t first, std::uint64_t count);

  // The same for many short ranges. `surelyHas` may miss one that crosses a multiple of 64.
  bool surelyHas(std::span<const std::uint64_t> firsts, unsigned count) const {
    if (all()) return true;
    const Word wanted = kFull >> (64 - count);
    Word found = wanted;
    for (const std::uint64_t first : firsts) found &= words()[first / 64] >> first % 64;
    return found == wanted;
  }
  void set(std::span<const std::uint64_t> firsts, unsigned count) {
    if (surelyHas(firsts, count)) return;
    for (const std::uint64_t first : firsts) set(first, count);
  }

  // A bit for each bit of up to 8 bytes, set if it is defined.
  std::uint64_t bitsAt(std::uint64_t first, unsigned count) const;
  void setBits(std::uint64_t position, std::uint8_t bits);

  // The first byte with no defined bit, and the first with any.
  std::optional<std::uint64_t> firstUndefined(std::uint64_t first, std::uint64_t count) const;
  std::optional<std::uint64_t> firstDefined(std::uint64_t first, std::uint64_t count) const;

  // `from` is another object.
  void copy(std::uint64_t first, const DefinedBits& from, std::uint64_t fromFirst,
            std::uint64_t count);

  void reset(bool defined);
  // Lets go of the bits if all are set. Over many calls, it looks at each only once.
  void settle();

 private:
  using Word = std::uint64_t;
  static constexpr Word kFull = ~Word{0};

  Word* words() const { return reinterpret_cast<Word*>(whole_.data()); }

  template <class Visit>
  void forEachWord(std::uint64_t first, std::uint64_t count, Visit visit) const {
    if (count == 0) return;
    const std::uint64_t last = first + count - 1;
    Word *word = words() + first / 64, *lastWord = words() + last / 64;
    const Word head = kFull << first % 64, tail = kFull >> (63 - last % 64);
    if (word == lastWord) return visit(*word, head & tail);
    visit(*word, head);
    while (++word != lastWord) visit(*word, kFull);
    visit(*word, tail);
  }

  // The first byte from `first` whose bit is `set`, or else `end`.
  std::uint64_t find(std::uint64_t first, std::uint64_t end, bool set) const;

  Pages whole_;    // a bit for each byte, set if all of the byte is defined
  Pages partial_;  // the defined bits of each other byte; empty until one has some
  std::uint64_t size_ = 0;
  std::uint64_t settled_ = 0;  // the bytes before it are defined
};

}  // namespace gridstride::device
