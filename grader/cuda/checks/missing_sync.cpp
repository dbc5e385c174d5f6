// `missing-sync`: a use of bytes that unfinished work touches, unless both only read.
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/checks/check.h"
#include "cuda/graphs/graphs.h"
#include "cuda/graphs/replay.h"
#include "cuda/protocol/watch.h"

namespace gridstride::cuda {
namespace {

using device::AccessKind;

// Where a use runs into unfinished work.
struct Conflict {
  const Work* other;
  AccessKind kind, otherKind;
  Message element;
};

bool isInThreadStream(const State& state, const Work& work) {
  return std::ranges::any_of(state.threadStreams,
                             [&](const auto& own) { return own.second == work.stream; });
}

Message streamOf(const State& state, const Work& work) {
  if (work.graphLaunch != 0) return msg("graph.a-launch");
  if (work.stream == kDefaultStream) return msg("sync.default-stream");
  if (isInThreadStream(state, work)) return msg("sync.thread-stream");
  return msg("sync.stream", {{"number", work.stream}});
}

// For `select`.
const char* keyOf(CallKind call, AccessKind kind) {
  if (call == CallKind::Allocate) return "allocate";
  if (call == CallKind::Free) return "free";
  return kind == AccessKind::Read ? "read" : "write";
}

Finding findingOf(const Conflict& conflict) {
  Finding finding{.code = Code::MissingSync};
  // A kernel that reads too early finds nothing written, but that is not its mistake.
  if (conflict.kind != AccessKind::Read) finding.facts.spoiled = conflict.other->undefinedReads;
  return finding;
}

Finding betweenNodes(const Work& work, const Conflict& conflict) {
  const Work& other = *conflict.other;
  Finding finding = findingOf(conflict);
  finding.message =
      msg("graph.missing-edge", {{"element", conflict.element},
                                 {"use", keyOf(work.kind, conflict.kind)},
                                 {"work", other.what},
                                 {"otherUse", keyOf(other.kind, conflict.otherKind)}});
  finding.where = work.where;
  finding.details = {msg("graph.no-path", {{"work", work.what}, {"other", other.what}})};
  finding.advice = msg("graph.advice.edge");
  relate(finding, other.where, msg("graph.role.other-node"));
  return finding;
}

Finding betweenStreams(const State& state, const Work& work, const Conflict& conflict) {
  const Work& other = *conflict.other;
  if (work.graphLaunch != 0 && work.graphLaunch == other.graphLaunch)
    return betweenNodes(work, conflict);
  const bool withDefault = work.stream == kDefaultStream || other.stream == kDefaultStream;
  Finding finding = findingOf(conflict);
  finding.message =
      msg("sync.between-streams", {{"element", conflict.element},
                                   {"use", keyOf(work.kind, conflict.kind)},
                                   {"work", other.what},
                                   {"otherUse", keyOf(other.kind, conflict.otherKind)}});
  finding.where = work.where;
  finding.details = {msg("sync.nothing-orders", {{"work", work.what},
                                                 {"stream", streamOf(state, work)},
                                                 {"other", other.what},
                                                 {"otherStream", streamOf(state, other)}}),
                     withDefault ? msg("sync.non-blocking") : msg("sync.order-within-stream")};
  if (isInThreadStream(state, work) || isInThreadStream(state, other)) {
    finding.details.push_back(msg("sync.thread-stream-alone"));
  }
  if (other.staged) finding.details.push_back(msg("sync.staged-upload", {{"work", other.what}}));
  finding.advice = msg("sync.advice.streams");
  relate(finding, other.where, msg("sync.role.other-stream"));
  relate(finding, other.graphLaunchedAt, msg("graph.role.launch"));
  return finding;
}

// With no line, a lesson's own code makes the use, after the student's function has returned.
Finding withHost(const State& state, const Conflict& conflict, const SourceLine& where) {
  const Work& work = *conflict.other;
  Finding finding = findingOf(conflict);
  finding.message = msg("sync.by-host", {{"element", conflict.element},
                                         {"reads", conflict.kind == AccessKind::Read},
                                         {"work", work.what},
                                         {"otherReads", conflict.otherKind == AccessKind::Read}});
  finding.where = where ? where : work.where;
  finding.details = {
      work.graphLaunch != 0
          ? msg("graph.host-goes-on", {{"work", work.what}})
          : msg("sync.host-goes-on", {{"work", work.what}, {"stream", streamOf(state, work)}})};
  finding.advice = where ? msg("sync.advice.host") : msg("sync.advice.caller");
  if (where) relate(finding, work.where, msg("sync.role.unfinished"));
  relate(finding, work.graphLaunchedAt, msg("graph.role.launch"));
  return finding;
}

class MissingSync : public Check {
 public:
  using Check::Check;

  void onQueue(const Call& call, const Work& work) override {
    for (const auto& clash : work.clashes) reportClash(work, call.launch->shape, clash);
    if (call.kind == CallKind::Launch) return;
    for (const Work* other : state_.schedule.unorderedWith(work.stream)) {
      for (const AccessKind kind : kAccessKinds) {
        if (const auto conflict = conflictWith(*other, kind, work.footprint[kind])) {
          return state_.report(betweenStreams(state_, work, *conflict));
        }
      }
    }
  }

  void onHostAccess(Range range, bool write, const SourceLine& where) override {
    RangeSet used;
    used.add(range);
    const std::vector<Work*> watched = state_.schedule.watchedWork();
    for (const Work* work : watched) {
      const auto conflict = conflictWith(*work, write ? AccessKind::Write : AccessKind::Read, used);
      if (!conflict) continue;
      state_.report(ofHostCode(*conflict, where));
      // The host's further uses until it does wait have the same cause.
      for (Work* each : watched) state_.schedule.stopWatching(*each);
      return;
    }
  }

  void onRelease(const Call& call, AllocationRecord& record) override {
    if (record.pool != 0 && !call.async) checkPooledFree(call, *record.allocation);
    onResume();
  }

  // Tells the worker which bytes host code must keep off, if that has changed.
  void onResume() override {
    if (!state_.schedule.takeWatchChange()) return;
    const Footprint watched = footprintOf(state_.schedule.watchedWork());
    const RangeSet &read = watched[AccessKind::Read], written = watched.written();
    std::vector<protocol::Poisoned> ranges;
    append(ranges, pagesOf(read), protocol::kBeingRead);
    append(ranges, pagesOf(written), protocol::kBeingWritten);
    const protocol::Watch watch{.pageRanges = ranges.size()};
    append(ranges, read, protocol::kBeingRead);
    append(ranges, written, protocol::kBeingWritten);
    state_.channel.send(watch, asText(std::as_bytes(std::span(ranges))));
  }

 private:
  // It may be the function of a node in the same graph.
  Finding ofHostCode(const Conflict& conflict, const SourceLine& where) const {
    for (const auto& [thread, replay] : state_.graphs->replays) {
      if (replay->number() != conflict.other->graphLaunch || !replay->hostNodeAt()) continue;
      Finding finding = betweenNodes({.what = msg("graph.host-node"), .where = where}, conflict);
      relate(finding, replay->hostNodeAt(), msg("graph.role.this-node"));
      return finding;
    }
    return withHost(state_, conflict, where);
  }

  std::optional<Conflict> conflictWith(const Work& other, AccessKind kind, const RangeSet& used) {
    for (const AccessKind otherKind : {AccessKind::Write, AccessKind::Atomic, AccessKind::Read}) {
      if (!conflicts(kind, otherKind)) continue;
      const auto address = used.firstIn(other.footprint[otherKind]);
      if (!address) continue;
      const device::Allocation* array = state_.device.memory().nearest(device::Address{*address});
      return Conflict{&other, kind, otherKind,
                      array != nullptr ? state_.elementOf(*array, *address) : msg("sync.memory")};
    }
    return {};
  }

  void checkPooledFree(const Call& call, const device::Allocation& allocation) {
    const RangeSet all = RangeSet::of({rangeOf(allocation)});
    for (const Work* work : state_.schedule.unfinishedWork()) {
      if (work->kind == CallKind::Allocate || !conflictWith(*work, AccessKind::Write, all))
        continue;
      Finding finding{.code = Code::MissingSync,
                      .message = msg("sync.freed-in-use",
                                     {{"name", state_.nameOf(allocation)}, {"work", work->what}}),
                      .where = call.where,
                      .details = {msg("sync.pooled-free")},
                      .advice = msg("sync.advice.host")};
      relate(finding, work->where, msg("sync.role.unfinished"));
      return state_.report(std::move(finding));
    }
  }

  void reportClash(const Work& kernel, const device::LaunchShape& shape,
                   const FootprintTracker::Clash& clash) {
    RangeSet used;
    used.add(Range{clash.address, clash.address + 1});
    for (const Work* other : state_.schedule.unorderedWith(kernel.stream)) {
      auto conflict = conflictWith(*other, clash.kind, used);
      if (!conflict) continue;
      conflict->element = clash.element;  // as the kernel names it
      Finding finding = betweenStreams(state_, kernel, *conflict);
      if (clash.where) {
        finding.where = clash.where;
        finding.thread = shape.threadOf(clash.block, clash.thread);
        relate(finding, kernel.where,
               kernel.graphLaunch != 0 ? msg("graph.role.this-node") : msg("sync.role.launch"));
      }
      return state_.report(std::move(finding));
    }
  }

  // Registered memory shares its first and last page with the program's other data, on which system
  // calls would fail if they were protected.
  RangeSet pagesOf(const RangeSet& bytes) const {
    const std::uint64_t page = getpagesize();
    const auto down = [&](std::uint64_t address) { return address / page * page; };
    RangeSet pages;
    for (const Range& range : bytes.ranges()) {
      const auto after = state_.liveRecords.upper_bound(range.begin);
      if (isDeviceAddress(range.begin) || after == state_.liveRecords.begin()) continue;
      const auto& [base, record] = *std::prev(after);
      const std::uint64_t end = base + record->allocation->size();
      pages.add(
          Range{std::max(down(range.begin), down(base + page - 1)),
                std::min(down(range.end + page - 1), record->registered ? down(end) : UINT64_MAX)});
    }
    return pages;
  }

  // Of a footprint in very many pieces, the first ones stand for all.
  static void append(std::vector<protocol::Poisoned>& ranges, const RangeSet& set,
                     std::uint8_t poison) {
    const std::size_t most = ranges.size() + protocol::kMostPoisoned / 4;
    for (const Range& range : set.ranges()) {
      if (ranges.size() == most) return;
      if (!isDeviceAddress(range.begin)) ranges.push_back({range.begin, range.end, poison});
    }
  }
};

Status hostUse(State& state, Request<protocol::HostUse>& request) {
  const Range range{request.address, request.address + 1};
  state.notify(&Check::onHostAccess, range, request.wrote != 0, request.call.where);
  return Status::Success;
}

const Registered<MissingSync> kMissingSync("missing-sync");
const Handlers kSyncHandlers{hostUse};

}  // namespace
}  // namespace gridstride::cuda
