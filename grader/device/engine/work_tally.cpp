#include "device/engine/work_tally.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/target.h"

namespace gridstride::device {
namespace {

constexpr std::uint64_t kMostSampledTurns = 3;
constexpr std::size_t kSampledInstructionsOfABlock = 1 << 17;

bool beginsAnInstruction(const Step& step) {
  return step.category != Category::Glue && step.instruction != nullptr;
}

bool lanesAgree(const SampledRequest& request) {
  const std::uint32_t first = request.offsets[std::countr_zero(request.lanes)];
  bool same = true;
  forEachLane(request.lanes, [&](int lane) { same = same && request.offsets[lane] == first; });
  return same;
}

}  // namespace

void WarpPath::add(const Step& step) {
  if (cut) return;
  ++stepsRun_;
  if (!beginsAnInstruction(step)) return;
  current_ = instructions.size();
  cut = instructions.size() == room_;
  if (cut) return;
  instructions.push_back(step.instruction);
  steps.push_back(stepsRun_);
}

void WarpPath::add(SampledRequest request) {
  if (current_ >= instructions.size()) return;
  request.position = current_;
  requests.push_back(request);
}

void WarpPath::seek(const ptx::Instruction* instruction) {
  const auto found = std::find(instructions.begin() + nextSought_, instructions.end(), instruction);
  if (found != instructions.end()) {
    current_ = found - instructions.begin();
    nextSought_ = current_ + 1;
  } else {
    const bool again = nextSought_ != 0 && instructions[nextSought_ - 1] == instruction;
    current_ = again ? nextSought_ - 1 : instructions.size();
  }
}

void AtomicTally::add(const SampledRequest& request) {
  constexpr std::uint64_t kSector = 32, kPassOfAWideLane = 2;
  std::array<std::uint64_t, kWarpSize> addresses;
  auto* end = addresses.begin();
  forEachLane(request.lanes, [&](int lane) { *end++ = request.base + request.offsets[lane]; });
  if (!std::is_sorted(addresses.begin(), end)) std::sort(addresses.begin(), end);
  std::uint64_t longest = 0;
  std::size_t sliceOfLongest = 0;
  for (const auto* at = addresses.begin(); at != end;) {
    const auto* first = at;
    std::uint64_t deepest = 0, depth = 0;
    for (; at != end && *at / kSector == *first / kSector; ++at) {
      depth = at != first && at[-1] == *at ? depth + 1 : 1;
      deepest = std::max(deepest, depth);
      ++words[*at / 4 % kWords];
    }
    const std::uint64_t wide = request.bytes > 4 ? kPassOfAWideLane * (at - first) : 0;
    const std::size_t slice = *first / kPieceBytes % kSlices;
    passes[slice] += std::max(kPass * deepest, wide);
    ++sectors[slice];
    if (deepest > longest) sliceOfLongest = slice;
    longest = std::max(longest, deepest);
  }
  chains[sliceOfLongest] += longest;
}

void AtomicTally::add(const AtomicTally& other) {
  for (std::size_t k = 0; k < kSlices; ++k) {
    passes[k] += other.passes[k];
    sectors[k] += other.sectors[k];
    chains[k] += other.chains[k];
  }
  for (std::size_t k = 0; k < kWords; ++k) words[k] += other.words[k];
}

// Blocks are dealt to the multiprocessors in turn. The first is sampled, since it always has work,
// and so are a few of those that the middle one's multiprocessor gets.
WorkTally::WorkTally(const LaunchShape& shape)
    : warpsOfABlock_((shape.block.count() + kWarpSize - 1) / kWarpSize) {
  const std::uint64_t blocks = shape.grid.count(), across = kTarget.multiprocessors;
  const std::uint64_t first = blocks / 2 % across, turns = (blocks - first + across - 1) / across;
  const std::uint64_t count = std::min(turns, kMostSampledTurns);
  samples[0];
  for (std::uint64_t k = 0; k < count; ++k) {
    samples[first + across * ((2 * k + 1) * turns / (2 * count))];
  }
}

WarpPath* WorkTally::pathOf(WarpId warp) {
  const auto sample = samples.find(warp.block);
  if (sample == samples.end()) return nullptr;
  if (sample->second.empty()) {
    sample->second.assign(warpsOfABlock_, WarpPath(kSampledInstructionsOfABlock / warpsOfABlock_));
  }
  return &sample->second[warp.firstThread / kWarpSize];
}

std::uint64_t* WorkTally::runsOf(const Routine& routine) {
  return routines_.try_emplace(&routine, routine.steps.size()).first->second.data();
}

void WorkTally::addRuns(const Step& step, std::uint64_t warps) {
  if (warps != 0 && beginsAnInstruction(step)) runs[step.instruction] += warps;
}

void WorkTally::addBlock(Steps ofWarps) {
  ofBlocks.add(ofWarps.sum);
  ofLongestWarps.add(ofWarps.most);
}

void WorkTally::addRequest(WarpPath* path, const ptx::Instruction* instruction,
                           const SampledRequest& request) {
  if (request.kind == AccessKind::Atomic && isGlobal(request.memory)) {
    atomics[instruction].add(request);
  }
  // A quick run keeps such a local variable in registers, and never sees the access.
  if (path == nullptr || (request.memory == MemoryKind::Local && lanesAgree(request))) return;
  path->add(request);
}

void WorkTally::add(WorkTally&& other) {
  for (const auto& [instruction, warps] : other.runs) runs[instruction] += warps;
  for (const auto& [instruction, tally] : other.atomics) atomics[instruction].add(tally);
  for (auto& [rank, paths] : other.samples) {
    if (!paths.empty()) samples[rank] = std::move(paths);
  }
  ofBlocks.add(other.ofBlocks);
  ofLongestWarps.add(other.ofLongestWarps);
}

void WorkTally::onAccess(const Access& access) {
  // The copy engine and wgmma make no requests of shared memory's banks.
  if (access.soleLane() >= 0 && access.allocation.kind() == MemoryKind::Shared) return;
  WarpPath* path = pathOf(access.warp);
  if (path == nullptr && access.kind != AccessKind::Atomic) return;
  SampledRequest request{.memory = access.allocation.kind(),
                         .kind = access.kind,
                         .bytes = access.bytes,
                         .lanes = access.lanes,
                         .base = bitsOf(access.allocation.base())};
  std::copy_n(access.offsets, kWarpSize, request.offsets.begin());
  addRequest(path, access.terms.instruction, request);
}

void WorkTally::onLaunchEnd() {
  for (const auto& [routine, counts] : std::exchange(routines_, {})) {
    for (Pc pc = 0; pc < counts.size(); ++pc) addRuns(*routine->steps[pc], counts[pc]);
  }
}

}  // namespace gridstride::device
