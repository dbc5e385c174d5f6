#include "gridstride/bars.h"

#include <algorithm>
#include <cstdlib>

#include "judge/cases/case.h"

namespace gridstride::cases {
namespace {

using Counter = std::uint64_t Counters::*;
using report::formatNumber;

struct Traffic {
  const char* kind;
  Counter requests, sectors, ideal;
};

constexpr Traffic kLoads{"load", &Counters::globalLoadRequests, &Counters::globalLoadSectors,
                         &Counters::globalLoadIdealSectors};
constexpr Traffic kStores{"store", &Counters::globalStoreRequests, &Counters::globalStoreSectors,
                          &Counters::globalStoreIdealSectors};

double ratio(std::uint64_t count, std::uint64_t per) {
  return static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(per, 1));
}

// None for adjacent neighbours, which show that the waste lies elsewhere in the warp.
std::optional<std::string> strideOf(std::int64_t bytes) {
  if (std::abs(bytes) <= 4) return std::nullopt;
  return formatNumber(static_cast<double>(std::abs(bytes)));
}

// Shows the figure, and returns whether it misses its bar. A bar that could not count is left out.
bool misses(const report::Figure& figure) {
  Case& owner = Case::current();
  if (owner.hidesBars()) return false;
  owner.report.figures.push_back(figure);
  return !figure.met();
}

void failBar(Finding finding, Message detail) {
  finding.code = Code::Requirement;
  finding.details = {std::move(detail)};
  finding.facts.secondary = true;
  Case::current().add(std::move(finding));
}

void expectBar(const Bar& bar, bool atLeast) {
  if (!misses({Message::plain(bar.name), bar.value, bar.allowed, atLeast})) return;
  failBar({.message = msg("bar.missed", {{"floor", atLeast},
                                         {"name", bar.name},
                                         {"value", formatNumber(bar.value)},
                                         {"allowed", formatNumber(bar.allowed)}}),
           .where = bar.where,
           .advice = Message::plain(bar.advice)},
          Message::plain(bar.detail));
}

// About the line that wastes most sectors.
Finding wastedSectors(const Profile& profile, const Traffic& traffic) {
  const LineCounters line = std::ranges::max(profile.lines, {}, [&](const LineCounters& each) {
    return each.counters.*traffic.sectors - each.counters.*traffic.ideal;
  });
  const Counters& own = line.counters;
  const auto stride = strideOf(line.globalStride);
  return {
      .message = msg("bar.sectors",
                     {{"line", line.where.line},
                      {"sectors", formatNumber(ratio(own.*traffic.sectors, own.*traffic.requests))},
                      {"ideal", formatNumber(ratio(own.*traffic.ideal, own.*traffic.requests))},
                      {"strided", stride ? traffic.kind : "no"},
                      {"stride", stride.value_or("")}}),
      .where = line.where,
      .advice = msg("bar.sectors.advice")};
}

void expectFewSectors(const Profile& profile, double slack, const Traffic& traffic) {
  const Counters& all = profile.counters;
  if (all.*traffic.requests == 0) return;
  const double value = ratio(all.*traffic.sectors, all.*traffic.requests);
  const double allowed = slack * ratio(all.*traffic.ideal, all.*traffic.requests);
  if (!misses({msg("bar.sectors.figure", {{"kind", traffic.kind}}), value, allowed})) return;
  failBar(wastedSectors(profile, traffic),
          msg("bar.sectors.launch", {{"kind", traffic.kind},
                                     {"value", formatNumber(value)},
                                     {"allowed", formatNumber(allowed)}}));
}

double conflictsPerRequest(const Counters& counters) {
  return ratio(counters.sharedBankConflicts,
               counters.sharedLoadRequests + counters.sharedStoreRequests);
}

// About the line that has most.
Finding bankConflicts(const Profile& profile) {
  const LineCounters line = std::ranges::max(profile.lines, {}, [](const LineCounters& each) {
    return each.counters.sharedBankConflicts;
  });
  const auto stride = strideOf(line.sharedStride);
  return {.message =
              msg("bar.conflicts", {{"line", line.where.line},
                                    {"conflicts", formatNumber(conflictsPerRequest(line.counters))},
                                    {"strided", stride.has_value()},
                                    {"stride", stride.value_or("")}}),
          .where = line.where,
          .advice = msg("bar.conflicts.advice")};
}

void cautionAbout(Finding waste) {
  waste.code = Code::Caution;
  waste.details = {msg("bar.not-graded")};
  Case::current().add(std::move(waste));
}

}  // namespace

void expectAtMost(const Bar& bar) { expectBar(bar, false); }
void expectAtLeast(const Bar& bar) { expectBar(bar, true); }

void expectCoalesced(const Profile& profile, double slack) {
  // A line gets one finding, so the more wasteful kind comes first.
  const Counters& all = profile.counters;
  const bool storesFirst = all.globalStoreSectors * all.globalLoadIdealSectors >
                           all.globalLoadSectors * all.globalStoreIdealSectors;
  expectFewSectors(profile, slack, storesFirst ? kStores : kLoads);
  expectFewSectors(profile, slack, storesFirst ? kLoads : kStores);
}

void expectFewBankConflicts(const Profile& profile, double perRequest) {
  const double value = conflictsPerRequest(profile.counters);
  if (!misses({msg("bar.conflicts.figure"), value, perRequest})) return;
  failBar(bankConflicts(profile),
          msg("bar.conflicts.launch",
              {{"value", formatNumber(value)}, {"allowed", formatNumber(perRequest)}}));
}

void cautionAboutStrides(const Profile& profile) {
  if (Case::current().hasFindings()) return;
  const Counters& all = profile.counters;
  for (const Traffic& traffic : {kLoads, kStores}) {
    // A request that only starts in the middle of a sector touches at most twice as many.
    if (all.*traffic.sectors > 2 * (all.*traffic.ideal)) {
      cautionAbout(wastedSectors(profile, traffic));
    }
  }
  // Where atomics meet in a bank is up to the data.
  if (all.sharedAtomics == 0 && conflictsPerRequest(all) > 1) cautionAbout(bankConflicts(profile));
}

}  // namespace gridstride::cases
