// cp.async.bulk and cp.reduce.async.bulk: one thread has a range, or a box of a tensor, copied.
#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <vector>

#include "device/engine/steps/mbarrier_steps.h"
#include "device/engine/steps/tensor_box.h"

namespace gridstride::device {
namespace {

constexpr std::uint32_t kTileAlignment = 128, kMapAlignment = 64;

// What one thread asks for. Its runs count from `tile`, which is in shared memory.
struct BulkRequest {
  Address tile{};
  std::vector<BoxRun> runs;
  std::optional<TensorMap> map;
  Address mapAddress{};
};

class BulkCopy final : public Step {
 public:
  void run(Cursor& cursor, LaneMask active) const override {
    LaneMask sound = active;
    for (const Planes planes : inputs)
      sound &= ~cursor.require(*this, planes, active, Use::Address);
    forEachLane(sound, [&](int lane) {
      const BulkRequest request = rank == 0 ? rangeFor(cursor, lane) : boxFor(cursor, lane);
      if (blocks == kNoReg) return copy(cursor, lane, request, std::nullopt, true);
      // The source is read once, which counts as the thread's own block's copy if it has one.
      const std::uint32_t mask = cursor.registers[blocks].lane[lane] & 0xffff;
      const std::uint32_t own = mask & 1U << cursor.block.clusterRank;
      const int reader = std::countr_zero(own != 0 ? own : mask);
      forEachLane(mask, [&](int block) { copy(cursor, lane, request, block, block == reader); });
    });
  }

  std::vector<Planes> inputs;
  Pointer tile, other, barrier;  // `other` may be a tensor map
  bool intoTile = true, reduces = false;
  Reg size = kNoReg, blocks = kNoReg;
  unsigned rank = 0;
  std::array<Reg, TensorMap::kMostDimensions> corner{};

 private:
  BulkRequest rangeFor(Cursor& cursor, int lane) const {
    const std::uint32_t bytes = cursor.registers[size].lane[lane];
    if (bytes % AsyncOperation::kPieceBytes != 0) {
      reportMisuse(cursor, lane, {.kind = Misuse::Kind::BulkSize, .given = bytes});
    }
    const Address address = addressAt(cursor, other, lane);
    if (!other.shared && isShared(address)) {
      reportMisuse(
          cursor, lane,
          {Misuse::Kind::NotGlobal, {}, cursor.execution.allocationAt(cursor.block, address)},
          Outcome::IllegalAddress);
    }
    const std::uint32_t whole = bytes - bytes % AsyncOperation::kPieceBytes;
    return {addressAt(cursor, tile, lane), {{0, whole, address, whole}}};
  }

  TensorMap mapAt(Cursor& cursor, int lane, Address address) const {
    using enum Misuse::Kind;
    TensorMap map;
    const Allocation* allocation = cursor.execution.allocationAt(cursor.block, address);
    if (allocation == nullptr || allocation->freedAt() || !allocation->contains(address, 1)) {
      refuseAccess(cursor, *this, lane, allocation, address, 1, AccessKind::Read);
      throw Stop{Outcome::IllegalAddress};
    }
    const std::uint64_t offset = address - allocation->base();
    const auto refuse = [&](Misuse::Kind kind, Outcome outcome) {
      reportMisuse(cursor, lane, {kind, {}, allocation, offset, rank, map.rank}, outcome);
    };
    if (isLocal(address) || isShared(address)) refuse(MapPlace, Outcome::IllegalAddress);
    if (bitsOf(address) % kMapAlignment != 0) refuse(MapAlignment, Outcome::MisalignedAddress);
    if (allocation->contains(address, sizeof map)) {
      std::memcpy(static_cast<void*>(&map), &allocation->bytes()[offset], sizeof map);
    }
    if (!map.isValid()) refuse(NotAMap, Outcome::IllegalInstruction);
    if (map.rank != rank) refuse(MapRank, Outcome::IllegalInstruction);
    if (map.interleave != 0) throwLimit(cursor, "tensor maps with an interleaved layout");
    return map;
  }

  BulkRequest boxFor(Cursor& cursor, int lane) const {
    using enum Misuse::Kind;
    const Address mapAddress = addressAt(cursor, other, lane),
                  start = addressAt(cursor, tile, lane);
    const TensorMap map = mapAt(cursor, lane, mapAddress);
    Coordinates at{};
    for (unsigned k = 0; k < rank; ++k)
      at[k] = static_cast<std::int32_t>(cursor.registers[corner[k]].lane[lane]);
    if (bitsOf(start) % kTileAlignment != 0) {
      const Allocation* allocation = cursor.execution.allocationAt(cursor.block, start);
      const std::uint64_t offset =
          allocation != nullptr ? cursor.execution.unmapped(start) - allocation->base() : 0;
      reportMisuse(cursor, lane,
                   {TileAlignment,
                    {},
                    allocation,
                    offset,
                    static_cast<std::int64_t>(bitsOf(start) % kTileAlignment)},
                   Outcome::MisalignedAddress);
    }
    if (const std::int64_t step = AsyncOperation::kPieceBytes / map.elementBytes();
        at[0] % step != 0) {
      reportMisuse(cursor, lane, {.kind = InnerCoordinate, .given = at[0], .allowed = step},
                   Outcome::IllegalInstruction);
    }
    if (const std::int32_t least = std::ranges::min(at); !intoTile && least < 0) {
      reportMisuse(cursor, lane, {.kind = NegativeStore, .given = least},
                   Outcome::IllegalInstruction);
    }
    return {start, runsOfBox(map, at, bitsOf(start)), map, mapAddress};
  }

  // A card stores whole pieces, even past the end of a row. Past the allocation's end, where only
  // padding lies, that is no mistake of the thread's.
  static std::uint32_t storedBytesOf(Cursor& cursor, const BoxRun& run) {
    const std::uint32_t excess = (0U - run.inside) % AsyncOperation::kPieceBytes;
    if (excess == 0) return run.inside;
    const Allocation* allocation = cursor.execution.allocationAt(cursor.block, run.tensor);
    const bool fits =
        allocation != nullptr && allocation->contains(run.tensor, run.inside + excess);
    return run.inside + (fits ? excess : 0);
  }

  // `block` is one of a multicast's, which has the tile and the barrier at the same places.
  void copy(Cursor& cursor, int lane, const BulkRequest& request, std::optional<unsigned> block,
            bool announcesSource) const {
    const auto inBlock = [&](Address address) {
      return block ? kSharedBegin + SharedLayout::inBlock(bitsOf(address), *block) : address;
    };
    const bool signals = barrier.base != kNoReg;
    const AccessKind writing = reduces ? AccessKind::Atomic : AccessKind::Write;
    AsyncOperation operation(cursor, *this, signals ? Queue::None : Queue::Bulk, lane);
    operation.keepQuiet(!announcesSource);
    if (request.map) operation.reach(request.mapAddress, sizeof(TensorMap), AccessKind::Read);
    std::vector<std::pair<Reach, Reach>> sides;  // in the tile, and on the other side
    sides.reserve(request.runs.size());
    for (const BoxRun& run : request.runs) {
      sides.emplace_back().second =
          intoTile ? operation.reach(run.tensor, run.inside, AccessKind::Read)
                   : operation.reach(run.tensor, storedBytesOf(cursor, run), writing);
    }
    operation.keepQuiet(false);
    std::uint64_t bytes = 0;
    for (std::size_t k = 0; k < sides.size(); ++k) {
      const BoxRun& run = request.runs[k];
      const Address address = inBlock(request.tile) + run.tile;
      sides[k].first = operation.reach(address, run.bytes, intoTile ? writing : AccessKind::Read);
      bytes += run.bytes;
    }
    operation.finish();
    transfer(cursor, lane, operation, request, sides);
    if (signals) completeBytes(cursor, lane, inBlock(addressAt(cursor, barrier, lane)), bytes);
  }

  void transfer(Cursor& cursor, int lane, const AsyncOperation& operation,
                const BulkRequest& request,
                const std::vector<std::pair<Reach, Reach>>& sides) const {
    BulkReduction reduction;
    if (reduces) {
      reduction = reductionOf(*instruction, request.map);
      if (reduction.combine == nullptr) {
        reportMisuse(cursor, lane, {Misuse::Kind::ReductionType}, Outcome::IllegalInstruction);
      }
    }
    for (std::size_t k = 0; k < sides.size(); ++k) {
      const Reach& to = intoTile ? sides[k].first : sides[k].second;
      const Reach& from = intoTile ? sides[k].second : sides[k].first;
      reduces ? operation.reduce(to, from, reduction) : operation.move(to, from);
      if (intoTile && request.map && to.bytes != 0) {
        finishLoadedRun(*request.map, {to.data(), to.bytes}, request.runs[k].inside);
      }
    }
  }
};

// The second of its two state spaces is the source's.
bool readsSharedMemory(const ptx::Instruction& instruction) {
  const auto source = std::ranges::find_if(
      instruction.modifiers.rbegin(), instruction.modifiers.rend(),
      [](const std::string& name) { return name == "global" || name.starts_with("shared"); });
  return source != instruction.modifiers.rend() && *source != "global";
}

// [map, {x, y}]
void decodeBox(Decoder& decoder, const ptx::Operand& operand, BulkCopy& step) {
  ptx::Operand map = operand.elements.at(0);
  map.kind = ptx::Operand::Kind::Address;
  step.other = decoder.pointer(map, false);
  for (const ptx::Operand& coordinate : elementsOf(operand.elements.at(1))) {
    step.corner.at(step.rank) = decoder.input(coordinate, ptx::Type::S32);
    step.inputs.push_back({step.corner[step.rank++], 1});
  }
}

}  // namespace

void decodeBulkCopy(Decoder& decoder, const ptx::Instruction& instruction) {
  if (instruction.has("prefetch")) return;
  if (std::ranges::any_of(instruction.modifiers, [](const std::string& name) {
        return name.starts_with("im2col") || name.starts_with("tile::") || name == "cp_mask";
      })) {
    throw Unsupported{};
  }
  const std::vector<ptx::Operand>& operands = instruction.operands;
  BulkCopy step;
  step.reduces = instruction.has("reduce");
  step.intoTile = !instruction.has("bulk_group");
  step.tile = decoder.pointer(operands.at(step.intoTile ? 0 : 1), true);
  const ptx::Operand& other = operands.at(step.intoTile ? 1 : 0);
  std::size_t next = 2;
  if (instruction.has("tensor")) {
    decodeBox(decoder, other, step);
  } else {
    step.other = decoder.pointer(other, step.intoTile && readsSharedMemory(instruction));
    step.size = decoder.input(operands.at(next++), ptx::Type::U32);
    step.inputs.push_back({step.size, 1});
  }
  step.inputs.insert(step.inputs.end(), {planesOf(step.tile), planesOf(step.other)});
  if (step.intoTile) {
    step.barrier = decoder.pointer(operands.at(next++), true);
    step.inputs.push_back(planesOf(step.barrier));
  }
  if (instruction.has("multicast::cluster"))
    step.blocks = decoder.input(operands.at(next), ptx::Type::B16);
  decoder.emit<BulkCopy>(step);
}

}  // namespace gridstride::device
