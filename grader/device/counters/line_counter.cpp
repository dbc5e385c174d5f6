#include "device/counters/line_counter.h"

#include <algorithm>
#include <tuple>

#include "device/textures/texel_cost.h"

namespace gridstride::device {
namespace {

std::int64_t strideOf(const Access& access) {
  const LaneMask others = access.lanes & (access.lanes - 1);
  if (others == 0) return 0;
  return access.offsets[std::countr_zero(others)] - access.offsets[std::countr_zero(access.lanes)];
}

}  // namespace

LineCounter::Line& LineCounter::lineOf(std::uint32_t site) {
  if (site >= lines_.size()) lines_.resize(site + 1);
  return lines_[site];
}

void LineCounter::add(std::uint32_t site, AccessKind kind, bool shared, const RequestSums& sums) {
  Counters& counters = lineOf(site).counters;
  const bool load = kind == AccessKind::Read;
  if (kind == AccessKind::Atomic) {
    (shared ? counters.sharedAtomics : counters.globalAtomics) += sums.threads;
  } else if (shared) {
    (load ? counters.sharedLoadRequests : counters.sharedStoreRequests) += sums.requests;
    counters.sharedBankConflicts += sums.actual - sums.ideal;
  } else {
    (load ? counters.globalLoadRequests : counters.globalStoreRequests) += sums.requests;
    (load ? counters.globalLoadSectors : counters.globalStoreSectors) += sums.actual;
    (load ? counters.globalLoadIdealSectors : counters.globalStoreIdealSectors) += sums.ideal;
    (load ? counters.globalLoadBytes : counters.globalStoreBytes) += sums.bytes;
  }
}

void LineCounter::noteWaste(std::uint32_t site, bool shared, const Waste& waste) {
  Waste& worst = lineOf(site).worst[shared];
  if (waste.amount > worst.amount || (waste.amount == worst.amount && waste.block < worst.block)) {
    worst = waste;
  }
}

void LineCounter::add(const LineCounter& other) {
  for (std::uint32_t site = 0; site < other.lines_.size(); ++site) {
    lineOf(site).counters += other.lines_[site].counters;
    for (const bool shared : {false, true})
      noteWaste(site, shared, other.lines_[site].worst[shared]);
  }
}

void LineCounter::onAccess(const Access& access) {
  if (access.allocation.kind() == MemoryKind::Constant || access.terms.path != Path::Memory) return;
  const bool shared = access.allocation.kind() == MemoryKind::Shared;
  // The copy engine and wgmma make no requests of shared memory's banks.
  if (shared && access.soleLane() >= 0) return;
  const RequestCost cost = access.kind == AccessKind::Atomic ? RequestCost{} : costOf(access);
  RequestSums sums;
  sums.add(std::popcount(access.lanes), access.bytes, cost);
  if (access.continued) sums.requests = 0;
  add(access.site.id, access.kind, shared, sums);
  if (cost.actual == cost.ideal) return;
  noteWaste(access.site.id, shared,
            {cost.actual - cost.ideal, strideOf(access), access.warp.block});
}

void LineCounter::onTexelCost(const Site& site, const TexelCost& cost) {
  Counters& counters = lineOf(site.id).counters;
  (cost.surface ? counters.surfaceRequests : counters.textureRequests) += cost.requests;
  (cost.surface ? counters.surfaceSectors : counters.textureSectors) += cost.sectors;
}

void LineCounter::onBarrier(std::uint64_t /*block*/, const Site& site) {
  ++lineOf(site.id).counters.barriers;
}

void LineCounter::onSteps(std::span<const StepCounts> counts) {
  for (std::uint32_t site = 0; site < counts.size(); ++site) {
    const StepCounts& steps = counts[site];
    const auto runs = [&](Category category) {
      return steps.runs[static_cast<std::size_t>(category)];
    };
    Counters& counters = lineOf(site).counters;
    using enum Category;
    for (const Category category : {Other, Arithmetic, Branch, Shuffle}) {
      counters.warpInstructions += runs(category).warps;
      counters.threadInstructions += runs(category).threads;
    }
    counters.arithmetic = runs(Arithmetic).threads;
    counters.branches = runs(Branch).warps;
    counters.divergentBranches = steps.divergentBranches;
    counters.shuffles = steps.shuffles;
    counters.flops = steps.flops;
    counters.flopInstructions = steps.flopInstructions;
    counters.tensorInstructions = steps.tensorInstructions;
    for (std::size_t input = 0; input < steps.tensorOperations.size(); ++input) {
      counters.tensorOperations += steps.tensorOperations[input] + steps.warpgroupOperations[input];
    }
  }
}

void LineCounter::report(const std::deque<Site>& sites, LaunchCounts& counts) const {
  for (std::size_t id = 0; id < lines_.size(); ++id) {
    const Line& line = lines_[id];
    const Counters& counters = line.counters;
    counts.counters += counters;
    if (id == 0 || counters.warpInstructions == 0) continue;
    counts.lines.push_back({sites[id].where, counters, line.worst[0].stride, line.worst[1].stride});
  }
  std::sort(counts.lines.begin(), counts.lines.end(), [](const auto& a, const auto& b) {
    return std::tie(a.where.file, a.where.line) < std::tie(b.where.file, b.where.line);
  });
}

}  // namespace gridstride::device
