#include "cuda/libraries/numerics/engines.h"

#include <bit>
#include <vector>

namespace gridstride::library {
namespace {

using GeneratorState = Generator::State;
using std::uint32_t;

// XORWOW: five words that shift, and a counter.
constexpr uint32_t kWeylStep = 362437;
constexpr int kShifted = 5;

uint32_t stepXorwow(GeneratorState& s) {
  const uint32_t t = s[0] ^ s[0] >> 2;
  s = {s[1], s[2], s[3], s[4], s[4] ^ s[4] << 4 ^ t ^ t << 1, s[5] + kWeylStep};
  return s[4] + s[5];
}

// MRG32k3a: two recurrences of three words.
constexpr Word kModuli[] = {4294967087, 4294944443};

uint32_t stepMrg(GeneratorState& s) {
  const uint32_t first = (1403580 * Word{s[1]} + 810728 * (kModuli[0] - s[0])) % kModuli[0];
  const uint32_t second = (527612 * Word{s[5]} + 1370589 * (kModuli[1] - s[3])) % kModuli[1];
  s = {s[1], s[2], first, s[4], s[5], second};
  return first > second ? first - second : first - second + kModuli[0];
}

// Both steps are linear, so any number of them is known by what it makes of each unit state: of
// each bit for XORWOW, whose counter it leaves alone, and of each word for MRG32k3a.
class Jump {
 public:
  explicit Jump(bool ofBits) : ofBits_(ofBits), images_(ofBits ? 32 * kShifted : 6) {
    for (std::size_t i = 0; i < images_.size(); ++i) {
      images_[i][ofBits ? i / 32 : i] = ofBits ? 1U << i % 32 : 1;
      (ofBits ? stepXorwow : stepMrg)(images_[i]);
    }
  }

  GeneratorState operator()(const GeneratorState& from) const {
    return ofBits_ ? moveBits(from) : moveWords(from);
  }

  void twice() {
    std::vector<GeneratorState> further = images_;
    for (GeneratorState& image : further) image = (*this)(image);
    images_.swap(further);
  }

 private:
  GeneratorState moveBits(const GeneratorState& from) const {
    GeneratorState to{0, 0, 0, 0, 0, from[5]};
    for (int word = 0; word < kShifted; ++word) {
      for (uint32_t bits = from[word]; bits != 0; bits &= bits - 1) {
        const GeneratorState& image = images_[32 * word + std::countr_zero(bits)];
        for (int i = 0; i < kShifted; ++i) to[i] ^= image[i];
      }
    }
    return to;
  }

  GeneratorState moveWords(const GeneratorState& from) const {
    GeneratorState to{};
    for (int i = 0; i < 6; ++i) {
      for (int word = i / 3 * 3; word < i / 3 * 3 + 3; ++word) {
        to[i] = (to[i] + Word{images_[word][i]} * from[word]) % kModuli[i / 3];
      }
    }
    return to;
  }

  bool ofBits_;
  std::vector<GeneratorState> images_;
};

GeneratorState firstOfXorwow(Word seed) {
  const uint32_t low = 1099087573U * (uint32_t(seed) ^ 0xaad26b49U);
  const uint32_t high = 2591861531U * (uint32_t(seed >> 32) ^ 0xf7dcefddU);
  return {123456789 + low, 362436069 ^ low, 521288629 + high,
          88675123 ^ high, 5783321 + low,   6615241 + low + high};
}

GeneratorState firstOfMrg(Word seed) {
  const Word factors[] = {uint32_t(seed) ^ 0x55555555U, seed >> 32 ^ 0xaaaaaaaaU};
  GeneratorState state;
  for (int i = 0; i < 6; ++i) state[i] = 12345 * (seed != 0 ? factors[i % 2] : 1) % kModuli[i / 3];
  return state;
}

std::array<uint32_t, 4> philox(std::array<uint32_t, 4> c, Word seed) {
  uint32_t low = seed, high = seed >> 32;
  for (int round = 0; round < 10; ++round, low += 0x9e3779b9, high += 0xbb67ae85) {
    const Word first = Word{0xd2511f53} * c[0], second = Word{0xcd9e8d57} * c[2];
    c = {uint32_t(second >> 32) ^ c[1] ^ low, uint32_t(second), uint32_t(first >> 32) ^ c[3] ^ high,
         uint32_t(first)};
  }
  return c;
}

}  // namespace

Generator seeded(Engine engine, Word seed, Word offset) {
  constexpr Word kSubsequences[] = {4096, 65536, 81920, 4096};
  const Word count = kSubsequences[static_cast<Word>(engine)];
  const Word turns = engine == Engine::Philox ? offset / 4 : offset;
  const Word rounds = turns / count, ahead = turns % count;
  Generator generator{engine, seed, std::vector<GeneratorState>(count)};
  if (engine == Engine::Philox) {
    for (Word i = 0; i < count; ++i) {
      const Word counter = rounds + (i < ahead ? 1 : 0);
      generator.subsequences[i] = {uint32_t(counter), uint32_t(counter >> 32)};
    }
    return generator;
  }
  const bool xorwow = engine == Engine::Xorwow;
  GeneratorState state = xorwow ? firstOfXorwow(seed) : firstOfMrg(seed);
  if (xorwow) state[5] += kWeylStep * uint32_t(rounds);
  // Subsequences lie 2^67 or 2^76 steps apart.
  Jump jump(xorwow);
  for (int bit = 0; bit < (xorwow ? 67 : 76); ++bit, jump.twice()) {
    if (bit < 64 && (rounds >> bit & 1) != 0) state = jump(state);
  }
  for (Word i = 0; i < count; ++i, state = jump(state)) {
    generator.subsequences[i] = state;
    if (i < ahead) (xorwow ? stepXorwow : stepMrg)(generator.subsequences[i]);
  }
  return generator;
}

uint32_t Source::next() {
  if (engine_ == Engine::Xorwow) return stepXorwow(state);
  if (isMrg()) return stepMrg(state);
  if (used_ % 4 == 0) {
    block_ = philox({state[0], state[1], subsequence_, 0}, seed_);
    if (++state[0] == 0) ++state[1];
  }
  return block_[used_++ % 4];
}

}  // namespace gridstride::library
