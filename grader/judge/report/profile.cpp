#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/target.h"
#include "base/text.h"
#include "judge/report/terminal.h"

namespace gridstride::report {
namespace {

using device::Counters;

struct Counter {
  MessageId heading;  // of two lines
  std::uint64_t (*value)(const Counters&);
};

constexpr auto kColumns = std::to_array<Counter>({
    {"profile.load-requests", [](const Counters& c) { return c.globalLoadRequests; }},
    {"profile.load-sectors", [](const Counters& c) { return c.globalLoadSectors; }},
    {"profile.store-requests", [](const Counters& c) { return c.globalStoreRequests; }},
    {"profile.store-sectors", [](const Counters& c) { return c.globalStoreSectors; }},
    {"texture.texture-sectors", [](const Counters& c) { return c.textureSectors; }},
    {"texture.surface-sectors", [](const Counters& c) { return c.surfaceSectors; }},
    {"profile.bank-conflicts", [](const Counters& c) { return c.sharedBankConflicts; }},
    {"profile.divergent-branches", [](const Counters& c) { return c.divergentBranches; }},
    {"profile.atomics", [](const Counters& c) { return c.globalAtomics + c.sharedAtomics; }},
    {"profile.barriers", [](const Counters& c) { return c.barriers; }},
    {"profile.arithmetic", [](const Counters& c) { return c.arithmetic; }},
    {"profile.tensor-operations", [](const Counters& c) { return c.tensorOperations; }},
});

// All launches of one kernel.
struct Summary {
  const Launch* first = nullptr;
  const Launch* longest = first;
  std::uint64_t launches = 0;
  double modelledMs = 0;
  Counters total;
  std::map<std::pair<std::string, int>, device::LineCounters> lines;
};

std::vector<Summary> summarise(const std::vector<Launch>& launches) {
  std::vector<Summary> summaries;
  for (const Launch& launch : launches) {
    auto summary = std::ranges::find(summaries, launch.kernel,
                                     [](const Summary& each) { return each.first->kernel; });
    if (summary == summaries.end()) summary = summaries.insert(summary, {&launch});
    ++summary->launches;
    summary->modelledMs += launch.modelledMs;
    if (launch.modelledMs > summary->longest->modelledMs) summary->longest = &launch;
    summary->total += launch.counters;
    for (const device::LineCounters& line : launch.lines) {
      const auto [sum, added] =
          summary->lines.try_emplace({line.where.file, line.where.line}, line);
      if (!added) sum->second.counters += line.counters;
    }
  }
  return summaries;
}

// The columns whose total is not zero.
class Rows {
 public:
  explicit Rows(const Counters& total) {
    for (const Counter& counter : kColumns) {
      if (counter.value(total) == 0) continue;
      const std::string heading = shown(msg(counter.heading));
      const std::vector<std::string_view> lines = splitLines(heading);
      const std::size_t width =
          2 + std::max({displayWidth(lines.front()), displayWidth(lines.back()),
                        std::to_string(counter.value(total)).size()});
      (top_ += padding(lines.front(), width)) += lines.front();
      (bottom_ += padding(lines.back(), width)) += lines.back();
      columns_.emplace_back(&counter, width);
    }
  }

  std::string headings() const { return endLine(top_) + endLine(bottom_); }

  std::string figures(const Counters& counters, const std::string& rest) const {
    std::string text;
    for (const auto& [counter, width] : columns_) {
      const std::uint64_t value = counter->value(counters);
      text += fmt::format("{:>{}}", value != 0 ? std::to_string(value) : "", width);
    }
    return endLine(text + "  " + rest);
  }

 private:
  std::string top_, bottom_;
  std::vector<std::pair<const Counter*, std::size_t>> columns_;
};

std::string sourceOf(const Result& result, const SourceLine& where) {
  const std::vector<std::string_view> lines = splitLines(result.textOf(where.file));
  if (!where || std::cmp_greater(where.line, lines.size()))
    return "      " + shown(msg("profile.library"));
  return fmt::format("{:>4} | {}", where.line, printable(lines[where.line - 1]));
}

std::string rounded(double value) { return fmt::format("{:.3g}", value); }

std::string remarksOn(const device::LineCounters& line, const Style& style) {
  if (!line.where) return {};
  const Counters& c = line.counters;
  std::string text;
  const auto onSectors = [&](MessageId id, double requests, double sectors, double ideal) {
    if (sectors <= 1.5 * ideal) return;
    text += style.wrap(shown(msg(id, {{"line", line.where.line},
                                      {"sectors", rounded(sectors / requests)},
                                      {"ideal", rounded(ideal / requests)}})),
                       "  ");
  };
  onSectors("profile.wasteful-load", c.globalLoadRequests, c.globalLoadSectors,
            c.globalLoadIdealSectors);
  onSectors("profile.wasteful-store", c.globalStoreRequests, c.globalStoreSectors,
            c.globalStoreIdealSectors);
  const double sharedRequests = c.sharedLoadRequests + c.sharedStoreRequests;
  if (sharedRequests > 0 && c.sharedBankConflicts >= 0.5 * sharedRequests) {
    const std::string each = rounded(c.sharedBankConflicts / sharedRequests);
    text += style.wrap(
        shown(msg("profile.conflicts", {{"line", line.where.line}, {"conflicts", each}})), "  ");
  }
  return text;
}

std::string percent(double part) { return fmt::format("{:.0f}%", 100 * part); }

// The ids of a message's choices have no hyphens.
std::string choiceOf(std::string key) {
  std::ranges::replace(key, '-', '_');
  return key;
}

std::string renderVerdict(const Summary& summary, const Style& style) {
  const Launch& launch = *summary.longest;
  if (launch.boundBy.empty()) return {};
  std::string text;
  if (summary.launches > 1) {
    text += style.wrap(shown(msg("profile.longest", {{"shape", launch.shape.toString()},
                                                     {"ms", rounded(launch.modelledMs)}})),
                       "  ");
  }
  for (const Message& line :
       {msg("profile.bound", {{"bound", choiceOf(launch.boundBy)},
                              {"compute", percent(launch.computeThroughput)},
                              {"memory", percent(launch.memoryThroughput)}}),
        msg("profile.resources",
            {{"registers", launch.registers},
             {"spills", launch.spillBytes},
             {"occupancy", percent(launch.occupancy)},
             {"limit", launch.occupancy < 1 ? choiceOf(launch.occupancyLimit) : "none"},
             {"waves", fmt::format("{:.2f}", launch.waves)}})}) {
    text += style.wrap(shown(line), "  ");
  }
  return text + style.paint(Tone::Accent, style.wrap(shown(launch.advice), "  ")) + '\n';
}

std::string render(const Result& result, const Summary& summary, const Style& style) {
  const Message title = msg("profile.title", {{"kernel", summary.first->kernel},
                                              {"shape", summary.first->shape.toString()},
                                              {"launches", summary.launches}});
  const Message time =
      msg("profile.time", {{"ms", rounded(summary.modelledMs)}, {"card", kTarget.name}});
  const Rows rows(summary.total);
  std::string text = style.paint(Tone::Strong, shown(title)) + "   " + shown(time) + '\n' +
                     renderVerdict(summary, style) + rows.headings();
  std::string file, remarks;
  for (const auto& entry : summary.lines) {
    const device::LineCounters& line = entry.second;
    const auto counts = [&](const Counter& counter) { return counter.value(line.counters) != 0; };
    if (std::ranges::none_of(kColumns, counts)) continue;
    if (line.where && std::exchange(file, line.where.file) != line.where.file) {
      text += rows.figures({}, style.paint(Tone::Faint, printable(file)));
    }
    text += rows.figures(line.counters, sourceOf(result, line.where));
    remarks += remarksOn(line, style);
  }
  return text + rows.figures(summary.total, shown(msg("profile.total"))) + remarks + '\n';
}

}  // namespace

std::string renderProfile(const Result& result, const Style& style) {
  if (!result.launches || (result.program && !result.program->exitStatus)) return {};
  if (result.launches->empty()) return shown(msg("profile.empty")) + '\n';
  std::string text;
  for (const Summary& summary : summarise(*result.launches)) text += render(result, summary, style);
  return text;
}

}  // namespace gridstride::report
