#include <cstring>

#include "device/engine/steps/memory_step.h"

namespace gridstride::device {
namespace {

// Lanes take their turns lowest first.
class Atomic final : public MemoryStep {
 public:
  struct Operands {
    Reg old = kNoReg, b = kNoReg, c = kNoReg;
  };

  Atomic(const Pointer& pointer, ptx::Type type, Ordering ordering, ops::Combine combine,
         bool replaces, const Operands& operands)
      : MemoryStep(pointer, ptx::sizeOf(type), AccessKind::Atomic, ordering),
        combine_(combine),
        replaces_(replaces),
        planes_(planesFor(type)),
        operands_(operands) {}

  void run(Cursor& cursor, LaneMask active) const override {
    cursor.require(*this, {operands_.b, planes_}, active, Use::Result);
    cursor.require(*this, {operands_.c, planes_}, active, Use::Result);
    // Adding 0 is how a word was read before PTX had atomic loads.
    Terms now = terms;
    if (now.intent == Intent::Count &&
        valueOf(cursor, operands_.b, std::countr_zero(active)) == 0) {
      now.intent = Intent::Unknown;
    }
    const LaneMask refused =
        access(cursor, active, nullptr, now, [&](const MemoryRequest& request) {
          forEachLane(request.lanes, [&](int lane) { update(cursor, request, lane); });
        });
    forEachLane(refused,
                [&](int lane) { cursor.registers.assign(operands_.old, lane, 0, planes_); });
  }

 private:
  std::uint64_t valueOf(const Cursor& cursor, Reg reg, int lane) const {
    return narrowed(planes_ == 2 ? cursor.registers.wide(reg, lane)
                                 : cursor.registers[reg].lane[lane]);
  }

  std::uint64_t narrowed(std::uint64_t bits) const { return bits & ~0ULL >> (64 - 8 * bytes()); }

  std::uint64_t read(const std::byte* at) const {
    std::uint64_t value = 0;
    if (bytes() == 4) {
      std::memcpy(&value, at, 4);
    } else {
      std::memcpy(&value, at, bytes());
    }
    return value;
  }

  void update(Cursor& cursor, const MemoryRequest& request, int lane) const {
    const Storage storage(*request.allocation);
    const std::uint64_t position = request.positions[lane];
    const std::uint64_t old = read(storage.data() + position);
    const std::uint64_t now = narrowed(combine_(old, valueOf(cursor, operands_.b, lane),
                                                valueOf(cursor, operands_.c, lane),
                                                request.allocation->kind() == MemoryKind::Shared));
    if (now != old) {
      std::memcpy(storage.data() + position, &now, bytes());
      ++cursor.execution.changes;
    }
    cursor.registers.assign(operands_.old, lane, old, planes_);
    if (storage.isDefined(position, bytes())) return;

    const Origin origin = originOfLoad(cursor, request, lane, position);
    storage.define(position, bytes());
    if (replaces_) {
      cursor.registers.setUndefined(operands_.old, lane, {~0U, origin});
    } else {
      cursor.use(*this, origin, Use::Atomic);
    }
  }

  ops::Combine combine_;
  bool replaces_;  // the new value does not depend on the old
  unsigned planes_;
  Operands operands_;
};

Intent intentOfAtomic(const ptx::Instruction& atomic) {
  if (atomic.has("cas") || atomic.has("exch")) return Intent::Swap;
  const bool counts = atomic.has("add") || atomic.has("inc") || atomic.has("dec");
  return counts ? Intent::Count : Intent::Unknown;
}

void decodeAtomic(Decoder& decoder, const ptx::Instruction& instruction) {
  if (instruction.has("async")) return decodeAsyncStore(decoder, instruction);
  const ptx::Type type = typeOf(instruction);
  if (type == ptx::Type::B128 || instruction.has("v2") || instruction.has("v4") ||
      instruction.has("v8")) {
    return decodeWideAtomic(decoder, instruction);
  }
  const ops::Combine combine = ops::findAtomic(instruction);
  if (combine == nullptr) throw Unsupported{};
  const std::vector<ptx::Operand>& operands = instruction.operands;
  const std::size_t address = instruction.opcode == "atom" ? 1 : 0;
  Atomic::Operands regs;
  regs.old = decoder.output(address == 1 ? operands.at(0) : ptx::Operand{}, type).first;
  regs.b = decoder.input(operands.at(address + 1), type);
  regs.c = instruction.has("cas") ? decoder.input(operands.at(address + 2), type) : regs.b;
  const Pointer pointer = decoder.pointer(operands.at(address), inSharedSpace(instruction));
  const Ordering ordering = orderingOf(instruction, Ordering::Relaxed);
  const Terms terms = termsOf(instruction, intentOfAtomic(instruction));
  decoder.emit<Atomic>(pointer, type, ordering, combine, instruction.has("exch"), regs).terms =
      terms;

  // Swaps make locks, which need a warp to give way.
  const bool scoped = terms.blockScope && !pointer.shared;
  if (ordering != Ordering::Relaxed || terms.acquires || scoped || terms.intent == Intent::Swap)
    return;
  meaning::Transfer transfer{AccessKind::Atomic, pointer, ptx::sizeOf(type), {}, {}, combine};
  for (unsigned k = 0; k < planesFor(type); ++k) {
    transfer.loaded.push_back(regs.old + k);
    transfer.stored.push_back(regs.b + k);
  }
  decoder.describe(std::move(transfer));
}

void decodeFence(Decoder& decoder, const ptx::Instruction& instruction) {
  if (instruction.has("proxy")) return decodeProxyFence(decoder, instruction);
  const bool blockOnly = instruction.has("cta");
  decoder.emitStep(Effect::Other, [blockOnly](Cursor& cursor, LaneMask active) {
    cursor.execution.notify(&Observer::onFence, cursor.warp.id, active, blockOnly);
  });
}

const Family kAtomics = {
    {"atom", decodeAtomic}, {"red", decodeAtomic}, {"membar", decodeFence}, {"fence", decodeFence}};

}  // namespace
}  // namespace gridstride::device
