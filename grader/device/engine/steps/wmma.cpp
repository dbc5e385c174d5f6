// wmma.load and wmma.store. Each becomes the ordinary accesses that ptxas makes of it, so it is
// checked, counted and pictured as those are.
#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <span>
#include <vector>

#include "device/engine/steps/memory_step.h"
#include "device/engine/steps/mma.h"

namespace gridstride::device {
namespace {

// A fragment's matrix, as it lies in memory. A row here is a column of a column-major matrix.
struct StoredTile {
  explicit StoredTile(const ptx::Instruction& instruction);

  unsigned lineBytes() const { return 4 * own * width / 8; }  // of a block
  unsigned planesOfABlock() const { return own * width / 32; }
  unsigned rows() const { return across ? 4 * own * blocks.along : 8 * blocks.down; }
  unsigned rowBytes() const { return across ? blocks.down * width : lineBytes() * blocks.along; }
  // Halves that lie across are moved as if they did not, and transposed in registers.
  bool byElements() const { return across && width != 16; }
  unsigned bytesOfALane() const { return (byElements() ? width : own * width) / 8; }
  // In shared memory, it is loaded by ldmatrix.
  bool suitsLdmatrix() const { return isFactor && width <= 16 && !byElements(); }

  ops::Blocks blocks;
  unsigned width = 0;   // of an element, in bits
  unsigned own = 0;     // how many a lane has in each block
  bool across = false;  // a block's lines cross the rows
  bool isFactor = false;
};

StoredTile::StoredTile(const ptx::Instruction& instruction) {
  const MatrixForm form(instruction);
  const bool isA = instruction.has("a"), isB = instruction.has("b"), wide = form.n > form.m;
  const ops::Element element = form.elements.at(0);
  isFactor = isA || isB;
  width = widthOf(element);
  own = isFactor ? ops::elementsOfALane(element) : 2;
  // The card makes m8n32 as the transpose of m32n8.
  const bool linesAreRows = isFactor ? isA : !wide;
  const unsigned length = isFactor ? form.k : std::min(form.m, form.n);
  blocks = {(linesAreRows ? form.m : form.n) / 8, length / (4 * own), !isFactor || isA != wide};
  across = form.byRows.at(0) != linesAreRows;
  if (blocks.count() == 0 || own * width < 32 || (across && width < 8)) throw Unsupported{};
}

// Powers of two that a tile's address and its stride must be multiples of.
struct TileAlignment {
  std::uint16_t bytes = 1, elements = 1;
};

// Of the address's two planes and the stride: whether the tile keeps every rule.
void isSoundTile(const Plane* const* in, Plane* out, LaneMask /*active*/, std::uint32_t flags) {
  const auto promised = std::bit_cast<TileAlignment>(flags);
  std::uint32_t faults = (in[0]->lane[0] & (promised.bytes - 1U)) | in[1]->lane[0] >> 16 |
                         (in[2]->lane[0] & (promised.elements - 1U));
  for (int k = 0; k < 3; ++k) {
    for (const std::uint32_t word : in[k]->lane) faults |= word ^ in[k]->lane[0];
  }
  const bool local = isLocal(Address{std::uint64_t{in[1]->lane[0]} << 32});
  out->lane.fill(faults == 0 && !local ? ~0U : 0U);
}

class TileCheck final : public Step {
 public:
  TileCheck(const StoredTile& tile, const std::array<Reg, 3>& inputs)
      : tile_(tile), inputs_(inputs) {}

  // The guide asks for 32 and 16 bytes. NVIDIA's samples step from one narrower tile to the next.
  TileAlignment promised() const {
    return {static_cast<std::uint16_t>(std::min(32U, tile_.rowBytes())),
            static_cast<std::uint16_t>(std::min(16U, tile_.rowBytes()) * 8 / tile_.width)};
  }

  void run(Cursor& cursor, LaneMask active) const override {
    std::array<const Plane*, 3> in{};
    for (std::size_t k = 0; k < in.size(); ++k) {
      active &= ~cursor.require(*this, {inputs_[k], 1}, active, Use::Address);
      in[k] = &cursor.registers[inputs_[k]];
    }
    Plane sound;
    isSoundTile(in.data(), &sound, active, std::bit_cast<std::uint32_t>(promised()));
    if (active != kAllLanes || sound.lane[0] != 0) return;

    const LaneMask unlike =
        lanesUnlikeFirst(*in[0]) | lanesUnlikeFirst(*in[1]) | lanesUnlikeFirst(*in[2]);
    if (unlike != 0) {
      return reportTensorMistake(cursor, *this, std::countr_zero(unlike),
                                 {.kind = TensorMistake::Kind::DifferentTiles});
    }
    explain(cursor, Address{in[0]->lane[0] | std::uint64_t{in[1]->lane[0]} << 32}, in[2]->lane[0]);
  }

 private:
  // The card needs only that each of its accesses is aligned. Where it can, it rounds the stride
  // down to make them so, and reads the wrong elements.
  void explain(Cursor& cursor, Address address, std::uint32_t stride) const {
    using enum TensorMistake::Kind;
    if (isLocal(address)) {
      reportTensorMistake(cursor, *this, 0, {.kind = WrongSpace, .address = address});
      throw Stop{Outcome::IllegalAddress};
    }
    const bool byLdmatrix = isShared(address) && tile_.suitsLdmatrix();
    const unsigned needed = byLdmatrix ? 16 : tile_.bytesOfALane();
    const bool badAddress = bitsOf(address) % needed != 0,
               badStride = stride * tile_.width % (8 * needed) != 0;
    const TileAlignment rule = promised();
    if (badStride || (stride % rule.elements != 0 && !badAddress)) {
      reportTensorMistake(cursor, *this, 0,
                          {.kind = TileStride,
                           .value = stride,
                           .multiple = rule.elements,
                           .address = address,
                           .tolerated = !badStride});
    } else if (bitsOf(address) % rule.bytes != 0) {
      reportTensorMistake(cursor, *this, 0,
                          {.kind = TileAddress,
                           .multiple = rule.bytes,
                           .address = address,
                           .tolerated = !badAddress});
    }
    if (badAddress || (badStride && byLdmatrix)) throw Stop{Outcome::MisalignedAddress};
  }

  StoredTile tile_;
  std::array<Reg, 3> inputs_;
};

// Emits the accesses of one instruction.
class TileMover {
 public:
  TileMover(Decoder& decoder, const StoredTile& tile, AccessKind kind, const Pointer& corner,
            Reg stride, const std::vector<Reg>& planes)
      : decoder_(decoder), tile_(tile), kind_(kind), corner_(corner), planes_(planes) {
    const Planes lane{decoder.temporary(1), 1};
    emitSpecialRegister(decoder, "%laneid", lane);
    lane_ = lane.first;
    const int shift = std::countr_zero(tile.width) - 3;
    pitch_ = apply(shift < 0 ? "shr" : "shl", stride, shift < 0 ? -shift : shift);
    pitch_ = apply("and", pitch_, 0 - tile.bytesOfALane());
  }

  void emit() {
    if (corner_.shared && tile_.suitsLdmatrix()) return loadByLdmatrix();
    const Reg line = apply("shr", lane_, 2), quarter = apply("and", lane_, 3);
    if (tile_.byElements()) {
      locateRows(apply("shl", quarter, std::countr_zero(tile_.own)),
                 apply("shl", line, std::countr_zero(tile_.bytesOfALane())));
    } else {
      locateRows(line, apply("shl", quarter, std::countr_zero(tile_.bytesOfALane())));
    }
    for (unsigned j = 0; j < tile_.blocks.along; ++j) {
      for (unsigned i = 0; i < tile_.blocks.down; ++i) {
        tile_.byElements() ? moveElements(i, j) : moveBlock(i, j);
      }
    }
  }

 private:
  Reg apply(const char* opcode, Reg value, std::uint32_t constant) {
    return emitOperation(decoder_, opcode, {"b32"}, {value, decoder_.constant(constant)});
  }

  void locateRows(Reg row, Reg byte) {
    laneOffset_ = emitOperation(decoder_, "mad", {"lo", "u32"}, {row, pitch_, byte});
  }

  // Each lane's address, in the part of the tile that starts at that row and byte.
  Pointer at(unsigned row, unsigned byte) {
    const auto [known, added] = rows_.try_emplace(row);
    if (added) {
      Reg offset = emitOperation(decoder_, "mad", {"lo", "u32"},
                                 {pitch_, decoder_.constant(row), laneOffset_});
      if (!corner_.shared) offset = emitOperation(decoder_, "cvt", {"u64", "u32"}, {offset});
      known->second =
          emitOperation(decoder_, "add", {corner_.shared ? "u32" : "u64"}, {corner_.base, offset});
    }
    return {known->second, byte, corner_.shared};
  }

  std::span<const Reg> planesOf(unsigned i, unsigned j) const {
    const unsigned count = tile_.planesOfABlock();
    return std::span(planes_).subspan(tile_.blocks.indexOf(i, j) * count, count);
  }

  // Up to two blocks each way at a time.
  void loadByLdmatrix() {
    const unsigned rows = std::min(16U, tile_.rows()), bytes = std::min(32U, tile_.rowBytes());
    locateRows(apply("and", lane_, rows - 1),
               apply("shl", apply("shr", lane_, std::countr_zero(rows)), 4));
    for (unsigned top = 0; top < tile_.rows(); top += rows) {
      for (unsigned left = 0; left < tile_.rowBytes(); left += bytes) {
        std::vector<Reg> planes;
        for (unsigned x = left / 16; x < (left + bytes) / 16; ++x) {
          for (unsigned y = top / 8; y < (top + rows) / 8; ++y) {
            planes.push_back(tile_.across ? planesOf(x, y)[0] : planesOf(y, x)[0]);
          }
        }
        emitBlockTransfer(decoder_, kind_, at(top, left), planes, tile_.across);
      }
    }
  }

  void moveBlock(unsigned i, unsigned j) {
    if (!tile_.across) {
      return emitTransfer(decoder_, kind_, at(8 * i, j * tile_.lineBytes()), ptx::Type::B32,
                          planesOf(i, j));
    }
    const Reg turned = decoder_.temporary(1);
    if (kind_ == AccessKind::Write) emitTransposition(decoder_, turned, planesOf(i, j)[0]);
    emitTransfer(decoder_, kind_, at(8 * j, 16 * i), ptx::Type::B32, {&turned, 1});
    if (kind_ == AccessKind::Read) emitTransposition(decoder_, planesOf(i, j)[0], turned);
  }

  void moveElements(unsigned i, unsigned j) {
    const std::span<const Reg> planes = planesOf(i, j);
    const unsigned words = tile_.width / 32;
    if (words == 0) emitMove(decoder_, planes[0], decoder_.constant(0), 1);
    for (unsigned k = 0; k < tile_.own; ++k) {
      const Pointer address = at(4 * tile_.own * j + k, i * tile_.width);
      if (words != 0) {
        emitTransfer(decoder_, kind_, address, ptx::Type::B32, planes.subspan(k * words, words));
        continue;
      }
      const Reg byte = decoder_.temporary(1);
      emitTransfer(decoder_, kind_, address, ptx::Type::B8, {&byte, 1});
      emitInsert(decoder_, {planes[0], 1}, k, byte, ptx::Type::B8);
    }
  }

  Decoder& decoder_;
  const StoredTile& tile_;
  AccessKind kind_;
  Pointer corner_;
  const std::vector<Reg>& planes_;
  Reg lane_ = kNoReg, pitch_ = kNoReg, laneOffset_ = kNoReg;
  std::map<unsigned, Reg> rows_;
};

void emitTileCheck(Decoder& decoder, const StoredTile& tile, const Pointer& corner, Reg stride) {
  const Reg high = corner.shared ? decoder.constant(bitsOf(kSharedBegin) >> 32) : corner.base + 1;
  const auto& check = decoder.emit<TileCheck>(tile, std::array{corner.base, high, stride});
  decoder.describe(
      meaning::Collective{decoder.constant(kAllLanes),
                          exchangeOf(isSoundTile, std::bit_cast<std::uint32_t>(check.promised()),
                                     {corner.base, high, stride}, {})});
}

void decodeWmma(Decoder& decoder, const ptx::Instruction& instruction) {
  if (instruction.has("mma")) return decodeFragmentProduct(decoder, instruction);
  const StoredTile tile(instruction);
  const bool loads = instruction.has("load");
  if (!loads && tile.isFactor) throw Unsupported{};
  const std::vector<ptx::Operand>& operands = instruction.operands;
  emitWholeWarp(decoder);
  const Pointer corner = emitWholeAddress(
      decoder, decoder.pointer(operands.at(loads ? 1 : 0), inSharedSpace(instruction)));
  const Reg stride = operands.size() > 2 ? decoder.input(operands[2], ptx::Type::U32)
                                         : decoder.constant(tile.rowBytes() * 8 / tile.width);
  emitTileCheck(decoder, tile, corner, stride);

  // A load goes by way of temporaries, since its registers may be those of its address.
  const unsigned count = tile.blocks.count() * tile.planesOfABlock();
  const ptx::Type type = tile.width == 64 ? ptx::Type::F64 : ptx::Type::B32;
  std::vector<Reg> planes(count);
  if (loads) {
    for (Reg& plane : planes) plane = decoder.temporary(1);
  } else {
    planes = inputPlanes(decoder, operands.at(1), type, count);
  }
  emitWarpOrder(decoder);
  TileMover(decoder, tile, loads ? AccessKind::Read : AccessKind::Write, corner, stride, planes)
      .emit();
  emitWarpOrder(decoder);
  if (!loads) return;
  // A fragment of halves repeats itself to fill eight registers.
  const std::vector<Reg> fragment =
      outputPlanes(decoder, operands[0], type, tile.isFactor && instruction.has("f16") ? 8 : count);
  for (std::size_t k = 0; k < fragment.size(); ++k)
    emitMove(decoder, fragment[k], planes[k % count], 1);
}

const Family kWmma = {{"wmma", decodeWmma}};

}  // namespace
}  // namespace gridstride::device
