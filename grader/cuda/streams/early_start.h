#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "cuda/streams/schedule.h"

namespace gridstride::cuda {

// `missing-sync` in a programmatic dependent launch, which may start before the kernel ahead of it
// in its stream has ended: a block uses what that one writes before any of its threads has waited.
class EarlyStart final : public FootprintTracker {
 public:
  // Null if the stream's latest unfinished work is no kernel.
  static const Work* kernelAhead(const Schedule& schedule, StreamId stream);

  explicit EarlyStart(const Work& ahead);

  void onAccess(const device::Access& access) override;
  void onDependencyWait(device::WarpId warp, device::LaneMask /*lanes*/) override {
    waited_.insert(warp.block);
  }
  void onBlockEnd(std::uint64_t block) override { waited_.erase(block); }
  bool follows(const device::LaunchShape& /*child*/) override { return false; }

  std::vector<Finding> findings(const device::LaunchShape& shape, const SourceLine& launch) const;

 private:
  const Work& ahead_;
  std::unordered_set<std::uint64_t> waited_;
};

}  // namespace gridstride::cuda
