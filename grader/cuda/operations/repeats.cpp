#include "cuda/operations/repeats.h"

#include <algorithm>
#include <utility>

#include "base/machine_memory.h"
#include "cuda/operations/stateful_kernels.h"
#include "device/memory/storage.h"

namespace gridstride::cuda {
namespace {

constexpr std::size_t kMostHistories = 4096;

// A shorter launch runs about as soon as its bytes are compared, and so does a sparser one.
constexpr std::uint64_t kLeastInstructions = 256, kMostBytesOfAnInstruction = 256;

// So much is kept on the chance that it will be wanted. More waits until the launch has met the
// same bytes twice.
constexpr std::uint64_t kBytesKeptAtOnce = 16 << 20;

bool runsInto(const Footprint& own, const Footprint& others) {
  for (const device::AccessKind kind : kAccessKinds) {
    for (const device::AccessKind other : kAccessKinds) {
      if (conflicts(kind, other) && own[kind].firstIn(others[other])) return true;
    }
  }
  return false;
}

bool anyIsFreed(const std::vector<Extent>& extents) {
  return std::ranges::any_of(
      extents, [](const Extent& extent) { return extent.allocation->freedAt().has_value(); });
}

std::byte* writtenBytesOf(const Extent& extent) {
  return device::Storage(*extent.allocation).data() + extent.written.begin;
}

}  // namespace

bool Repeats::Kept::servesFor(const device::Launch& launch, const Footprint& others) const {
  const device::LaunchResult& result = simulation.result;
  const bool withinLimits =
      result.warpInstructions < launch.budget && shadowBytes <= launch.shadowBytes &&
      (result.warpInstructions < launch.blockBudget || blockBudget <= launch.blockBudget);
  // A caution may be on the launch's own line.
  return withinLimits && counted == launch.count &&
         (result.cautions.empty() || where == launch.where) &&
         !runsInto(simulation.footprint, others);
}

Simulation Repeats::run(const LoadedKernel& kernel, const device::Launch& launch, bool watched,
                        const Footprint& others, const std::function<Simulation()>& simulate) {
  // A handle means the same texture until that is destroyed.
  const std::uint64_t destroyed = state_.device.memory().textures().destroyed();
  if (std::exchange(texturesDestroyed_, destroyed) != destroyed) histories_.clear();
  if (histories_.size() == kMostHistories) histories_.clear();
  History& history = histories_[keyOf(kernel, launch)];
  const bool looks = history.promising && history.wait == 0 && !watched;
  if (history.wait > 0) --history.wait;
  std::optional<std::vector<Contents>> before;
  if (looks && !anyIsFreed(history.extents)) before = reader_.read(history.extents);
  const bool metBefore = before && before == history.before;
  if (metBefore && history.kept && history.kept->servesFor(launch, others)) {
    history.misses = 0;
    return repeat(history.extents, *history.kept);
  }

  history.kept.reset();
  history.before.reset();
  const std::uint64_t clock = state_.device.clock();
  Simulation simulation = simulate();
  const std::vector<Extent> earlier =
      std::exchange(history.extents, extentsOf(simulation.footprint, state_.device.memory()));
  for (const Extent& extent : history.extents) {
    if (extent.isWritten()) extent.allocation->noteChange();
  }
  history.promising = !watched && mayRepeat(kernel, launch, simulation, history.extents);
  // A run that makes call frames is charged for them, and the next is not.
  const std::uint64_t instructions = simulation.result.warpInstructions;
  const bool steady = std::exchange(history.instructions, instructions) == instructions ||
                      state_.options.budget == RuntimeOptions::kNoBudget;
  if (!looks) return simulation;

  // Looks come in pairs, to keep and then to compare, with 2, 16, 128... runs between them. Each
  // pair may be drawn out once, by a launch that does meet the same bytes.
  const bool drawnOut = metBefore && !history.drawnOut;
  history.drawnOut = drawnOut;
  if (!drawnOut && ++history.misses % 2 == 0) {
    history.wait = std::uint64_t{1} << std::min<std::uint64_t>(history.misses / 2 * 3 - 2, 16);
  } else if (before && history.promising && history.extents == earlier) {
    history.before = std::move(before);
    if (!steady) return simulation;
    history.kept = keep(history.extents, *history.before, metBefore,
                        {.simulation = simulation,
                         .ticks = state_.device.clock() - clock,
                         .where = launch.where,
                         .counted = launch.count,
                         .shadowBytes = launch.shadowBytes,
                         .blockBudget = launch.blockBudget});
  }
  return simulation;
}

Repeats::Key Repeats::keyOf(const LoadedKernel& kernel, const device::Launch& launch) {
  const auto& [grid, block, sharedBytes, cluster] = launch.shape;
  return {kernel.code,
          {grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes, launch.cooperative,
           cluster.x, cluster.y, cluster.z},
          launch.arguments};
}

// What a launch with a mistake computes may depend on more than its footprint, such as on what an
// earlier block left in shared memory. So may what it prints, since %s reads unannounced, and
// whether a recursion fits its stack.
bool Repeats::mayRepeat(const LoadedKernel& kernel, const device::Launch& launch,
                        const Simulation& simulation, const std::vector<Extent>& extents) {
  const device::LaunchResult& result = simulation.result;
  if (result.outcome != device::Outcome::Completed || !result.findings.empty() ||
      simulation.printed || launch.cooperative || launch.stack != nullptr ||
      result.warpInstructions < kLeastInstructions) {
    return false;
  }
  std::uint64_t bytes = 0;
  for (const Extent& extent : extents) {
    if (extent.allocation->kind() == device::MemoryKind::Heap) return false;
    bytes += extent.touched.end - extent.touched.begin;
  }
  if (bytes / kMostBytesOfAnInstruction > result.warpInstructions) return false;
  const ptx::Function& function = *kernel.code->function;
  const auto [known, added] = stateful_.try_emplace(&function);
  if (added) known->second = usesClockOrHeap(*state_.options.modules[kernel.module], function);
  return !known->second;
}

// Adds what the launch has just written. Nothing if it cannot be put back, or takes too much room.
std::optional<Repeats::Kept> Repeats::keep(const std::vector<Extent>& extents,
                                           const std::vector<Contents>& before, bool metBefore,
                                           Kept kept) {
  std::optional<std::vector<Contents>> after = reader_.read(extents);
  if (!after) return {};
  kept.after = std::move(*after);
  kept.simulation.clashes.clear();
  for (const RangeSet& set : kept.simulation.footprint.byKind) {
    kept.bytes += set.ranges().size_bytes();
  }
  for (std::size_t i = 0; i < extents.size(); ++i) {
    if (kept.after[i].undefined != before[i].undefined) return {};
    if (kept.after[i] != before[i]) kept.bytes += extents[i].written.end - extents[i].written.begin;
  }
  const std::uint64_t room = kBytesKeptAtOnce + (metBefore ? state_.allocatedBytes / 2 : 0);
  if (keptBytes() + kept.bytes > room) return {};
  expectMemoryUse(kept.bytes);
  kept.written.resize(extents.size());
  for (std::size_t i = 0; i < extents.size(); ++i) {
    if (kept.after[i] == before[i]) continue;
    kept.written[i] = device::Pages(extents[i].written.end - extents[i].written.begin);
    std::copy_n(writtenBytesOf(extents[i]), kept.written[i].size(), kept.written[i].data());
  }
  return kept;
}

// Drops what can no longer repeat.
std::uint64_t Repeats::keptBytes() {
  std::uint64_t bytes = 0;
  for (auto& [key, history] : histories_) {
    if (history.kept && anyIsFreed(history.extents)) history.kept.reset();
    if (history.kept) bytes += history.kept->bytes;
  }
  return bytes;
}

Simulation Repeats::repeat(const std::vector<Extent>& extents, const Kept& kept) {
  for (std::size_t i = 0; i < extents.size(); ++i) {
    const device::Pages& written = kept.written[i];
    if (written.data() == nullptr) continue;
    std::copy_n(written.data(), written.size(), writtenBytesOf(extents[i]));
    extents[i].allocation->noteChange();
    reader_.remember(extents[i], kept.after[i]);
  }
  state_.device.passTime(kept.ticks);
  ++skipped_;
  return kept.simulation;
}

}  // namespace gridstride::cuda
