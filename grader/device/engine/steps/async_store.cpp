// st.async and red.async: a thread sends its own values to a block of its cluster, where an
// mbarrier counts their bytes.
#include <cstring>
#include <vector>

#include "device/engine/steps/mbarrier_steps.h"

namespace gridstride::device {
namespace {

class AsyncStore final : public Step {
 public:
  void run(Cursor& cursor, LaneMask active) const override {
    LaneMask sound = active;
    for (const Pointer& pointer : {target, barrier}) {
      sound &= ~cursor.require(*this, planesOf(pointer), active, Use::Address);
    }
    const std::uint32_t bytes = 4 * words.size();
    forEachLane(sound, [&](int lane) {
      AsyncOperation operation(cursor, *this, Queue::None, lane);
      const Reach to =
          operation.reach(addressAt(cursor, target, lane), bytes,
                          combine != nullptr ? AccessKind::Atomic : AccessKind::Write, bytes);
      operation.finish();
      if (to.bytes == bytes)
        combine != nullptr ? update(cursor, lane, operation, to) : store(cursor, lane, to);
      completeBytes(cursor, lane, addressAt(cursor, barrier, lane), bytes);
    });
  }

  Pointer target, barrier;
  std::vector<Reg> words;
  ops::Combine combine = nullptr;

 private:
  void store(Cursor& cursor, int lane, const Reach& to) const {
    const Storage storage(*to.allocation);
    storage.define(to.offset, to.bytes);
    for (std::size_t k = 0; k < words.size(); ++k) {
      std::memcpy(to.data() + 4 * k, &cursor.registers[words[k]].lane[lane], 4);
      const UndefinedBits shadow = cursor.undefinedBits(*this, words[k], lane);
      if (shadow.bits != 0) storage.markUndefined(to.offset + 4 * k, shadow.bits, shadow.origin);
    }
  }

  void update(Cursor& cursor, int lane, const AsyncOperation& operation, const Reach& to) const {
    const Planes planes{words[0], static_cast<std::uint32_t>(words.size())};
    cursor.require(*this, planes, laneBit(lane), Use::Result);
    const Storage storage(*to.allocation);
    if (!storage.isDefined(to.offset, to.bytes))
      cursor.use(*this, operation.originAt(to, 0), Use::Atomic);
    storage.define(to.offset, to.bytes);
    std::uint64_t value = 0;
    std::memcpy(&value, to.data(), to.bytes);
    value = combine(value,
                    planes.count == 2 ? cursor.registers.wide(planes.first, lane)
                                      : cursor.registers[planes.first].lane[lane],
                    0, true);
    std::memcpy(to.data(), &value, to.bytes);
  }
};

}  // namespace

void decodeAsyncStore(Decoder& decoder, const ptx::Instruction& instruction) {
  if (!instruction.has("mbarrier::complete_tx::bytes")) throw Unsupported{};
  const ptx::Type type = typeOf(instruction);
  AsyncStore step;
  step.target = decoder.pointer(instruction.operands.at(0), inSharedSpace(instruction));
  step.barrier = decoder.pointer(instruction.operands.at(2), inSharedSpace(instruction));
  for (const ptx::Operand& element : elementsOf(instruction.operands[1])) {
    const Reg first = decoder.input(element, type);
    for (unsigned k = 0; k < planesFor(type); ++k) step.words.push_back(first + k);
  }
  if (instruction.opcode == "red") {
    step.combine = ops::findAtomic(instruction);
    if (step.combine == nullptr) throw Unsupported{};
  }
  decoder.emit<AsyncStore>(step);
}

}  // namespace gridstride::device
