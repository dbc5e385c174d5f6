#pragma once

// The H200's rates and latencies, in cycles of its multiprocessors. Each names the microbenchmark
// that measures it, in tests/timing/testdata/micro. Those marked `fitted` were chosen on the fitted
// half of the ladders. The costs of single instructions are in instruction_costs.cpp.
namespace gridstride::device::rates {

inline constexpr double kSchedulers = 4;
inline constexpr double kSectorBytes = 32, kLineBytes = 128;

// launches
inline constexpr double kLaunch = 5450;        // between two events, with a last store
inline constexpr double kBlockStart = 1.19;    // from one block to the next, on the whole card
inline constexpr double kBlockTurnover = 300;  // from a block's end to its successor's start
inline constexpr double kWarpStart = 2;        // more, for each of its warps

// latency
inline constexpr double kSharedLatency = 26, kL1Latency = 33, kConstantLatency = 30;
inline constexpr double kWavefrontLatency = 2, kConstantAddress = 11;
inline constexpr double kAtomicLatency = 390;
inline constexpr double kL1AndSharedBytes = 256 << 10, kL1ReservedBytes = 32 << 10;
inline constexpr double kTagsOfACycle = 4;
inline constexpr double kSectorToL2 = 1.25, kLineToL2 = 2;

// bandwidth. The slowest of several loads takes longer, by so much each time that they double.
inline constexpr double kL2Latency = 300, kL2Spread = 25;
inline constexpr double kDramLatency = 690, kDramSpread = 105;
inline constexpr double kSectorFromL2 = 0.5;
inline constexpr double kL2SectorsRead = 138;  // in a cycle, as are the next
inline constexpr double kL2SectorsWritten = 68, kL2PartsWritten = 50, kL2LinesWritten = 33;

// fetch. A loop that outgrows the instruction cache issues more slowly, by up to this factor.
inline constexpr double kL2LinesRead = 80;
inline constexpr double kCachedInstructions = 2048, kUncachedIssue = 2;

// atomics
inline constexpr double kAtomicPass = 1.455, kRealAtomic = 3.485;
// One on reals in shared memory is a loop round a compare-and-swap.
inline constexpr double kSwapLatency = 93, kSwapWavefronts = 3.4, kSwapRetries = 0.4;

// units
inline constexpr double kBranch = 10, kPredicateToBranch = 9;
inline constexpr double kBarrier = 12.5, kBarrierOfAWarp = 2;
inline constexpr double kBlockFence = 16, kDeviceFence = 416;

// fitted: how many of the loads that miss L1 wait for DRAM, for each one that it serves; and the
// least share of them that does in the first wave.
inline constexpr double kWaitersOfAMiss = 2, kFirstWaveWaiters = 0.75;
// fitted: the share of a block's time that passes before its atomics begin, and the share of the
// longest block's extra time that the others do not hide.
inline constexpr double kWorkBeforeAtomics = 0.7, kStragglerTail = 0.9;
// fitted: the registers that ptxas does not spend on loads in flight, and the fewest that it does.
inline constexpr double kOtherRegisters = 24, kLeastLoadRegisters = 8;

}  // namespace gridstride::device::rates
