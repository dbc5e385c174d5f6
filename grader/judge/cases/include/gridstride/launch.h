#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "gridstride/buffer.h"
#include "gridstride/log.h"

namespace gridstride::cases {

using cuda::LaunchRecord;
using device::Counters;
using device::LineCounters;

// Up to three extents, of any integer type: Grid{4}, Grid{blocksFor(width, 16), height}.
template <class Tag>
struct Extent : Dim3 {
  template <class... Integer>
  explicit Extent(Integer... extents) : Dim3{static_cast<std::uint32_t>(extents)...} {}
};
using Grid = Extent<struct GridTag>;
using Block = Extent<struct BlockTag>;

// Dynamic shared memory. It comes after Block.
struct SharedBytes {
  std::uint64_t bytes = 0;
};

// Enough blocks for `count` elements, and at least one.
constexpr std::uint32_t blocksFor(std::uint64_t count, std::uint64_t perBlock) {
  return count == 0 ? 1 : static_cast<std::uint32_t>((count + perBlock - 1) / perBlock);
}

// How one launch used the machine, counted by the simulator on the optimised build.
struct Profile {
  std::string kernel;
  SourceLine where;  // the kernel's first line
  Dim3 grid, block;
  std::uint64_t sharedBytes = 0;  // for each block, static and dynamic
  Counters counters;
  std::vector<LineCounters> lines;  // in source order
  double modelledMs = 0;
  std::shared_ptr<const LaunchRecord> launch;

  // The line with the most of a counter: busiestLine(&Counters::globalAtomics).
  SourceLine busiestLine(std::uint64_t Counters::*counter) const;
};

// The modelled time of a launch, with its code loaded and L2 cold, or of one with `scale` times the
// blocks and the work.
double modelledKernelMs(const LaunchRecord& launch, double scale = 1);

// The roof of the modelled card: single precision, and its memory's rated bandwidth.
struct Peaks {
  double gflops = 0, gigabytesPerSecond = 0;
};
Peaks modelledPeaks();

struct KernelCall {
  std::string kernel;
  Dim3 grid, block;
  SharedBytes shared;
  std::vector<Argument> arguments;

  device::LaunchShape shape() const { return {grid, block, shared.bytes}; }
};

void launch(const KernelCall& call);
Profile profile(const KernelCall& call);

// Runs the student's kernel to its end. A case's launches share one device. If the kernel is
// missing, or faults or times out, the case ends here.
template <class... Arguments>
void launch(std::string kernel, Grid grid, Block block, SharedBytes shared,
            const Arguments&... arguments) {
  launch({std::move(kernel), grid, block, shared, {Argument(arguments)...}});
}
template <class... Arguments>
void launch(std::string kernel, Grid grid, Block block, const Arguments&... arguments) {
  launch(std::move(kernel), grid, block, SharedBytes{}, arguments...);
}

// As launch, on the optimised build, with counters, and with every check still on. The lesson needs
// `build: both` or `build: optimized`. On a GPU it skips the case.
template <class... Arguments>
Profile profile(std::string kernel, Grid grid, Block block, SharedBytes shared,
                const Arguments&... arguments) {
  return profile({std::move(kernel), grid, block, shared, {Argument(arguments)...}});
}
template <class... Arguments>
Profile profile(std::string kernel, Grid grid, Block block, const Arguments&... arguments) {
  return profile(std::move(kernel), grid, block, SharedBytes{}, arguments...);
}

}  // namespace gridstride::cases
