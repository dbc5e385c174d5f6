#include "device/quick/accesses.h"

#include <algorithm>
#include <bit>

#include "device/memory/storage.h"

namespace gridstride::device::quick {
namespace {

constexpr std::size_t kMostWaitingUpdates = 1 << 15;

void apply(const Update& update, Plane* old) {
  switch (update.port->bytes) {
    case 2: return applyUpdate<std::uint16_t>(update, old);
    case 4: return applyUpdate<std::uint32_t>(update, old);
    default: return applyUpdate<std::uint64_t>(update, old);
  }
}

// Of lanes that are all at one place, the first and the last show that there are several.
LaneMask innerRepeats(const Pattern& pattern) { return pattern.repeats & pattern.repeats >> 1; }

// Calls each(lane, first byte, bytes, spread) for runs of lanes, each lane on 2^spread cells. A
// lane that reads only part of its cell is a run by itself.
template <class Each>
[[gnu::always_inline]] inline void forEachCellRun(const Port& port, const Spot& spot,
                                                  unsigned shift, Each each) {
  const Pattern& pattern = spot.pattern;
  if (port.bytes >> shift == 0) {
    return forEachLane(pattern.lanes, [&](int lane) {
      each(lane, spot.offset + pattern.offsets[lane], port.bytes, 0);
    });
  }
  const unsigned spread = std::countr_zero(port.bytes) - shift;
  pattern.forEachRun(innerRepeats(pattern), [&](int lane, unsigned count, std::int64_t offset) {
    each(lane, spot.offset + offset, count * port.bytes, spread);
  });
}

// A short way for lanes that are scattered over bytes which the set mostly has already.
[[gnu::always_inline]] inline bool isKnown(const ByteSet& set, const Port& port, const Spot& spot) {
  const Pattern& pattern = spot.pattern;
  if (std::popcount(pattern.lanes & ~pattern.follows & ~pattern.echoes) < 8 || port.bytes > 16)
    return false;
  const ByteSet::Bits bits = (ByteSet::Bits{1} << port.bytes) - 1;
  ByteSet::Bits known = bits;
  for (const std::int32_t offset : pattern.offsets) {
    const std::uint64_t first = spot.offset + offset;
    known &= set.at(first / ByteSet::kLineBytes) >> first % ByteSet::kLineBytes;
  }
  return known == bits;
}

// An unwatched access sees only what was defined before the launch. A watched one also knows what
// its block has written.
void requireDefinedGlobal(Port& port, const Spot& spot) {
  const Storage storage(*spot.region.allocation);
  spot.pattern.forEachRun(spot.pattern.echoes,
                          [&](int /*lane*/, unsigned count, std::int64_t offset) {
                            if (storage.isDefined(spot.offset + offset, count * port.bytes)) return;
                            if (spot.region.backup == nullptr) giveUp();
                            port.watched = true;
                            throw Setback::Retry;
                          });
}

}  // namespace

[[gnu::always_inline]] inline Spot Accesses::locate(Port& port, const Plane* registers,
                                                    LaneMask lanes) {
  Pattern* pattern = port.patterns[warp_];
  std::uint64_t address = port.fixedAddress;
  if (!pattern->fits(*port.code, registers, lanes, address)) [[unlikely]] {
    pattern = &relearn(port, registers, lanes, address);
  }
  const auto isInside = [&] {
    const std::uint64_t offset = address - port.base;
    return offset + pattern->least < port.limit && offset + pattern->most < port.limit;
  };
  if (!isInside()) [[unlikely]] {
    admit(port, address);
    if (!isInside()) giveUp();
  }
  if ((address & (port.bytes - 1)) != 0) giveUp();
  const Spot spot{*pattern, *port.region, address - port.base};
  if (path_ != nullptr) [[unlikely]]
    sample(port, spot);
  return spot;
}

// An unwatched read of global memory.
[[gnu::always_inline]] inline void Accesses::skim(Port& port, const Spot& spot) {
  Region& region = spot.region;

  if (!region.allDefined && port.code->loads) requireDefinedGlobal(port, spot);
  if (port.code->rewritten) {
    return spot.pattern.forEachRun(0, [&](int /*lane*/, unsigned count, std::int64_t offset) {
      region.rewritten.add(spot.offset + offset, count * port.bytes);
    });
  }
  if (isKnown(region.skimmed, port, spot)) return;
  spot.pattern.forEachRun(
      spot.pattern.echoes, [&](int /*lane*/, unsigned count, std::int64_t offset) {
        ByteSet::forEachLine(spot.offset + offset, count * port.bytes,
                             [&](std::uint64_t line, ByteSet::Bits bits) {
                               ByteSet::Bits& known = region.skimmed[line];
                               if ((bits & ~known) == 0) return;
                               known |= bits;
                               if (region.backup == nullptr) return;
                               const auto& [reads, writes, atomics] = region.touched;
                               if (((writes.at(line) | atomics.at(line)) & bits) != 0)
                                 region.watchReadersAndRetry(line, bits, warp_);
                             });
      });
}

// An unwatched write or atomic in global memory.
template <AccessKind Kind>
[[gnu::always_inline]] inline void Accesses::mark(Port& port, const Spot& spot) {
  Region& region = spot.region;
  ByteSet& touched = region.touched[indexOf(Kind)];
  if constexpr (Kind == AccessKind::Atomic) {
    if (!region.allDefined) requireDefinedGlobal(port, spot);
    if (isKnown(touched, port, spot)) return;
  }
  ByteSet::Bits again = 0;
  const LaneMask left =
      Kind == AccessKind::Write ? innerRepeats(spot.pattern) : spot.pattern.echoes;
  spot.pattern.forEachRun(left, [&](int /*lane*/, unsigned count, std::int64_t offset) {
    const std::uint64_t first = spot.offset + offset, bytes = count * port.bytes;
    region.backup->cover(first, bytes);
    ByteSet::forEachLine(first, bytes, [&](std::uint64_t line, ByteSet::Bits bits) {
      if ((region.skimmed.at(line) & bits) != 0) region.watchReadersAndRetry(line, bits, warp_);
      ByteSet::Bits& known = touched[line];
      again |= known & bits;
      known |= bits;
    });
  });
  if (Kind != AccessKind::Write || again == 0) return;
  if (!region.writes.areAlike()) region.watchAllAndRetry();
  region.writes.overlap = true;
}

template <AccessKind Kind>
void Accesses::watchGlobal(const Port& port, const Spot& spot) {
  Region& region = spot.region;
  const unsigned shift = granuleShift_;
  Touched touched;
  forEachCellRun(
      port, spot, shift, [&](int lane, std::uint64_t first, unsigned bytes, unsigned spread) {
        if (Kind != AccessKind::Read) region.backup->cover(first, bytes);
        unsigned skipped = 0;
        ByteSet::forEachLine(first, bytes, [&](std::uint64_t number, ByteSet::Bits bits) {
          WatchedLines::Line& line = lines_.find(region, number);
          if (Kind != AccessKind::Read && (region.skimmed.at(number) & bits) != 0) {
            region.watchReadersAndRetry(number, bits, warp_);
          }
          if (Kind != AccessKind::Write && !region.allDefined) {
            ByteSet::forEachRun(number, bits & ~line.touched[indexOf(AccessKind::Write)],
                                [&](std::uint64_t at, std::uint64_t count) {
                                  if (!Storage(*region.allocation).isDefined(at, count)) giveUp();
                                });
          }
          line.touched[indexOf(Kind)] |= bits;
          const unsigned count = std::max(1, std::popcount(bits) >> shift);
          touchCells<Kind>(lines_.cellsOf(line) + (std::countr_zero(bits) >> shift), count, phases_,
                           warp_ * kWarpSize + lane, skipped, spread, touched);
          skipped += count;
        });
      });
  if (touched.races != 0) giveUp();
}

template <AccessKind Kind>
void Accesses::watchShared(const Port& port, const Spot& spot) {
  const unsigned shift = granuleShift_;
  Touched touched;
  forEachCellRun(
      port, spot, shift, [&](int lane, std::uint64_t first, unsigned bytes, unsigned spread) {
        touchCells<Kind>(&spot.region.cells[first >> shift], std::max(1U, bytes >> shift), phases_,
                         warp_ * kWarpSize + lane, 0, spread, touched);
      });
  if (touched.races != 0 || (Kind != AccessKind::Write && touched.fresh != 0)) giveUp();
  spot.region.undefinedCells -= touched.fresh;
}

void Accesses::requireDefinedShared(const Port& port, const Spot& spot) const {
  Cell oldest = phases_.first;
  spot.pattern.forEachRun(
      spot.pattern.echoes, [&](int /*lane*/, unsigned count, std::int64_t offset) {
        const std::uint64_t first = spot.offset + offset, last = first + count * port.bytes - 1;
        for (std::uint64_t cell = first >> granuleShift_; cell <= last >> granuleShift_; ++cell) {
          oldest = std::min(oldest, spot.region.cells[cell]);
        }
      });
  if (oldest < phases_.first) giveUp();
}

[[gnu::always_inline]] inline void Accesses::count(Port& port, const Spot& spot) {
  const Allocation& allocation = *spot.region.allocation;
  if (allocation.kind() == MemoryKind::Constant) return;
  const bool shared = spot.region.space == Region::Space::Shared;
  const RequestCost cost = port.kind == AccessKind::Atomic
                               ? RequestCost{}
                               : spot.pattern.costAt(allocation, spot.offset, *port.code);
  port.sums[shared].add(std::popcount(spot.pattern.lanes), port.bytes, cost);
  const std::uint32_t waste = cost.actual - cost.ideal;
  if (waste <= port.mostWaste[shared]) return;
  port.mostWaste[shared] = waste;
  counter_.noteWaste(port.code->site->id, shared, {waste, spot.pattern.stride(), block_});
}

template <AccessKind Kind>
[[gnu::always_inline]] inline void Accesses::check(Port& port, const Spot& spot) {
  if (spot.region.space == Region::Space::Parameter) return;
  if (counting_) count(port, spot);
  if (spot.region.space == Region::Space::Shared && !port.watched) {
    if (spot.region.undefinedCells != 0) requireDefinedShared(port, spot);
    const Pattern& pattern = spot.pattern;
    if (code_.hasCopies &&
        spot.region.glanced.add(spot.offset + pattern.least,
                                pattern.most - pattern.least + port.bytes, spot.region.copied)) {
      port.watched = true;
      throw Setback::Retry;
    }
    return;
  }
  if (Kind != AccessKind::Read && copiesInPhase_ && spot.region.copiedFrom) giveUp();
  // The same threads do the same again, and no other warp has run meanwhile.
  if (port.lastStint == stint_ && port.lastOffset == spot.offset) return;
  port.lastStint = stint_;
  port.lastOffset = spot.offset;
  if (spot.region.space == Region::Space::Shared) {
    watchShared<Kind>(port, spot);
  } else if (port.watched) {
    watchGlobal<Kind>(port, spot);
  } else if constexpr (Kind == AccessKind::Read) {
    skim(port, spot);
  } else {
    mark<Kind>(port, spot);
  }
}

void Accesses::load(std::size_t access, const Plane* registers, LaneMask lanes, Plane* out) {
  Port& port = ports_[access];
  const Spot spot = locate(port, registers, lanes);
  if (spot.region.space == Region::Space::Local) return locals_->load(port, spot, out);
  check<AccessKind::Read>(port, spot);
  if (!port.code->loads) return;
  const std::byte* at = spot.region.data + spot.offset;
  switch (port.pieceBytes) {
    case 4: return gatherPieces<std::uint32_t>(at, spot.pattern, port.bytes / 4, out);
    case 2: return gatherPieces<std::uint16_t>(at, spot.pattern, port.bytes / 2, out);
    default: return gatherPieces<std::uint8_t>(at, spot.pattern, port.bytes, out);
  }
}

void Accesses::store(std::size_t access, const Plane* registers, LaneMask lanes) {
  Port& port = ports_[access];
  const Spot spot = locate(port, registers, lanes);
  if (spot.region.space == Region::Space::Local) return locals_->store(port, spot, registers);
  if (code_.holdsLocalAddress) requireNoLocalAddress(port, registers, lanes);
  check<AccessKind::Write>(port, spot);
  std::byte* at = spot.region.data + spot.offset;
  const bool alone = port.bytes == port.pieceBytes;
  for (const Slot slot : port.code->stored) {
    switch (port.pieceBytes) {
      case 4: scatterPiece<std::uint32_t>(at, spot.pattern, alone, registers[slot]); break;
      case 2: scatterPiece<std::uint16_t>(at, spot.pattern, alone, registers[slot]); break;
      default: scatterPiece<std::uint8_t>(at, spot.pattern, alone, registers[slot]);
    }
    at += port.pieceBytes;
  }
}

// A local variable's address means nothing outside this run, and the engine knows when it is stale.
void Accesses::requireNoLocalAddress(const Port& port, const Plane* registers,
                                     LaneMask lanes) const {
  for (const Slot slot : port.code->stored) {
    forEachLane(lanes, [&](int lane) {
      if (registers[slot].lane[lane] - Local::kFirstHighWord < code_.locals.size()) giveUp();
    });
  }
}

// In global memory, an atomic whose result nothing sees is put off until the turn comes.
void Accesses::update(std::size_t access, const Plane* registers, LaneMask lanes, Plane* out) {
  Port& port = ports_[access];
  const Spot spot = locate(port, registers, lanes);
  check<AccessKind::Atomic>(port, spot);
  if (counting_ && path_ == nullptr && spot.region.space == Region::Space::Global)
    sample(port, spot);
  Update update;
  update.at = spot.region.data + spot.offset;
  update.port = &port;
  update.lanes = lanes;
  update.shared = spot.region.space == Region::Space::Shared;
  update.offsets = spot.pattern.offsets;
  update.operand = {registers[port.code->stored.front()], registers[port.code->stored.back()]};
  if (!update.shared) {
    const bool unseen = !port.code->loads && !port.watched;
    if (unseen && waiting_.size() < kMostWaitingUpdates && !attempt_->hasTurn(batch_)) {
      return waiting_.push_back(update);
    }
    takeTurn();
  }
  apply(update, port.code->loads ? out : nullptr);
}

void Accesses::sample(const Port& port, const Spot& spot) {
  const Region& region = spot.region;
  if (region.space == Region::Space::Parameter) return;
  SampledRequest request{.memory = region.space == Region::Space::Local ? MemoryKind::Local
                                                                        : region.allocation->kind(),
                         .kind = port.kind,
                         .bytes = port.bytes,
                         .lanes = spot.pattern.lanes,
                         .base = region.base};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    request.offsets[lane] = spot.offset + spot.pattern.offsets[lane];
  }
  const ptx::Instruction* instruction = port.code->transfer->instruction;
  if (path_ != nullptr) path_->seek(instruction);
  tally_.addRequest(path_, instruction, request);
}

void Accesses::takeTurn() {
  attempt_->awaitTurn(batch_);
  for (const Update& update : waiting_) apply(update, nullptr);
  waiting_.clear();
}

}  // namespace gridstride::device::quick
