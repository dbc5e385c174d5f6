#include "device/timing/time_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "device/timing/queueing.h"
#include "device/timing/rates.h"

namespace gridstride::device {
namespace {

double msToMove(double bytes, double gigabytesPerSecond) {
  return bytes / gigabytesPerSecond / 1e6;
}

// The cycles that each thing would take if it were the only limit.
class Limits {
 public:
  Limits(const LaunchShape& shape, const Workload& work, const Target& target, double scale)
      : work_(work), occupancy_(occupancyOf(shape, work, target)) {
    const double grid = std::max<std::uint64_t>(1, shape.grid.count()), blocks = scale * grid;
    turns_ = std::ceil(blocks / target.multiprocessors);
    beside_ = std::min<double>(occupancy_.blocks, turns_);
    waves_ = blocks / target.multiprocessors / occupancy_.blocks;
    ofABlock_.add(work.demand, 1 / grid);

    // In the first wave all who read the same bytes wait for them together.
    const double missed = std::max(1.0, work.demand.readSectors * rates::kSectorBytes);
    const double fromDram =
        std::min(1.0, std::max(rates::kFirstWaveWaiters / std::ceil(waves_),
                               rates::kWaitersOfAMiss * work.dramReadBytes / missed));
    alone_ = std::lerp(work.warmCycles, work.coldCycles, fromDram) / grid;
    turnover_ = rates::kBlockTurnover + rates::kWarpStart * shape.block.count() / target.warpSize;

    starts_ = blocks * rates::kBlockStart;
    atomics_ = scale * work.atomicCycles;
    dram_ = scale * (work.dramReadBytes + work.dramWrittenBytes) * target.clockGHz /
            target.streamingGBs;
    const Demand& all = work.demand;
    const double reads =
        std::max(all.readSectors / rates::kL2SectorsRead, all.readLines / rates::kL2LinesRead);
    const double writes =
        std::max(all.writtenLines / rates::kL2LinesWritten,
                 (all.writtenSectors - all.partSectors) / rates::kL2SectorsWritten +
                     all.partSectors / rates::kL2PartsWritten);
    l2_ = scale * (reads + writes);
  }

  // No unit is busy until the first loads are back, and a block's atomics mostly follow its work.
  double cycles() const {
    const double memory = std::max(dram_, l2_) + ramp();
    const double working = together(multiprocessorCycles(), ramp(), memory);
    const double atomics = atomics_ + rates::kWorkBeforeAtomics * alone_;
    return rates::kLaunch + std::max({working, starts_ + ramp(), atomics});
  }

  Estimate estimate(const Target& target) const {
    const double all = cycles();
    double compute = 0, memory = std::max(dram_, l2_);
    for (std::size_t unit = 0; unit < kUnits; ++unit) {
      double& most = static_cast<Unit>(unit) < Unit::L1 ? compute : memory;
      most = std::max(most, ofABlock_.cycles[unit] * waves_ * occupancy_.blocks);
    }
    return {all / target.clockGHz / 1e6, bound(), occupancy_, waves_, compute / all, memory / all};
  }

 private:
  double busiestUnit() const { return ofABlock_[ofABlock_.busiest()]; }
  double ramp() const { return std::min(alone_, rates::kDramLatency); }
  double straggler() const {
    return std::max(work_.longestBlock * alone_, work_.busiestBlock * busiestUnit());
  }

  // Of the multiprocessor that gets the most blocks. Those of a last, partial wave have it more to
  // themselves.
  double multiprocessorCycles() const {
    const auto wave = [&](double blocks) {
      return blocks == 0 ? 0 : together(alone_ + turnover_, busiestUnit(), blocks * busiestUnit());
    };
    const double even =
        std::floor(turns_ / beside_) * wave(beside_) + wave(std::fmod(turns_, beside_)) - turnover_;
    const double full = turns_ * busiestUnit() + std::min(ramp(), alone_ - busiestUnit());
    const double excess = straggler() - std::max(alone_, busiestUnit());
    return std::max(std::max(even, full) + rates::kStragglerTail * excess, straggler());
  }

  Bound boundOf(Unit unit) const {
    switch (unit) {
      case Unit::Issue: return Bound::Issue;
      case Unit::Logic:
      case Unit::Multiplier: return Bound::Integer;
      case Unit::Double: return Bound::Double;
      case Unit::Special: return Bound::Special;
      case Unit::Tensor: return Bound::Tensor;
      case Unit::FromL2:
      case Unit::ToL2: return Bound::L2;
      case Unit::L1: break;
    }
    return 2 * ofABlock_.sharedWavefronts > ofABlock_[Unit::L1] ? Bound::SharedMemory : Bound::L1;
  }

  Bound bound() const {
    // A block that keeps a unit busy is not waiting.
    const double waiting = std::ceil(turns_ / beside_) * (alone_ - busiestUnit());
    const bool contended = 2 * work_.sharedAtomicCycles > work_.coldCycles;
    const bool onMemory = work_.coldCycles > 1.2 * work_.warmCycles;
    const auto all = std::to_array<std::pair<double, Bound>>({
        {rates::kLaunch, Bound::Launch},
        {starts_, Bound::BlockStarts},
        {atomics_, Bound::Atomics},
        {dram_, Bound::Dram},
        {l2_, Bound::L2},
        {turns_ * busiestUnit(), contended ? Bound::Atomics : boundOf(ofABlock_.busiest())},
        {waiting, contended  ? Bound::Atomics
                  : onMemory ? Bound::MemoryLatency
                             : Bound::Dependencies},
        {straggler() - alone_, Bound::Imbalance},
    });
    return std::ranges::max(all, {}, &std::pair<double, Bound>::first).second;
  }

  const Workload& work_;
  Occupancy occupancy_;
  double turns_, beside_;  // blocks of one multiprocessor: in all, and at once
  double waves_;
  Demand ofABlock_;
  double alone_, turnover_;  // of a block
  double starts_, atomics_, dram_, l2_;
};

}  // namespace

Occupancy occupancyOf(const LaunchShape& shape, const Workload& work, const Target& target) {
  const std::uint64_t threads =
      Target::roundUp(std::max<std::uint64_t>(1, shape.block.count()), target.warpSize);
  const std::uint64_t shared = work.staticSharedBytes + shape.dynamicSharedBytes;
  const std::uint64_t blocks =
      std::max<std::uint64_t>(1, target.residentBlocks(threads, shared, work.assembled.registers));
  Occupancy occupancy{blocks, 1.0 * blocks * threads / target.threadsPerMultiprocessor};
  if (blocks < target.residentBlocks(threads, shared)) {
    occupancy.limit = Occupancy::Limit::Registers;
  } else if (blocks < target.residentBlocks(threads, 0)) {
    occupancy.limit = Occupancy::Limit::SharedMemory;
  } else if (blocks < target.threadsPerMultiprocessor / threads) {
    occupancy.limit = Occupancy::Limit::Blocks;
  }
  return occupancy;
}

Estimate estimateOf(const LaunchShape& shape, const Workload& work, const Target& target,
                    double scale) {
  Estimate estimate = Limits(shape, work, target, scale).estimate(target);
  estimate.ms += scale * work.childrenMs;
  return estimate;
}

double copyMs(std::uint64_t bytes, CopyPath path, const Target& target) {
  if (path == CopyPath::WithinDevice) return 0.004 + msToMove(2.0 * bytes, target.streamingGBs);
  if (path == CopyPath::Pinned) return 0.004 + msToMove(bytes, target.pinnedCopyGBs);
  return 0.006 + msToMove(bytes, target.pageableCopyGBs);
}

double fillMs(std::uint64_t bytes, const Target& target) {
  return 0.002 + msToMove(bytes, target.streamingGBs);
}

}  // namespace gridstride::device
