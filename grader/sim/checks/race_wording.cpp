#include "sim/checks/race_wording.h"

#include <fmt/core.h>

#include "support/text.h"

namespace gridstride::sim {
namespace {

std::string_view verbOf(AccessKind kind) {
  return kind == AccessKind::Read ? "reads" : kind == AccessKind::Write ? "writes" : "updates";
}

std::string_view reasonFor(Who a, Who b) {
  if (sameWarp(a, b))
    return "They are in one warp, but its lanes are not promised to keep in step.";
  if (sameBlock(a, b)) return "No barrier lies between the two, so either can come first.";
  return "They are in different blocks, which run in any order; __syncthreads() does not reach "
         "across blocks.";
}

std::string_view adviceFor(const Racer& a, const Racer& b, bool lostUpdate) {
  if (lostUpdate) {
    return "If both threads read the old value before either writes, one update is lost. Should "
           "they share this element, and if so, what would make each update one step?";
  }
  if (a.kind == AccessKind::Write && b.kind == AccessKind::Write) {
    return "Only one of the two values can stay. Should these threads have the same element at "
           "all?";
  }
  if (sameBlock(a.who, b.who))
    return "Which of the two must come first, and what makes the other wait?";
  if (a.site.id == b.site.id) {
    return "Should threads of different blocks share this element? If they all update it, what "
           "would make each update one step?";
  }
  return "What in a CUDA program does wait for every block to finish?";
}

}  // namespace

Finding describeRace(const LaunchShape& shape, const Allocation& allocation, std::uint64_t offset,
                     const Racer& later, const Racer& earlier, bool lostUpdate) {
  const auto threadOf = [&](const Racer& racer) {
    return shape.threadOf(racer.who >> kThreadBits, racer.who % (1U << kThreadBits));
  };
  const auto clauseOf = [&](const Racer& racer) {
    const int line = racer.site.where.line;
    return fmt::format("{} {} it{}", shape.nameOf(threadOf(racer)), verbOf(racer.kind),
                       line > 0 ? fmt::format(" on line {}", line) : "");
  };
  const bool reads = later.kind == AccessKind::Read || earlier.kind == AccessKind::Read;
  Finding finding{Code::DataRace,
                  fmt::format(fmt::runtime(reads ? "one thread writes {} while another reads it"
                                                 : "two threads write {} at once"),
                              allocation.partName(offset)),
                  later.site.where, threadOf(later)};
  finding.details = {fmt::format("{}, and {}.", capitalised(clauseOf(later)), clauseOf(earlier)),
                     std::string(reasonFor(later.who, earlier.who))};
  finding.advice = adviceFor(later, earlier, lostUpdate);
  finding.related.push_back({earlier.site.where, "the other access", threadOf(earlier)});
  return finding;
}

}  // namespace gridstride::sim
