#include "sim/checks/barrier_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace gridstride::sim {
namespace {

// The threads that wait at one place.
struct Party {
  const Group* group = nullptr;
  ThreadId first;
  std::uint32_t threads = 0;
};

// A step that a group is at, or inside the call of.
struct Place {
  const Frame* frame;
  Pc pc;

  const Site& site() const {
    const Site* own = frame->routine.steps[pc]->site;
    return own != nullptr ? *own : *frame->site;
  }
};

// From the kernel inwards.
std::vector<Place> pathOf(const Group& group) {
  std::vector<Place> path = {{group.frame, group.pc - 1}};
  for (const Frame* frame = group.frame; frame->caller != nullptr; frame = frame->caller) {
    path.push_back({frame->caller, frame->returnPc - 1});
  }
  std::reverse(path.begin(), path.end());
  return path;
}

// Whether a thread can get from `from` to `to`, or to the function's end if there is no `to`,
// without running the step `avoided`.
bool canReach(const Routine& routine, Pc from, std::optional<Pc> to, Pc avoided) {
  std::vector<bool> seen(routine.steps.size());
  std::vector<Pc> work = {from};
  while (!work.empty()) {
    const Pc pc = work.back();
    work.pop_back();
    if (pc == avoided || pc >= seen.size() || seen[pc]) continue;
    seen[pc] = true;
    const std::vector<Pc> next = routine.steps[pc]->successors(pc);
    if (to ? pc == *to : next.empty()) return true;
    work.insert(work.end(), next.begin(), next.end());
    if (routine.steps[pc]->guard != kNoReg) work.push_back(pc + 1);
  }
  return false;
}

// Whether a thread can run `other` and never `step`: then `step` is inside a branch.
bool isSkippable(const Routine& routine, Pc step, Pc other) {
  return routine.steps[step]->guard != kNoReg ||
         (canReach(routine, 0, other, step) && canReach(routine, other, std::nullopt, step));
}

std::vector<Party> partiesOf(const Execution& execution, const Block& block) {
  std::vector<Party> parties;
  for (const Warp& warp : block.warps) {
    for (const Group& group : warp.groups) {
      if (group.state < Group::State::AtBarrier) continue;
      auto party = std::find_if(parties.begin(), parties.end(), [&](const Party& known) {
        return atSamePlace(*known.group, group);
      });
      if (party == parties.end()) {
        const std::uint32_t rank = warp.id.firstThread + std::countr_zero(group.lanes);
        party = parties.insert(party, {&group, execution.launch.shape.threadOf(block.rank, rank)});
      }
      party->threads += std::popcount(group.lanes);
    }
  }
  return parties;
}

// The lines at which two parties' ways part, that of the one inside the branch first. It swaps the
// parties to match.
std::pair<SourceLine, SourceLine> partingOf(Party& inside, Party& outside) {
  const std::vector<Place> a = pathOf(*inside.group), b = pathOf(*outside.group);
  std::size_t depth = 0;
  while (depth + 1 < std::min(a.size(), b.size()) && a[depth].pc == b[depth].pc &&
         &a[depth + 1].frame->routine == &b[depth + 1].frame->routine) {
    ++depth;
  }
  const Routine& routine = a[depth].frame->routine;
  const bool inWarp = inside.group->state == Group::State::AtWarpSync;
  const bool swapped = inside.group->state != outside.group->state
                           ? !inWarp
                           : !isSkippable(routine, a[depth].pc, b[depth].pc);
  std::pair lines{siteOf(*inside.group).where, siteOf(*outside.group).where};
  if (lines.first == lines.second) lines = {a[depth].site().where, b[depth].site().where};
  if (swapped) {
    std::swap(inside, outside);
    std::swap(lines.first, lines.second);
  }
  return lines;
}

}  // namespace

bool atSamePlace(const Group& a, const Group& b) {
  if (a.pc != b.pc || a.frame->depth != b.frame->depth) return false;
  for (const Frame *x = a.frame, *y = b.frame; x != nullptr; x = x->caller, y = y->caller) {
    if (&x->routine != &y->routine || x->returnPc != y->returnPc) return false;
  }
  return true;
}

const Site& siteOf(const Group& group) { return Place{group.frame, group.pc - 1}.site(); }

void reportDivergentBarrier(Execution& execution, const Block& block) {
  if (std::exchange(execution.journal.barrierBroken, true)) return;
  std::vector<Party> parties = partiesOf(execution, block);
  // Lanes that wait inside their warp are held up by lanes at a block's barrier.
  std::stable_partition(parties.begin(), parties.end(), [](const Party& party) {
    return party.group->state == Group::State::AtWarpSync;
  });
  Party &inside = parties.front(), &outside = parties.back();
  const auto [here, there] = partingOf(inside, outside);

  const LaunchShape& shape = execution.launch.shape;
  const bool inWarp = inside.group->state == Group::State::AtWarpSync;
  Finding finding{Code::DivergentBarrier,
                  inWarp ? "not all the lanes named in the mask come to this warp operation"
                         : "only some threads of the block come to this barrier",
                  here, inside.first};
  finding.details.push_back(fmt::format("Waiting here: {}, such as {}.",
                                        counted(inside.threads, "thread"),
                                        shape.nameOf(inside.first)));
  if (parties.size() > 1) {
    finding.details.push_back(fmt::format("Waiting on line {} instead: {}, such as {}.", there.line,
                                          counted(outside.threads, "thread"),
                                          shape.nameOf(outside.first)));
    finding.related.push_back({there, "where the others wait", outside.first});
  }
  finding.advice = inWarp ? "Every live lane in the mask must make the call. Which lanes are here?"
                          : "Every live thread of a block must come to the same __syncthreads(). "
                            "Which part of this branch or loop really depends on the thread?";
  execution.journal.add(std::move(finding));
}

}  // namespace gridstride::sim
