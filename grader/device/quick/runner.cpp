#include "device/quick/runner.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "device/engine/execution.h"

namespace gridstride::device::quick {
namespace {

constexpr std::uint64_t kStepsBetweenPauses = 1 << 15;

// No warp gives way here, so one that waits for another by some means that goes unrecognised would
// never end. The engine takes over after this many steps of a block, or far fewer if it reads what
// atomics return.
constexpr std::uint64_t kLongestBlock = std::uint64_t{1} << 32, kLongestBlockThatMayWait = 1 << 24;

std::uint64_t longestBlockOf(const Code& code, const Launch& launch) {
  const bool mayWait = std::ranges::any_of(code.accesses, [](const AccessCode& access) {
    return access.transfer->kind == AccessKind::Atomic && access.loads;
  });
  return std::min(launch.blockBudget, mayWait ? kLongestBlockThatMayWait : kLongestBlock);
}

[[gnu::always_inline]] inline BlockId follow(const Edge& edge, Plane* registers, LaneMask lanes) {
  for (const Edge::Copy copy : edge.copies) blend(registers[copy.to], registers[copy.from], lanes);
  return edge.target;
}

std::uint32_t alongAxis(const auto& extent, unsigned axis) {
  return axis == 0 ? extent.x : axis == 1 ? extent.y : extent.z;
}

}  // namespace

void Runner::run(Attempt& attempt, const std::function<void()>& pause) {
  attempt_ = &attempt;
  pause_ = &pause;
  beginLaunch();
  const std::uint64_t longestBlock = longestBlockOf(code_, attempt.launch);
  while (const std::optional<Batch> batch = attempt.takeBatch()) {
    accesses_.beginBatch(*batch);
    for (std::uint64_t rank = batch->first; rank < batch->end; ++rank) {
      blockEnd_ = steps_ + longestBlock;
      runBlock(rank);
      if (attempt.launch.count) tallyBlock();
      if (steps_ >= blockEnd_) giveUp();
    }
    accesses_.endBatch();
    attempt.finish(*batch);
    attempt.blocksDone += batch->end - batch->first;
  }
}

void Runner::beginLaunch() {
  steps_ = stepsReported_ = 0;
  nextCheck_ = kStepsBetweenPauses;
  runs_.assign(code_.blocks.size(), {});
  warpSteps_ = {};
  threadIndices_ = threadIndicesOf(attempt_->launch.shape.block);
  while (stores_.size() < (code_.hasBarrier ? threadIndices_.size() : 1)) {
    stores_.push_back({std::vector<Plane>(code_.slots), LocalMemory(code_.locals)});
  }
  Plane* registers = stores_[0].registers.data();
  runOps<false>(code_.blocks[kLaunchBlock], registers, kAllLanes, kAllLanes);
  for (WarpStore& store : std::span(stores_).subspan(1)) {
    std::copy_n(registers, code_.launchSlots, store.registers.data());
  }
  accesses_.beginLaunch(*attempt_, registers);
}

void Runner::finish() {
  attempt_->steps += steps_ - stepsReported_;
  accesses_.endLaunch();
  if (!attempt_->launch.count) return;
  std::vector<StepCounts> counts(attempt_->kernel.program->sites().size());
  for (BlockId id = 0; id < code_.blocks.size(); ++id) {
    const BlockRuns& runs = runs_[id];
    for (const auto [step, site] : code_.blocks[id].steps) {
      countRuns(
          *step,
          step->guard != kNoReg ? runs.branch : StepRuns{runs.warps, runs.warps, 0, runs.threads},
          counts[site->id]);
      accesses_.tally().addRuns(*step, runs.warps);
    }
  }
  accesses_.counter().onSteps(counts);
}

void Runner::tallyBlock() {
  WorkTally::Steps ofWarps;
  for (std::uint64_t& steps : std::span(warpSteps_).first(threadIndices_.size())) {
    ofWarps.add(std::exchange(steps, 0));
  }
  accesses_.tally().addBlock(ofWarps);
}

// Every thread of a block must come to the same barrier, or all must end.
void Runner::runBlock(std::uint64_t rank) {
  const Launch& launch = attempt_->launch;
  blockIndex_ = Index3::of(rank, launch.shape.grid);
  accesses_.beginBlock(rank);
  for (BlockId from = kWarpBlock;;) {
    std::optional<BlockId> barrier;
    std::uint64_t threads = launch.shape.block.count();
    for (warp_ = 0; warp_ < threadIndices_.size(); ++warp_, threads -= kWarpSize) {
      store_ = &stores_[code_.hasBarrier ? warp_ : 0];
      accesses_.switchTo(warp_, store_->locals);
      const LaneMask all = threads >= kWarpSize ? kAllLanes : laneBit(threads) - 1;
      const auto reached = launch.count ? runWarp<true>(from, all) : runWarp<false>(from, all);
      if (warp_ != 0 && reached != barrier) giveUp();
      barrier = reached;
    }
    if (!barrier) return accesses_.endBlock();
    accesses_.passBarrier();
    const CodeBlock& block = code_.blocks[*barrier];
    if (launch.count) accesses_.counter().onBarrier(rank, *block.steps.back().site);
    from = block.next.target;
  }
}

template <bool Counting>
std::optional<BlockId> Runner::runWarp(BlockId at, LaneMask all) {
  Plane* const registers = store_->registers.data();
  LaneMask lanes = all, alive = all;
  // Lanes that have ended keep nothing, so while the rest are together no write needs a mask.
  const auto maskOf = [&](LaneMask some) { return some == alive ? kAllLanes : some; };
  parked_.clear();
  for (;;) {
    const CodeBlock& block = code_.blocks[at];
    if constexpr (Counting) {
      warpSteps_[warp_] += block.steps.size();
      if (WarpPath* path = accesses_.path()) {
        path->beginRun();
        for (const PlacedStep& placed : block.steps) path->add(*placed.step);
      }
    }
    lanes == alive ? runOps<false>(block, registers, lanes, alive)
                   : runOps<true>(block, registers, lanes, alive);
    steps_ += block.cost;
    if (steps_ >= nextCheck_) passCheckpoint();
    if constexpr (Counting) {
      ++runs_[at].warps;
      runs_[at].threads += std::popcount(lanes);
    }
    if (block.ending == Ending::Branch) {
      const LaneMask taken = lanes & (trueLanes(registers[block.test]) ^ block.flip);
      if constexpr (Counting) runs_[at].branch += StepRuns::of(lanes, taken);
      if (taken != 0 && taken != lanes) {
        park({follow(block.taken, registers, taken), taken});
        lanes &= ~taken;
      }
      at = taken == lanes ? follow(block.taken, registers, maskOf(lanes))
                          : follow(block.next, registers, maskOf(lanes));
    } else if (block.ending == Ending::Jump) {
      at = follow(block.next, registers, maskOf(lanes));
    } else if (block.ending == Ending::Exit) {
      alive &= ~std::exchange(lanes, 0);
      if (alive == 0) return std::nullopt;
    } else {
      if (block.ending != Ending::Barrier || lanes != all) giveUp();
      follow(block.next, registers, kAllLanes);
      return at;
    }
    if (lanes == alive) continue;
    if (lanes != 0 && at < parked_.back().at) continue;
    if (lanes != 0) park({at, lanes});
    at = parked_.back().at;
    lanes = parked_.back().lanes;
    parked_.pop_back();
  }
}

void Runner::park(Lanes lanes) {
  const auto place =
      std::ranges::find_if(parked_, [&](Lanes other) { return other.at <= lanes.at; });
  if (place != parked_.end() && place->at == lanes.at) {
    place->lanes |= lanes.lanes;
  } else {
    parked_.insert(place, lanes);
  }
}

template <bool Parted>
[[gnu::always_inline]] inline void Runner::runOps(const CodeBlock& block, Plane* registers,
                                                  LaneMask lanes, LaneMask alive) {
  std::array<Plane, 8> aside;
  for (const Op& op : block.ops) {
    Plane* out = Parted && op.lasting != 0 ? aside.data() : registers + op.out;
    if (op.kind == Op::Kind::Compute) {
      const std::array<const Plane*, 3> in = {registers + op.in[0], registers + op.in[1],
                                              registers + op.in[2]};
      op.compute(in.data(), out, lanes, op.number);
    } else if (op.kind == Op::Kind::Load) {
      accesses_.load(op.number, registers, lanes, out);
    } else {
      runRareOp(op, registers, lanes, alive, out);
    }
    for (unsigned k = 0; Parted && k < op.lasting; ++k)
      blend(registers[op.out + k], aside[k], lanes);
  }
}

void Runner::runRareOp(const Op& op, const Plane* registers, LaneMask lanes, LaneMask alive,
                       Plane* out) {
  const auto require = [&](auto holds) {
    LaneMask holding = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      holding |= kLaneBits[lane] & (0U - holds(registers[op.in[0]].lane[lane]));
    }
    if ((lanes & ~holding) != 0) giveUp();
  };
  switch (op.kind) {
    case Op::Kind::Store: return accesses_.store(op.number, registers, lanes);
    case Op::Kind::Atomic: return accesses_.update(op.number, registers, lanes, out);
    case Op::Kind::Texels: return accesses_.reachTexels(op.number, registers, lanes, out);
    case Op::Kind::Source: return readSource(code_.sources[op.number], *out);
    case Op::Kind::Require: return require([](std::uint32_t truth) { return truth != 0; });
    case Op::Kind::Clear:
      return require([&](std::uint32_t bits) { return (bits & op.number) == 0; });
    case Op::Kind::Converged:
      return require([&](LaneMask members) { return (members & alive) == lanes; });
    case Op::Kind::Whole:
      if (lanes != kAllLanes) giveUp();
      return;
    case Op::Kind::ListCompute:
      listed_.clear();
      for (const Slot slot : code_.inputLists[op.in[0]]) listed_.push_back(registers + slot);
      return op.compute(listed_.data(), out, lanes, op.number);
    case Op::Kind::Enter: return store_->locals.enter(op.number, lanes);
    case Op::Kind::Leave: return store_->locals.leave(op.number, lanes);
    case Op::Kind::CopyFrom:
      return accesses_.copyFrom(op.number, registers, registers[op.in[0]], lanes, out);
    case Op::Kind::CopyTo:
      return accesses_.copyTo(op.number, registers, registers[op.in[0]], lanes);
    case Op::Kind::CommitCopies: return accesses_.commitCopies(lanes);
    case Op::Kind::AwaitCopies: return accesses_.awaitCopies(lanes, op.number);
    case Op::Kind::SpaceTest: return testSpace(op, registers, lanes, *out);
    default: break;
  }
  std::array<const Plane*, std::tuple_size_v<decltype(op.in)>> in;
  for (std::size_t k = 0; k < in.size(); ++k) in[k] = registers + op.in[k];
  op.compute(in.data(), out, lanes, op.number);
}

// It gives up unless all the lanes point into one buffer, or into the block's own shared memory.
void Runner::testSpace(const Op& op, const Plane* registers, LaneMask lanes, Plane& out) const {
  const Program& program = *attempt_->kernel.program;
  const auto addressOf = [&](int lane) {
    return Address{registers[op.in[0]].lane[lane] | std::uint64_t{registers[op.in[1]].lane[lane]}
                                                        << 32};
  };
  const Address first = addressOf(std::countr_zero(lanes));
  const Allocation* buffer = isShared(first) ? nullptr : program.memory().nearest(first);
  if (!isShared(first) && (buffer == nullptr || !isGlobal(buffer->kind()))) giveUp();
  forEachLane(lanes, [&](int lane) {
    const Address address = addressOf(lane);
    const bool alike = buffer != nullptr
                           ? buffer->contains(address, 0)
                           : isShared(address) && !program.sharedLayout().rankIn(bitsOf(address));
    if (!alike) giveUp();
  });
  out.lane.fill((buffer == nullptr) == (op.number == 1) ? ~0U : 0U);
}

void Runner::readSource(const Node& source, Plane& out) const {
  if (source.kind == Node::Kind::Constant) return out.lane.fill(source.number);
  if (source.kind == Node::Kind::Argument) {
    const auto bytes =
        std::get<meaning::Argument>(*source.meaning).bytes.subspan(4 * source.number);
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data(), std::min(sizeof word, bytes.size()));
    return out.lane.fill(word);
  }
  const auto& given = std::get<meaning::Given>(*source.meaning);
  const LaunchShape& shape = attempt_->launch.shape;
  switch (given.source) {
    using enum meaning::Given::Source;
    case ThreadIndex: out = threadIndices_[warp_][given.axis]; return;
    case BlockIndex: return out.lane.fill(alongAxis(blockIndex_, given.axis));
    case BlockSize: return out.lane.fill(alongAxis(shape.block, given.axis));
    case GridSize: return out.lane.fill(alongAxis(shape.grid, given.axis));
    case Lane: std::iota(out.lane.begin(), out.lane.end(), 0);
  }
}

void Runner::passCheckpoint() {
  const std::uint64_t total = attempt_->steps += steps_ - std::exchange(stepsReported_, steps_);
  if (total >= attempt_->launch.budget || steps_ >= blockEnd_) giveUp();
  if (attempt_->setback() != Setback::None) throw Setback::Abandoned;
  nextCheck_ = steps_ + kStepsBetweenPauses;
  (*pause_)();
}

}  // namespace gridstride::device::quick
