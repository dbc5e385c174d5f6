#include "judge/report/launch_of.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "device/timing/time_model.h"

namespace gridstride::report {
namespace {

// In the order of device::Bound, and of device::Occupancy::Limit.
constexpr std::array kBoundKeys = {
    "launch", "block-starts", "memory-latency", "dependencies", "imbalance", "dram",
    "l2",     "l1",           "shared-memory",  "atomics",      "issue",     "integer",
    "fp64",   "special",      "tensor"};
static_assert(kBoundKeys.size() == static_cast<std::size_t>(device::Bound::Tensor) + 1);
constexpr std::array kOccupancyLimitKeys = {"warps", "blocks", "registers", "shared-memory"};

// The bound says where the time goes. Of the causes that could put it there, the first that the
// counters show is named.
class Adviser {
 public:
  Adviser(const cuda::LaunchRecord& record, const device::Workload& work,
          const device::Estimate& estimate, bool ownShape)
      : shape_(record.shape),
        counts_(record.result),
        work_(work),
        estimate_(estimate),
        ownShape_(ownShape) {}

  Message advice() const {
    using enum device::Bound;
    switch (estimate_.bound) {
      case Launch:
        return ownShape_ ? msg("profile.advice.launch")
                         : firstOf({uncoalesced(), conflicts(), msg("profile.advice.small-case")});
      case BlockStarts:
        return msg("profile.advice.block-starts", {{"blocks", shape_.grid.count()}});
      case Imbalance:
        return msg("profile.advice.imbalance", {{"times", figure(work_.longestBlock)}});
      case Atomics: return atomics();
      case MemoryLatency:
        return firstOf({fewBlocks(), lowOccupancy(), msg("profile.advice.loads-in-flight")});
      case Dependencies:
        return firstOf({fewBlocks(), lowOccupancy(), unevenWarps(), msg("profile.advice.chains")});
      case Dram: return firstOf({uncoalesced(), msg("profile.advice.dram")});
      case L2:
      case L1: return firstOf({localMemory(), uncoalesced(), fewBlocks(), cacheTraffic()});
      case SharedMemory: return firstOf({conflicts(), fewBlocks(), msg("profile.advice.shared")});
      case Double: return firstOf({fewBlocks(), idleLanes(), msg("profile.advice.fp64")});
      case Special: return firstOf({fewBlocks(), idleLanes(), msg("profile.advice.special")});
      case Tensor: return firstOf({fewBlocks(), msg("profile.advice.tensor")});
      case Issue:
      case Integer: break;
    }
    return firstOf({fewBlocks(), idleLanes(), instructions()});
  }

 private:
  using Counters = device::Counters;

  static std::string figure(double value) { return fmt::format("{:.3g}", value); }
  static Message firstOf(std::initializer_list<Message> all) {
    return *std::ranges::find_if_not(all, &Message::empty);
  }
  // 0 if no line of the student's has any.
  int lineWithMost(auto amountOf) const {
    const auto most = std::ranges::max_element(
        counts_.lines, {}, [&](const auto& line) { return amountOf(line.counters); });
    return most == counts_.lines.end() || amountOf(most->counters) == 0 ? 0 : most->where.line;
  }

  Message fewBlocks() const {
    if (!ownShape_) return {};
    const std::uint64_t blocks = shape_.grid.count();
    const bool waits = estimate_.bound == device::Bound::MemoryLatency ||
                       estimate_.bound == device::Bound::Dependencies;
    if (4 * blocks <= 3 * kTarget.multiprocessors) {
      return msg("profile.advice.few-blocks",
                 {{"blocks", blocks}, {"count", kTarget.multiprocessors}});
    }
    if (!waits || estimate_.waves > 0.5) return {};
    return msg("profile.advice.few-warps",
               {{"percent", figure(100 * estimate_.waves * estimate_.occupancy.theoretical)}});
  }

  Message lowOccupancy() const {
    if (estimate_.occupancy.theoretical > 0.5) return {};
    switch (estimate_.occupancy.limit) {
      case device::Occupancy::Limit::Registers: return msg("profile.advice.registers");
      case device::Occupancy::Limit::SharedMemory: return msg("profile.advice.shared-size");
      default: return msg("profile.advice.small-blocks");
    }
  }

  Message unevenWarps() const {
    if (work_.longestWarp < 2) return {};
    return msg("profile.advice.uneven-warps", {{"times", figure(work_.longestWarp)}});
  }

  Message idleLanes() const {
    const Counters& c = counts_.counters;
    if (c.threadInstructions > 20 * c.warpInstructions) return {};
    return msg("profile.advice.idle-lanes",
               {{"lanes", figure(1.0 * c.threadInstructions / c.warpInstructions)}});
  }

  Message localMemory() const {
    if (2 * work_.demand.localSectors <= work_.demand.writtenSectors) return {};
    return work_.assembled.spillStoreBytes != 0 ? msg("profile.advice.spills")
                                                : msg("profile.advice.local");
  }

  Message uncoalesced() const {
    const auto excess = [](const Counters& c) {
      return c.globalLoadSectors + c.globalStoreSectors - c.globalLoadIdealSectors -
             c.globalStoreIdealSectors;
    };
    const Counters& c = counts_.counters;
    const std::uint64_t all = c.globalLoadSectors + c.globalStoreSectors;
    if (3 * excess(c) <= all) return {};
    return msg("profile.advice.uncoalesced",
               {{"percent", 100 * excess(c) / all}, {"line", lineWithMost(excess)}});
  }

  Message conflicts() const {
    const auto excess = [](const Counters& c) { return c.sharedBankConflicts; };
    if (4.0 * excess(counts_.counters) <= work_.demand.sharedWavefronts) return {};
    return msg("profile.advice.conflicts", {{"line", lineWithMost(excess)}});
  }

  Message cacheTraffic() const {
    const bool rewrites = 32 * work_.demand.writtenSectors > 4 * work_.dramWrittenBytes;
    return rewrites ? msg("profile.advice.rewrites") : msg("profile.advice.reuse");
  }

  Message atomics() const {
    const auto count = [](const Counters& c) { return c.globalAtomics + c.sharedAtomics; };
    return msg("profile.advice.atomics", {{"line", lineWithMost(count)}});
  }

  Message instructions() const {
    const auto count = [](const Counters& c) { return c.warpInstructions; };
    return msg("profile.advice.instructions", {{"line", lineWithMost(count)}});
  }

  const device::LaunchShape& shape_;
  const device::LaunchCounts& counts_;
  const device::Workload& work_;
  const device::Estimate& estimate_;
  bool ownShape_;
};

}  // namespace

Launch launchOf(const cuda::LaunchRecord& record, const SourceLine& where, bool ownShape) {
  const device::Workload work = record.workload ? *record.workload : device::Workload();
  const device::Estimate estimate = device::estimateOf(record.shape, work);
  const bool inChildren = 2 * work.childrenMs > estimate.ms;
  return {
      .kernel = record.kernel,
      .where = where,
      .shape = record.shape,
      .counters = record.result.counters,
      .lines = record.result.lines,
      .modelledMs = estimate.ms,
      .registers = work.assembled.registers,
      .spillBytes = work.assembled.spillStoreBytes,
      .occupancy = estimate.occupancy.theoretical,
      .occupancyLimit = kOccupancyLimitKeys.at(static_cast<std::size_t>(estimate.occupancy.limit)),
      .waves = estimate.waves,
      .computeThroughput = estimate.computeThroughput,
      .memoryThroughput = estimate.memoryThroughput,
      .boundBy = inChildren ? "children" : kBoundKeys.at(static_cast<std::size_t>(estimate.bound)),
      .advice = inChildren ? msg("profile.advice.children")
                           : Adviser(record, work, estimate, ownShape).advice()};
}

}  // namespace gridstride::report
