// atom and red on vectors and on 128 bits.
#include <algorithm>
#include <cstring>
#include <vector>

#include "device/engine/steps/memory_step.h"

namespace gridstride::device {
namespace {

class WideAtomic final : public MemoryStep {
 public:
  // An element of a vector, or a word of 128 bits.
  struct Part {
    Reg old = kNoReg, operand = kNoReg;
    Reg expected = kNoReg;  // in a compare-and-swap
  };

  // With no `combine`, the operand replaces what is there.
  WideAtomic(const Pointer& pointer, Ordering ordering, ops::Combine combine, unsigned partBytes,
             std::vector<Part> parts)
      : MemoryStep(pointer, partBytes * parts.size(), AccessKind::Atomic, ordering),
        combine_(combine),
        partBytes_(partBytes),
        parts_(std::move(parts)) {}

  void run(Cursor& cursor, LaneMask active) const override {
    // What is swapped is often a struct, whose padding nothing has set.
    for (const Part& part : parts_) {
      if (combine_ != nullptr) cursor.require(*this, {part.operand, 1}, active, Use::Result);
    }
    const LaneMask refused = access(cursor, active, nullptr, [&](const MemoryRequest& request) {
      forEachLane(request.lanes, [&](int lane) { update(cursor, request, lane); });
    });
    for (const Part& part : parts_) cursor.registers.fill(part.old, 0, refused);
  }

 private:
  void update(Cursor& cursor, const MemoryRequest& request, int lane) const {
    Registers& registers = cursor.registers;
    const Storage storage(*request.allocation);
    const std::uint64_t position = request.positions[lane];
    std::byte* const cell = storage.data() + position;
    std::array<std::uint32_t, 8> old{}, now{};
    bool matches = true;
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      const Part& part = parts_[k];
      std::memcpy(&old[k], cell + k * partBytes_, partBytes_);
      const std::uint32_t operand = registers[part.operand].lane[lane];
      now[k] = combine_ != nullptr ? combine_(old[k], operand, 0, false) : operand;
      if (part.expected != kNoReg) matches &= registers[part.expected].lane[lane] == old[k];
    }
    if (matches && now != old) ++cursor.execution.changes;
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      if (matches) std::memcpy(cell + k * partBytes_, &now[k], partBytes_);
      registers.assign(parts_[k].old, lane, old[k], 1);
      followUndefined(cursor, request, lane, k);
    }
    storage.define(position, bytes());
  }

  void followUndefined(Cursor& cursor, const MemoryRequest& request, int lane,
                       std::size_t part) const {
    const std::uint64_t position = request.positions[lane] + part * partBytes_;
    if (Storage(*request.allocation).isDefined(position, partBytes_)) return;
    const Origin origin = originOfLoad(cursor, request, lane, position);
    // A swap compares padding too, so only an unset first word shows a mistake.
    if (combine_ != nullptr || (part == 0 && parts_[0].expected != kNoReg)) {
      cursor.use(*this, origin, Use::Atomic);
    } else if (parts_[0].expected == kNoReg) {
      cursor.registers.setUndefined(parts_[part].old, lane, {~0U, origin});
    }
  }

  ops::Combine combine_;
  unsigned partBytes_;
  std::vector<Part> parts_;
};

}  // namespace

void decodeWideAtomic(Decoder& decoder, const ptx::Instruction& instruction) {
  const ptx::Type type = typeOf(instruction);
  const bool whole = type == ptx::Type::B128, compares = instruction.has("cas");
  const ops::Combine combine = ops::findAtomic(instruction);
  if (!whole && (combine == nullptr || ptx::sizeOf(type) > 4)) throw Unsupported{};
  const std::vector<ptx::Operand>& operands = instruction.operands;
  const std::size_t address = instruction.opcode == "atom" ? 1 : 0;
  const auto targets = address == 1 ? elementsOf(operands.at(0)) : std::span<const ptx::Operand>();
  const auto values = elementsOf(operands.at(address + (compares ? 2 : 1)));

  std::vector<WideAtomic::Part> parts;
  for (std::size_t k = 0; k < values.size(); ++k) {
    const Reg old = decoder.output(k < targets.size() ? targets[k] : ptx::Operand{}, type).first;
    const Reg value = decoder.input(values[k], type);
    const Reg expected = compares ? decoder.input(operands.at(address + 1), type) : kNoReg;
    for (unsigned plane = 0; plane < planesFor(type); ++plane) {
      parts.push_back({old + plane, value + plane, compares ? expected + plane : kNoReg});
    }
  }
  const unsigned partBytes = std::min(ptx::sizeOf(type), 4U);
  if (!std::has_single_bit(parts.size()) || parts.size() * partBytes > 16) throw Unsupported{};
  const Pointer pointer = decoder.pointer(operands.at(address), inSharedSpace(instruction));
  decoder
      .emit<WideAtomic>(pointer, orderingOf(instruction, Ordering::Relaxed), combine, partBytes,
                        std::move(parts))
      .terms = termsOf(instruction, whole ? Intent::Swap : Intent::Unknown);
}

}  // namespace gridstride::device
