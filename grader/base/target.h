#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>

// The stand-in for the CUDA runtime includes this too, so it needs nothing else of ours.
namespace gridstride {

// The simulated card. The compiler, the device's answers, the launch checks, occupancy and the time
// model all read it from here. The limits are those of compute capability 9.0.
struct Target {
  const char* name = "NVIDIA H200";
  int architecture = 90;

  std::uint32_t multiprocessors = 132;
  std::uint32_t warpSize = 32;
  std::uint32_t threadsPerBlock = 1024;  // also the most along x or y
  std::uint32_t blockDepth = 64;
  std::uint32_t gridWidth = INT32_MAX;
  std::uint32_t gridHeight = 65535;  // and depth
  std::uint32_t blocksPerCluster = 8;
  std::uint32_t blocksPerClusterOptIn = 16;
  std::uint32_t threadsPerMultiprocessor = 2048;
  std::uint32_t blocksPerMultiprocessor = 32;
  std::uint32_t registersPerMultiprocessor = 65536;
  std::uint32_t registersPerThread = 255;
  std::uint32_t stackPerThread = 1 << 10;  // until the program sets cudaLimitStackSize
  std::uint32_t pendingLaunches = 2048;    // from kernels, until the program sets their limit
  std::uint32_t sharedPerBlock = 48 << 10;
  std::uint32_t sharedPerBlockOptIn = 227 << 10;
  std::uint32_t sharedPerMultiprocessor = 228 << 10;
  std::uint32_t sharedReservedPerBlock = 1 << 10;
  std::uint32_t localPerThread = 512 << 10;
  std::uint32_t constantBytes = 64 << 10;
  std::uint32_t l2Bytes = 60 << 20;
  std::uint32_t memoryClockKHz = 3201000, memoryBusBits = 6016;

  double clockGHz = 1.98;
  double peakGflops = 66900;   // single precision, an fma counting as two
  double peakGBs = 4814;       // the memory's rated bandwidth
  double streamingGBs = 4350;  // what the best kernels and copies reach
  double pinnedCopyGBs = 52, pageableCopyGBs = 10;

  // The most threads that a block can have, if each takes so many registers. Warps get them in
  // units of 256, from one of the multiprocessor's four partitions.
  constexpr std::uint64_t threadsWithRegisters(std::uint64_t registers) const {
    const std::uint64_t perWarp = roundUp(std::max<std::uint64_t>(registers, 1) * warpSize, 256);
    return registersPerMultiprocessor / 4 / perWarp * 4 * warpSize;
  }

  // How many blocks of this size one multiprocessor holds at once, by the rules of NVIDIA's
  // cuda_occupancy.h. `sharedPercent` is the part of its memory that is preferred as shared memory.
  constexpr std::uint64_t residentBlocks(std::uint64_t threads, std::uint64_t sharedBytes,
                                         std::uint64_t registers = 0,
                                         std::uint64_t sharedPercent = 100) const {
    const std::uint64_t shared = roundUp(sharedBytes + sharedReservedPerBlock, 128);
    const std::uint64_t wanted = std::max(shared, sharedPerMultiprocessor * sharedPercent / 100);
    std::uint64_t available = sharedPerMultiprocessor;
    for (const std::uint64_t kib : {196, 164, 132, 100, 64, 32, 16, 8}) {
      if (kib << 10 >= wanted) available = kib << 10;
    }
    const std::uint64_t room =
        std::min<std::uint64_t>(threadsPerMultiprocessor, threadsWithRegisters(registers));
    return std::min({std::uint64_t{blocksPerMultiprocessor}, room / roundUp(threads, warpSize),
                     available / shared});
  }

  // How many clusters of that size run at once. One lies within a group of multiprocessors, and
  // those that are in none take only pairs. The groups' sizes differ from card to card.
  constexpr std::uint64_t residentClusters(std::uint64_t size, std::uint64_t blocksOnEach) const {
    if (size <= 2) return multiprocessors * blocksOnEach / size;
    std::uint64_t clusters = 0;
    for (const std::uint64_t group : {18, 18, 16, 16, 16, 16, 16, 8}) {
      if (group >= size) clusters += group * blocksOnEach / size;
    }
    return clusters;
  }

  static constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t unit) {
    return (value + unit - 1) / unit * unit;
  }
};

inline constexpr Target kTarget;

}  // namespace gridstride
