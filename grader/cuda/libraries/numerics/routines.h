#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "cuda/libraries/numerics/numerics.h"

// Each throws Senseless at a job whose parts do not agree.
namespace gridstride::library {

// Every routine but the two below.
void computeAlgebra(const Task& task);

// Transforms a line of one length forwards, in place. They are kept, since making one takes time.
using LineTransforms = std::map<Word, std::function<void(std::vector<std::complex<double>>&)>>;
void computeTransform(const Task& task, LineTransforms& known);

struct Generator {
  using State = std::array<std::uint32_t, 6>;

  Engine engine = Engine::Xorwow;
  Word seed = 0;
  std::vector<State> subsequences;
};
void drawNumbers(const Task& task, Generator& generator);

}  // namespace gridstride::library
