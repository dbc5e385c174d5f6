#include "cuda/streams/early_start.h"

#include "device/launch.h"

namespace gridstride::cuda {
namespace {

// What the kernel ahead only reads may have been read before it let this one start.
Footprint writesOf(Footprint footprint) {
  footprint[device::AccessKind::Read] = {};
  return footprint;
}

}  // namespace

const Work* EarlyStart::kernelAhead(const Schedule& schedule, StreamId stream) {
  const Work* last = nullptr;
  for (const Work* work : schedule.unfinishedWork()) {
    if (work->stream == stream) last = work;
  }
  return last != nullptr && last->kind == CallKind::Launch ? last : nullptr;
}

EarlyStart::EarlyStart(const Work& ahead)
    : FootprintTracker(writesOf(ahead.footprint)), ahead_(ahead) {}

// A block that polls global memory may be waiting for a flag, which CUDA allows too.
void EarlyStart::onAccess(const device::Access& access) {
  if (access.ordering > device::Ordering::Plain && access.kind != device::AccessKind::Write &&
      isGlobal(access.allocation.kind())) {
    waited_.insert(access.warp.block);
  }
  if (!waited_.contains(access.warp.block)) FootprintTracker::onAccess(access);
}

std::vector<Finding> EarlyStart::findings(const device::LaunchShape& shape,
                                          const SourceLine& launch) const {
  std::vector<Finding> all;
  for (const Clash& clash : clashes()) {
    all.push_back({.code = Code::MissingSync,
                   .message = msg("child.early", {{"element", clash.element},
                                                  {"reads", clash.kind == device::AccessKind::Read},
                                                  {"work", ahead_.what}}),
                   .where = clash.where ? clash.where : launch,
                   .thread = shape.threadOf(clash.block, clash.thread),
                   .details = {msg("child.early.attribute")},
                   .advice = msg("child.advice.early")});
    if (ahead_.where) all.back().related.push_back({ahead_.where, msg("sync.role.unfinished")});
  }
  return all;
}

}  // namespace gridstride::cuda
