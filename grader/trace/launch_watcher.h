#pragma once

#include "trace/tally.h"

namespace gridstride::trace {

// Records one launch, holding at most `limits.heldEvents` events.
class LaunchWatcher : public sim::Observer {
 public:
  LaunchWatcher(const sim::Launch& launch, const sim::Memory& memory, Limits limits);

  void onBlockStart(std::uint64_t block) override;
  void onAccess(const sim::Access& access) override;
  void onBadAccess(const sim::BadAccess& access) override;
  void onBarrier(std::uint64_t block, const sim::Site& site) override;

  // Call once, while the launch's global memory still exists.
  LaunchRecord finish(const sim::LaunchResult& result);

 private:
  struct Watched {
    const sim::Allocation* allocation;
    Tally tally;
  };

  std::uint32_t indexOf(const sim::Allocation& allocation);
  std::uint32_t touch(const sim::Allocation& allocation, std::uint32_t accessBytes);
  std::uint32_t noteSite(const sim::Site& site);
  bool hasRoomFor(std::uint64_t block);

  Limits limits_;
  LaunchRecord record_;
  std::vector<Watched> watched_;  // beside record_.buffers
  std::uint64_t blocksStarted_ = 0;
};

}  // namespace gridstride::trace
