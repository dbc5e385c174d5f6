#include "device/checks/race_wording.h"

#include <algorithm>

#include "device/checks/check.h"
#include "device/memory/naming.h"

namespace gridstride::device {
namespace {

bool has(const Race& race, AccessKind kind) {
  return race.later.kind == kind || race.earlier.kind == kind;
}

Message reasonFor(ThreadKey a, ThreadKey b) {
  if (sameWarp(a, b)) return msg("race.one-warp");
  return sameBlock(a, b) ? msg("race.one-block") : msg("race.two-blocks");
}

Message adviceFor(const Race& race) {
  const bool oneBlock = sameBlock(race.later.thread, race.earlier.thread);
  if (race.lostUpdate) return msg("race.advice.lost-update");
  if (race.outOfScope) return msg("race.advice.scope");
  if (has(race, AccessKind::Atomic) && has(race, AccessKind::Read)) {
    return oneBlock ? msg("race.advice.read-of-atomic")
                    : msg("race.advice.read-of-atomic-across-blocks");
  }
  if (has(race, AccessKind::Atomic)) return msg("race.advice.atomic");
  if (!has(race, AccessKind::Read)) return msg("race.advice.two-writes");
  if (race.later.site.id == race.earlier.site.id) {
    return oneBlock ? msg("race.advice.in-place") : msg("race.advice.in-place-across-blocks");
  }
  return oneBlock ? msg("race.advice.barrier") : msg("race.advice.across-blocks");
}

}  // namespace

// Lanes of one warp would suggest __syncwarp, where it may be a barrier or a launch that is
// missing.
int clarityOf(const Race& race) {
  if (race.lostUpdate) return 3;
  if (!sameBlock(race.later.thread, race.earlier.thread)) return 2;
  return sameWarp(race.later.thread, race.earlier.thread) ? 0 : 1;
}

Finding describeRace(const LaunchShape& shape, const Allocation& allocation, std::uint64_t offset,
                     const Race& race) {
  const Racer &later = race.later, &earlier = race.earlier;
  const auto threadOf = [&](const Racer& racer) {
    return shape.threadOf(racer.thread >> kThreadBits, racer.thread % (1U << kThreadBits));
  };
  const Message element = partOf(allocation, offset);
  const auto [low, high] = std::minmax(later.site.id, earlier.site.id);
  Finding finding{
      .code = Code::DataRace,
      .message = has(race, AccessKind::Read) ? msg("race.write-and-read", {{"element", element}})
                                             : msg("race.two-writes", {{"element", element}}),
      .where = later.site.where,
      .thread = threadOf(later),
      .details = {msg("race.accesses", {{"thread", nameOf(threadOf(later), shape)},
                                        {"kind", selectorOf(later.kind)},
                                        {"line", later.site.where.line},
                                        {"otherThread", nameOf(threadOf(earlier), shape)},
                                        {"otherKind", selectorOf(earlier.kind)},
                                        {"otherLine", earlier.site.where.line}}),
                  reasonFor(later.thread, earlier.thread)},
      .advice = adviceFor(race),
      .related = {{earlier.site.where, msg("race.role.other"), threadOf(earlier)}},
      .facts = {.allocation = bitsOf(allocation.base()), .sites = {low, high}}};
  finding.facts.withinWarp = clarityOf(race) == 0;
  if (allocation.kind() == MemoryKind::Shared && !sameBlock(later.thread, earlier.thread)) {
    const Index3 owner = shape.threadOf(allocation.owner, 0).block;
    finding.details.back() = msg("cluster.race", {{"block", toString(owner, shape.grid)}});
    if (!race.lostUpdate && !race.outOfScope && later.site.id != earlier.site.id)
      finding.advice = msg("cluster.advice.race");
  }
  if (race.outOfScope) finding.message = msg("race.out-of-scope", {{"element", element}});
  if (Message views = describeViews(allocation); !views.empty())
    finding.details.push_back(std::move(views));
  if (race.amongAtomics && isGlobal(allocation.kind()) && !has(race, AccessKind::Atomic) &&
      !sameBlock(later.thread, earlier.thread)) {
    finding.details.push_back(msg("race.needs-fence"));
  }
  return finding;
}

}  // namespace gridstride::device
