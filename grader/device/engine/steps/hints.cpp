// Instructions that speak to the caches and the schedulers, which the simulator does not have.
#include "device/engine/steps/memory_step.h"

namespace gridstride::device {
namespace {

constexpr std::uint64_t kDiscardedBytes = 128;

void decodeHint(Decoder& /*decoder*/, const ptx::Instruction& /*instruction*/) {}

// Accesses take the policy as their last operand, and do not look at it.
void decodeCachePolicy(Decoder& decoder, const ptx::Instruction& instruction) {
  emitMove(decoder, decoder.output(instruction.operands.at(0), ptx::Type::B64).first,
           decoder.constant(0), 2);
}

// What the bytes hold afterwards is not promised, so they become undefined.
void decodeDiscard(Decoder& decoder, const ptx::Instruction& instruction) {
  const Pointer pointer = decoder.pointer(instruction.operands.at(0), false);
  decoder.emitStep(Effect::Other, [pointer](Cursor& cursor, LaneMask active) {
    active &= ~cursor.require(cursor.step(), {pointer.base, 2}, active, Use::Address);
    forEachLane(active, [&](int lane) {
      const Address address{cursor.registers.wide(pointer.base, lane) + pointer.offset};
      Allocation* allocation = cursor.execution.program.memory().nearest(address);
      if (allocation == nullptr || allocation->freedAt() ||
          !allocation->contains(address, kDiscardedBytes)) {
        return;
      }
      allocation->setDefined(address - allocation->base(), kDiscardedBytes, false);
    });
  });
}

// The kernel before this one has always ended, so there is only the order to tell of.
void decodeGridDependency(Decoder& decoder, const ptx::Instruction& instruction) {
  if (!instruction.has("wait")) return;
  decoder.emitStep(Effect::Other, [](Cursor& cursor, LaneMask active) {
    cursor.execution.notify(&Observer::onDependencyWait, cursor.warp.id, active);
  });
  decoder.describe(meaning::Nothing{});
}

const Family kHints = {{"prefetch", decodeHint},      {"prefetchu", decodeHint},
                       {"applypriority", decodeHint}, {"pmevent", decodeHint},
                       {"setmaxnreg", decodeHint},    {"createpolicy", decodeCachePolicy},
                       {"discard", decodeDiscard},    {"griddepcontrol", decodeGridDependency}};

}  // namespace
}  // namespace gridstride::device
