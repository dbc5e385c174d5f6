#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "device/launch.h"

namespace gridstride::cases {

// The thread that loaded, or stored, the most bytes of one allocation in one launch.
struct BusiestThread {
  std::uint64_t bytes = 0;
  ThreadId thread;
  device::LaunchShape shape;
  SourceLine where;  // for loads, the line on which its block loaded most often
};

// Finds that thread for each watched allocation, over all the launches of one device.
class Readers : public device::Observer {
 public:
  void watch(const device::Allocation& allocation) { watched_[&allocation]; }
  void attach(device::Launch& launch);
  const BusiestThread& of(const device::Allocation& allocation) const {
    return watched_.at(&allocation).busiest;
  }

  bool follows(const device::LaunchShape& child) override;
  void onAccess(const device::Access& access) override;
  void onBlockEnd(std::uint64_t block) override;

 private:
  struct BlockReads {
    std::vector<std::uint64_t> bytes;  // by thread
    std::vector<std::uint64_t> bySite;
  };
  struct Watched {
    BusiestThread busiest;
    std::unordered_map<std::uint64_t, BlockReads> running;
  };

  device::LaunchShape shape_;
  std::vector<SourceLine> lines_;  // by Site::id
  std::map<const device::Allocation*, Watched> watched_;
};

}  // namespace gridstride::cases
