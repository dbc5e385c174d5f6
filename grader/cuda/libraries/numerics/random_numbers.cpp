// The distributions of cuRAND's host API, by the formulas of its device API.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <vector>

#include "cuda/libraries/numerics/arrays.h"
#include "cuda/libraries/numerics/engines.h"

namespace gridstride::library {
namespace {

// These bring MRG32k3a's range to 1, and to 2^32.
constexpr double kMrgToUnit = 2.3283065498378288e-10, kMrgToBits = 1.000000048662;

// In (0, 1].
double uniform(Source& source, bool inDouble) {
  const std::uint32_t first = source.next();
  if (source.isMrg()) return inDouble ? first * kMrgToUnit : float(first * kMrgToUnit);
  if (!inDouble) return float(first) * 0x1p-32F + 0x1p-33F;
  return double(first ^ Word{source.next()} << 21) * 0x1p-53 + 0x1p-54;
}

// By inversion, over the values that have any weight.
class Poisson {
 public:
  Poisson() = default;
  explicit Poisson(double mean) {
    demand(mean > 0 && mean < 0x1p32);
    const double spread = 8 * std::sqrt(mean) + 16;
    first_ = std::floor(std::max(mean - spread, 0.0));
    double weight = 1, sum = 0;
    while (first_ + sums_.size() < mean + spread) {
      sums_.push_back(sum += weight);
      weight *= mean / (first_ + sums_.size());
    }
  }

  double operator()(double chance) const {
    return first_ + (std::ranges::lower_bound(sums_, chance * sums_.back()) - sums_.begin());
  }

 private:
  double first_ = 0;
  std::vector<double> sums_;
};

// What one subsequence gives in its turn.
class Turns {
 public:
  Turns(const Draw& draw, bool inDouble) : draw_(draw), inDouble_(inDouble) {
    if (draw.distribution == Distribution::Poisson) poisson_ = Poisson(draw.mean);
  }

  std::size_t length() const { return draw_.engine == Engine::Philox ? 4 : inPairs() ? 2 : 1; }

  void take(Source& source, std::array<double, 4>& values) const {
    for (std::size_t i = 0; i < length(); i += inPairs() ? 2 : 1) {
      if (draw_.distribution == Distribution::Bits) {
        values[i] = std::floor(source.next() * (source.isMrg() ? kMrgToBits : 1));
      } else if (!inPairs()) {
        values[i] = uniform(source, inDouble_);
        if (draw_.distribution == Distribution::Poisson) values[i] = poisson_(values[i]);
      } else {  // Box and Muller's
        const double radius = std::sqrt(-2 * std::log(uniform(source, inDouble_)));
        const double angle = 2 * std::numbers::pi * uniform(source, inDouble_);
        values[i] = shaped(radius * std::sin(angle));
        values[i + 1] = shaped(radius * std::cos(angle));
      }
    }
  }

 private:
  bool inPairs() const {
    return draw_.distribution == Distribution::Normal ||
           draw_.distribution == Distribution::LogNormal;
  }

  double shaped(double normal) const {
    const double value = draw_.mean + draw_.deviation * normal;
    return draw_.distribution == Distribution::LogNormal ? std::exp(value) : value;
  }

  const Draw& draw_;
  bool inDouble_;
  Poisson poisson_;
};

template <class T>
void fillWithNumbers(std::span<std::byte> out, const Draw& draw, Generator& generator) {
  const Turns turns(draw, sizeof(T) == sizeof(double));
  // Philox may stop in the middle of a turn, which it then takes again.
  const Word parts = draw.engine == Engine::Philox ? 4 : 1, count = generator.subsequences.size();
  std::size_t next = draw.cursor / parts % count, within = draw.cursor % parts;
  std::array<double, 4> values{};
  for (std::size_t at = 0; at < out.size(); within = 0, next = next + 1 == count ? 0 : next + 1) {
    Source source(generator, next);
    turns.take(source, values);
    for (; within < turns.length() && at < out.size(); ++within, at += sizeof(T)) {
      const T value = converted<T>(values[within]);
      std::memcpy(&out[at], &value, sizeof value);
    }
    if (within >= parts) generator.subsequences[next] = source.state;
  }
}

}  // namespace

void drawNumbers(const Task& task, Generator& generator) {
  const Draw& draw = task.job.draw;
  // The call that reseeded may have been captured, and not have run.
  if (draw.reseeds != 0 || generator.subsequences.empty() || generator.engine != draw.engine) {
    generator = seeded(draw.engine, draw.seed, draw.offset);
  }
  switch (task.job.operands[kOut].type) {
    case Number::Int32: return fillWithNumbers<std::uint32_t>(task.out, draw, generator);
    case Number::Float: return fillWithNumbers<float>(task.out, draw, generator);
    case Number::Double: return fillWithNumbers<double>(task.out, draw, generator);
    default: throw Senseless{};
  }
}

}  // namespace gridstride::library
