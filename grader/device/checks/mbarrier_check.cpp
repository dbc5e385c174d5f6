// An mbarrier or an asynchronous copy that is given what it cannot take, and a wait at an mbarrier
// that can never end.
#include <algorithm>
#include <bit>
#include <set>
#include <utility>
#include <vector>

#include "device/checks/check.h"
#include "device/engine/warp.h"
#include "device/memory/naming.h"

namespace gridstride::device {
namespace {

struct MisuseWords {
  Code code;
  Message message, advice;
};

MisuseWords wordsForMisuse(const Misuse& misuse) {
  using enum Misuse::Kind;
  const Allocation* memory = misuse.allocation;
  const Message place = memory != nullptr ? partOf(*memory, misuse.offset) : msg("async.somewhere");
  const Message name = memory != nullptr ? nameOf(*memory) : place;
  const std::int64_t given = misuse.given, allowed = misuse.allowed;
  switch (misuse.kind) {
    case UnsetBarrier:
      return {Code::UninitializedRead, msg("mbarrier.unset", {{"barrier", place}}),
              msg("mbarrier.advice.unset")};
    case InvalidatedBarrier:
      return {Code::UseAfterFree, msg("mbarrier.invalidated", {{"barrier", place}}),
              msg("mbarrier.advice.invalidated")};
    case OverwrittenBarrier:
      return {Code::UninitializedRead, msg("mbarrier.overwritten", {{"barrier", place}}),
              msg("mbarrier.advice.overwritten")};
    case OthersBarrier:
      return {Code::Crash, msg("mbarrier.others", {{"barrier", place}}),
              msg("mbarrier.advice.others")};
    case ArrivalCount:
      return {Code::Crash, msg("mbarrier.count", {{"barrier", place}, {"count", given}}),
              msg("mbarrier.advice.arrivals")};
    case TooManyArrivals:
      return {
          Code::Crash,
          msg("mbarrier.too-many", {{"barrier", place}, {"count", given}, {"pending", allowed}}),
          msg("mbarrier.advice.arrivals")};
    case NotShared:
      return {Code::OutOfBounds, msg("mbarrier.not-shared", {{"name", name}}),
              msg("mbarrier.advice.not-shared")};
    case NotGlobal:
      return {Code::OutOfBounds, msg("async.not-global", {{"name", name}}),
              msg("async.advice.not-global")};
    case BulkSize:
      return {Code::MisalignedAccess, msg("async.bulk-size", {{"bytes", given}}),
              msg("async.advice.bulk-size")};
    case SourceSize:
      return {Code::OutOfBounds, msg("async.source-size", {{"bytes", given}, {"size", allowed}}),
              msg("async.advice.source-size")};
    case TileAlignment:
      return {Code::MisalignedAccess,
              msg("tensor-map.tile-alignment", {{"element", place}, {"bytes", given}}),
              msg("tensor-map.advice.tile-alignment")};
    case MapAlignment:
      return {Code::MisalignedAccess, msg("tensor-map.alignment", {{"name", name}}),
              msg("tensor-map.advice.alignment")};
    case MapPlace:
      return {Code::OutOfBounds,
              msg("tensor-map.place",
                  {{"shared", memory != nullptr && memory->kind() == MemoryKind::Shared}}),
              msg("tensor-map.advice.place")};
    case NotAMap:
      return {Code::Crash, msg("tensor-map.invalid", {{"name", name}}),
              msg("tensor-map.advice.invalid")};
    case MapRank:
      return {Code::Crash, msg("tensor-map.rank", {{"count", given}, {"rank", allowed}}),
              msg("tensor-map.advice.rank")};
    case InnerCoordinate:
      return {Code::MisalignedAccess,
              msg("tensor-map.inner", {{"index", given}, {"step", allowed}}),
              msg("tensor-map.advice.inner")};
    case NegativeStore:
      return {Code::OutOfBounds, msg("tensor-map.negative", {{"index", given}}),
              msg("tensor-map.advice.negative")};
    case ReductionType: break;
  }
  return {Code::Crash, msg("tensor-map.reduction"), msg("tensor-map.advice.reduction")};
}

// The threads that sleep at one barrier.
struct Sleepers {
  const Mbarrier* barrier;
  const Site* site;
  ThreadId first;
  std::uint32_t threads = 0;
};

// Barriers at which nothing has happened most likely wait for the threads that are held up at one
// that is partly done.
int suspicionOf(const Sleepers& sleepers) {
  const Mbarrier& barrier = *sleepers.barrier;
  if (barrier.bytesExpected != barrier.bytesArrived) return 2;
  return barrier.pending != barrier.expected ? 1 : 0;
}

class MbarrierCheck final : public Check {
 public:
  using Check::Check;

  void onMisuse(const Misuse& misuse) override {
    const Culprit& culprit = misuse.culprit;
    if (!reported_.emplace(culprit.site, misuse.kind).second) return;
    const auto [code, message, advice] = wordsForMisuse(misuse);
    Finding& finding =
        add({.code = code,
             .message = message,
             .where = culprit.site->where,
             .thread = culprit.thread,
             .details = {msg("thread.did-it", {{"thread", nameOf(culprit.thread, shape())}})},
             .advice = advice});
    if (misuse.kind == Misuse::Kind::UnsetBarrier) unset_.emplace_back(misuse, &finding);
  }

  // A barrier that another warp sets up after its first use lacks only the order between the two.
  void onMbarrier(const MbarrierEvent& event) override {
    if (event.kind != MbarrierEvent::Kind::Init) return;
    const ThreadId thread =
        shape().threadOf(event.warp.block, event.warp.firstThread + std::countr_zero(event.lanes));
    for (const auto& [misuse, finding] : unset_) {
      const Culprit& user = misuse.culprit;
      if (misuse.allocation != event.barrier.allocation || misuse.offset != event.barrier.offset ||
          user.thread == thread || finding->code == Code::DataRace) {
        continue;
      }
      finding->code = Code::DataRace;
      finding->message =
          msg("mbarrier.unseen-init", {{"barrier", partOf(*misuse.allocation, misuse.offset)}});
      finding->details = {msg("mbarrier.use-and-init", {{"thread", nameOf(user.thread, shape())},
                                                        {"line", user.site->where.line},
                                                        {"otherThread", nameOf(thread, shape())},
                                                        {"otherLine", event.site.where.line}})};
      finding->advice =
          msg("mbarrier.advice.init", {{"sameBlock", user.thread.block == thread.block}});
      finding->related = {{event.site.where, msg("mbarrier.role.init"), thread}};
    }
  }

  void onHang(const Cluster& cluster) override {
    const std::vector<Sleepers> all = sleepersIn(cluster);
    const Sleepers& stuck = *std::ranges::max_element(all, {}, suspicionOf);
    const Mbarrier& barrier = *stuck.barrier;
    Finding& finding = add(
        {.code = Code::Timeout,
         .message =
             msg("mbarrier.hang", {{"barrier", partOf(*barrier.allocation, barrier.offset)}}),
         .where = stuck.site->where,
         .thread = stuck.first,
         .details = {msg("mbarrier.waiting", {{"count", stuck.threads},
                                              {"thread", nameOf(stuck.first, shape())},
                                              {"phase", barrier.phase},
                                              {"parity", barrier.phase % 2}}),
                     msg("mbarrier.arrivals", {{"expected", barrier.expected},
                                               {"arrived", barrier.expected - barrier.pending}})},
         .advice = suspicionOf(stuck) == 1 ? msg("mbarrier.advice.arrivals")
                                           : msg("mbarrier.advice.phase")});
    if (barrier.bytesExpected != barrier.bytesArrived) {
      finding.details.push_back(msg("mbarrier.bytes", {{"expected", barrier.bytesExpected},
                                                       {"arrived", barrier.bytesArrived}}));
      finding.advice = msg("mbarrier.advice.bytes");
    }
    if (barrier.initSite != nullptr)
      finding.related = {{barrier.initSite->where, msg("mbarrier.role.init")}};
    const auto others =
        std::ranges::find_if(all, [&](const Sleepers& one) { return one.site != stuck.site; });
    if (others == all.end()) return;
    finding.details.push_back(
        msg("mbarrier.waiting-elsewhere",
            {{"thread", nameOf(others->first, shape())},
             {"barrier", partOf(*others->barrier->allocation, others->barrier->offset)},
             {"phase", others->barrier->phase},
             {"line", others->site->where.line}}));
    finding.related.push_back({others->site->where, msg("barrier.role.others"), others->first});
  }

 private:
  std::vector<Sleepers> sleepersIn(const Cluster& cluster) const {
    std::vector<Sleepers> all;
    for (const auto& block : cluster.blocks) {
      for (const Warp& warp : block->warps) {
        for (const Sleep& sleep : warp.sleeps) {
          auto same = std::ranges::find(all, sleep.barrier, &Sleepers::barrier);
          if (same == all.end()) {
            const std::uint32_t rank = warp.id.firstThread + std::countr_zero(sleep.lanes);
            same =
                all.insert(same, {sleep.barrier, sleep.site, shape().threadOf(block->rank, rank)});
          }
          same->threads += std::popcount(sleep.lanes);
        }
      }
    }
    return all;
  }

  std::set<std::pair<const Site*, Misuse::Kind>> reported_;
  std::vector<std::pair<Misuse, Finding*>> unset_;
};

const Registered<MbarrierCheck> kMbarrierCheck("mbarrier");

}  // namespace
}  // namespace gridstride::device
