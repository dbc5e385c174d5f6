#pragma once

#include "device/engine/mbarrier.h"
#include "device/engine/steps/bulk_reduction.h"
#include "device/engine/steps/memory_step.h"

namespace gridstride::device {

// The part of a range that lies in an allocation.
struct Reach {
  Allocation* allocation = nullptr;
  std::uint64_t offset = 0, bytes = 0;

  std::byte* data() const { return Storage(*allocation).data() + offset; }
};

// One thread's operation that reads or writes ranges of memory at some time between its issue and
// its wait. The simulator does all its work at the issue, and the observers keep its bytes in
// flight.
class AsyncOperation {
 public:
  static constexpr std::uint32_t kPieceBytes = 16;

  AsyncOperation(Cursor& cursor, const Step& step, Queue queue, int lane);

  // Tells the observers of a range. What lies outside memory is reported and left out, and throws
  // Stop where hardware would fault.
  Reach reach(Address address, std::uint64_t bytes, AccessKind kind,
              std::uint32_t alignment = kPieceBytes);
  // After the last range, and before memory changes.
  void finish();

  // These take undefined bytes along. What `from` lacks is filled with zeros.
  void move(const Reach& to, const Reach& from) const;
  void reduce(const Reach& to, const Reach& from, const BulkReduction& reduction) const;
  // Of the value at that byte of a range.
  Origin originAt(const Reach& from, std::uint64_t at) const;

  // Counts the next range as part of a request that the instruction has already made.
  void continueRequest() { continued_ = true; }
  // For ranges that the observers are told of with another operation.
  void keepQuiet(bool quiet) { quiet_ = quiet; }

 private:
  void add(const Reach& range, AccessKind kind);

  Cursor& cursor_;
  const Step& step_;
  Flight flight_;
  bool refused_ = false, continued_ = false, quiet_ = false;

  // The pieces that have not been sent yet.
  Allocation* allocation_ = nullptr;
  AccessKind kind_ = AccessKind::Read;
  std::uint32_t pieceBytes_ = 0;
  int pieces_ = 0;
  Offsets offsets_{};
};

// Closes the group of what the lanes have issued to that queue.
void commitGroup(Cursor& cursor, LaneMask lanes, Queue queue);
// Waits for all their groups but the `newest`. With `readsOnly`, only until those have been read.
void awaitGroups(Cursor& cursor, LaneMask lanes, Queue queue, unsigned newest,
                 bool readsOnly = false);

// Reports it as that lane's, and ends the launch unless hardware goes on.
void reportMisuse(Cursor& cursor, int lane, Misuse misuse, Outcome outcome = Outcome::Completed);

}  // namespace gridstride::device
