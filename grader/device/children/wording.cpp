#include "device/children/wording.h"

#include <optional>
#include <tuple>
#include <utility>

#include "device/checks/check.h"
#include "device/memory/naming.h"

namespace gridstride::device {
namespace {

// The threads and lines of the runtime's own kernels mean nothing to a student.
bool isOnALine(const GridAccess& access) { return access.site != nullptr && access.site->where; }

SourceLine lineOf(const GridAccess& access) {
  if (isOnALine(access)) return access.site->where;
  const Site* launch = access.when.grid->launcher.site;
  return launch != nullptr ? launch->where : SourceLine{};
}

std::optional<ThreadId> threadOfAccess(const GridAccess& access) {
  const Moment& when = access.when;
  if (!isOnALine(access)) return {};
  return when.grid->shape.threadOf(when.warp.block, when.warp.firstThread + when.lane);
}

Message sentenceOn(const GridAccess& access) {
  const Grid& grid = *access.when.grid;
  const std::optional<ThreadId> thread = threadOfAccess(access);
  if (!thread) {
    return msg(
        "child.race.grid-access",
        {{"grid", grid.name()}, {"kind", selectorOf(access.kind)}, {"line", lineOf(access).line}});
  }
  return msg("child.race.access", {{"grid", grid.name()},
                                   {"thread", nameOf(*thread, grid.shape)},
                                   {"kind", selectorOf(access.kind)},
                                   {"line", lineOf(access).line}});
}

// Of a parent's access that the launch does not follow.
std::pair<Message, Message> reasonAndAdvice(const Moment& access, const Launcher& launcher) {
  const bool sameBlock = access.warp.block == launcher.warp.block;
  const bool sameThread = sameBlock && access.warp.firstThread == launcher.warp.firstThread &&
                          access.lane == launcher.lane;
  if (sameThread || (sameBlock && access.tick >= launcher.ofThread && launcher.ofBlock != 0)) {
    return {msg("child.race.after-launch"), msg("child.advice.after-launch")};
  }
  return {msg("child.race.other-thread"),
          sameBlock ? msg("child.advice.other-thread") : msg("child.advice.other-block")};
}

}  // namespace

Finding describeRaceOfGrids(const Allocation& allocation, std::uint64_t offset,
                            const GridAccess& later, const GridAccess& earlier) {
  // The parent's line is the one to change, as a rule.
  const bool ofParent = !earlier.when.grid->complete;
  const GridAccess &shown = ofParent ? earlier : later, &other = ofParent ? later : earlier;
  const bool reads = later.kind == AccessKind::Read || earlier.kind == AccessKind::Read;
  Finding finding{.code = Code::DataRace,
                  .message = msg("child.race", {{"element", partOf(allocation, offset)},
                                                {"parent", ofParent},
                                                {"reads", reads}}),
                  .where = lineOf(shown),
                  .thread = threadOfAccess(shown),
                  .details = {sentenceOn(shown), sentenceOn(other), msg("child.race.siblings")},
                  .advice = msg("child.advice.siblings"),
                  .related = {{lineOf(other), msg("race.role.other"), threadOfAccess(other)}},
                  .facts = {.allocation = bitsOf(allocation.base()),
                            .words = {bitsOf(allocation.base()) + offset / 4 * 4}}};
  for (const GridAccess* access : {&shown, &other}) {
    if (isOnALine(*access)) finding.facts.sites.push_back(access->site->id);
  }
  if (!ofParent) return finding;
  const Grid& child = *earlier.when.grid->children[earlier.when.grid->started - 1];
  std::tie(finding.details.back(), finding.advice) = reasonAndAdvice(earlier.when, child.launcher);
  if (child.launcher.site->where != lineOf(other)) {
    finding.related.push_back(
        {child.launcher.site->where, msg("child.role.launch"), child.launchingThread()});
  }
  return finding;
}

void placeInGrid(Finding& finding, const Grid& grid) {
  if (grid.parent == nullptr) return;
  if (!grid.call.empty()) {
    finding.details.clear();
    finding.thread.reset();
    finding.facts.sites.clear();
    if (finding.code == Code::OutOfBounds) finding.advice = msg("child.advice.bytes");
  }
  finding.details.push_back(
      msg("child.launched-by", {{"grid", grid.name()},
                                {"thread", nameOf(grid.launchingThread(), grid.parent->shape)},
                                {"parent", grid.parent->name()}}));
  if (const SourceLine& line = grid.launcher.site->where; line && line != finding.where) {
    finding.related.push_back({line, msg("child.role.launch"), grid.launchingThread()});
  }
}

}  // namespace gridstride::device
