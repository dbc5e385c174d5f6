#include "device/engine/execution.h"

#include <algorithm>

#include "base/error.h"
#include "base/target.h"
#include "device/engine/step_counts.h"
#include "device/engine/warpgroup.h"
#include "device/engine/work_tally.h"

namespace gridstride::device {
namespace {

constexpr std::uint64_t kStepsBetweenReports = 1 << 20;
// After the budget, long enough to see an outer loop go round.
constexpr std::uint64_t kStepsToFindTheLoop = 20'000;

constexpr std::uint64_t kNewBytesOfAStep = 10;

Outcome outcomeOf(Fault fault) {
  switch (fault) {
    case Fault::Assertion: return Outcome::Assertion;
    case Fault::AllocaOverflow:
    case Fault::StackOverflow: return Outcome::StackOverflow;
    case Fault::Trap:
    case Fault::GridSync: return Outcome::Trap;
    default: return Outcome::IllegalAddress;
  }
}

[[gnu::noinline]] LaneMask guardedLanes(const Cursor& cursor, const Step& step) {
  if ((cursor.registers.undefinedLanes(step.guard) & cursor.lanes) != 0 &&
      !cursor.execution.program.policy().onlySelects(cursor.frame.routine, cursor.pc - 1)) {
    cursor.require(step, {step.guard, 1}, cursor.lanes, Use::Branch);
  }
  return cursor.lanes & (trueLanes(cursor.registers[step.guard]) ^ step.guardFlip);
}

}  // namespace

std::vector<std::array<Plane, 3>> threadIndicesOf(Dim3 block) {
  std::vector<std::array<Plane, 3>> indices((block.count() + kWarpSize - 1) / kWarpSize);
  Index3 index;
  for (auto& [x, y, z] : indices) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      x.lane[lane] = index.x;
      y.lane[lane] = index.y;
      z.lane[lane] = index.z;
      if (++index.x < block.x) continue;
      index = index.y + 1 < block.y ? Index3{0, index.y + 1, index.z} : Index3{0, 0, index.z + 1};
    }
  }
  return indices;
}

void passArguments(const Kernel& kernel, const Launch& launch) {
  const std::vector<Allocation*>& arguments = kernel.program->routine(*kernel.function).arguments;
  if (launch.arguments.size() != arguments.size()) {
    throw Error("a launch has the wrong number of arguments for " + kernel.function->name);
  }
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    if (launch.arguments[k].size() != arguments[k]->size()) {
      throw Error("a launch has an argument of the wrong size for " + kernel.function->name);
    }
    arguments[k]->write(0, launch.arguments[k]);
  }
}

Execution::Execution(const Kernel& kernel, const Launch& launch, std::uint64_t clock)
    : kernel(kernel),
      launch(launch),
      program(*kernel.program),
      clusters(kernel, launch.shape),
      threadIndices(threadIndicesOf(launch.shape.block)),
      routine_(program.routine(*kernel.function)),
      clock_(clock) {
  watchesRegisters =
      program.policy().keepsLoops() && program.calls().deedsOf(*kernel.function).needsWarpgroup;
}

void Execution::add(Observer& observer) {
  observers_.push_back(&observer);
  if (observer.watchesAccesses) accessObservers_.push_back(&observer);
}

Outcome Execution::run() {
  Outcome outcome = Outcome::Completed;
  try {
    runGrid();
  } catch (const Stop& stop) {
    outcome = stop.outcome;
  }
  if (launch.count) notify(&Observer::onSteps, stepCounts_);
  notify(&Observer::onLaunchEnd);
  return outcome;
}

void Execution::runWarp(Block& block, Warp& warp) {
  // A warp gets its frame only now, so that one that never waits hands the same frame to the next.
  if (warp.groups.front().frame == nullptr) {
    warp.groups.front().frame = &enter(routine_, nullptr, program.sites().front(), warp.alive);
  }
  warp.rounds = warp.idleRounds = 0;
  Group group;
  Pc stopAt = 0;
  while (!warp.held && warp.takeNext(group, stopAt)) {
    Frame& frame = *group.frame;
    Cursor cursor{*this, block, warp, frame, frame.registers, group.lanes, group.pc, stopAt};
    launch.count ? runGroup<true>(cursor) : runGroup<false>(cursor);
    if (cursor.lanes != 0) warp.park({&frame, cursor.pc, cursor.lanes});
    if (warp.lanesIn(Group::State::AtWarpSync) != 0) releaseWarpSyncs(*this, block, warp, false);
  }
}

template <bool Counting>
void Execution::runGroup(Cursor& cursor) {
  const std::unique_ptr<Step>* code = cursor.frame.routine.steps.data();
  // A function's sites are numbered when it is decoded, which is at its first call.
  if constexpr (Counting) stepCounts_.resize(program.sites().size());
  RegisterWatch* watch = watchesRegisters ? &productsOf(cursor.warp).registers : nullptr;
  std::uint64_t* const runs = Counting ? tally->runsOf(cursor.frame.routine) : nullptr;
  WarpPath* const path = Counting ? tally->pathOf(cursor.warp.id) : nullptr;
  do {
    const Step& step = *code[cursor.pc++];
    const LaneMask active = step.guard == kNoReg ? cursor.lanes : guardedLanes(cursor, step);
    ++steps;
    if constexpr (Counting) {
      countRuns(step, StepRuns::of(cursor.lanes, active), stepCounts_[cursor.siteOf(step).id]);
      ++runs[cursor.pc - 1];
      ++cursor.warp.steps;
      if (path != nullptr) path->add(step);
    }
    if (active == 0) continue;
    if (watch != nullptr) [[unlikely]]
      watch->follow(cursor, active);
    step.run(cursor, active);
  } while (cursor.pc < cursor.stopAt);
}

Frame& Execution::enter(Routine& routine, Frame* caller, const Site& site, LaneMask lanes) {
  const std::uint64_t localBytes =
      routine.localBytes + (caller != nullptr ? caller->localBytes : 0);
  if (localBytes > kTarget.localPerThread) {
    const LocalVariable& largest =
        *std::ranges::max_element(routine.locals, {}, &LocalVariable::size);
    const bool alone = routine.localBytes > kTarget.localPerThread && largest.site != nullptr;
    notify(&Observer::onLocalMemoryExceeded, alone ? *largest.site : site, largest.label,
           localBytes);
    throw Stop{Outcome::StackOverflow};
  }
  // A frame is paid for from the budget, which so bounds the simulator's memory as well as its
  // time.
  const std::uint64_t bytes = routine.localBytes * 2 * kWarpSize;
  steps += routine.idleFrames.empty()
               ? (bytes + routine.masks.size() * sizeof(Plane)) / kNewBytesOfAStep
               : stepsToClear(routine);
  Frame& frame = program.acquireFrame(routine);
  frame.caller = caller;
  frame.site = &site;
  frame.depth = caller != nullptr ? caller->depth + 1 : 0;
  frame.localBytes = localBytes;
  frame.inside = lanes;
  return frame;
}

Allocation* Execution::allocationAt(Block& block, Address address) {
  if (isLocal(address)) return program.localAt(address);
  if (!isShared(address)) return program.memory().nearest(address);
  if (const auto rank = rankIn(address)) {
    const auto& blocks = block.cluster->blocks;
    return *rank < blocks.size() ? allocationAt(*blocks[*rank], unmapped(address)) : nullptr;
  }
  const std::size_t slot = program.sharedLayout().slotAt(*kernel.function, bitsOf(address));
  if (slot >= block.shared.size()) return nullptr;
  Allocation*& shared = block.shared[slot];
  if (shared == nullptr) {
    shared = program.acquireShared(slot, kernel, launch.shape.dynamicSharedBytes);
    if (shared != nullptr) shared->owner = block.rank;
  }
  return shared;
}

// Each reading moves the clock on, so that a loop that waits for it ends soon.
std::uint64_t Execution::readClock() {
  clock_ += kTicksOfAReading;
  return clock_ + steps;
}

void Execution::passCheckpoint(const Cursor* cursor, const Step* step) {
  const std::uint64_t limit =
      lastBlockEnd_ +
      std::min(launch.blockBudget, launch.budget - std::min(launch.budget, lastBlockEnd_));
  if (steps < limit) {
    if (launch.progress && steps > 0) launch.progress(ended_);
    nextCheck_ = std::min(limit, steps + kStepsBetweenReports);
    return;
  }
  if (cursor != nullptr && (cursor->frame.depth < suspect_.depth ||
                            (cursor->frame.depth == suspect_.depth && cursor->pc > suspect_.end))) {
    suspect_ = {cursor->frame.depth, cursor->pc,
                cursor->culprit(*step, std::countr_zero(cursor->lanes))};
  }
  if (cursor != nullptr && steps - limit < kStepsToFindTheLoop) return;

  const Culprit* looping = suspect_.culprit.site != nullptr ? &suspect_.culprit : nullptr;
  notify(&Observer::onTimeout, looping, limit, ended_);
  throw Stop{Outcome::Timeout};
}

UndefinedBits Cursor::undefinedBits(const Step& step, Reg reg, int lane) const {
  UndefinedBits shadow = registers.undefinedBits(reg, lane);
  if (shadow.bits != 0 && shadow.origin.site == nullptr) {
    shadow.origin.site = &siteOf(step);
    shadow.origin.thread = threadOf(lane);
    const auto name = frame.routine.names.find(reg);
    if (name != frame.routine.names.end() && !step.library) shadow.origin.variable = name->second;
  }
  return shadow;
}

void Cursor::notifyUse(const Step& step, Planes planes, LaneMask undefined, Use use) const {
  const int lane = std::countr_zero(undefined);
  for (unsigned k = 0; k < planes.count; ++k) {
    const UndefinedBits found = undefinedBits(step, planes.first + k, lane);
    if (found.bits != 0) this->use(step, found.origin, use);
  }
}

void Cursor::crash(const Step& step, int lane, Fault fault, std::string_view text) const {
  execution.notify(&Observer::onFault, culprit(step, lane), fault, text);
  throw Stop{outcomeOf(fault)};
}

}  // namespace gridstride::device
