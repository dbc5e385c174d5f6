#include "device/quick/attempt.h"

#include <algorithm>

namespace gridstride::device::quick {
namespace {

// Enough batches that the threads end together, and few enough that each keeps to its own memory.
constexpr std::uint64_t kBatchesOfAThread = 16, kLargestBatch = 1024;

}  // namespace

void giveUp() { throw Setback::GiveUp; }

Attempt::Attempt(const Kernel& kernel, const Launch& launch, unsigned threads, Backup& backup)
    : kernel(kernel),
      launch(launch),
      backup(backup),
      batchBlocks_(std::clamp<std::uint64_t>(
          launch.shape.grid.count() / (threads * kBatchesOfAThread), 1, kLargestBatch)) {}

std::optional<Batch> Attempt::takeBatch() {
  const std::uint64_t first = handedOut_.fetch_add(batchBlocks_), all = launch.shape.grid.count();
  if (first >= all) return std::nullopt;
  return Batch{first, std::min(first + batchBlocks_, all)};
}

void Attempt::awaitTurn(const Batch& batch) {
  if (hasTurn(batch)) return;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return hasTurn(batch) || setback_ != Setback::None; });
  if (!hasTurn(batch)) throw Setback::Abandoned;
}

void Attempt::finish(const Batch& batch) {
  const std::lock_guard lock(mutex_);
  finished_.insert(batch.first);
  while (finished_.erase(turn_) != 0) turn_ += batchBlocks_;
  changed_.notify_all();
}

void Attempt::fail(Setback setback) {
  const std::lock_guard lock(mutex_);
  setback_ = std::max(setback_.load(), setback);
  changed_.notify_all();
}

}  // namespace gridstride::device::quick
