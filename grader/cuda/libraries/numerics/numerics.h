#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>

#include "cuda/protocol/library.h"

// The arithmetic of the stand-in libraries. It is a module of its own, built on first use.
namespace gridstride::library {

// Calls its second argument for 0 to count - 1, on any number of threads.
using Spread = std::function<void(std::size_t count, const std::function<void(std::size_t)>&)>;

// One member of a job's batch. Each array has all of its operand's extent, with the first index
// running fastest and zeros for what is not stored. An input that goes unread is empty.
struct Task {
  const Job& job;
  std::array<std::span<const std::byte>, kSlots> inputs;
  std::span<std::byte> out, secondOut;
  Spread spread;
};

// For one session.
class Numerics {
 public:
  virtual ~Numerics() = default;

  // False if the job makes no sense, as only a forged one can.
  virtual bool compute(const Task& task) = 0;

  virtual std::size_t generatorCount() const = 0;
  virtual void forgetGenerator(Word generator) = 0;
};

}  // namespace gridstride::library

extern "C" [[gnu::visibility("default")]] gridstride::library::Numerics* gridstrideMakeNumerics();
