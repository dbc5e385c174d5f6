#include "device/checks/flight_reports.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "device/checks/check.h"
#include "device/memory/naming.h"

namespace gridstride::device {
namespace {

// What the thread does on its line, as the catalogue's patterns select it.
const char* deedOf(AccessKind kind, const Queue* queue) {
  if (queue == nullptr) return selectorOf(kind);
  return *queue == Queue::Multiply ? "multiply" : kind == AccessKind::Read ? "copyFrom" : "copyTo";
}

const char* deedOf(const Access& access) {
  return deedOf(access.kind,
                access.terms.flight != nullptr ? &access.terms.flight->queue : nullptr);
}

// Why that part may not have ended, and what to think about.
std::pair<Message, Message> reasonForFlight(const Landing& landing, int part) {
  const LaneMask own = laneBit(part);
  if (landing.queue == Queue::Multiply)
    return {msg("async.why.product"), msg("async.advice.product")};
  const auto milestone = std::ranges::find_if(
      landing.milestones, [&](const auto& one) { return (one.lanes & own) != 0; });
  if (milestone != landing.milestones.end()) {
    const Progress& phases = *milestone->progress;
    return {msg("async.why.phase", {{"barrier", partOf(*phases.allocation, phases.offset)},
                                    {"phase", milestone->count - 1},
                                    {"parity", (milestone->count - 1) % 2}}),
            msg("async.advice.phase")};
  }
  const GroupWait& wait = landing.wait;
  if (wait.site == nullptr) return {msg("async.why.no-wait"), msg("async.advice.wait")};
  const int line = wait.site->where.line;
  if ((landing.awaited & own) != 0)
    return {msg("async.why.others-wait", {{"line", line}}), msg("async.advice.barrier")};
  if ((landing.committed & own) == 0)
    return {msg("async.why.no-group", {{"line", line}}), msg("async.advice.commit")};
  if (wait.readsOnly && landing.kind != AccessKind::Read) {
    return {msg("async.why.reads-only", {{"line", line}}), msg("async.advice.wait")};
  }
  if (wait.newest == 0) return {msg("async.why.no-wait"), msg("async.advice.wait")};
  return {msg("async.why.newest", {{"line", line}, {"count", wait.newest}}),
          msg("async.advice.newest")};
}

}  // namespace

ThreadId FlightReports::threadOf(ThreadKey thread) const {
  return shape_.threadOf(thread >> kThreadBits, thread % (1U << kThreadBits));
}

bool FlightReports::isSettled(const Site& one, const Site& other,
                              const Allocation& allocation) const {
  if (races_.empty()) return false;
  const auto [low, high] = std::minmax(one.id, other.id);
  const auto found = races_.find({low, high, allocation.base()});
  return found != races_.end() && found->second.clarity == Clarity::Plain;
}

Finding FlightReports::sketch(const Allocation& allocation, std::uint64_t offset,
                              const Racer& later, const Racer& earlier) const {
  const auto [low, high] = std::minmax(later.site.id, earlier.site.id);
  return {.code = Code::DataRace,
          .where = later.site.where,
          .thread = threadOf(later.thread),
          .related = {{earlier.site.where, msg("race.role.other"), threadOf(earlier.thread)}},
          .facts = {.allocation = bitsOf(allocation.base()),
                    .sites = {low, high},
                    .words = {bitsOf(allocation.base() + offset / 4 * 4)}}};
}

// A missing barrier shows from both sides, in the order that warps happen to run. The first shows
// the mistake, unless it is a copy into bytes that a thread has read before anything set them.
Finding* FlightReports::findingFor(const Allocation& allocation, std::uint64_t offset,
                                   const Race& race, bool early, bool unset) {
  const auto [low, high] = std::minmax(race.later.site.id, race.earlier.site.id);
  if (high == 0) return nullptr;
  Report& report = races_[{low, high, allocation.base()}];
  const ThreadKey one = race.later.thread, other = race.earlier.thread;
  const Clarity clarity = unset                                  ? Clarity::OfUnsetBytes
                          : one != other && sameWarp(one, other) ? Clarity::InOneWarp
                                                                 : Clarity::Plain;
  if (clarity <= report.clarity || (report.clarity == Clarity::InOneWarp && early != report.early))
    return nullptr;
  report = {report.finding != nullptr ? report.finding : &findings_.emplace_back(), clarity, early};
  *report.finding = sketch(allocation, offset, race.later, race.earlier);
  return report.finding;
}

Message FlightReports::accessesOf(const Race& race, const char* deed, const char* otherDeed) const {
  return msg("async.accesses", {{"thread", nameOf(threadOf(race.later.thread), shape_)},
                                {"deed", deed},
                                {"line", race.later.site.where.line},
                                {"otherThread", nameOf(threadOf(race.earlier.thread), shape_)},
                                {"otherDeed", otherDeed},
                                {"otherLine", race.earlier.site.where.line}});
}

void FlightReports::addBeforeWait(const Access& access, int lane, std::uint64_t offset,
                                  const Landing& landing, int part) {
  const Race race{{keyOf(access.warp) + lane, access.kind, access.site},
                  {keyOf(landing.warp) + part, landing.kind, *landing.site}};
  Finding* finding = findingFor(access.allocation, offset, race, false, false);
  if (finding == nullptr) return;
  const Message element = partOf(access.allocation, offset);
  const bool product = landing.queue == Queue::Multiply;
  finding->message =
      access.kind == AccessKind::Read ? msg("async.read-before-wait", {{"element", element}})
      : landing.kind == AccessKind::Read
          ? msg("async.source-overwritten", {{"element", element}, {"product", product}})
          : msg("async.written-before-wait", {{"element", element}});
  const auto [reason, advice] = reasonForFlight(landing, part);
  finding->details = {accessesOf(race, deedOf(access), deedOf(landing.kind, &landing.queue)),
                      reason};
  if (landing.refills && access.kind == AccessKind::Read)
    finding->details.push_back(msg("async.or-refilled"));
  finding->advice = advice;
}

void FlightReports::addOvertaken(const Access& access, int lane, std::uint64_t offset,
                                 const Landing& landing, int part) {
  const Race race{{keyOf(landing.warp) + part, landing.kind, *landing.site},
                  {keyOf(access.warp) + lane, access.kind, access.site}};
  Finding* finding = findingFor(access.allocation, offset, race, true, false);
  if (finding == nullptr) return;
  finding->message =
      msg("async.refilled", {{"element", partOf(access.allocation, offset)}, {"read", true}});
  finding->details = {accessesOf(race, deedOf(landing.kind, &landing.queue), deedOf(access)),
                      msg("async.why.unordered")};
  finding->advice = msg("async.advice.refill");
}

void FlightReports::addEarlyStart(const Access& access, std::uint64_t offset, const Race& race) {
  const bool afterRead = race.earlier.kind == AccessKind::Read;
  const bool unset = afterRead && !access.allocation.isDefined(offset, 1);
  Finding* finding = findingFor(access.allocation, offset, race, true, unset);
  if (finding == nullptr) return;
  const Message element = partOf(access.allocation, offset);
  if (unset) {
    finding->message = msg("async.read-before-wait", {{"element", element}});
    finding->advice = msg("async.advice.barrier");
  } else if (access.kind == AccessKind::Read) {
    finding->message =
        msg("async.source-not-ready",
            {{"element", element}, {"product", access.terms.flight->queue == Queue::Multiply}});
    finding->advice = msg("async.advice.source");
  } else {
    finding->message = msg("async.refilled", {{"element", element}, {"read", afterRead}});
    finding->advice = msg("async.advice.refill");
  }
  finding->details = {accessesOf(race, deedOf(access), deedOf(race.earlier.kind, nullptr)),
                      msg("async.why.unordered")};
}

void FlightReports::addUnfenced(const Access& access, std::uint64_t offset, const Race& race) {
  if (access.site.id == 0 || !unfenced_.insert(&access.site).second) return;
  Finding& finding =
      findings_.emplace_back(sketch(access.allocation, offset, race.later, race.earlier));
  finding.message =
      msg("async.no-proxy-fence", {{"element", partOf(access.allocation, offset)},
                                   {"product", access.terms.flight->queue == Queue::Multiply}});
  finding.details = {accessesOf(race, deedOf(access), deedOf(race.earlier.kind, nullptr)),
                     msg("async.why.proxy")};
  finding.advice = msg("async.advice.proxy");
}

void FlightReports::addAbandoned(const Landing& landing) {
  if (landing.site->id == 0 || !abandoned_.insert(landing.site).second) return;
  const ThreadId thread = threadOf(keyOf(landing.warp) + std::countr_zero(landing.lanes));
  findings_.push_back(
      {.code = Code::Caution,
       .message = msg("async.abandoned", {{"name", nameOf(*landing.allocation)}}),
       .where = landing.site->where,
       .thread = thread,
       .details = {msg("async.why.abandoned", {{"thread", nameOf(thread, shape_)}})},
       .advice = msg("async.advice.abandoned")});
}

void FlightReports::addUnseenInit(const MbarrierEvent& event, int lane, ThreadKey initialiser) {
  const Mbarrier& barrier = event.barrier;
  if (event.site.id == 0 || !unseen_.insert(barrier.initSite).second) return;
  const Race race{{keyOf(event.warp) + lane, AccessKind::Atomic, event.site},
                  {initialiser, AccessKind::Write, *barrier.initSite}};
  Finding& finding =
      findings_.emplace_back(sketch(*barrier.allocation, barrier.offset, race.later, race.earlier));
  finding.message =
      msg("mbarrier.unseen-init", {{"barrier", partOf(*barrier.allocation, barrier.offset)}});
  finding.details = {
      msg("mbarrier.use-and-init", {{"thread", nameOf(threadOf(race.later.thread), shape_)},
                                    {"line", event.site.where.line},
                                    {"otherThread", nameOf(threadOf(initialiser), shape_)},
                                    {"otherLine", barrier.initSite->where.line}})};
  finding.advice =
      msg("mbarrier.advice.init", {{"sameBlock", sameBlock(race.later.thread, initialiser)}});
}

}  // namespace gridstride::device
