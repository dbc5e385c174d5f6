#include "device/engine/steps/memory_step.h"

#include "device/engine/work_tally.h"

namespace gridstride::device {
namespace {

using Reason = BadAccess::Reason;

// How far past an allocation hardware lets an access go without a fault. Global memory is mapped in
// 2 MiB pages; the other spaces are windows of tens of KiB.
std::int64_t slackOf(MemoryKind kind) { return isGlobal(kind) ? 2 << 20 : 32 << 10; }

}  // namespace

bool isReadOnly(const Allocation& allocation) {
  return allocation.kind() == MemoryKind::Constant || allocation.kind() == MemoryKind::Parameter;
}

Ordering orderingOf(const ptx::Instruction& instruction, Ordering otherwise) {
  if (instruction.has("release") || instruction.has("acq_rel")) return Ordering::Release;
  if (instruction.has("relaxed") || instruction.has("acquire")) return Ordering::Relaxed;
  return instruction.has("volatile") ? Ordering::Volatile : otherwise;
}

Terms termsOf(const ptx::Instruction& instruction, Intent intent) {
  return {intent, instruction.has("acquire") || instruction.has("acq_rel"), instruction.has("cta"),
          &instruction};
}

bool inSharedSpace(const ptx::Instruction& instruction) {
  return instruction.has("shared") || instruction.has("shared::cta") ||
         instruction.has("shared::cluster");
}

Address addressAt(const Cursor& cursor, const Pointer& pointer, int lane) {
  if (!pointer.shared) return Address{cursor.registers.wide(pointer.base, lane) + pointer.offset};
  const std::uint32_t low = cursor.registers[pointer.base].lane[lane] + pointer.offset;
  return kSharedBegin + low;
}

// Fills `request` with the first of `lanes` and the others in its allocation. False if that first
// lane's access is a bad one.
bool MemoryStep::locate(Cursor& cursor, LaneMask lanes, MemoryRequest& request) const {
  const Address mapped = addressOf(cursor, std::countr_zero(lanes));
  const Address first = cursor.execution.unmapped(mapped);
  Allocation* allocation = lastGlobal_;
  if (allocation == nullptr || !allocation->contains(first, bytes_) || allocation->freedAt()) {
    allocation = cursor.execution.allocationAt(cursor.block, mapped);
    if (!isShared(first) && !isLocal(first)) lastGlobal_ = allocation;
  }
  request.allocation = allocation;
  if (allocation == nullptr || allocation->freedAt() || !allocation->contains(first, bytes_) ||
      bitsOf(first) % bytes_ != 0 || (kind_ != AccessKind::Read && isReadOnly(*allocation))) {
    return false;
  }

  // Lanes that take no part repeat the first one, so that all 32 can be handled alike.
  const std::uint64_t firstOffset = first - allocation->base();
  const std::uint64_t base = bitsOf(mapped) - firstOffset;
  const Plane& low = cursor.registers[pointer_.base];
  Offsets& offsets = request.positions;
  if (pointer_.shared) {
    const auto shift = static_cast<std::uint32_t>(pointer_.offset - base);
    for (int lane = 0; lane < kWarpSize; ++lane) offsets[lane] = low.lane[lane] + shift;
  } else {
    const Plane& high = cursor.registers[pointer_.base + 1];
    const std::uint64_t shift = pointer_.offset - base;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      offsets[lane] = (low.lane[lane] | std::uint64_t{high.lane[lane]} << 32) + shift;
    }
  }
  if (lanes != kAllLanes) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const std::uint64_t taking = (lanes & kLaneBits[lane]) != 0 ? ~std::uint64_t{0} : 0;
      offsets[lane] = (offsets[lane] & taking) | (firstOffset & ~taking);
    }
  }

  // An offset is outside if it, or the room left after it, is negative.
  const std::uint64_t last = allocation->size() - bytes_, stride = bytes_;
  const auto faultIn = [&](std::uint64_t offset) {
    return (offset | (last - offset)) >> 63 | ((offset ^ firstOffset) & (stride - 1));
  };
  std::uint64_t faults = 0, scatter = 0, expected = firstOffset;
  for (int lane = 0; lane < kWarpSize; ++lane, expected += stride) {
    faults |= faultIn(offsets[lane]);
    scatter |= offsets[lane] ^ expected;
  }
  request.lanes = lanes;
  request.consecutive = scatter == 0 && faults == 0;
  for (int lane = 0; faults != 0 && lane < kWarpSize; ++lane) {
    if (faultIn(offsets[lane]) == 0) continue;
    request.lanes &= ~laneBit(lane);
    offsets[lane] = firstOffset;
  }
  return true;
}

void MemoryStep::announce(Cursor& cursor, MemoryRequest& request, const Plane* const* values,
                          bool continued, Terms now) const {
  if (const std::uint64_t stride = Storage(*request.allocation).laneStride(); stride != 0) {
    if (WorkTally* tally = cursor.execution.tally) {
      tally->onAccess({cursor.warp.id, cursor.siteOf(*this), *request.allocation, kind_, ordering_,
                       bytes_, request.lanes, request.positions.data()});
    }
    for (int lane = 0; lane < kWarpSize; ++lane) request.positions[lane] += lane * stride;
    request.consecutive = false;
    return;
  }
  if (request.allocation->kind() == MemoryKind::Parameter) return;
  const bool polls = ordering_ == Ordering::Volatile || isAtomic(ordering_);
  if (polls && kind_ != AccessKind::Write) cursor.warp.polled = true;
  if (kind_ == AccessKind::Write) ++cursor.execution.changes;
  cursor.execution.notify(Access{cursor.warp.id, cursor.siteOf(*this), *request.allocation, kind_,
                                 ordering_, bytes_, request.lanes, request.positions.data(), values,
                                 request.consecutive, continued, now});
}

Outcome refuseAccess(Cursor& cursor, const Step& step, int lane, const Allocation* allocation,
                     Address mapped, std::uint32_t bytes, AccessKind kind) {
  const Address address = cursor.execution.unmapped(mapped);
  const std::size_t blocks = cursor.block.cluster->blocks.size();
  if (const auto rank = cursor.execution.rankIn(mapped); rank && *rank >= blocks) {
    cursor.execution.notify(&Observer::onClusterMistake, cursor.culprit(step, lane),
                            ClusterMistake::NoSuchBlock, *rank);
    return blocks == 1 ? Outcome::Completed : Outcome::Trap;
  }
  Reason reason = Reason::Unmapped;
  Outcome outcome = Outcome::IllegalAddress;
  if (allocation != nullptr) {
    const std::int64_t offset = address - allocation->base(), slack = slackOf(allocation->kind());
    const bool near =
        offset > -slack && offset - slack < static_cast<std::int64_t>(allocation->size());
    const bool aligned = bitsOf(address) % bytes == 0;
    if (near) outcome = aligned ? Outcome::Completed : Outcome::MisalignedAddress;
    if (allocation->freedAt()) {
      reason = Reason::Freed;
    } else if (near && !aligned) {
      reason = Reason::Misaligned;
    } else if (!allocation->contains(address, bytes)) {
      reason = Reason::Outside;
    } else {
      reason = Reason::ReadOnly;
      outcome = Outcome::IllegalAddress;
    }
  }
  cursor.execution.notify(
      &Observer::onBadAccess,
      BadAccess{cursor.warp.id, lane, cursor.siteOf(step), reason, allocation, address, kind, bytes,
                cursor.frame.routine.function, step.instruction});
  return outcome;
}

Origin MemoryStep::originOfLoad(const Cursor& cursor, const MemoryRequest& request, int lane,
                                std::uint64_t position) const {
  const Storage storage(*request.allocation);
  if (const Origin* earlier = storage.originAt(position)) return *earlier;
  return {&cursor.siteOf(*this), request.allocation, position - lane * storage.laneStride(),
          cursor.threadOf(lane)};
}

}  // namespace gridstride::device
