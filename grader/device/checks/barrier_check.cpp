// `divergent-barrier`: threads that wait for others that never come to the same place.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "device/checks/check.h"
#include "device/engine/program.h"
#include "device/engine/warp.h"

namespace gridstride::device {
namespace {

std::vector<Pc> waysOn(const Routine& routine, Pc pc) {
  std::vector<Pc> next = routine.steps[pc]->successors(pc);
  if (routine.steps[pc]->guard != kNoReg) next.push_back(pc + 1);
  std::erase(next, routine.steps.size());
  return next;
}

// The steps that `neighbours` leads to from those in `work`, short of any that `stops`.
std::vector<bool> spread(const Routine& routine, std::vector<Pc> work, auto neighbours,
                         auto stops) {
  std::vector<bool> seen(routine.steps.size());
  while (!work.empty()) {
    const Pc pc = work.back();
    work.pop_back();
    if (seen[pc] || stops(pc)) continue;
    seen[pc] = true;
    for (const Pc next : neighbours(pc)) work.push_back(next);
  }
  return seen;
}

std::vector<bool> stepsFrom(const Routine& routine, Pc from, std::optional<Pc> avoided) {
  return spread(
      routine, {from}, [&](Pc pc) { return waysOn(routine, pc); },
      [&](Pc pc) { return pc == avoided; });
}

// As far back as the barriers before it.
std::vector<bool> stepsUpTo(const Routine& routine, Pc to) {
  std::vector<std::vector<Pc>> before(routine.steps.size());
  for (Pc pc = 0; pc < before.size(); ++pc) {
    for (const Pc next : waysOn(routine, pc)) before[next].push_back(pc);
  }
  return spread(
      routine, before[to], [&](Pc pc) { return before[pc]; },
      [&](Pc pc) { return routine.steps[pc]->effect == Effect::Barrier; });
}

// To the function's end, if there is no `to`.
bool canReach(const Routine& routine, Pc from, std::optional<Pc> to, Pc avoided) {
  const std::vector<bool> reached = stepsFrom(routine, from, avoided);
  if (to) return reached[*to];
  for (Pc pc = 0; pc < reached.size(); ++pc) {
    if (reached[pc] && routine.steps[pc]->successors(pc).empty()) return true;
  }
  return false;
}

// Whether a thread can run `other` and never `step`: then `step` is inside a branch.
bool isSkippable(const Routine& routine, Pc step, Pc other) {
  return routine.steps[step]->guard != kNoReg ||
         (canReach(routine, 0, other, step) && canReach(routine, other, std::nullopt, step));
}

// The lines that a thread runs too soon if it goes past `barrier`: those that follow it, as far as
// `next`, and those on a way round it to `next`, less those that also lead up to it.
std::vector<SourceLine> linesGuardedBy(const Routine& routine, Pc barrier, std::optional<Pc> next) {
  const std::vector<bool> after = stepsFrom(routine, barrier, next);
  const std::vector<bool> before = stepsUpTo(routine, barrier);
  const std::vector<bool> round =
      next && isSkippable(routine, barrier, *next) ? stepsUpTo(routine, *next) : after;
  std::set<const Site*> sites;
  for (Pc pc = 0; pc < after.size(); ++pc) {
    if (after[pc] || round[pc]) sites.insert(routine.steps[pc]->site);
  }
  for (Pc pc = 0; pc < before.size(); ++pc) {
    if (before[pc]) sites.erase(routine.steps[pc]->site);
  }
  std::vector<SourceLine> lines;
  for (const Site* site : sites) {
    if (site != nullptr) lines.push_back(site->where);
  }
  return lines;
}

// The threads that wait at one place.
struct Waiters {
  const Group* group = nullptr;
  ThreadId first;
  std::uint32_t threads = 0;
};

// From the kernel inwards.
std::vector<Place> pathOf(const Group& group) {
  std::vector<Place> path = {group.place()};
  for (const Frame* frame = group.frame; frame->caller != nullptr; frame = frame->caller) {
    path.push_back({frame->caller, frame->returnPc - 1});
  }
  std::reverse(path.begin(), path.end());
  return path;
}

// Where the branches do not tell, it is the one that the others have gone past.
bool isInner(const Routine& routine, Pc step, Pc other) {
  const bool skippable = isSkippable(routine, step, other);
  return skippable != isSkippable(routine, other, step) ? skippable : step <= other;
}

struct Parting {
  SourceLine inside, outside;
  std::vector<SourceLine> ranTooSoon;
};

// Where two groups' ways part. It swaps them if `outside` is the one inside the branch.
Parting partingOf(Waiters& inside, Waiters& outside) {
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
                           : !isInner(routine, a[depth].pc, b[depth].pc);
  std::pair lines{a.back().site().where, b.back().site().where};
  if (lines.first == lines.second) lines = {a[depth].site().where, b[depth].site().where};
  if (!swapped) {
    return {lines.first, lines.second, linesGuardedBy(routine, a[depth].pc, b[depth].pc)};
  }
  std::swap(inside, outside);
  return {lines.second, lines.first, linesGuardedBy(routine, b[depth].pc, a[depth].pc)};
}

// The most iterations of that loop among the live threads or the exited ones, and who made them.
std::pair<std::uint32_t, std::uint32_t> mostIterations(const Block& block, const Iterations& loop,
                                                       bool live) {
  std::pair<std::uint32_t, std::uint32_t> most;
  for (const Warp& warp : block.warps) {
    for (const Iterations& iterations : warp.iterations) {
      if (iterations.routine != loop.routine || iterations.last != loop.last) continue;
      forEachLane(live ? warp.alive : ~warp.alive, [&](int lane) {
        if (iterations.count[lane] > most.first)
          most = {iterations.count[lane], warp.id.firstThread + lane};
      });
    }
  }
  return most;
}

// A thread that has exited, and went on round the loop in which the others are waiting. One that
// merely leaves the loop, or the kernel, holds up no barrier.
std::optional<std::uint32_t> skipperOf(const Block& block, const Group& waiting) {
  for (const Warp& warp : block.warps) {
    for (const Iterations& loop : warp.iterations) {
      if (loop.routine != &waiting.frame->routine || waiting.pc <= loop.first ||
          waiting.pc > loop.last)
        continue;
      const auto [iterations, thread] = mostIterations(block, loop, false);
      if (iterations > mostIterations(block, loop, true).first) return thread;
    }
  }
  return std::nullopt;
}

// After the first, threads are out of step again and again, so it stops there.
class BarrierCheck final : public Check {
 public:
  using Check::Check;

  void onDeadlock(const Block& block) override {
    if (std::exchange(found_, true)) return;
    std::vector<Waiters> all = waitersOf(block);
    // Lanes that wait inside their warp are held up by lanes at a block's barrier.
    std::stable_partition(all.begin(), all.end(), [](const Waiters& waiters) {
      return waiters.group->state == Group::State::AtWarpSync;
    });
    Waiters &inside = all.front(), &outside = all.back();
    const auto [here, there, ranTooSoon] = partingOf(inside, outside);
    Finding& finding = report(inside, here, ranTooSoon);
    if (outside.group->state == Group::State::AtWarpSync) {
      finding.advice = msg("barrier.advice.same-operation");
    }
    if (outside.group->state == Group::State::AtClusterBarrier ||
        inside.group->state == Group::State::AtClusterBarrier) {
      finding.advice = msg("cluster.advice.all-threads");
    }
    if (all.size() == 1) return;
    finding.details.push_back(
        msg("barrier.waiting-elsewhere", {{"line", there.line},
                                          {"count", outside.threads},
                                          {"thread", nameOf(outside.first, shape())}}));
    finding.related = {{there, msg("barrier.role.others"), outside.first}};
  }

  void onBarrierAfterExit(const Block& block, const Group& waiting) override {
    const std::optional<std::uint32_t> skipper = skipperOf(block, waiting);
    if (!skipper || std::exchange(found_, true)) return;
    const Message thread = nameOf(shape().threadOf(block.rank, *skipper), shape());
    report(waitersOf(block).front(), waiting.place().site().where,
           linesGuardedBy(waiting.frame->routine, waiting.pc - 1, std::nullopt))
        .details.push_back(msg("barrier.skipped", {{"thread", thread}}));
  }

  void onLaneOutsideMask(const Culprit& culprit, int lane, LaneMask mask) override {
    if (std::exchange(found_, true)) return;
    add({.code = Code::DivergentBarrier,
         .message = msg("barrier.outside-mask"),
         .where = culprit.site->where,
         .thread = culprit.thread,
         .details = {msg("barrier.mask-bit", {{"thread", nameOf(culprit.thread, shape())},
                                              {"lane", lane},
                                              {"mask", fmt::format("{:#010x}", mask)}})},
         .advice = msg("barrier.advice.outside-mask")});
  }

 private:
  std::vector<Waiters> waitersOf(const Block& block) const {
    std::vector<Waiters> all;
    for (const Warp& warp : block.warps) {
      for (const Group& group : warp.groups) {
        if (!group.waits()) continue;
        auto same = std::ranges::find_if(all, [&](const Waiters& known) {
          return atSamePlace(*known.group, group, context_.kernel.program->policy());
        });
        if (same == all.end()) {
          const std::uint32_t rank = warp.id.firstThread + std::countr_zero(group.lanes);
          same = all.insert(same, {&group, shape().threadOf(block.rank, rank)});
        }
        same->threads += std::popcount(group.lanes);
      }
    }
    return all;
  }

  Finding& report(const Waiters& waiters, const SourceLine& where,
                  const std::vector<SourceLine>& ranTooSoon) {
    const bool inWarp = waiters.group->state == Group::State::AtWarpSync;
    return add(
        {.code = Code::DivergentBarrier,
         .message = inWarp ? msg("barrier.some-lanes") : msg("barrier.some-threads"),
         .where = where,
         .thread = waiters.first,
         .details = {msg("barrier.waiting-here",
                         {{"count", waiters.threads}, {"thread", nameOf(waiters.first, shape())}})},
         .advice = inWarp ? msg("barrier.advice.some-lanes") : msg("barrier.advice.some-threads"),
         .facts = {.spoiled = ranTooSoon}});
  }

  bool found_ = false;
};

const Registered<BarrierCheck> kBarrier("barrier");

}  // namespace
}  // namespace gridstride::device
