#include "judge/cases/readers.h"

#include <algorithm>

namespace gridstride::cases {

void Readers::attach(device::Launch& launch) {
  if (watched_.empty()) return;
  shape_ = launch.shape;
  lines_.clear();
  for (auto& [allocation, watched] : watched_) watched.running.clear();
  launch.observers.push_back(this);
}

bool Readers::follows(const device::LaunchShape& child) {
  shape_ = child;
  return true;
}

void Readers::onAccess(const device::Access& access) {
  if (access.kind != device::AccessKind::Read) return;
  const auto found = watched_.find(&access.allocation);
  if (found == watched_.end()) return;
  BlockReads& reads = found->second.running[access.warp.block];
  if (reads.bytes.empty()) reads.bytes.resize(shape_.block.count());
  std::uint64_t* const warp = &reads.bytes[access.warp.firstThread];
  device::forEachLane(access.lanes, [&](int lane) { warp[access.laneOf(lane)] += access.bytes; });

  const std::size_t site = access.site.id;
  if (site >= reads.bySite.size()) reads.bySite.resize(site + 1);
  if (reads.bySite[site]++ != 0) return;
  if (site >= lines_.size()) lines_.resize(site + 1);
  lines_[site] = access.site.where;
}

void Readers::onBlockEnd(std::uint64_t block) {
  for (auto& [allocation, watched] : watched_) {
    const auto ended = watched.running.extract(block);
    if (!ended) continue;
    const BlockReads& reads = ended.mapped();
    const auto most = std::ranges::max_element(reads.bytes);
    if (*most <= watched.busiest.bytes) continue;
    const ThreadId thread = shape_.threadOf(block, most - reads.bytes.begin());
    const auto site = std::ranges::max_element(reads.bySite) - reads.bySite.begin();
    watched.busiest = {*most, thread, shape_, lines_[site]};
  }
}

}  // namespace gridstride::cases
