#pragma once

#include <array>
#include <cstdint>

#include "cuda/libraries/numerics/routines.h"

// Marsaglia's XORWOW, L'Ecuyer's MRG32k3a and Salmon's Philox4x32-10, seeded and cut into
// subsequences as curand_init does it.
namespace gridstride::library {

// With each subsequence where it would be after `offset` numbers had been drawn from them in turn.
Generator seeded(Engine engine, Word seed, Word offset);

// Draws from one subsequence.
class Source {
 public:
  Source(const Generator& generator, std::size_t subsequence)
      : state(generator.subsequences[subsequence]),
        engine_(generator.engine),
        seed_(generator.seed),
        subsequence_(subsequence) {}

  bool isMrg() const { return engine_ >= Engine::Mrg; }
  std::uint32_t next();  // MRG32k3a's are from 1 to 2^32 - 209

  Generator::State state;

 private:
  Engine engine_;
  Word seed_;
  std::uint32_t subsequence_;
  std::array<std::uint32_t, 4> block_{};  // Philox gives four at a time
  unsigned used_ = 0;
};

}  // namespace gridstride::library
