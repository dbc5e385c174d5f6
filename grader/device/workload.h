#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gridstride::device {

// What ptxas made of a kernel. Unoptimised code is not assembled, and has these values.
struct Assembled {
  std::uint32_t registers = 32;
  std::uint32_t spillStoreBytes = 0, spillLoadBytes = 0;

  bool operator==(const Assembled&) const = default;
};

// The parts of a multiprocessor that work has to queue for.
enum class Unit : std::uint8_t {
  Issue,       // each of the four schedulers has one of these six
  Logic,       // comparisons, shifts and bitwise operations
  Multiplier,  // of integers
  Double,
  Special,
  Tensor,
  L1,  // and shared memory, which is the same array
  FromL2,
  ToL2,
};
inline constexpr std::size_t kUnits = static_cast<std::size_t>(Unit::ToL2) + 1;

// What some work asks of the card.
struct Demand {
  std::array<double, kUnits> cycles{};                           // of one multiprocessor
  double sharedWavefronts = 0;                                   // which are among L1's cycles
  double readSectors = 0, readLines = 0;                         // from L2
  double writtenSectors = 0, partSectors = 0, writtenLines = 0;  // to L2; a part is written too
  double localSectors = 0;                                       // among the written

  double& operator[](Unit unit) { return cycles[static_cast<std::size_t>(unit)]; }
  double operator[](Unit unit) const { return cycles[static_cast<std::size_t>(unit)]; }
  void add(const Demand& other, double times = 1);
  Unit busiest() const;

  bool operator==(const Demand&) const = default;
};

// All that a launch's time depends on, beside its shape.
struct Workload {
  Assembled assembled;
  std::uint64_t staticSharedBytes = 0;
  Demand demand;

  // The cycles that each block takes with a multiprocessor to itself, summed over the blocks: if
  // what it is the first to read comes from DRAM, and if that is in L2 already.
  double coldCycles = 0, warmCycles = 0;
  double sharedAtomicCycles = 0;              // of those, spent in contention for one word
  double longestBlock = 1, busiestBlock = 1;  // as multiples of the mean
  double longestWarp = 1;                     // of a block, as a multiple of its mean warp

  double atomicCycles = 0;  // of the slice of L2, or the address, that gets the most
  // Each byte once. They come from the launch's footprint, so the runtime fills them in.
  double dramReadBytes = 0, dramWrittenBytes = 0;
  double childrenMs = 0;  // of the grids that it launches, one after another

  bool operator==(const Workload&) const = default;
};

}  // namespace gridstride::device
