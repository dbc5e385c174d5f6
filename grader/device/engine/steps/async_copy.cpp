// cp.async: each thread copies 4, 8 or 16 bytes from global to shared memory. It runs as a load and
// a store, whose bytes the observers keep in flight.
#include <algorithm>
#include <cstring>
#include <memory>

#include "device/engine/steps/mbarrier_steps.h"

namespace gridstride::device {
namespace {

// One of a copy's two accesses. `size` has the bytes that each lane moves in it.
class CopyHalf final : public Step {
 public:
  CopyHalf(AccessKind kind, const Pointer& pointer, Planes words, Reg size)
      : access_(makeWordAccess(kind, pointer, words)),
        pointer_(pointer),
        words_(words),
        size_(size) {
    effect = access_->effect;
  }

  // Once this step has its line.
  void prepare() {
    access_->site = site;
    access_->instruction = instruction;
    access_->library = library;
    access_->terms = {.instruction = instruction, .flight = &flight_};
  }

  void run(Cursor& cursor, LaneMask active) const override {
    cursor.require(*this, {size_, 1}, active, Use::Branch);
    LaneMask whole = 0, some = 0;
    const Plane& sizes = cursor.registers[size_];
    for (int lane = 0; lane < kWarpSize; ++lane) {
      whole |= sizes.lane[lane] == 4 * words_.count ? kLaneBits[lane] : 0;
      some |= sizes.lane[lane] != 0 ? kLaneBits[lane] : 0;
    }
    whole &= active;
    some &= active;
    flight_.number = ++cursor.execution.flights;
    if (access_->kind() == AccessKind::Read && some != 0)
      requireGlobal(cursor, std::countr_zero(some));
    if (whole != 0) access_->run(cursor, whole);
    if (access_->kind() != AccessKind::Read || whole == active) return;
    for (unsigned k = 0; k < words_.count; ++k) {
      cursor.registers.fill(words_.first + k, 0, active & ~whole);
    }
    some &= ~whole & ~cursor.require(*this, planesOf(pointer_), some & ~whole, Use::Address);
    forEachLane(some, [&](int lane) {
      loadPart(cursor, lane, (whole | (some & (laneBit(lane) - 1))) != 0);
    });
  }

 private:
  void requireGlobal(Cursor& cursor, int lane) const {
    const Address address = addressAt(cursor, pointer_, lane);
    if (!isShared(address) && !isLocal(address)) return;
    reportMisuse(
        cursor, lane,
        {Misuse::Kind::NotGlobal, {}, cursor.execution.allocationAt(cursor.block, address)},
        Outcome::IllegalAddress);
  }

  // The last bytes of an array, which zeros follow.
  void loadPart(Cursor& cursor, int lane, bool continued) const {
    const std::uint32_t given = cursor.registers[size_].lane[lane], whole = 4 * words_.count;
    if (given > whole) {
      reportMisuse(cursor, lane,
                   {.kind = Misuse::Kind::SourceSize, .given = given, .allowed = whole});
    }
    AsyncOperation operation(cursor, *this, Queue::Copy, lane);
    if (continued) operation.continueRequest();
    const Reach from = operation.reach(addressAt(cursor, pointer_, lane), std::min(given, whole),
                                       AccessKind::Read, whole);
    operation.finish();
    for (std::uint64_t at = 0; at < from.bytes; at += 4) {
      const unsigned size = std::min<std::uint64_t>(4, from.bytes - at);
      const Reg word = words_.first + at / 4;
      std::memcpy(&cursor.registers[word].lane[lane], from.data() + at, size);
      const std::uint32_t bits =
          ~Storage(*from.allocation).definedBits(from.offset + at, size) & ~0U >> (32 - 8 * size);
      if (bits != 0)
        cursor.registers.setUndefined(word, lane, {bits, operation.originAt(from, at)});
    }
  }

  std::unique_ptr<MemoryStep> access_;
  Pointer pointer_;
  Planes words_;
  Reg size_;
  mutable Flight flight_{.queue = Queue::Copy};
};

void emitCopyHalf(Decoder& decoder, AccessKind kind, const Pointer& pointer, Planes words,
                  Reg size) {
  decoder.emit<CopyHalf>(kind, pointer, words, size).prepare();
  meaning::Transfer transfer{kind, pointer, 4 * words.count};
  for (unsigned k = 0; k < words.count; ++k) {
    (kind == AccessKind::Read ? transfer.loaded : transfer.stored).push_back(words.first + k);
  }
  transfer.copied = size;
  decoder.describe(std::move(transfer));
}

bool isPredicate(const Decoder& decoder, const ptx::Operand& operand) {
  const std::vector<ptx::Variable>& variables = decoder.function().variables;
  const auto found = std::ranges::find(variables, operand.name, &ptx::Variable::name);
  return found != variables.end() && found->type == ptx::Type::Pred;
}

// A guard becomes a size of 0, which a quick run can follow.
void decodeThreadsCopy(Decoder& decoder, const ptx::Instruction& instruction) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  const std::int64_t bytes = operands.at(2).value;
  if (bytes != 4 && bytes != 8 && bytes != 16) throw Unsupported{};
  const Reg none = decoder.constant(0), all = decoder.constant(bytes);
  const Reg guard = decoder.takeGuard();
  Reg read = all, written = all;
  if (operands.size() > (instruction.has("L2::cache_hint") ? 4U : 3U)) {
    read = isPredicate(decoder, operands[3])
               ? emitChoice(decoder, decoder.input(operands[3], ptx::Type::Pred), none, all)
               : decoder.input(operands[3], ptx::Type::U32);
  }
  if (guard != kNoReg) {
    read = emitChoice(decoder, guard, read, none);
    written = emitChoice(decoder, guard, all, none);
  }
  const Planes words{decoder.temporary(bytes / 4), static_cast<std::uint32_t>(bytes / 4)};
  emitCopyHalf(decoder, AccessKind::Read, decoder.pointer(operands[1], false), words, read);
  emitCopyHalf(decoder, AccessKind::Write, decoder.pointer(operands[0], true), words, written);
}

void emitCommit(Decoder& decoder, Queue queue) {
  decoder.emitStep(Effect::Other, [queue](Cursor& cursor, LaneMask active) {
    commitGroup(cursor, active, queue);
  });
  if (queue == Queue::Copy) decoder.describe(meaning::CommitCopies{});
}

void emitAwait(Decoder& decoder, Queue queue, unsigned newest, bool readsOnly) {
  decoder.emitStep(Effect::Other, [=](Cursor& cursor, LaneMask active) {
    awaitGroups(cursor, active, queue, newest, readsOnly);
  });
  if (queue == Queue::Copy) decoder.describe(meaning::AwaitCopies{newest});
}

void decodeCopy(Decoder& decoder, const ptx::Instruction& instruction) {
  const Queue queue = instruction.has("bulk") ? Queue::Bulk : Queue::Copy;
  if (instruction.has("commit_group")) return emitCommit(decoder, queue);
  if (instruction.has("wait_group")) {
    return emitAwait(decoder, queue, instruction.operands.at(0).value, instruction.has("read"));
  }
  if (instruction.has("wait_all")) {
    emitCommit(decoder, queue);
    return emitAwait(decoder, queue, 0, false);
  }
  if (queue == Queue::Bulk) return decodeBulkCopy(decoder, instruction);
  if (instruction.has("mbarrier")) return decodeArrivalOfCopies(decoder, instruction);
  decodeThreadsCopy(decoder, instruction);
}

const Family kAsyncCopies = {{"cp", decodeCopy}};

}  // namespace

// Of the other proxies, a kernel can see no difference here.
void decodeProxyFence(Decoder& decoder, const ptx::Instruction& instruction) {
  const bool forShared =
      (instruction.has("async") && !instruction.has("global")) || instruction.has("async::generic");
  decoder.emitStep(Effect::Other, [forShared](Cursor& cursor, LaneMask) {
    if (forShared) cursor.execution.notify(&Observer::onProxyFence, cursor.warp.id);
  });
  decoder.describe(meaning::Nothing{});
}

}  // namespace gridstride::device
