#include "device/quick/local_memory.h"

#include "device/quick/attempt.h"

namespace gridstride::device::quick {

LocalMemory::LocalMemory(const std::vector<Local>& locals) : variables_(locals.size()) {
  for (std::size_t number = 0; number < locals.size(); ++number) {
    if (locals[number].inRegisters) continue;
    Variable& variable = variables_[number];
    variable.skew = locals[number].base % 4;
    variable.defined.resize(variable.skew + locals[number].size);
    variable.words.resize(variable.defined.size() / 4 + 1);
  }
}

void LocalMemory::enter(std::size_t number, LaneMask lanes) {
  variables_[number].live |= lanes;
  for (LaneMask& defined : variables_[number].defined) defined &= ~lanes;
}

// Calls each(piece, lanes, word, shift, defined bytes) for the lanes that are at one place.
template <class Each>
void LocalMemory::forEachPiece(const Port& port, const Spot& spot, Each each) {
  Variable& variable = variables_[spot.region.number];
  const Pattern& pattern = spot.pattern;
  if ((pattern.lanes & ~variable.live) != 0) giveUp();
  const auto visit = [&](LaneMask lanes, std::uint64_t at) {
    for (unsigned piece = 0; piece * port.pieceBytes < port.bytes; ++piece, at += port.pieceBytes) {
      each(piece, lanes, variable.words[at / 4], at % 4 * 8,
           std::span(&variable.defined[at], port.pieceBytes));
    }
  };
  const std::uint64_t first = variable.skew + spot.offset;
  if (pattern.least == pattern.most) return visit(pattern.lanes, first);
  forEachLane(pattern.lanes,
              [&](int lane) { visit(laneBit(lane), first + pattern.offsets[lane]); });
}

void LocalMemory::load(const Port& port, const Spot& spot, Plane* out) {
  const std::uint32_t bits = ~0U >> (32 - 8 * port.pieceBytes);
  LaneMask undefined = 0;
  forEachPiece(port, spot,
               [&](unsigned piece, LaneMask lanes, const Plane& word, unsigned shift,
                   std::span<const LaneMask> defined) {
                 for (const LaneMask byte : defined) undefined |= lanes & ~byte;
                 if (!port.code->loads) return;
                 if (lanes != spot.pattern.lanes) {
                   const int lane = std::countr_zero(lanes);
                   out[piece].lane[lane] = word.lane[lane] >> shift & bits;
                   return;
                 }
                 Plane values;
                 for (int lane = 0; lane < kWarpSize; ++lane) {
                   values.lane[lane] = word.lane[lane] >> shift & bits;
                 }
                 out[piece] = values;
               });
  if (undefined != 0) giveUp();
}

void LocalMemory::store(const Port& port, const Spot& spot, const Plane* registers) {
  const std::uint32_t bits = ~0U >> (32 - 8 * port.pieceBytes);
  forEachPiece(port, spot,
               [&](unsigned piece, LaneMask lanes, Plane& word, unsigned shift,
                   std::span<LaneMask> defined) {
                 for (LaneMask& byte : defined) byte |= lanes;
                 const Plane& from = registers[port.code->stored[piece]];
                 if (port.pieceBytes == 4 && lanes == spot.pattern.lanes)
                   return blend(word, from, lanes);
                 forEachLane(lanes, [&](int lane) {
                   word.lane[lane] = (word.lane[lane] & ~(bits << shift)) | (from.lane[lane] & bits)
                                                                                << shift;
                 });
               });
}

}  // namespace gridstride::device::quick
