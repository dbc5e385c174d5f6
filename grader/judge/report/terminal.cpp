#include "judge/report/terminal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"

namespace gridstride::report {
namespace {

constexpr std::size_t kFindingsShown = 3, kCautionsShown = 8, kNamesShown = 3,
                      kOutputLinesShown = 20;
constexpr std::size_t kLongestLine = 240;

// "VecAdd.OddSize" as "OddSize", and "Sizes/Sum.Odd/3" as "Odd/3".
std::string shortName(std::string_view name) {
  return std::string(name.substr(name.find('.') + 1));
}

Message someNames(std::span<const std::string> names) {
  std::vector<std::string> first;
  for (const std::string& name : names.first(std::min(names.size(), kNamesShown))) {
    const auto isNamesake = [&](const std::string& other) {
      return other != name && shortName(other) == shortName(name);
    };
    first.push_back(std::ranges::any_of(names, isNamesake) ? name : shortName(name));
  }
  return msg("report.names", {{"names", fmt::to_string(fmt::join(first, ", "))},
                              {"more", names.size() - first.size()}});
}

std::string clipped(std::string_view line) {
  if (line.size() <= kLongestLine) return printable(line);
  return printable(wholeCharacters(line, kLongestLine)) + " ...";
}

std::string excerpt(const SourceLine& where, const SourceLookup& sources, const Style& style) {
  if (!where) return {};
  const std::string text = sources(where.file);
  const std::vector<std::string_view> lines = splitLines(text);
  if (static_cast<std::size_t>(where.line) > lines.size()) return {};
  return fmt::format("{} {}\n", style.paint(Tone::Faint, fmt::format("{:>5} |", where.line)),
                     clipped(lines[where.line - 1]));
}

std::string place(const SourceLine& where) {
  return printable(where ? fmt::format("{}:{}", where.file, where.line) : where.file);
}

std::string renderFinding(const Finding& finding, const SourceLookup& sources, const Style& style) {
  const std::string where = place(finding.where);
  // The first line is never wrapped, so that editors and terminals can follow it as a link.
  std::string text = where.empty() ? "" : style.paint(Tone::Strong, where + ":") + " ";
  const Tone tone = finding.code == Code::Caution ? Tone::Warning : Tone::Bad;
  std::string message = shown(finding.message);
  std::replace(message.begin(), message.end(), '\n', ' ');
  text += fmt::format("{} {}\n", style.paint(tone, fmt::format("{}:", toString(finding.code))),
                      style.paint(Tone::Strong, message));
  text += excerpt(finding.where, sources, style);
  for (const RelatedLine& related : finding.related) {
    if (!related.where) continue;
    if (related.where == finding.where) {
      text += fmt::format("  {}\n", shown(msg("report.same-line", {{"role", related.role}})));
      continue;
    }
    text += fmt::format("  {}: {}\n", place(related.where), shown(related.role));
    text += excerpt(related.where, sources, style);
  }
  for (const Message& detail : finding.details) text += style.wrap(shown(detail), "  ");
  text += style.paint(Tone::Accent, style.wrap(shown(finding.advice), "  "));
  if (!finding.seenIn.empty()) {
    const Message seenIn = msg("report.seen-in", {{"cases", someNames(finding.seenIn)}});
    text += style.paint(Tone::Faint, style.wrap(shown(seenIn), "  "));
  }
  return text + '\n';
}

std::string tally(const Result& result, Backend backend) {
  const auto count = [&](Status status) {
    return std::count_if(result.cases.begin(), result.cases.end(), [&](const CaseResult& item) {
      return item.backend == backend && item.status == status;
    });
  };
  const auto passed = count(Status::Passed), skipped = count(Status::Skipped);
  const auto ran = passed + count(Status::Failed);
  if (ran == 0) return {};
  return shown(msg("report.tally", {{"passed", passed},
                                    {"ran", ran},
                                    {"skipped", skipped},
                                    {"onGpu", backend == Backend::Gpu},
                                    {"card", result.card.empty() ? "GPU" : result.card}}));
}

std::string renderHeading(const Result& result, const Style& style) {
  const std::string title = printable(result.lesson + "  " + result.title);
  std::string scored = tally(result, result.backend);
  if (scored.empty()) scored = shown(msg("points.no-case"));
  const std::string other =
      tally(result, result.backend == Backend::Simulator ? Backend::Gpu : Backend::Simulator);

  const std::size_t width = std::min<std::size_t>(style.width, 86);
  const std::size_t column =
      width - std::min(width, std::max(displayWidth(scored), displayWidth(other)));
  const bool fits = displayWidth(title) + 2 <= column;
  const std::string indent(fits ? column : 0, ' ');
  return style.paint(Tone::Strong, title) + (fits ? padding(title, column) : "\n") +
         style.paint(result.passed ? Tone::Good : Tone::Bad, scored) + '\n' +
         (other.empty() ? "" : indent + other + '\n') + '\n';
}

std::string renderOutput(const Result& result, const Style& style) {
  if (result.output.empty() || result.output.front().text.empty()) return {};
  const Output& output = result.output.front();
  const std::string name = shortName(output.caseName);
  std::string text =
      shown(msg("report.output", {{"inCase", !name.empty()}, {"case", name}})) + '\n';
  const std::vector<std::string_view> lines = splitLines(output.text);
  for (std::size_t i = 0; i < std::min(lines.size(), kOutputLinesShown); ++i) {
    text += fmt::format("  {} {}\n", style.paint(Tone::Faint, ">"), clipped(lines[i]));
  }
  if (lines.size() > kOutputLinesShown || output.truncated) {
    text += style.paint(Tone::Faint, "  " + shown(msg("report.output-cut"))) + '\n';
  }
  return text + '\n';
}

std::string renderFigures(std::span<const Figure> figures, const Style& style) {
  std::string text;
  for (const Figure& figure : figures) {
    const std::string amount =
        formatNumber(figure.value) + (figure.unit.empty() ? "" : " ") + figure.unit;
    const char* bound = !figure.allowed ? "none" : figure.atLeast ? "floor" : "ceiling";
    const Message line = msg("report.figure", {{"name", figure.name},
                                               {"amount", amount},
                                               {"basis", toString(figure.basis)},
                                               {"bound", bound},
                                               {"bar", formatNumber(figure.allowed.value_or(0))}});
    std::string mark = figure.allowed ? shown(msg("report.bar", {{"met", figure.met()}})) : "";
    mark = fmt::format("  {}{}", mark, padding(mark, 6));
    if (figure.allowed) mark = style.paint(figure.met() ? Tone::Good : Tone::Bad, mark);
    text += style.wrap(shown(line), "          ", mark + "  ");
  }
  return text.empty() ? text : text + '\n';
}

std::string renderNotes(const Result& result, const Style& style) {
  std::vector<std::pair<Message, std::vector<std::string>>> skipped;
  for (const CaseResult& item : result.cases) {
    if (item.status != Status::Skipped || item.skipReason.empty()) continue;
    auto same = std::ranges::find(skipped, item.skipReason, [](auto& each) { return each.first; });
    if (same == skipped.end()) same = skipped.insert(same, {item.skipReason, {}});
    same->second.push_back(item.name);
  }
  std::string text;
  const auto add = [&](const Message& note) {
    text +=
        style.wrap(shown(note), "  ", style.paint(Tone::Warning, shown(msg("report.note")) + ' '));
  };
  for (const auto& [reason, names] : skipped) {
    add(msg("report.skipped", {{"cases", someNames(names)}, {"reason", reason}}));
  }
  std::ranges::for_each(result.notes, add);
  return text.empty() ? text : text + '\n';
}

std::string renderPoints(const Result& result, const Style& style) {
  if (!result.passed && result.score == 0) return {};
  std::string text = shown(msg("report.score", {{"passed", result.passed},
                                                {"score", result.score},
                                                {"most", result.maxScore},
                                                {"cautions", result.cautions.size()}}));
  if (result.passed) text = style.paint(Tone::Good, text);
  if (result.passed && result.score == result.maxScore) return text + "\n\n";
  text += '\n';
  for (const GroupResult& group : result.groups) {
    const std::string points =
        fmt::format("{:>4}/{:<3}", group.score.text(), group.maxScore.text());
    text += fmt::format(
        "{} {}{}{}\n", style.paint(group.reason.empty() ? Tone::Good : Tone::Bad, points),
        printable(group.name), group.reason.empty() ? "" : ": ", shown(group.reason));
  }
  return text + '\n';
}

}  // namespace

std::string shown(const Message& message) { return printable(message.text()); }

std::string renderFindings(std::span<const Finding> findings, const SourceLookup& sources,
                           const Style& style) {
  std::string text;
  for (const Finding& finding : findings) text += renderFinding(finding, sources, style);
  return text;
}

std::string renderCautions(const Result& result, const SourceLookup& sources, const Style& style) {
  const std::size_t count = std::min(result.cautions.size(), kCautionsShown);
  std::string text = renderFindings(std::span(result.cautions).first(count), sources, style);
  if (count == result.cautions.size()) return text;
  return text + shown(msg("report.more-cautions", {{"count", result.cautions.size() - count}})) +
         "\n\n";
}

std::string renderResult(const Result& result, const Style& style) {
  const std::size_t count = std::min(result.findings.size(), kFindingsShown);
  const auto sources = [&](const std::string& file) { return std::string(result.textOf(file)); };
  std::string text = renderHeading(result, style);
  text += renderFindings(std::span(result.findings).first(count), sources, style);
  if (count < result.findings.size()) {
    text +=
        shown(msg("report.more-findings", {{"count", result.findings.size() - count}})) + "\n\n";
  }
  text += renderCautions(result, sources, style);
  text += renderOutput(result, style);
  text += renderFigures(result.figures, style);
  for (const Table& table : result.tables) text += renderTable(table, style);
  for (const Chart& chart : result.charts) text += renderChart(chart, style);
  text += renderProfile(result, style);
  return text + renderNotes(result, style) + renderPoints(result, style);
}

}  // namespace gridstride::report
