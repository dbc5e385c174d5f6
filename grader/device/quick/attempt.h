#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>

#include "device/launch.h"
#include "device/quick/backup.h"

namespace gridstride::device::quick {

// Thrown to end an attempt. Later ones outweigh earlier ones.
enum class Setback : std::uint8_t {
  None,
  Abandoned,  // another thread has met one
  Retry,      // accesses that went unwatched need watching, and are now marked so
  GiveUp,     // something may be wrong, or is not provided for: the engine must run the launch
};

[[noreturn]] void giveUp();

// Blocks that one thread runs, one after another.
struct Batch {
  std::uint64_t first = 0, end = 0;
};

// What the threads share while they try to run a launch. Blocks are handed out in order, and the
// oldest batch that is not done has the turn: only it may make atomics in global memory, which so
// happen in the same order on any number of threads.
class Attempt {
 public:
  Attempt(const Kernel& kernel, const Launch& launch, unsigned threads, Backup& backup);

  std::optional<Batch> takeBatch();
  bool hasBatchesLeft() const { return handedOut_ < launch.shape.grid.count(); }
  bool hasTurn(const Batch& batch) const { return turn_ == batch.first; }
  void awaitTurn(const Batch& batch);
  void finish(const Batch& batch);

  void fail(Setback setback);
  Setback setback() const { return setback_; }

  const Kernel& kernel;
  const Launch& launch;
  Backup& backup;
  std::atomic<std::uint64_t> steps = 0, blocksDone = 0;

 private:
  std::uint64_t batchBlocks_;
  std::atomic<std::uint64_t> handedOut_ = 0, turn_ = 0;  // in blocks
  std::atomic<Setback> setback_ = Setback::None;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<std::uint64_t> finished_;  // before their turn
};

}  // namespace gridstride::device::quick
