#include "device/engine/execution.h"
#include "device/engine/steps/families.h"
#include "device/engine/steps/whole_warp.h"
#include "device/memory/storage.h"

namespace gridstride::device {
namespace {

// Recursion is taken to be endless past so many calls. Where a real stack is known to hold them, it
// goes on until the frames have so many planes in all.
constexpr std::uint32_t kMostCalls = 2048;
constexpr std::uint64_t kMostStackPlanes = 1 << 19;

bool isTooDeep(const Frame& frame, const Launch& launch) {
  return frame.depth >= kMostCalls &&
         (launch.stack == nullptr || frame.depth * frame.routine.masks.size() >= kMostStackPlanes);
}

void copyAll(Registers& to, const std::vector<Planes>& targets, const Registers& from,
             const std::vector<Planes>& sources, LaneMask lanes) {
  for (std::size_t k = 0; k < std::min(targets.size(), sources.size()); ++k) {
    for (std::uint32_t plane = 0; plane < std::min(targets[k].count, sources[k].count); ++plane) {
      to.copy(targets[k].first + plane, from, sources[k].first + plane, lanes);
    }
  }
}

class CallStep final : public Step {
 public:
  // With no function, `pointer` holds each lane's.
  CallStep(const ptx::Function& caller, const ptx::Instruction& instruction,
           const ptx::Function* function, Reg pointer, std::vector<Planes> arguments,
           std::vector<Planes> results)
      : caller_(caller),
        instruction_(instruction),
        function_(function),
        pointer_(pointer),
        arguments_(std::move(arguments)),
        results_(std::move(results)) {
    // The maths library keeps its slow paths in functions of their own.
    if (function != nullptr && function->name.starts_with("__internal_")) effect = Effect::None;
  }

  void run(Cursor& cursor, LaneMask active) const override {
    Program& program = cursor.execution.program;
    cursor.execution.checkBudget(&cursor, this);
    if (isTooDeep(cursor.frame, cursor.execution.launch)) {
      cursor.crash(*this, std::countr_zero(active), Fault::StackOverflow);
    }
    if (function_ != nullptr) {
      if (routine_ == nullptr) routine_ = &program.routine(*function_);
      if (routine_->branchingMaths) active &= ~spoilResults(cursor, active);
      if (active != 0) enter(cursor, *function_, *routine_, active);
      return;
    }
    cursor.require(*this, {pointer_, 2}, active, Use::Address);
    while (active != 0) {
      const int first = std::countr_zero(active);
      const std::uint64_t target = cursor.registers.wide(pointer_, first);
      LaneMask lanes = 0;
      forEachLane(active, [&](int lane) {
        lanes |= cursor.registers.wide(pointer_, lane) == target ? laneBit(lane) : 0;
      });
      const ptx::Function& function = callee(cursor, Address{target}, first);
      enter(cursor, function, program.routine(function), lanes);
      active &= ~lanes;
    }
  }

 private:
  // Lanes with an undefined argument make no call and get an undefined result, which may yet prove
  // dead. Returns those lanes.
  LaneMask spoilResults(Cursor& cursor, LaneMask active) const {
    LaneMask spoiled = 0;
    for (const Planes argument : arguments_) {
      forEachLane(
          cursor.registers.undefinedLanes(argument.first) & active & ~spoiled, [&](int lane) {
            UndefinedBits shadow{~0U, cursor.undefinedBits(*this, argument.first, lane).origin};
            shadow.origin.computed = true;
            for (const Planes result : results_) {
              for (Reg reg = result.first; reg < result.first + result.count; ++reg) {
                cursor.registers.setUndefined(reg, lane, shadow);
              }
            }
            spoiled |= laneBit(lane);
          });
    }
    return spoiled;
  }

  const ptx::Function& callee(Cursor& cursor, Address target, int lane) const {
    const ptx::Function* function = cursor.execution.program.functionAt(target);
    if (function != nullptr && function->defined && !function->kernel) return *function;
    cursor.crash(*this, lane, Fault::BadCall);
  }

  StackUse stackInside(Cursor& cursor, const ptx::Function& function, LaneMask lanes) const {
    StackModel* model = cursor.execution.launch.stack;
    if (model == nullptr) return {};
    const auto use = model->afterCall(cursor.frame.stack, caller_, instruction_, function);
    if (!use) cursor.crash(*this, std::countr_zero(lanes), Fault::StackOverflow);
    return *use;
  }

  void enter(Cursor& cursor, const ptx::Function& function, Routine& routine,
             LaneMask lanes) const {
    const StackUse stack = stackInside(cursor, function, lanes);
    Frame& frame = cursor.execution.enter(routine, &cursor.frame, cursor.siteOf(*this), lanes);
    frame.returnPc = cursor.pc;
    frame.resultsTo = &results_;
    frame.stack = stack;
    copyAll(frame.registers, routine.parameters, cursor.registers, arguments_, lanes);
    cursor.warp.park({&frame, 0, lanes});
    cursor.leave(lanes);
  }

  const ptx::Function& caller_;
  const ptx::Instruction& instruction_;
  const ptx::Function* function_;
  Reg pointer_;
  std::vector<Planes> arguments_, results_;
  mutable Routine* routine_ = nullptr;
};

void leaveFrame(Frame& frame, LaneMask lanes) {
  frame.inside &= ~lanes;
  if (frame.inside == 0) frame.routine.idleFrames.push_back(&frame);
}

class Return final : public Step {
 public:
  void run(Cursor& cursor, LaneMask active) const override {
    Frame& frame = cursor.frame;
    copyAll(frame.caller->registers, *frame.resultsTo, frame.registers, frame.routine.results,
            active);
    cursor.warp.park({frame.caller, frame.returnPc, active});
    leaveFrame(frame, active);
    if (frame.inside == 0 && !library) {
      for (const auto& local : frame.locals) Storage(*local).retire();
    }
    cursor.leave(active);
  }
  std::vector<Pc> successors(Pc /*pc*/) const override { return {}; }
};

class Exit final : public Step {
 public:
  void run(Cursor& cursor, LaneMask active) const override {
    for (Frame* frame = &cursor.frame; frame != nullptr; frame = frame->caller) {
      leaveFrame(*frame, active);
    }
    cursor.warp.alive &= ~active;
    cursor.leave(active);
  }
  std::vector<Pc> successors(Pc /*pc*/) const override { return {}; }
};

std::vector<Planes> planesOfList(Decoder& decoder, const ptx::Operand& list) {
  std::vector<Planes> all;
  for (const ptx::Operand& element : list.elements) {
    const auto planes = decoder.planesOf(element.name);
    if (!planes) throw Unsupported{};
    all.push_back(*planes);
  }
  return all;
}

void decodeCall(Decoder& decoder, const ptx::Instruction& instruction) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  const auto isList = [&](std::size_t k) {
    return k < operands.size() && operands[k].kind == ptx::Operand::Kind::List;
  };
  const std::size_t at = isList(0) ? 1 : 0;
  const ptx::Operand& callee = operands.at(at);
  std::vector<Planes> results, arguments;
  if (isList(0)) results = planesOfList(decoder, operands[0]);
  if (isList(at + 1)) arguments = planesOfList(decoder, operands[at + 1]);

  const ptx::Function* function = decoder.program().function(callee.name);
  if (function != nullptr && (!function->defined || function->kernel)) {
    if (emitSystemCall(decoder, callee.name, arguments, results)) return;
    return emitRefusal(decoder, "the device function " + callee.name);
  }
  if (decoder.program().calls().deedsOf(instruction).needsWholeWarp) emitGathering(decoder);
  const Reg pointer = function == nullptr ? decoder.input(callee, ptx::Type::U64) : kNoReg;
  decoder.emit<CallStep>(decoder.function(), instruction, function, pointer, arguments, results);
  if (function != nullptr) decoder.describe(meaning::Call{function, arguments, results});
}

void decodeExit(Decoder& decoder, const ptx::Instruction& /*instruction*/) {
  decoder.emit<Exit>();
  decoder.describe(meaning::Exit{});
}

const Family kCalls = {{"call", decodeCall}, {"ret", decodeReturn}, {"exit", decodeExit}};

}  // namespace

void decodeReturn(Decoder& decoder, const ptx::Instruction& instruction) {
  if (decoder.function().kernel) return decodeExit(decoder, instruction);
  decoder.emit<Return>().effect = Effect::Return;
  decoder.describe(meaning::Return{});
}

}  // namespace gridstride::device
