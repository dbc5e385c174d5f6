// ldmatrix, stmatrix and movmatrix.
//
// Each of the first lanes names one row of 16 bytes. All 32 share the rows out and move them in one
// ordinary access, which so passes over the banks eight rows at a time, as the card does.
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "device/engine/steps/memory_step.h"
#include "device/engine/steps/whole_warp.h"
#include "device/ops/matrix.h"

namespace gridstride::device {
namespace {

constexpr std::uint32_t kBytesOfABlocksRow = 16;
constexpr std::uint32_t kSharedHighWord = bitsOf(kSharedBegin) >> 32;

class Rearrange final : public Step {
 public:
  explicit Rearrange(meaning::Compute exchange) : exchange_(std::move(exchange)) {}

  void run(Cursor& cursor, LaneMask active) const override {
    Registers& registers = cursor.registers;
    std::array<const Plane*, 4> in{};
    LaneMask undefined = 0;
    for (std::size_t k = 0; k < blocks(); ++k) {
      in[k] = &registers[exchange_.inputs[k]];
      undefined |= registers.undefinedLanes(exchange_.inputs[k]);
    }
    std::array<Plane, 4> out;
    exchange_.compute(in.data(), out.data(), active, exchange_.flags);
    const auto shadows = undefined != 0 ? shadowsOf(cursor) : std::vector<UndefinedBits>();
    for (std::size_t k = 0; k < blocks(); ++k)
      registers.assign(exchange_.outputs[k], out[k], active);
    for (std::size_t k = 0; k < shadows.size(); ++k) {
      if ((active & laneBit(k % kWarpSize)) == 0) continue;
      registers.setUndefined(exchange_.outputs[k / kWarpSize], k % kWarpSize, shadows[k]);
    }
  }

 private:
  std::size_t blocks() const { return exchange_.inputs.size(); }

  // Of each word of the result. Halves that hold their own numbers show where each comes from.
  std::vector<UndefinedBits> shadowsOf(const Cursor& cursor) const {
    using Halves = std::array<std::uint16_t, 4 * 2 * kWarpSize>;
    Halves numbers;
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto numbered = std::bit_cast<std::array<Plane, 4>>(numbers);
    const std::array in = {&numbered[0], &numbered[1], &numbered[2], &numbered[3]};
    std::array<Plane, 4> moved{};
    exchange_.compute(in.data(), moved.data(), kAllLanes, exchange_.flags);
    numbers = std::bit_cast<Halves>(moved);

    std::vector<UndefinedBits> shadows(blocks() * kWarpSize);
    for (std::size_t k = 0; k < 2 * shadows.size(); ++k) {
      const unsigned word = numbers[k] / 2;
      const UndefinedBits source =
          cursor.undefinedBits(*this, exchange_.inputs[word / kWarpSize], word % kWarpSize);
      const std::uint32_t bits = source.bits >> numbers[k] % 2 * 16 & 0xffff;
      if (bits != 0) shadows[k / 2] = {shadows[k / 2].bits | bits << k % 2 * 16, source.origin};
    }
    return shadows;
  }

  meaning::Compute exchange_;
};

void emitRearrangement(Decoder& decoder, std::vector<Reg> to, std::vector<Reg> from,
                       ops::Rearrangement how) {
  const meaning::Compute exchange = exchangeOf(
      ops::rearrangeBlocks, std::bit_cast<std::uint32_t>(how), std::move(from), std::move(to));
  decoder.emit<Rearrange>(exchange);
  decoder.describe(meaning::WholeWarp{exchange});
}

template <int kBlocks>
void shareSomeRows(const Plane& low, const Plane& high, Plane* __restrict out) {
  constexpr int kSharers = 4 / kBlocks;
  for (int row = 0; row < 8 * kBlocks; ++row) {
    const std::uint32_t faults =
        low.lane[row] % kBytesOfABlocksRow | (high.lane[row] ^ kSharedHighWord);
    for (int k = 0; k < kSharers; ++k) {
      out[0].lane[row * kSharers + k] = low.lane[row] + 4 * kBlocks * k;
      out[1].lane[row * kSharers + k] = faults == 0 ? ~0U : 0U;
    }
  }
}

// From the two planes of the rows' addresses: each lane's share, and whether its row is sound.
void shareRows(const Plane* const* in, Plane* out, LaneMask /*active*/, std::uint32_t blocks) {
  switch (blocks) {
    case 1: return shareSomeRows<1>(*in[0], *in[1], out);
    case 2: return shareSomeRows<2>(*in[0], *in[1], out);
    default: return shareSomeRows<4>(*in[0], *in[1], out);
  }
}

class ShareRows final : public Step {
 public:
  ShareRows(Reg low, Reg high, unsigned blocks, Reg to)
      : low_(low), high_(high), to_(to), blocks_(blocks) {}

  void run(Cursor& cursor, LaneMask active) const override {
    const LaneMask givers = kAllLanes >> (kWarpSize - 8 * blocks_);
    LaneMask sound = active & givers;
    for (const Reg reg : {low_, high_})
      sound &= ~cursor.require(*this, {reg, 1}, sound, Use::Address);
    const std::array<const Plane*, 2> in = {&cursor.registers[low_], &cursor.registers[high_]};
    std::array<Plane, 2> out;
    shareRows(in.data(), out.data(), active, blocks_);
    cursor.registers.assign(to_, out[0], active);
    if (sound == givers && trueLanes(out[1]) == kAllLanes) return;

    forEachLane(sound, [&](int lane) { refuseIfBad(cursor, lane); });
    // A row with no address has been reported. Its lanes are left out of the access.
    forEachLane(active, [&](int lane) {
      if ((sound & laneBit(lane * blocks_ / 4)) != 0) return;
      const Origin origin = cursor.undefinedBits(*this, low_, lane * blocks_ / 4).origin;
      cursor.registers.setUndefined(to_, lane, {~0U, origin});
    });
  }

 private:
  void refuseIfBad(Cursor& cursor, int lane) const {
    const std::uint32_t low = cursor.registers[low_].lane[lane];
    const Address address{low | std::uint64_t{cursor.registers[high_].lane[lane]} << 32};
    if (isShared(address) && low % kBytesOfABlocksRow == 0) return;
    using enum TensorMistake::Kind;
    reportTensorMistake(cursor, *this, lane,
                        {.kind = isShared(address) ? RowAddress : WrongSpace,
                         .multiple = kBytesOfABlocksRow,
                         .address = address});
    throw Stop{isShared(address) ? Outcome::MisalignedAddress : Outcome::IllegalInstruction};
  }

  Reg low_, high_, to_;
  unsigned blocks_;
};

void decodeBlockTransfer(Decoder& decoder, const ptx::Instruction& instruction) {
  if (!instruction.has("m8n8") || !instruction.has("b16")) throw Unsupported{};
  const bool loads = instruction.opcode == "ldmatrix";
  const unsigned blocks = instruction.has("x4") ? 4 : instruction.has("x2") ? 2 : 1;
  emitWholeWarp(decoder);
  const std::vector<Reg> planes = (loads ? outputPlanes : inputPlanes)(
      decoder, instruction.operands.at(loads ? 0 : 1), ptx::Type::B32, blocks);
  const Pointer rows =
      decoder.pointer(instruction.operands.at(loads ? 1 : 0), inSharedSpace(instruction));
  emitWarpOrder(decoder);
  emitBlockTransfer(decoder, loads ? AccessKind::Read : AccessKind::Write, rows, planes,
                    instruction.has("trans"));
  emitWarpOrder(decoder);
}

void decodeTransposition(Decoder& decoder, const ptx::Instruction& instruction) {
  emitWholeWarp(decoder);
  const Reg from = decoder.input(instruction.operands.at(1), ptx::Type::B32);
  emitTransposition(decoder, decoder.output(instruction.operands.at(0), ptx::Type::B32).first,
                    from);
}

const Family kMatrixMoves = {{"ldmatrix", decodeBlockTransfer},
                             {"stmatrix", decodeBlockTransfer},
                             {"movmatrix", decodeTransposition}};

}  // namespace

Pointer emitWholeAddress(Decoder& decoder, const Pointer& address) {
  if (address.offset == 0) return address;
  return {emitOperation(decoder, "add", {address.shared ? "u32" : "u64"},
                        {address.base, decoder.constant(address.offset)}),
          0, address.shared};
}

void emitBlockTransfer(Decoder& decoder, AccessKind kind, const Pointer& rows,
                       const std::vector<Reg>& planes, bool transposed) {
  const auto blocks = static_cast<std::uint16_t>(planes.size());
  const Reg low = emitWholeAddress(decoder, rows).base, share = decoder.temporary(1);
  const Reg high = rows.shared ? decoder.constant(kSharedHighWord) : low + 1;
  decoder.emit<ShareRows>(low, high, blocks, share);
  decoder.describe(meaning::Collective{decoder.constant(kAllLanes),
                                       exchangeOf(shareRows, blocks, {low, high}, {share})});

  std::vector<Reg> words(blocks);
  std::iota(words.begin(), words.end(), decoder.temporary(blocks));
  const bool stores = kind == AccessKind::Write;
  if (stores) emitRearrangement(decoder, words, planes, {blocks, transposed, true});
  emitTransfer(decoder, kind, {share, 0, true}, ptx::Type::B32, words);
  if (!stores) emitRearrangement(decoder, planes, words, {blocks, transposed, false});
}

void emitTransposition(Decoder& decoder, Reg to, Reg from) {
  emitRearrangement(decoder, {to}, {from}, {.transposed = true});
}

}  // namespace gridstride::device
