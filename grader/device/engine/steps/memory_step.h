#pragma once

#include <memory>

#include "device/engine/execution.h"
#include "device/engine/steps/families.h"
#include "device/memory/storage.h"

namespace gridstride::device {

using Offsets = std::array<std::uint64_t, kWarpSize>;

// Lanes of one instruction that lie, rightly aligned, inside one allocation.
struct MemoryRequest {
  Allocation* allocation = nullptr;
  LaneMask lanes = 0;
  bool consecutive = false;
  // Where each lane's bytes are in the allocation's Storage. Every one of the 32 is safe to read.
  alignas(32) Offsets positions;
};

inline Planes planesOf(const Pointer& pointer) { return {pointer.base, pointer.shared ? 1U : 2U}; }
Address addressAt(const Cursor& cursor, const Pointer& pointer, int lane);
bool isReadOnly(const Allocation& allocation);

// Reports a lane's bad access, and says what hardware would make of it. `allocation` is the one
// that the address is near, if any.
Outcome refuseAccess(Cursor& cursor, const Step& step, int lane, const Allocation* allocation,
                     Address mapped, std::uint32_t bytes, AccessKind kind);

// What loads, stores and atomics share: finding the memory, and telling the observers.
class MemoryStep : public Step {
 public:
  AccessKind kind() const { return kind_; }

  Terms terms;

 protected:
  MemoryStep(const Pointer& pointer, std::uint32_t bytes, AccessKind kind, Ordering ordering)
      : pointer_(pointer), bytes_(bytes), kind_(kind), ordering_(ordering) {
    if (kind == AccessKind::Read) effect = Effect::None;
    if (kind == AccessKind::Write) effect = Effect::Store;
  }

  // Calls transfer(request) for each allocation that lanes reach, and returns the lanes that reach
  // none. Throws Stop for an address that hardware would fault on.
  template <class Transfer>
  LaneMask access(Cursor& cursor, LaneMask active, const Plane* const* values,
                  Transfer transfer) const {
    return access(cursor, active, values, terms, transfer);
  }

  template <class Transfer>
  LaneMask access(Cursor& cursor, LaneMask active, const Plane* const* values, Terms now,
                  Transfer transfer) const {
    LaneMask left = active & ~cursor.require(*this, planesOf(pointer_), active, Use::Address);
    LaneMask done = 0;
    Outcome outcome = Outcome::Completed;
    MemoryRequest request;
    while (left != 0) {
      if (!locate(cursor, left, request)) {
        outcome = std::max(outcome, refuse(cursor, std::countr_zero(left), request.allocation));
        left &= left - 1;
        continue;
      }
      announce(cursor, request, values, done != 0, now);
      transfer(request);
      done |= request.lanes;
      left &= ~request.lanes;
    }
    if (outcome != Outcome::Completed) throw Stop{outcome};
    return active & ~done;
  }

  std::uint32_t bytes() const { return bytes_; }

  // The origin of a value that `lane` loads from an undefined byte.
  Origin originOfLoad(const Cursor& cursor, const MemoryRequest& request, int lane,
                      std::uint64_t position) const;

 private:
  Address addressOf(const Cursor& cursor, int lane) const {
    return addressAt(cursor, pointer_, lane);
  }
  bool locate(Cursor& cursor, LaneMask lanes, MemoryRequest& request) const;
  Outcome refuse(Cursor& cursor, int lane, const Allocation* allocation) const {
    return refuseAccess(cursor, *this, lane, allocation, addressOf(cursor, lane), bytes_, kind_);
  }
  void announce(Cursor& cursor, MemoryRequest& request, const Plane* const* values, bool continued,
                Terms now) const;

  Pointer pointer_;
  std::uint32_t bytes_;
  AccessKind kind_;
  Ordering ordering_;
  mutable Allocation* lastGlobal_ = nullptr;  // most steps reach the same one every time
};

// A plain load or store that is part of another step.
std::unique_ptr<MemoryStep> makeWordAccess(AccessKind kind, const Pointer& pointer, Planes words);

Ordering orderingOf(const ptx::Instruction& instruction, Ordering otherwise);
Terms termsOf(const ptx::Instruction& instruction, Intent intent = Intent::Unknown);
bool inSharedSpace(const ptx::Instruction& instruction);

}  // namespace gridstride::device
