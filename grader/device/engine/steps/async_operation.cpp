#include "device/engine/steps/async_operation.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace gridstride::device {

AsyncOperation::AsyncOperation(Cursor& cursor, const Step& step, Queue queue, int lane)
    : cursor_(cursor), step_(step), flight_{++cursor.execution.flights, queue, lane} {}

Reach AsyncOperation::reach(Address address, std::uint64_t bytes, AccessKind kind,
                            std::uint32_t alignment) {
  if (bytes == 0) return {};
  Execution& execution = cursor_.execution;
  const Address first = execution.unmapped(address);
  Allocation* allocation = allocation_;
  if (allocation == nullptr || first != address || !allocation->contains(first, bytes) ||
      (isShared(first) && allocation->owner != cursor_.block.rank)) {
    allocation = execution.allocationAt(cursor_.block, address);
  }
  if (allocation != nullptr && allocation->kind() == MemoryKind::Local) {
    reportMisuse(cursor_, flight_.lane, {Misuse::Kind::NotGlobal, {}, allocation},
                 Outcome::IllegalAddress);
  }
  Reach inside;
  if (allocation != nullptr && !allocation->freedAt() && allocation->contains(first, 1) &&
      bitsOf(first) % alignment == 0 && (kind == AccessKind::Read || !isReadOnly(*allocation))) {
    const std::uint64_t offset = first - allocation->base();
    inside = {allocation, offset, std::min(bytes, allocation->size() - offset)};
    add(inside, kind);
  }
  if (inside.bytes == bytes || std::exchange(refused_, true)) return inside;
  const Address stray = address + inside.bytes / alignment * alignment;
  const Outcome outcome =
      refuseAccess(cursor_, step_, flight_.lane, allocation, stray, alignment, kind);
  if (outcome != Outcome::Completed) throw Stop{outcome};
  return inside;
}

void AsyncOperation::add(const Reach& range, AccessKind kind) {
  if (quiet_ || range.allocation->kind() == MemoryKind::Parameter) return;
  if (range.allocation != allocation_ || kind != kind_) {
    finish();
    if (allocation_ != nullptr) continued_ = false;
  }
  allocation_ = range.allocation;
  kind_ = kind;
  for (std::uint64_t at = 0; at < range.bytes; at += pieceBytes_) {
    const std::uint32_t bytes =
        std::bit_floor(std::min<std::uint64_t>(kPieceBytes, range.bytes - at));
    if (bytes != pieceBytes_ || pieces_ == kWarpSize) finish();
    pieceBytes_ = bytes;
    offsets_[pieces_++] = range.offset + at;
  }
}

void AsyncOperation::finish() {
  if (pieces_ == 0) return;
  std::fill(offsets_.begin() + pieces_, offsets_.end(), offsets_[0]);
  bool consecutive = true;
  for (int piece = 0; piece < kWarpSize; ++piece) {
    consecutive = consecutive && offsets_[piece] == offsets_[0] + piece * pieceBytes_;
  }
  const LaneMask pieces = kAllLanes >> (kWarpSize - std::exchange(pieces_, 0));
  Execution& execution = cursor_.execution;
  // It takes as long as a warp's access does, and so is paid for like one.
  ++execution.steps;
  if (kind_ != AccessKind::Read) ++execution.changes;
  const Ordering ordering = kind_ == AccessKind::Atomic ? Ordering::Relaxed : Ordering::Plain;
  execution.notify(Access{cursor_.warp.id,
                          cursor_.siteOf(step_),
                          *allocation_,
                          kind_,
                          ordering,
                          pieceBytes_,
                          pieces,
                          offsets_.data(),
                          nullptr,
                          consecutive,
                          std::exchange(continued_, true),
                          {.instruction = step_.instruction, .flight = &flight_}});
}

Origin AsyncOperation::originAt(const Reach& from, std::uint64_t at) const {
  if (const Origin* earlier = Storage(*from.allocation).originAt(from.offset + at)) return *earlier;
  return {&cursor_.siteOf(step_), from.allocation, from.offset + at,
          cursor_.threadOf(flight_.lane)};
}

void AsyncOperation::move(const Reach& to, const Reach& from) const {
  if (to.bytes == 0) return;
  const Storage target(*to.allocation);
  const std::uint64_t count = std::min(to.bytes, from.bytes);
  std::fill(to.data() + count, to.data() + to.bytes, std::byte{0});
  target.define(to.offset, to.bytes);
  if (count == 0) return;
  std::memmove(to.data(), from.data(), count);
  const Storage source(*from.allocation);
  if (source.isDefined(from.offset, count)) return;
  for (std::uint64_t at = 0; at < count; at += 4) {
    const unsigned size = std::min<std::uint64_t>(4, count - at);
    const std::uint32_t bits = ~source.definedBits(from.offset + at, size) & ~0U >> (32 - 8 * size);
    if (bits == 0) continue;
    const Origin origin = originAt(from, at);
    if (origin.computed && isGlobal(to.allocation->kind())) {
      cursor_.use(step_, origin, Use::Result);
    } else {
      target.markUndefined(to.offset + at, bits, origin);
    }
  }
}

void AsyncOperation::reduce(const Reach& to, const Reach& from,
                            const BulkReduction& reduction) const {
  const unsigned width = reduction.width;
  const std::uint64_t count = std::min(to.bytes, from.bytes) / width * width;
  if (count == 0) return;
  for (const auto& [range, use] : {std::pair(&from, Use::Result), std::pair(&to, Use::Atomic)}) {
    const auto unset = range->allocation->firstUndefined(range->offset, count);
    if (unset) cursor_.use(step_, originAt(*range, *unset - range->offset), use);
  }
  for (std::uint64_t at = 0; at < count; at += width) {
    std::uint64_t old = 0, operand = 0;
    std::memcpy(&old, to.data() + at, width);
    std::memcpy(&operand, from.data() + at, width);
    const std::uint64_t now = reduction.combine(old, operand, 0, reduction.likeShared);
    std::memcpy(to.data() + at, &now, width);
  }
  Storage(*to.allocation).define(to.offset, count);
}

void commitGroup(Cursor& cursor, LaneMask lanes, Queue queue) {
  cursor.execution.notify(&Observer::onCommit, cursor.warp.id, lanes, queue);
}

void awaitGroups(Cursor& cursor, LaneMask lanes, Queue queue, unsigned newest, bool readsOnly) {
  cursor.execution.notify(&Observer::onAwait, cursor.warp.id, lanes,
                          GroupWait{queue, newest, readsOnly, &cursor.siteOf(cursor.step())});
}

void reportMisuse(Cursor& cursor, int lane, Misuse misuse, Outcome outcome) {
  misuse.culprit = cursor.culprit(cursor.step(), lane);
  cursor.execution.notify(&Observer::onMisuse, misuse);
  if (outcome != Outcome::Completed) throw Stop{outcome};
}

}  // namespace gridstride::device
