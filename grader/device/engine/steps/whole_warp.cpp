#include "device/engine/steps/whole_warp.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace gridstride::device {
namespace {

class Gathering final : public Step {
 public:
  explicit Gathering(bool required) : required_(required) {}

  void run(Cursor& cursor, LaneMask active) const override {
    if (active == kAllLanes) return;
    const Group here{&cursor.frame, cursor.pc - 1, active};
    const auto mayCome = [&](const Group& other) { return mayYetCome(other, here); };
    if (active == cursor.lanes && std::ranges::any_of(cursor.warp.groups, mayCome)) {
      cursor.execution.checkBudget(&cursor, this);
      return cursor.park(active, here.pc, Group::State::Yielded);
    }
    if (!required_) return;
    reportTensorMistake(cursor, *this, std::countr_one(active),
                        {.kind = TensorMistake::Kind::MissingLanes, .value = active});
  }

 private:
  // Lanes fall behind when they poll, as the one that waits for an mbarrier does. Of two groups
  // that wait for each other, the one behind gives up.
  static bool mayYetCome(const Group& other, const Group& here) {
    if (other.waits()) return false;
    return dynamic_cast<const Gathering*>(other.frame->routine.steps[other.pc].get()) == nullptr ||
           isBehind(other, here) || (other.frame == here.frame && other.pc == here.pc);
  }

  bool required_;
};

template <class FirstPlane>
std::vector<Reg> planesOfVector(const ptx::Operand& vector, ptx::Type type, unsigned count,
                                FirstPlane firstPlaneOf) {
  std::vector<Reg> planes;
  for (const ptx::Operand& element : elementsOf(vector)) {
    const Reg first = firstPlaneOf(element);
    for (unsigned k = 0; k < planesFor(type); ++k) planes.push_back(first + k);
  }
  if (planes.size() != count) throw Unsupported{};
  return planes;
}

}  // namespace

void emitGathering(Decoder& decoder) {
  decoder.emit<Gathering>(false);
  decoder.describe(meaning::Nothing{});
}

void emitWholeWarp(Decoder& decoder) {
  decoder.emit<Gathering>(true);
  decoder.describe(meaning::WholeWarp{});
}

void emitWarpOrder(Decoder& decoder) {
  decoder.emitStep(Effect::Other, [](Cursor& cursor, LaneMask active) {
    cursor.execution.notify(&Observer::onWarpSync, cursor.warp.id, active);
  });
  decoder.describe(meaning::Nothing{});
}

meaning::Compute exchangeOf(ops::Compute compute, std::uint32_t flags, std::vector<Reg> inputs,
                            std::vector<Reg> outputs) {
  std::vector<std::uint8_t> widths(inputs.size(), 1);
  return {compute, flags, "", std::move(inputs), std::move(outputs), std::move(widths)};
}

std::vector<Reg> inputPlanes(Decoder& decoder, const ptx::Operand& vector, ptx::Type type,
                             unsigned count) {
  return planesOfVector(vector, type, count,
                        [&](const ptx::Operand& one) { return decoder.input(one, type); });
}

std::vector<Reg> outputPlanes(Decoder& decoder, const ptx::Operand& vector, ptx::Type type,
                              unsigned count) {
  return planesOfVector(vector, type, count,
                        [&](const ptx::Operand& one) { return decoder.output(one, type).first; });
}

void reportTensorMistake(Cursor& cursor, const Step& step, int lane, TensorMistake mistake) {
  mistake.culprit = cursor.culprit(step, lane);
  mistake.instruction = step.instruction;
  if (mistake.address != Address{}) {
    mistake.allocation = cursor.execution.allocationAt(cursor.block, mistake.address);
  }
  cursor.execution.notify(&Observer::onTensorMistake, mistake);
}

}  // namespace gridstride::device
