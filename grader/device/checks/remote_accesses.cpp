#include "device/checks/remote_accesses.h"

#include "device/checks/check.h"
#include "device/memory/naming.h"

namespace gridstride::device {

void RemoteAccesses::note(const Access& access) {
  const bool strong = access.ordering == Ordering::Volatile || isAtomic(access.ordering);
  const auto owner = running_.find(access.allocation.owner);
  if (access.allocation.owner == access.warp.block) {
    if (!strong || access.kind == AccessKind::Write || owner == running_.end()) return;
    std::erase_if(owner->second, [&](const auto& known) {
      return known.second.signal && known.second.allocation == &access.allocation;
    });
    return;
  }
  const int lane = std::countr_zero(access.lanes);
  const Remote remote{.thread = keyOf(access.warp) + access.laneOf(lane),
                      .time = order_.timesOf(access.warp.block).first,
                      .site = &access.site,
                      .allocation = &access.allocation,
                      .offset = access.offsets[lane],
                      .kind = access.kind,
                      .signal = strong && access.kind != AccessKind::Read};
  if (!launch_.cooperative && !order_.hasMetCluster(access.warp.block)) reportEarly(remote);
  if (owner == running_.end()) return reportLate(remote);
  owner->second[{keyOf(access.warp), remote.signal}] = remote;
}

// A block lasts as long as its last thread, so it is enough that one of them has waited.
void RemoteAccesses::endBlock(std::uint64_t block) {
  const auto ended = running_.extract(block);
  if (!ended) return;
  for (const auto& [key, remote] : ended.mapped()) {
    bool awaited = false;
    for (std::uint32_t thread = 0; !awaited && thread < launch_.shape.block.count(); ++thread) {
      const WarpId warp{block, thread / kWarpSize * kWarpSize};
      awaited = order_.orders(remote.thread, remote.time, warp, thread % kWarpSize, false);
    }
    if (!awaited) reportLate(remote);
  }
}

void RemoteAccesses::reportEarly(const Remote& remote) {
  Finding* finding = add(Code::DataRace, remote);
  if (finding == nullptr) return;
  finding->message =
      msg("cluster.not-started", {{"element", partOf(*remote.allocation, remote.offset)}});
  finding->advice = msg("cluster.advice.not-started");
}

void RemoteAccesses::reportLate(const Remote& remote) {
  Finding* finding = add(Code::UseAfterFree, remote);
  if (finding == nullptr) return;
  finding->message = msg("cluster.left", {{"element", partOf(*remote.allocation, remote.offset)}});
  finding->details.push_back(msg("cluster.nothing-keeps-it"));
  finding->advice = msg("cluster.advice.left");
}

// Null if the line has had one.
Finding* RemoteAccesses::add(Code code, const Remote& remote) {
  if (!reported_.emplace(code, remote.site).second) return nullptr;
  const LaunchShape& shape = launch_.shape;
  const ThreadId thread =
      shape.threadOf(remote.thread >> kThreadBits, remote.thread % (1U << kThreadBits));
  const Index3 owner = shape.threadOf(remote.allocation->owner, 0).block;
  return &findings_.emplace_back(
      Finding{.code = code,
              .where = remote.site->where,
              .thread = thread,
              .details = {msg("cluster.access", {{"thread", nameOf(thread, shape)},
                                                 {"kind", selectorOf(remote.kind)},
                                                 {"block", toString(owner, shape.grid)}})}});
}

}  // namespace gridstride::device
