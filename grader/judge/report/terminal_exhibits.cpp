#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>

#include "base/text.h"
#include "judge/report/terminal.h"

namespace gridstride::report {
namespace {

constexpr int kPlotRows = 13;
constexpr std::string_view kMarks = "ox#*@%&=";
constexpr std::array kTones = {Tone::Accent, Tone::Good, Tone::Warning, Tone::Bad};

std::string mark(std::size_t index, const Style& style) {
  return style.paint(kTones[index % kTones.size()], kMarks.substr(index % kMarks.size(), 1));
}

std::string wordFor(Basis basis) {
  return shown(msg("report.basis", {{"basis", toString(basis)}}));
}

std::string basisLabel(Basis basis) {
  return basis == Basis::Counted ? "" : " (" + wordFor(basis) + ")";
}

std::string renderExhibitNotes(const std::vector<Message>& notes, const Style& style) {
  std::string text;
  for (const Message& note : notes) text += style.wrap(shown(note), "  ");
  return text + '\n';
}

std::string nothingToDraw() { return "  " + shown(msg("report.chart.empty")) + '\n'; }

// Maps values to the cells 0 .. cells - 1.
class Axis {
 public:
  Axis(bool log, int cells) : log_(log), cells_(cells) {}

  bool shows(double value) const { return std::isfinite(value) && (!log_ || value > 0); }
  void include(double value) {
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
  }
  // Widens a logarithmic axis to whole powers of ten, and a linear one to zero.
  void round() {
    if (log_) {
      low_ = std::pow(10, std::floor(std::log10(low_)));
      high_ = std::pow(10, std::ceil(std::log10(high_)));
    } else {
      include(0);
    }
  }
  double position(double value) const {
    if (high_ == low_) return 0;
    return (scaled(value) - scaled(low_)) / (scaled(high_) - scaled(low_)) * (cells_ - 1);
  }
  int cell(double value) const { return static_cast<int>(std::lround(position(value))); }

  // Both ends, and the powers of ten or the middle between them.
  std::vector<double> ticks() const {
    std::vector<double> ticks = {low_, high_};
    if (!log_) ticks.push_back((low_ + high_) / 2);
    for (int power = log_ ? std::ceil(scaled(low_)) : 0; log_ && power < scaled(high_); ++power) {
      ticks.push_back(std::pow(10, power));
    }
    return ticks;
  }
  bool empty() const { return low_ > high_; }
  int cells() const { return cells_; }

 private:
  double scaled(double value) const { return log_ ? std::log10(value) : value; }

  bool log_;
  int cells_;
  double low_ = std::numeric_limits<double>::infinity(), high_ = -low_;
};

// The bottom rule, the ticks' values where they fit, and the axis's name.
std::string renderXAxis(const Axis& axis, std::size_t margin, const std::string& label) {
  std::string rule(axis.cells(), '-');
  std::string values(margin + 2 + axis.cells(), ' ');
  for (const double tick : axis.ticks()) {
    const std::string text = " " + formatNumber(tick) + " ";
    const std::size_t centre = margin + 2 + axis.cell(tick);
    values.resize(std::max(values.size(), text.size()), ' ');
    const std::size_t start =
        std::min(centre - std::min(centre, text.size() / 2), values.size() - text.size());
    if (values.find_first_not_of(' ', start) < start + text.size()) continue;
    values.replace(start, text.size(), text);
    rule[axis.cell(tick)] = '+';
  }
  return fmt::format("{0:{1}} +{2}\n{3}{0:{1}}  {4}\n", "", margin, rule, endLine(values), label);
}

int plotColumns(const Style& style, std::size_t margin) {
  return std::clamp(static_cast<int>(style.width) - static_cast<int>(margin) - 4, 16, 64);
}

std::string axisName(const Message& label, bool log) {
  return shown(log ? msg("report.chart.log-axis", {{"label", label}}) : label);
}

std::string renderLines(const Chart& chart, const Style& style) {
  constexpr std::size_t kMargin = 12;
  Axis x(chart.logX, plotColumns(style, kMargin)), y(chart.logY, kPlotRows);
  std::vector<Series> lines = chart.series;
  for (Series& line : lines) {
    std::erase_if(line.points, [&](Point point) { return !x.shows(point.x) || !y.shows(point.y); });
    for (const Point point : line.points) {
      x.include(point.x);
      y.include(point.y);
    }
  }
  if (x.empty()) return nothingToDraw();
  y.round();

  std::vector cells(kPlotRows, std::vector<std::string>(x.cells(), " "));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (std::size_t k = 1; k < lines[i].points.size(); ++k) {
      const Point from = lines[i].points[k - 1], to = lines[i].points[k];
      const int steps = std::abs(x.cell(to.x) - x.cell(from.x));
      for (int step = 1; step < steps; ++step) {
        const double part = static_cast<double>(step) / steps;
        cells[std::lround(std::lerp(y.position(from.y), y.position(to.y), part))]
             [std::lround(std::lerp(x.position(from.x), x.position(to.x), part))] =
                 style.paint(kTones[i % kTones.size()], ".");
      }
    }
  }
  std::string legend;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const Point at : lines[i].points) cells[y.cell(at.y)][x.cell(at.x)] = mark(i, style);
    legend += fmt::format("  {} {}{}\n", mark(i, style), shown(lines[i].name),
                          basisLabel(lines[i].basis));
  }

  std::vector<std::string> labels(kPlotRows);
  for (const double tick : y.ticks()) {
    if (labels[y.cell(tick)].empty()) labels[y.cell(tick)] = formatNumber(tick);
  }
  std::string text = fmt::format("  {}\n", axisName(chart.yLabel, chart.logY));
  for (int row = kPlotRows - 1; row >= 0; --row) {
    text += endLine(fmt::format("{:>{}} |{}", labels[row], kMargin, fmt::join(cells[row], "")));
  }
  return text + renderXAxis(x, kMargin, axisName(chart.xLabel, chart.logX)) + legend;
}

// The position of `name`, which is added if it is new.
std::size_t indexOf(std::vector<std::string>& names, const std::string& name) {
  const std::size_t index = std::find(names.begin(), names.end(), name) - names.begin();
  if (index == names.size()) names.push_back(name);
  return index;
}

std::string renderTimeline(const Chart& chart, const Style& style) {
  std::vector<Span> spans = chart.spans;
  std::erase_if(spans, [](const Span& span) { return !std::isfinite(span.end - span.start); });
  if (spans.empty()) return nothingToDraw();
  std::vector<std::string> lanes, labels;
  std::size_t margin = 0;
  for (const Span& span : spans) margin = std::max(margin, displayWidth(shown(span.lane)) + 2);
  Axis x(false, plotColumns(style, margin));
  for (const Span& span : spans) {
    indexOf(lanes, shown(span.lane));
    x.include(span.start);
    x.include(span.end);
  }

  std::vector cells(lanes.size(), std::vector<std::string>(x.cells(), " "));
  for (const Span& span : spans) {
    const std::string fill = mark(indexOf(labels, shown(span.label)), style);
    auto& lane = cells[indexOf(lanes, shown(span.lane))];
    const int first = x.cell(span.start);
    std::fill(lane.begin() + first, lane.begin() + std::max(first + 1, x.cell(span.end)), fill);
  }
  std::string text;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    text += endLine(
        fmt::format("{}{} |{}", padding(lanes[i], margin), lanes[i], fmt::join(cells[i], "")));
  }
  text += renderXAxis(x, margin, shown(chart.xLabel));
  for (std::size_t i = 0; i < labels.size(); ++i) {
    text += fmt::format("  {} {}\n", mark(i, style), labels[i]);
  }
  return text;
}

}  // namespace

std::string renderTable(const Table& table, const Style& style) {
  std::vector<std::vector<std::string>> rows(2);
  for (const Column& column : table.columns) {
    rows[0].push_back(shown(column.name));
    rows[1].push_back(wordFor(column.basis));
  }
  if (std::ranges::all_of(rows[1], [](const auto& cell) { return cell.empty(); })) rows.pop_back();
  const std::size_t headings = rows.size();
  for (const auto& cells : table.rows) {
    std::ranges::transform(cells, std::back_inserter(rows.emplace_back()), shown);
  }

  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], displayWidth(row[i]));
    }
  }
  std::string text = style.paint(Tone::Strong, shown(table.title)) + '\n';
  for (std::size_t r = 0; r < rows.size(); ++r) {
    std::string line;
    for (std::size_t i = 0; i < rows[r].size(); ++i) {
      line += padding(rows[r][i], widths[i] + 2) + rows[r][i];
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += (r < headings ? style.paint(Tone::Faint, line) : line) + '\n';
  }
  return text + renderExhibitNotes(table.notes, style);
}

std::string renderChart(const Chart& chart, const Style& style) {
  const bool timeline = chart.kind == ChartKind::Timeline;
  return style.paint(Tone::Strong, shown(chart.title)) + (timeline ? basisLabel(chart.basis) : "") +
         '\n' + (timeline ? renderTimeline(chart, style) : renderLines(chart, style)) +
         renderExhibitNotes(chart.notes, style);
}

}  // namespace gridstride::report
