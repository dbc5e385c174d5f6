#include <fmt/core.h>

#include "base/error.h"
#include "device/engine/execution.h"
#include "device/engine/steps/families.h"

namespace gridstride::device {
namespace {

// A loop yields after this many rounds that poll and change nothing, or this many of any kind.
constexpr std::uint32_t kIdleRounds = 32;
constexpr std::uint32_t kRounds = 1 << 16;

bool shouldYield(Cursor& cursor) {
  Warp& warp = cursor.warp;
  if (std::exchange(warp.changesSeen, cursor.execution.changes) != cursor.execution.changes) {
    warp.idleRounds = 0;
  } else if (warp.polled) {
    ++warp.idleRounds;
  }
  warp.polled = false;
  if (++warp.rounds < kRounds && warp.idleRounds < kIdleRounds) return false;
  warp.waiting = warp.idleRounds >= kIdleRounds;
  warp.rounds = warp.idleRounds = 0;
  return true;
}

void jump(Cursor& cursor, LaneMask lanes, Pc target) {
  if (target < cursor.pc) {
    cursor.execution.checkBudget(&cursor, cursor.frame.routine.steps[target].get());
    if (shouldYield(cursor)) return cursor.park(lanes, target, Group::State::Yielded);
  }
  if (lanes == cursor.lanes) {
    cursor.pc = target;
  } else {
    cursor.park(lanes, target, Group::State::Ready);
  }
}

class Branch final : public PureStep {
 public:
  void run(Cursor& cursor, LaneMask active) const override { jump(cursor, active, target); }
  std::vector<Pc> successors(Pc /*pc*/) const override { return {target}; }

  Pc target = 0;
};

class BranchTable final : public PureStep {
 public:
  BranchTable(Reg index, std::size_t count) : targets(count), index_(index) {}

  void run(Cursor& cursor, LaneMask active) const override {
    cursor.require(*this, {index_, 1}, active, Use::Branch);
    forEachLane(active, [&](int lane) {
      const std::uint32_t index = cursor.registers[index_].lane[lane];
      if (index >= targets.size()) cursor.crash(*this, lane, Fault::BadJump);
      jump(cursor, laneBit(lane), targets[index]);
    });
  }
  std::vector<Pc> successors(Pc /*pc*/) const override { return targets; }

  std::vector<Pc> targets;

 private:
  Reg index_;
};

void addJump(Decoder& decoder, Pc& target, const std::string& label) {
  if (!decoder.function().labels.contains(label)) throw Unsupported{};
  decoder.jumps.emplace_back(&target, label);
}

void decodeBranch(Decoder& decoder, const ptx::Instruction& instruction) {
  if (instruction.operands.size() != 1) throw Unsupported{};
  decoder.category = Category::Branch;
  addJump(decoder, *emitJump(decoder), instruction.operands[0].name);
}

void decodeBranchTable(Decoder& decoder, const ptx::Instruction& instruction) {
  if (instruction.operands.size() != 2) throw Unsupported{};
  const auto& labels = decoder.function().branchTargets.at(instruction.operands[1].name);
  const Reg index = decoder.input(instruction.operands[0], ptx::Type::U32);
  auto& step = decoder.emit<BranchTable>(index, labels.size());
  for (std::size_t k = 0; k < labels.size(); ++k) addJump(decoder, step.targets[k], labels[k]);
}

void decodeTrap(Decoder& decoder, const ptx::Instruction& /*instruction*/) {
  decoder.emitStep(Effect::Other, [](Cursor& cursor, LaneMask active) {
    cursor.crash(cursor.step(), std::countr_zero(active),
                 cursor.warp.missedWorkspace ? Fault::GridSync : Fault::Trap);
  });
}

void decodeSleep(Decoder& decoder, const ptx::Instruction& /*instruction*/) {
  decoder.emitStep(Effect::None, [](Cursor& cursor, LaneMask) { cursor.warp.polled = true; });
}

const Family kBranches = {{"bra", decodeBranch},
                          {"brx", decodeBranchTable},
                          {"trap", decodeTrap},
                          {"brkpt", decodeTrap},
                          {"nanosleep", decodeSleep}};

}  // namespace

Pc* emitJump(Decoder& decoder) {
  Pc* target = &decoder.emit<Branch>().target;
  decoder.describe(meaning::Jump{});
  return target;
}

void throwLimit(const Cursor& cursor, const std::string& what) {
  const SourceLine& own = cursor.siteOf(cursor.step()).where;
  const SourceLine& where = own ? own : cursor.execution.launch.where;
  throw Error(
      fmt::format("{}the simulator does not have {}. That is a limit of the grader, not a "
                  "mistake in the code.",
                  where ? fmt::format("{}:{}: ", where.file, where.line) : "", what));
}

void emitRefusal(Decoder& decoder, const std::string& what) {
  decoder.emitStep(Effect::Other, [what](Cursor& cursor, LaneMask) { throwLimit(cursor, what); });
}

}  // namespace gridstride::device
