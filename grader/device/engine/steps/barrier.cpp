#include <algorithm>

#include "device/engine/execution.h"
#include "device/engine/steps/families.h"

namespace gridstride::device {
namespace {

class Barrier final : public Step {
 public:
  enum class Reduction : std::uint8_t { None, Count, All, Any };

  void run(Cursor& cursor, LaneMask active) const override {
    if (reduction != Reduction::None) cursor.require(*this, {predicate, 1}, active, Use::Branch);
    if (waits) return cursor.park(active, cursor.pc, Group::State::AtBarrier);
    const Group group{&cursor.frame, cursor.pc, active};
    cursor.block.arrived[numberFor(group)] += std::popcount(active);
    cursor.execution.notify(&Observer::onArrive, cursor.warp.id, numberFor(group));
  }

  unsigned numberFor(const Group& group) const { return operand(group, number) % Block::kBarriers; }
  // 0 for the whole block.
  std::uint32_t threadsFor(const Group& group) const { return operand(group, threads); }

  bool waits = true;
  bool aligned = true;  // as __syncthreads() is: all must come to the same instruction
  Reduction reduction = Reduction::None;
  Reg number = kNoReg, threads = kNoReg, predicate = kNoReg, result = kNoReg;

 private:
  static std::uint32_t operand(const Group& group, Reg reg) {
    return group.frame->registers[reg].lane[std::countr_zero(group.lanes)];
  }
};

const Barrier& barrierOf(const Group& group) {
  return static_cast<const Barrier&>(group.place().step());
}

template <class Visit>
void forEachWaiting(Block& block, Visit visit) {
  for (Warp& warp : block.warps) {
    for (Group& group : warp.groups) {
      if (group.state == Group::State::AtBarrier) visit(warp, group);
    }
  }
}

// The threads at one numbered barrier.
struct Arrivals {
  const Group* first = nullptr;
  std::uint32_t threads = 0, votes = 0;
  bool scattered = false;  // they are not all at the same place
  bool aligned = false;    // some of them must be
};

Arrivals gatherArrivals(const Execution& execution, Block& block, unsigned number) {
  Arrivals arrivals;
  forEachWaiting(block, [&](const Warp&, const Group& group) {
    const Barrier& barrier = barrierOf(group);
    if (barrier.numberFor(group) != number) return;
    if (arrivals.first == nullptr) arrivals.first = &group;
    arrivals.scattered =
        arrivals.scattered || !atSamePlace(*arrivals.first, group, execution.program.policy());
    arrivals.aligned = arrivals.aligned || barrier.aligned;
    arrivals.threads += std::popcount(group.lanes);
    if (barrier.reduction == Barrier::Reduction::None) return;
    arrivals.votes +=
        std::popcount(trueLanes(group.frame->registers[barrier.predicate]) & group.lanes);
  });
  return arrivals;
}

void release(Execution& execution, Block& block, unsigned number, const Arrivals& arrivals) {
  const Site& site = arrivals.first->place().site();
  const std::uint32_t named = barrierOf(*arrivals.first).threadsFor(*arrivals.first);
  const bool partial =
      block.arrived[number] != 0 || (named != 0 && named < execution.launch.shape.block.count());
  WarpMask warps = 0;
  for (Warp& warp : block.warps) {
    LaneMask lanes = 0;
    for (const Group& group : warp.groups) {
      if (group.state != Group::State::AtBarrier) continue;
      const Barrier& barrier = barrierOf(group);
      if (barrier.numberFor(group) != number) continue;
      lanes |= group.lanes;
      using enum Barrier::Reduction;
      if (barrier.reduction == None) continue;
      const bool holds =
          barrier.reduction == All ? arrivals.votes == arrivals.threads : arrivals.votes > 0;
      const std::uint32_t value = barrier.reduction == Count ? arrivals.votes : holds ? ~0U : 0U;
      group.frame->registers.assign(barrier.result, broadcast(value), group.lanes);
    }
    warps |= lanes != 0 ? WarpMask{1} << warp.id.firstThread / kWarpSize : 0;
    warp.wake(Group::State::AtBarrier, lanes);
    warp.iterations.clear();
  }
  block.arrived[number] = 0;
  if (partial)
    return execution.notify(&Observer::onPartialBarrier, block.rank, site, number, warps);
  execution.notify(&Observer::onBarrier, block.rank, site);
}

std::uint32_t barriersInUse(Block& block) {
  std::uint32_t numbers = 0;
  forEachWaiting(block, [&](const Warp&, const Group& group) {
    numbers |= 1U << barrierOf(group).numberFor(group);
  });
  return numbers;
}

void decodeBarrier(Decoder& decoder, const ptx::Instruction& instruction) {
  if (!isBlockBarrier(instruction)) return decodeWarpBarrier(decoder, instruction);
  if (instruction.has("cluster")) return decodeClusterBarrier(decoder, instruction);
  using enum Barrier::Reduction;
  std::span<const ptx::Operand> operands = instruction.operands;
  Barrier step;
  step.waits = !instruction.has("arrive");
  step.aligned = instruction.opcode == "bar" || instruction.has("aligned");
  if (instruction.has("red")) {
    if (operands.size() < 3) throw Unsupported{};
    step.reduction = instruction.has("popc") ? Count : instruction.has("and") ? All : Any;
    step.result = decoder.output(operands.front(), ptx::Type::U32).first;
    step.predicate = decoder.input(operands.back(), ptx::Type::Pred);
    operands = operands.subspan(1, operands.size() - 2);
  }
  if (operands.empty()) throw Unsupported{};
  step.number = decoder.input(operands[0], ptx::Type::U32);
  step.threads =
      operands.size() > 1 ? decoder.input(operands[1], ptx::Type::U32) : decoder.constant(0);
  decoder.emit<Barrier>(step).effect = Effect::Barrier;
  if (step.waits && step.reduction == None)
    decoder.describe(meaning::Barrier{step.number, step.threads});
}

const Family kBarriers = {{"bar", decodeBarrier}, {"barrier", decodeBarrier}};

}  // namespace

bool releaseBarriers(Execution& execution, Block& block) {
  std::uint32_t alive = 0;
  for (const Warp& warp : block.warps) alive += std::popcount(warp.alive);
  bool released = false;
  forEachLane(barriersInUse(block), [&](int number) {
    const Arrivals arrivals = gatherArrivals(execution, block, number);
    const std::uint32_t named = barrierOf(*arrivals.first).threadsFor(*arrivals.first);
    if (arrivals.threads + block.arrived[number] < (named != 0 ? std::min(named, alive) : alive)) {
      return;
    }
    // A barrier with a thread count is made for meeting from different places.
    if (arrivals.scattered && arrivals.aligned && named == 0)
      execution.notify(&Observer::onDeadlock, block);
    if (named == 0 && alive < execution.launch.shape.block.count()) {
      execution.notify(&Observer::onBarrierAfterExit, block, *arrivals.first);
    }
    release(execution, block, number, arrivals);
    released = true;
  });
  return released;
}

void breakDeadlock(Execution& execution, Block& block) {
  execution.notify(&Observer::onDeadlock, block);
  bool inWarp = false;
  for (Warp& warp : block.warps) {
    if (warp.lanesIn(Group::State::AtWarpSync) == 0) continue;
    releaseWarpSyncs(execution, block, warp, true);
    inWarp = true;
  }
  if (inWarp) return;
  forEachLane(barriersInUse(block), [&](int number) {
    release(execution, block, number, gatherArrivals(execution, block, number));
  });
}

void emitIterationCount(Decoder& decoder, Pc first) {
  decoder.emitStep(Effect::None, [first](Cursor& cursor, LaneMask active) {
    std::vector<Iterations>& all = cursor.warp.iterations;
    auto iterations = std::ranges::find_if(all, [&](const Iterations& known) {
      return known.routine == &cursor.frame.routine && known.last == cursor.pc;
    });
    if (iterations == all.end())
      iterations = all.insert(iterations, {&cursor.frame.routine, first, cursor.pc});
    for (int lane = 0; lane < kWarpSize; ++lane) iterations->count[lane] += active >> lane & 1;
  });
  decoder.describe(meaning::Nothing{});
}

bool isBlockBarrier(const ptx::Instruction& instruction) {
  return (instruction.opcode == "bar" || instruction.opcode == "barrier") &&
         !instruction.has("warp");
}

}  // namespace gridstride::device
