// What Accesses does once in a while: at a launch, a block, a barrier, or a port's new region.
#include <algorithm>

#include "device/engine/program.h"
#include "device/memory/storage.h"
#include "device/quick/accesses.h"

namespace gridstride::device::quick {
namespace {

// A block may pass this many barriers, which leaves a cell room for as many before it.
constexpr Cell kMostPhases = Cell{1} << 31;
constexpr std::uint64_t kWidestAlignment = 16;

// Cells are as large as the narrowest write, up to a word, so that a write covers whole ones.
unsigned granuleShiftOf(const Code& code) {
  unsigned bytes = 4;
  for (const AccessCode& access : code.accesses) {
    const bool local = Local::numberAt(access.offset) < code.locals.size();
    if (access.transfer->kind != AccessKind::Read && !local) {
      bytes = std::min(bytes, access.transfer->bytes);
    }
  }
  return std::countr_zero(bytes);
}

Region regionOver(Allocation& allocation, Region::Space space) {
  return {space, &allocation, bitsOf(allocation.base()), allocation.size(),
          Storage(allocation).data()};
}

}  // namespace

Accesses::Accesses(const Code& code)
    : code_(code),
      granuleShift_(granuleShiftOf(code)),
      ports_(code.accesses.size()),
      lines_(ByteSet::kLineBytes >> granuleShift_) {
  for (std::size_t number = 0; number < ports_.size(); ++number) {
    Port& port = ports_[number];
    port.code = &code.accesses[number];
    const meaning::Transfer& transfer = *port.code->transfer;
    port.kind = transfer.kind;
    port.bytes = transfer.bytes;
    port.pieceBytes = port.bytes / std::max(transfer.loaded.size(), transfer.stored.size());
    port.patterns.fill(&port.common);
  }
  for (const Local& local : code.locals) {
    localRegions_.push_back({.space = Region::Space::Local,
                             .base = local.base,
                             .size = local.inRegisters ? 0 : local.size,
                             .number = localRegions_.size()});
  }
}

void Accesses::beginLaunch(Attempt& attempt, const Plane* registers) {
  attempt_ = &attempt;
  counting_ = attempt.launch.count;
  counter_ = {};
  tally_ = counting_ ? WorkTally(attempt.launch.shape) : WorkTally();
  globals_.clear();
  shared_.clear();
  inShared_.clear();
  waiting_.clear();
  for (std::vector<Copy>& copies : copies_) copies.clear();
  for (Port& port : ports_) {
    port.fixedAddress = port.code->offset;
    for (const Term& term : port.code->fixed) {
      port.fixedAddress += (registers[term.slot].lane[0] ^ term.bias) * term.factor;
    }
    const std::vector<Slot>& stored = port.code->stored;
    if (stored.size() == 1 && stored[0] < code_.launchSlots) {
      port.storedValue = {registers[stored[0]].lane[0], port.bytes};
    }
    port.limit = 0;
    port.sums = {};
    port.mostWaste = {};
  }
}

void Accesses::beginBlock(std::uint64_t block) {
  if (attempt_->setback() != Setback::None) throw Setback::Abandoned;
  block_ = block;
  if (phases_.now >= kMostPhases - kOnePhase) {
    phases_.now = 0;
    lines_.clearCells();
    for (auto& [slot, region] : shared_) std::ranges::fill(region.cells, 0);
  }
  phases_.first = phases_.now;
  passBarrier();
  phases_.first = phases_.now;
  for (auto& [slot, region] : shared_) region.undefinedCells = region.cells.size();
}

void Accesses::passBarrier() {
  phases_.now += kOnePhase;
  if (phases_.now - phases_.first >= kMostPhases) giveUp();
  for (Port* port : inShared_) port->limit = 0;
  inShared_.clear();
  for (auto& [slot, region] : shared_) {
    region.kinds = 0;
    region.unwatched.clear();
  }
  if (code_.hasCopies) passCopies();
}

void Accesses::endBlock() {
  if (code_.hasCopies) dropCopies();
  const Setback setback = lines_.endBlock();
  if (setback != Setback::None) throw Setback{setback};
}

void Accesses::endBatch() {
  if (!waiting_.empty()) takeTurn();
}

void Accesses::endLaunch() {
  lines_.endBlock();
  for (auto& [allocation, region] : globals_) {
    ByteSet& read = region.touched[indexOf(AccessKind::Read)];
    read.add(std::move(region.skimmed));
    read.add(std::move(region.rewritten));
  }
  for (const Port& port : ports_) {
    for (const bool shared : {false, true}) {
      if (port.sums[shared].requests == 0) continue;
      counter_.add(port.code->site->id, port.kind, shared, port.sums[shared]);
    }
  }
}

void Accesses::watchAs(const Accesses& other) {
  for (std::size_t k = 0; k < ports_.size(); ++k) ports_[k].watched |= other.ports_[k].watched;
}

void Accesses::watchAll() {
  for (Port& port : ports_) port.watched = true;
}

Pattern& Accesses::relearn(Port& port, const Plane* registers, LaneMask lanes,
                           std::uint64_t& address) {
  port.lastStint = 0;
  Pattern* pattern = &port.common;
  if (pattern->lanes != 0) {
    // The warps at a grid's edges each have a few masks, which come again and again.
    std::unique_ptr<Pattern>& other =
        port.others[(warp_ + (~lanes * 0x9e3779b1U >> 27)) % kWarpSize];
    if (!other) other = std::make_unique<Pattern>();
    pattern = other.get();
    if (pattern != port.patterns[warp_] && pattern->fits(*port.code, registers, lanes, address)) {
      return *(port.patterns[warp_] = pattern);
    }
  }
  if (!pattern->learn(*port.code, registers, lanes, address)) giveUp();
  return *(port.patterns[warp_] = pattern);
}

Region& Accesses::globalAt(Address address) {
  Allocation* allocation = attempt_->kernel.program->memory().nearest(address);
  if (allocation == nullptr || allocation->freedAt() ||
      bitsOf(allocation->base()) % kWidestAlignment != 0) {
    giveUp();
  }
  const auto [known, added] = globals_.try_emplace(allocation);
  Region& region = known->second;
  if (added) {
    const bool parameter = allocation->kind() == MemoryKind::Parameter;
    region = regionOver(*allocation, parameter ? Region::Space::Parameter : Region::Space::Global);
    for (ByteSet& bytes : region.touched) bytes = ByteSet(region.size);
    region.skimmed = ByteSet(region.size);
    region.rewritten = ByteSet(region.size);
    region.fetched = ByteSet(region.size);
    region.allDefined = Storage(*allocation).allDefined();
  }
  return region;
}

Region& Accesses::sharedAt(Address address) {
  const Program& program = *attempt_->kernel.program;
  const std::size_t slot =
      program.sharedLayout().slotAt(*attempt_->kernel.function, bitsOf(address));
  if (const auto known = shared_.find(slot); known != shared_.end()) return known->second;
  std::unique_ptr<Allocation> own =
      program.makeShared(slot, attempt_->kernel, attempt_->launch.shape.dynamicSharedBytes);
  if (own == nullptr) giveUp();
  Region& region = shared_[slot] = regionOver(*own, Region::Space::Shared);
  region.own = std::move(own);
  region.cells.resize((region.size + (1U << granuleShift_) - 1) >> granuleShift_);
  region.undefinedCells = region.cells.size();
  region.glanced.clear(region.size);
  region.copied.clear(region.size);
  return region;
}

void Accesses::admit(Port& port, std::uint64_t address) {
  const std::size_t local = Local::numberAt(address);
  Region& region = local < localRegions_.size() ? localRegions_[local]
                   : isShared(Address{address}) ? sharedAt(Address{address})
                                                : globalAt(Address{address});
  if (region.size < port.bytes) giveUp();
  if (region.space == Region::Space::Local) {
    if (port.kind == AccessKind::Atomic) giveUp();
  } else {
    const bool shared = region.space == Region::Space::Shared;
    const bool writable = shared || isGlobal(region.allocation->kind());
    if (port.kind != AccessKind::Read && (!writable || port.bytes >> granuleShift_ == 0)) giveUp();
    region.admit(port);
    if (shared && std::ranges::count(inShared_, &port) == 0) inShared_.push_back(&port);
    if (!shared && port.kind != AccessKind::Read && region.backup == nullptr) {
      region.backup = &attempt_->backup.of(*region.allocation);
    }
    Region::First& first = region.first[indexOf(port.kind)];
    if (first.site == nullptr) first = {port.code->site, block_};
  }
  port.region = &region;
  port.lastStint = 0;
  port.base = region.base;
  port.limit = region.size - port.bytes + 1;
}

}  // namespace gridstride::device::quick
