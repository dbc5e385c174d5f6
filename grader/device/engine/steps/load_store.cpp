#include <cstring>
#include <memory>

#include "device/engine/steps/memory_step.h"

namespace gridstride::device {
namespace {

// The planes that an access moves, each to or from one Piece of memory: a word, or less.
struct Pieces {
  std::array<Reg, 8> planes{};
  unsigned count = 0;

  void add(Reg first, ptx::Type type) {
    for (unsigned k = 0; k < planesFor(type); ++k) planes.at(count++) = first + k;
  }
};

Pieces piecesOf(Planes words) {
  Pieces pieces;
  for (unsigned k = 0; k < words.count; ++k) pieces.add(words.first + k, ptx::Type::B32);
  return pieces;
}

template <class Piece>
Plane gather(const std::byte* bytes, const MemoryRequest& request, bool dense) {
  Plane plane;
  if (dense) {
    std::array<Piece, kWarpSize> pieces;
    std::memcpy(pieces.data(), bytes + request.positions[0], sizeof pieces);
    std::copy(pieces.begin(), pieces.end(), plane.lane.begin());
    return plane;
  }
  for (int lane = 0; lane < kWarpSize; ++lane) {
    Piece piece;
    std::memcpy(&piece, bytes + request.positions[lane], sizeof piece);
    plane.lane[lane] = piece;
  }
  return plane;
}

// Where lanes store to one place, the highest lane's value stays.
template <class Piece>
void scatter(std::byte* bytes, const MemoryRequest& request, bool dense, const Plane& plane) {
  if (dense) {
    std::array<Piece, kWarpSize> pieces;
    std::copy(plane.lane.begin(), plane.lane.end(), pieces.begin());
    std::memcpy(bytes + request.positions[0], pieces.data(), sizeof pieces);
    return;
  }
  forEachLane(request.lanes, [&](int lane) {
    const auto piece = static_cast<Piece>(plane.lane[lane]);
    std::memcpy(bytes + request.positions[lane], &piece, sizeof piece);
  });
}

template <class Piece>
class Load final : public MemoryStep {
 public:
  Load(const Pointer& pointer, Ordering ordering, const Pieces& to)
      : MemoryStep(pointer, to.count * sizeof(Piece), AccessKind::Read, ordering), to_(to) {}

  void run(Cursor& cursor, LaneMask active) const override {
    const LaneMask refused = access(cursor, active, nullptr, [&](const MemoryRequest& request) {
      const Storage storage(*request.allocation);
      const bool dense = request.consecutive && to_.count == 1;
      const bool defined = isDefined(storage, request);
      for (unsigned k = 0; k < to_.count; ++k) {
        const unsigned skip = k * sizeof(Piece);
        cursor.registers.assign(to_.planes[k], gather<Piece>(storage.data() + skip, request, dense),
                                request.lanes);
        if (!defined) loadUndefined(cursor, request, k);
      }
    });
    for (unsigned k = 0; refused != 0 && k < to_.count; ++k) {
      cursor.registers.assign(to_.planes[k], broadcast(0), refused);
    }
  }

 private:
  static constexpr std::uint32_t kAllBits = static_cast<Piece>(~0U);

  bool isDefined(const Storage& storage, const MemoryRequest& request) const {
    if (request.consecutive) return storage.isDefined(request.positions[0], kWarpSize * bytes());
    return storage.areSurelyDefined(request.positions, bytes());
  }

  void loadUndefined(Cursor& cursor, const MemoryRequest& request, unsigned piece) const {
    const Storage storage(*request.allocation);
    forEachLane(request.lanes, [&](int lane) {
      const std::uint64_t first = request.positions[lane] + piece * sizeof(Piece);
      const std::uint32_t bits = storage.definedBits(first, sizeof(Piece)) ^ kAllBits;
      if (bits == 0) return;
      const std::uint64_t position = first + std::countr_zero(bits) / 8;
      // CUB runs the student's operator on its own unset variables, and then drops the result.
      if (library && request.allocation->kind() == MemoryKind::Local &&
          storage.originAt(position) == nullptr &&
          !BuildPolicy::takesFragments(*cursor.frame.routine.function)) {
        return;
      }
      cursor.registers.setUndefined(to_.planes[piece], lane,
                                    {bits, originOfLoad(cursor, request, lane, position)});
    });
  }

  Pieces to_;
};

template <class Piece>
class Store final : public MemoryStep {
 public:
  Store(const Pointer& pointer, Ordering ordering, const Pieces& from)
      : MemoryStep(pointer, from.count * sizeof(Piece), AccessKind::Write, ordering), from_(from) {}

  void run(Cursor& cursor, LaneMask active) const override {
    std::array<const Plane*, 8> words;
    std::array<Plane, 4> packed;
    for (unsigned k = 0; k < from_.count; ++k) words[k] = &cursor.registers[from_.planes[k]];
    if (sizeof(Piece) < 4 && from_.count > 1) pack(words, packed);

    access(cursor, active, words.data(), [&](const MemoryRequest& request) {
      const Storage storage(*request.allocation);
      const bool dense = request.consecutive && from_.count == 1;
      if (request.consecutive) {
        storage.define(request.positions[0], kWarpSize * bytes());
      } else if (request.lanes == kAllLanes) {
        storage.define(request.positions, bytes());
      } else if (!storage.allDefined()) {
        forEachLane(request.lanes,
                    [&](int lane) { storage.define(request.positions[lane], bytes()); });
      }
      for (unsigned k = 0; k < from_.count; ++k) {
        const unsigned skip = k * sizeof(Piece);
        scatter<Piece>(storage.data() + skip, request, dense, cursor.registers[from_.planes[k]]);
        const LaneMask undefined = cursor.registers.undefinedLanes(from_.planes[k]) & request.lanes;
        if (undefined != 0) storeUndefined(cursor, request, k, undefined);
      }
    });
  }

 private:
  // Observers are shown whole words.
  void pack(std::array<const Plane*, 8>& words, std::array<Plane, 4>& packed) const {
    packed = {};
    for (unsigned k = 0; k < from_.count; ++k) {
      const unsigned at = k * sizeof(Piece);
      for (int lane = 0; lane < kWarpSize; ++lane) {
        const std::uint32_t piece = static_cast<Piece>(words[k]->lane[lane]);
        packed[at / 4].lane[lane] |= piece << at % 4 * 8;
      }
    }
    for (unsigned k = 0; k < packed.size(); ++k) words[k] = &packed[k];
  }

  // Undefined bytes may be copied anywhere. What was computed from them may wait in shared or local
  // memory, where it may yet prove dead, but in global memory it is a result.
  void storeUndefined(Cursor& cursor, const MemoryRequest& request, unsigned piece,
                      LaneMask undefined) const {
    const bool result = isGlobal(request.allocation->kind());
    forEachLane(undefined, [&](int lane) {
      const UndefinedBits shadow = cursor.undefinedBits(*this, from_.planes[piece], lane);
      const std::uint32_t bits = static_cast<Piece>(shadow.bits);
      if (bits == 0) return;
      if (result && shadow.origin.computed) {
        cursor.use(*this, shadow.origin, Use::Result);
      } else {
        Storage(*request.allocation)
            .markUndefined(request.positions[lane] + piece * sizeof(Piece), bits, shadow.origin);
      }
    });
  }

  Pieces from_;
};

// Refuses, as one access, the two words that follow if they are not aligned as one.
class AlignedPair final : public MemoryStep {
 public:
  AlignedPair(const Pointer& pointer, AccessKind kind)
      : MemoryStep(pointer, 8, kind, Ordering::Plain), low_(pointer.base) {}

  void run(Cursor& cursor, LaneMask active) const override {
    LaneMask odd = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      odd |= cursor.registers[low_].lane[lane] % 8 != 0 ? kLaneBits[lane] : 0;
    }
    if ((odd & active) != 0) access(cursor, odd & active, nullptr, [](const MemoryRequest&) {});
  }

 private:
  Reg low_;
};

void emitPairCheck(Decoder& decoder, const ptx::Instruction& instruction, AccessKind kind) {
  const auto address = decoder.policy().splitVectorAt(decoder.function(), instruction);
  if (address && decoder.planesOf(address->name)) {
    const Pointer pointer = decoder.pointer(*address, false);
    decoder.emit<AlignedPair>(pointer, kind);
    decoder.describe(meaning::Aligned{pointer.base});
  }
}

// A kernel's argument, which is the same for every thread.
void emitArgumentLoad(Decoder& decoder, Reg to, std::span<const std::byte> bytes) {
  decoder.emitStep(Effect::None, [to, bytes](Cursor& cursor, LaneMask active) {
    std::uint32_t word = 0;
    if (bytes.size() < 4) {
      std::memcpy(&word, bytes.data(), bytes.size());
      return cursor.registers.fill(to, word, active);
    }
    for (std::size_t at = 0; at < bytes.size(); at += 4) {
      std::memcpy(&word, &bytes[at], 4);
      cursor.registers.fill(to + at / 4, word, active);
    }
  });
  decoder.describe(meaning::Argument{to, bytes});
}

template <template <class> class Kind>
MemoryStep& emitAccess(Decoder& decoder, ptx::Type type, const Pointer& pointer, Ordering ordering,
                       const Pieces& pieces) {
  if (!std::has_single_bit(pieces.count)) throw Unsupported{};
  const unsigned piece = std::min(4U, ptx::sizeOf(type));
  MemoryStep* step = nullptr;
  switch (piece) {
    case 1: step = &decoder.emit<Kind<std::uint8_t>>(pointer, ordering, pieces); break;
    case 2: step = &decoder.emit<Kind<std::uint16_t>>(pointer, ordering, pieces); break;
    default: step = &decoder.emit<Kind<std::uint32_t>>(pointer, ordering, pieces);
  }
  meaning::Transfer transfer{step->kind(), pointer, piece * pieces.count};
  (step->kind() == AccessKind::Read ? transfer.loaded : transfer.stored)
      .assign(pieces.planes.begin(), pieces.planes.begin() + pieces.count);
  if (ordering <= Ordering::Plain) decoder.describe(std::move(transfer));
  return *step;
}

bool inParameterSpace(const ptx::Instruction& instruction) {
  return instruction.has("param") || instruction.has("param::entry") ||
         instruction.has("param::func");
}

// False unless the load names a parameter, which then needs no address.
bool loadParameter(Decoder& decoder, const ptx::Operand& address, ptx::Type type,
                   const std::vector<Planes>& targets) {
  const Allocation* argument = decoder.argument(address.name);
  const auto variable = decoder.parameterVariable(address.name);
  if (argument == nullptr && !variable) return false;
  const unsigned bytes = ptx::sizeOf(type);
  std::uint64_t offset = address.value;
  if (argument != nullptr &&
      !argument->contains(argument->base() + offset, targets.size() * bytes)) {
    return false;
  }
  for (const Planes& target : targets) {
    if (variable) {
      emitExtract(decoder, target.first, *variable, offset, type);
    } else {
      emitArgumentLoad(decoder, target.first, argument->bytes().subspan(offset, bytes));
    }
    offset += bytes;
  }
  return true;
}

Intent intentOf(Decoder& decoder, const ptx::Instruction& load) {
  if (load.has("volatile")) {
    if (decoder.flow().endsItsLoop(load)) return Intent::Wait;
    return decoder.flow().usesOf(load).escapes ? Intent::Unknown : Intent::Test;
  }
  if (inPrivateSpace(load) || !ownVariableOf(load).empty()) return Intent::Unknown;
  const bool mayServe = decoder.program().calls().deedsOf(decoder.function()).atomic;
  // __ldcg is how a word that atomics change is read afresh. -G hides what becomes of its value.
  if (!mayServe && load.has("cg") && decoder.inLibrary() && !decoder.function().kernel)
    return Intent::Test;
  if (!mayServe && decoder.program().feedsCompareAndSwap(decoder.function())) return Intent::Test;
  return mayServe && decoder.flow().onlyServesAnAtomic(load) ? Intent::Test : Intent::Unknown;
}

void decodeLoad(Decoder& decoder, const ptx::Instruction& instruction) {
  const ptx::Type type = typeOf(instruction);
  const ptx::Operand& address = instruction.operands.at(1);
  emitPairCheck(decoder, instruction, AccessKind::Read);
  std::vector<Planes> targets;
  Pieces pieces;
  for (const ptx::Operand& element : elementsOf(instruction.operands.at(0))) {
    pieces.add(targets.emplace_back(decoder.output(element, type)).first, type);
  }
  if (!inParameterSpace(instruction) || !loadParameter(decoder, address, type, targets)) {
    const Pointer pointer = decoder.pointer(address, inSharedSpace(instruction));
    const bool speculative = pointer.shared && pointer.base == decoder.constant(0) &&
                             decoder.policy().mayBeHoisted(decoder.function(), instruction);
    emitAccess<Load>(decoder, type, pointer,
                     orderingOf(instruction, speculative ? Ordering::Speculative : Ordering::Plain),
                     pieces)
        .terms = termsOf(instruction, intentOf(decoder, instruction));
  }
  for (const Planes& target : targets) emitWidening(decoder, target, type);
}

// A half is passed in part of a word. Were the rest left undefined, every call with one would take
// the slow way through the engine, and end a quick run.
void emitPassing(Decoder& decoder, Planes variable, std::uint64_t offset, Reg value,
                 ptx::Type type) {
  const Reg plane = variable.first + offset / 4;
  if (offset / 4 < variable.count && decoder.isFirstStoreTo(plane) && ptx::sizeOf(type) < 4 &&
      offset % 4 == 0) {
    return emitExtract(decoder, plane, {value, 1}, 0, type);
  }
  emitInsert(decoder, variable, offset, value, type);
}

void decodeStore(Decoder& decoder, const ptx::Instruction& instruction) {
  if (instruction.has("async")) return decodeAsyncStore(decoder, instruction);
  if (instruction.has("bulk")) throw Unsupported{};
  const ptx::Type type = typeOf(instruction);
  const ptx::Operand& address = instruction.operands.at(0);
  emitPairCheck(decoder, instruction, AccessKind::Write);
  const auto variable =
      inParameterSpace(instruction) ? decoder.parameterVariable(address.name) : std::nullopt;
  std::uint64_t offset = address.value;
  Pieces pieces;
  for (const ptx::Operand& element : elementsOf(instruction.operands.at(1))) {
    const Reg value = decoder.input(element, type);
    pieces.add(value, type);
    if (variable) emitPassing(decoder, *variable, offset, value, type);
    offset += ptx::sizeOf(type);
  }
  if (variable) return;
  emitAccess<Store>(decoder, type, decoder.pointer(address, inSharedSpace(instruction)),
                    orderingOf(instruction, Ordering::Plain), pieces)
      .terms = termsOf(instruction);
  if (inPrivateSpace(instruction)) decoder.routine().steps.back()->effect = Effect::None;
}

const Family kLoadsAndStores = {{"ld", decodeLoad}, {"ldu", decodeLoad}, {"st", decodeStore}};

}  // namespace

void emitWordStore(Decoder& decoder, const Pointer& address, Reg value, unsigned words) {
  emitAccess<Store>(decoder, ptx::Type::B32, address, Ordering::Plain, piecesOf({value, words}));
}

std::unique_ptr<MemoryStep> makeWordAccess(AccessKind kind, const Pointer& pointer, Planes words) {
  if (kind == AccessKind::Read) {
    return std::make_unique<Load<std::uint32_t>>(pointer, Ordering::Plain, piecesOf(words));
  }
  return std::make_unique<Store<std::uint32_t>>(pointer, Ordering::Plain, piecesOf(words));
}

void emitTransfer(Decoder& decoder, AccessKind kind, const Pointer& address, ptx::Type piece,
                  std::span<const Reg> planes) {
  Pieces pieces;
  for (const Reg plane : planes) pieces.add(plane, piece);
  (kind == AccessKind::Read ? emitAccess<Load> : emitAccess<Store>)(decoder, piece, address,
                                                                    Ordering::Plain, pieces);
}

}  // namespace gridstride::device
