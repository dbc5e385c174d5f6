// The instructions on an mbarrier. Lanes take their turns lowest first.
#include "device/engine/steps/mbarrier_steps.h"

#include <bit>
#include <cstring>
#include <utility>

namespace gridstride::device {
namespace {

using BarrierEvent = MbarrierEvent::Kind;

constexpr std::uint32_t kBarrierBytes = 8;
constexpr std::uint64_t kCountMask = (1 << 20) - 1, kBytesMask = (1 << 21) - 1;
constexpr unsigned kPendingShift = 43, kBytesShift = 21, kPhaseShift = 63;

// A card keeps a barrier's state out of sight until it is invalidated. Its memory holds this
// meanwhile, which shows whether other data has been put there.
constexpr std::uint64_t kLiveBarrier = 0xba55'1e25'ba55'1e25;

void tell(Cursor& cursor, BarrierEvent kind, const Mbarrier& barrier, LaneMask lanes) {
  cursor.execution.notify(&Observer::onMbarrier, MbarrierEvent{kind, barrier, cursor.warp.id, lanes,
                                                               cursor.siteOf(cursor.step())});
}

std::byte* placeOf(const Mbarrier& barrier) {
  return Storage(*barrier.allocation).data() + barrier.offset;
}

void misuse(Cursor& cursor, int lane, Misuse::Kind kind, const Mbarrier& barrier,
            Outcome outcome = Outcome::Completed, std::int64_t given = 0) {
  reportMisuse(cursor, lane, {kind, {}, barrier.allocation, barrier.offset, given, barrier.pending},
               outcome);
}

// Null, after a report, if no barrier can be there.
Mbarrier* barrierAt(Cursor& cursor, int lane, Address address) {
  Execution& execution = cursor.execution;
  const Address own = execution.unmapped(address);
  Allocation* allocation = execution.allocationAt(cursor.block, address);
  if (allocation != nullptr && allocation->kind() != MemoryKind::Shared) {
    reportMisuse(cursor, lane, {Misuse::Kind::NotShared, {}, allocation}, Outcome::IllegalAddress);
  }
  if (allocation == nullptr || !allocation->contains(own, kBarrierBytes) ||
      bitsOf(own) % kBarrierBytes != 0) {
    const Outcome outcome = refuseAccess(cursor, cursor.step(), lane, allocation, address,
                                         kBarrierBytes, AccessKind::Write);
    if (outcome != Outcome::Completed) throw Stop{outcome};
    return nullptr;
  }
  const unsigned rank = execution.rankIn(address).value_or(cursor.block.clusterRank);
  Block& block = *cursor.block.cluster->blocks[rank];
  const std::uint64_t offset = own - allocation->base();
  return &block.mbarriers.try_emplace(own, Mbarrier{&block, allocation, offset}).first->second;
}

// False if it was never set up. A card goes on with one that is only invalidated.
bool isUsable(Cursor& cursor, int lane, const Mbarrier& barrier) {
  using enum Misuse::Kind;
  if (barrier.state == Mbarrier::State::Unset) {
    misuse(cursor, lane, UnsetBarrier, barrier);
    return false;
  }
  if (barrier.state == Mbarrier::State::Invalidated) {
    misuse(cursor, lane, InvalidatedBarrier, barrier);
  } else if (std::memcmp(placeOf(barrier), &kLiveBarrier, kBarrierBytes) != 0) {
    misuse(cursor, lane, OverwrittenBarrier, barrier);
  }
  return true;
}

bool isComplete(const Mbarrier& barrier) {
  return barrier.pending == 0 && barrier.bytesExpected == barrier.bytesArrived;
}

// After every change.
void settle(Cursor& cursor, Mbarrier& barrier) {
  ++cursor.execution.changes;
  if (isComplete(barrier)) {
    ++barrier.phase;
    barrier.looksIncomplete = std::exchange(barrier.awaitsCopies, false) && !barrier.hasSleepers;
    barrier.pending = barrier.expected;
    barrier.bytesExpected = barrier.bytesArrived = 0;
    tell(cursor, BarrierEvent::Complete, barrier, 0);
    // Lanes of this warp that wake may be behind the running ones.
    if (wakeSleepers(cursor.execution, barrier, true)) cursor.stopAt = 0;
  }
}

// What the instructions share: finding each barrier that their lanes name.
class MbarrierStep : public Step {
 public:
  void run(Cursor& cursor, LaneMask active) const final {
    cursor.require(*this, value, active, Use::Branch);
    LaneMask left = active & ~cursor.require(*this, planesOf(pointer), active, Use::Address);
    // Lanes with no barrier do not wait for one.
    for (unsigned k = 0; k < result.count; ++k)
      cursor.registers.fill(result.first + k, ~0U, active);
    while (left != 0) {
      const int first = std::countr_zero(left);
      const Address address = addressAt(cursor, pointer, first);
      LaneMask lanes = 0;
      forEachLane(left, [&](int lane) {
        lanes |= addressAt(cursor, pointer, lane) == address ? laneBit(lane) : 0;
      });
      left &= ~lanes;
      Mbarrier* barrier = barrierAt(cursor, first, address);
      if (barrier == nullptr) continue;
      if (barrier->block != &cursor.block && !reachesOthers) {
        misuse(cursor, first, Misuse::Kind::OthersBarrier, *barrier, Outcome::IllegalInstruction);
      }
      apply(cursor, *barrier, lanes);
    }
  }

  Pointer pointer;
  Planes value, result;  // the result is a temporary, since it may be one of the inputs
  bool reachesOthers = false;

 protected:
  virtual void apply(Cursor& cursor, Mbarrier& barrier, LaneMask lanes) const = 0;

  std::uint32_t valueOf(const Cursor& cursor, int lane) const {
    return cursor.registers[value.first].lane[lane];
  }
};

// It follows an ordinary store to the barrier's word, which shows the checks who wrote it.
class MbarrierInit final : public MbarrierStep {
  void apply(Cursor& cursor, Mbarrier& barrier, LaneMask lanes) const override {
    const int lane = std::countr_zero(lanes);
    const std::uint32_t count = valueOf(cursor, lane);
    if (count == 0 || count > kCountMask) {
      misuse(cursor, lane, Misuse::Kind::ArrivalCount, barrier, Outcome::Completed, count);
    }
    wakeSleepers(cursor.execution, barrier, false);
    barrier = {barrier.block, barrier.allocation, barrier.offset, Mbarrier::State::Live,
               &cursor.siteOf(*this)};
    barrier.pending = barrier.expected = count & kCountMask;
    tell(cursor, BarrierEvent::Init, barrier, lanes);
  }
};

class MbarrierInval final : public MbarrierStep {
  void apply(Cursor& /*cursor*/, Mbarrier& barrier, LaneMask /*lanes*/) const override {
    if (barrier.state != Mbarrier::State::Live) return;
    barrier.state = Mbarrier::State::Invalidated;
    const std::uint64_t word = barrier.word();
    std::memcpy(placeOf(barrier), &word, kBarrierBytes);
  }
};

// Arrivals, and changes to the bytes that a phase waits for.
class MbarrierUpdate final : public MbarrierStep {
 public:
  enum class Value : std::uint8_t { Arrivals, ExpectedBytes, ArrivedBytes };

  Value meaning = Value::Arrivals;
  BarrierEvent event = BarrierEvent::Arrive;
  bool arrives = true, drops = false, showsValue = true;

 private:
  void apply(Cursor& cursor, Mbarrier& barrier, LaneMask lanes) const override {
    if (!isUsable(cursor, std::countr_zero(lanes), barrier)) return;
    LaneMask inPhase = 0;
    forEachLane(lanes, [&](int lane) {
      if (event == BarrierEvent::CopiesArrive) barrier.awaitsCopies = true;
      const std::uint32_t given = valueOf(cursor, lane);
      const std::uint64_t token =
          barrier.word() >> kPendingShift << kPendingShift | (showsValue ? given : 1);
      cursor.registers.assign(result.first, lane, token, result.count);
      if (meaning == Value::ExpectedBytes) barrier.bytesExpected += given;
      if (meaning == Value::ArrivedBytes) barrier.bytesArrived += given;
      const std::uint32_t count = !arrives ? 0 : meaning == Value::Arrivals ? given : 1;
      if (count > barrier.pending) {
        misuse(cursor, lane, Misuse::Kind::TooManyArrivals, barrier, Outcome::Trap, count);
      }
      barrier.pending -= count;
      if (drops) barrier.expected -= count;
      inPhase |= laneBit(lane);
      if (!isComplete(barrier) && lanes >> lane >> 1 != 0) return;
      tell(cursor, event, barrier, std::exchange(inPhase, 0));
      settle(cursor, barrier);
    });
  }
};

// A test that would fail sleeps until the phase completes, or until nothing else can run.
class MbarrierWait final : public MbarrierStep {
  void apply(Cursor& cursor, Mbarrier& barrier, LaneMask lanes) const override {
    LaneMask passing = 0;
    if (isUsable(cursor, std::countr_zero(lanes), barrier)) {
      forEachLane(lanes, [&](int lane) {
        const std::uint64_t parity = value.count == 1
                                         ? valueOf(cursor, lane)
                                         : cursor.registers.wide(value.first, lane) >> kPhaseShift;
        passing |= ((parity ^ barrier.phase) & 1) << lane;
      });
      if (barrier.looksIncomplete) {
        barrier.looksIncomplete = passing == 0;
        cursor.registers.fill(result.first, 0, passing);
        return tell(cursor, BarrierEvent::Use, barrier, lanes);
      }
      if (passing != 0) tell(cursor, BarrierEvent::Pass, barrier, passing);
      if (passing != lanes) tell(cursor, BarrierEvent::Use, barrier, lanes & ~passing);
    }
    if (passing != lanes) fallAsleep(cursor, lanes & ~passing, barrier, result.first);
  }
};

// The operands are an optional result, the barrier, and an optional value.
template <class Kind>
Kind& emitOnBarrier(Decoder& decoder, const ptx::Instruction& instruction, ptx::Type value,
                    ptx::Type result = ptx::Type::B64) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  const std::size_t at = operands.at(0).kind == ptx::Operand::Kind::Address ? 0 : 1;
  const Pointer pointer = decoder.pointer(operands.at(at), inSharedSpace(instruction));
  const Reg input =
      at + 1 < operands.size() ? decoder.input(operands[at + 1], value) : decoder.constant(1);
  Kind& step = decoder.emit<Kind>();
  step.pointer = pointer;
  step.value = {input, planesFor(value)};
  if (at == 1 && operands[0].kind != ptx::Operand::Kind::Sink) {
    step.result = {decoder.temporary(planesFor(result)), planesFor(result)};
    emitMove(decoder, decoder.output(operands[0], result).first, step.result.first,
             step.result.count);
  }
  return step;
}

void decodePendingCount(Decoder& decoder, const ptx::Instruction& instruction) {
  const Reg token = decoder.input(instruction.operands.at(1), ptx::Type::B64);
  const Reg to = decoder.output(instruction.operands.at(0), ptx::Type::U32).first;
  decoder.emitStep(Effect::None, [token, to](Cursor& cursor, LaneMask active) {
    cursor.require(cursor.step(), {token, 2}, active, Use::Branch);
    forEachLane(active, [&](int lane) {
      const std::uint64_t negated = cursor.registers.wide(token, lane) >> kPendingShift;
      cursor.registers.assign(to, lane, (0 - negated) & kCountMask, 1);
    });
  });
}

void decodeMbarrier(Decoder& decoder, const ptx::Instruction& instruction) {
  using enum MbarrierUpdate::Value;
  const std::string& name = instruction.modifiers.at(0);
  if (name == "pending_count") return decodePendingCount(decoder, instruction);
  if (name == "init") {
    emitWordStore(decoder, decoder.pointer(instruction.operands.at(0), inSharedSpace(instruction)),
                  decoder.constant(kLiveBarrier), 2);
    emitOnBarrier<MbarrierInit>(decoder, instruction, ptx::Type::U32);
  } else if (name == "inval") {
    emitOnBarrier<MbarrierInval>(decoder, instruction, ptx::Type::U32);
  } else if (name == "test_wait" || name == "try_wait") {
    const ptx::Type phase = instruction.has("parity") ? ptx::Type::U32 : ptx::Type::B64;
    emitOnBarrier<MbarrierWait>(decoder, instruction, phase, ptx::Type::Pred);
  } else if (name.starts_with("arrive") || name.ends_with("_tx")) {
    auto& step = emitOnBarrier<MbarrierUpdate>(decoder, instruction, ptx::Type::U32);
    step.meaning = instruction.has("expect_tx")     ? ExpectedBytes
                   : instruction.has("complete_tx") ? ArrivedBytes
                                                    : Arrivals;
    step.arrives = name.starts_with("arrive");
    step.drops = name == "arrive_drop";
    step.showsValue = !instruction.has("noComplete");
    step.reachesOthers = step.result.count == 0;
    if (name == "expect_tx") step.event = BarrierEvent::Use;
  } else {
    throw Unsupported{};
  }
}

const Family kMbarriers = {{"mbarrier", decodeMbarrier}};

}  // namespace

std::uint64_t Mbarrier::word() const {
  const auto negated = [](std::uint64_t count, std::uint64_t mask) { return (0 - count) & mask; };
  return std::uint64_t{phase} << kPhaseShift | negated(pending, kCountMask) << kPendingShift |
         negated(bytesExpected - bytesArrived, kBytesMask) << kBytesShift |
         negated(expected, kCountMask) << 1;
}

void completeBytes(Cursor& cursor, int lane, Address address, std::uint64_t bytes) {
  Mbarrier* barrier = barrierAt(cursor, lane, address);
  if (barrier == nullptr || !isUsable(cursor, lane, *barrier)) return;
  barrier->awaitsCopies = true;
  barrier->bytesArrived += static_cast<std::int64_t>(bytes);
  tell(cursor, BarrierEvent::OperationArrives, *barrier, laneBit(lane));
  settle(cursor, *barrier);
}

// Without .noinc, it first adds the arrival that it then makes.
void decodeArrivalOfCopies(Decoder& decoder, const ptx::Instruction& instruction) {
  auto& step = emitOnBarrier<MbarrierUpdate>(decoder, instruction, ptx::Type::U32);
  step.event = BarrierEvent::CopiesArrive;
  step.arrives = instruction.has("noinc");
}

}  // namespace gridstride::device
