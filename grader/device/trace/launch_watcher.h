#pragma once

#include "device/trace/tally.h"

namespace gridstride::trace {

// Records one launch, holding at most `limits.heldEvents` events.
class LaunchWatcher : public device::Observer {
 public:
  LaunchWatcher(std::string kernel, const device::Launch& launch, const device::Memory& memory,
                Limits limits);

  void onBlockStart(std::uint64_t block) override;
  void onAccess(const device::Access& access) override;
  void onBadAccess(const device::BadAccess& access) override;
  void onBarrier(std::uint64_t block, const device::Site& site) override;

  // Call once, while the launch's global memory still exists.
  LaunchRecord finish(const device::LaunchResult& result);

 private:
  struct Watched {
    const device::Allocation* allocation;
    Tally tally;
  };

  std::uint32_t indexOf(const device::Allocation& allocation);
  std::uint32_t touch(const device::Allocation& allocation, std::uint32_t accessBytes);
  void addRanges(const device::Access& access, std::uint32_t buffer);
  std::uint32_t noteSite(const device::Site& site);
  bool hasRoomFor(std::uint64_t block);

  Limits limits_;
  LaunchRecord record_;
  std::vector<Watched> watched_;  // beside record_.buffers
  std::uint64_t blocksStarted_ = 0;
};

}  // namespace gridstride::trace
