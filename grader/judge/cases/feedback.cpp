#include "gridstride/feedback.h"

#include <algorithm>

#include "base/target.h"
#include "judge/cases/case.h"

namespace gridstride::cases {
namespace {

// Not a case's own, since one case may judge the run of another.
std::map<std::string, Message> lent;

std::vector<Message> allFromLesson(const std::vector<std::string>& texts) {
  std::vector<Message> messages(texts.size());
  std::ranges::transform(texts, messages.begin(), [](auto& t) { return fromLesson(t); });
  return messages;
}

}  // namespace

std::string toLesson(const Message& message) {
  return lent.try_emplace(message.text(), message).first->first;
}

Message fromLesson(const std::string& text) {
  return lent.contains(text) ? lent.at(text) : Message::plain(text);
}

PlainFinding toLesson(const Finding& finding) {
  PlainFinding plain{.code = finding.code,
                     .message = toLesson(finding.message),
                     .where = finding.where,
                     .thread = finding.thread,
                     .advice = toLesson(finding.advice)};
  for (const Message& detail : finding.details) plain.details.push_back(toLesson(detail));
  for (const RelatedLine& line : finding.related) {
    plain.related.push_back({line.where, toLesson(line.role), line.thread});
  }
  return plain;
}

void fail(const PlainFinding& finding) {
  Finding ours{.code = finding.code,
               .message = fromLesson(finding.message),
               .where = finding.where,
               .thread = finding.thread,
               .details = allFromLesson(finding.details),
               .advice = fromLesson(finding.advice)};
  for (const PlainFinding::Related& line : finding.related) {
    ours.related.push_back({line.where, fromLesson(line.role), line.thread});
  }
  Case::current().add(std::move(ours));
}

void caution(PlainFinding finding) {
  finding.code = Code::Caution;
  fail(finding);
}

void advise(const std::string& advice) { Case::current().judgement.advice = fromLesson(advice); }

void advise(Code code, const std::string& advice) {
  Case::current().judgement.adviceFor[code] = fromLesson(advice);
}

void tolerate(Code code) { Case::current().judgement.tolerated.insert(code); }

void expectFinding(Code code) {
  tolerate(code);
  Case::current().judgement.expected.insert(code);
}

Circumstance::Circumstance(const std::string& sentence) {
  Case::current().judgement.circumstances.push_back(fromLesson(sentence));
}

Circumstance::~Circumstance() { Case::current().judgement.circumstances.pop_back(); }

bool hasFindings() { return Case::current().hasFindings(); }

void note(const std::string& sentence) {
  Case::current().report.notes.push_back(fromLesson(sentence));
}

void show(const Figure& figure) {
  const auto& [name, value, allowed, atLeast, unit, basis] = figure;
  Case::current().report.figures.push_back(
      {fromLesson(name), value, allowed, atLeast, unit, basis});
}

void show(const Table& table) {
  report::Table ours{.title = fromLesson(table.title), .notes = allFromLesson(table.notes)};
  for (const auto& [name, basis] : table.columns) ours.columns.push_back({fromLesson(name), basis});
  for (const auto& row : table.rows) ours.rows.push_back(allFromLesson(row));
  Case::current().report.tables.push_back(std::move(ours));
}

void show(const Chart& chart) {
  const auto& [kind, title, basis, xLabel, yLabel, logX, logY, series, spans, notes] = chart;
  report::Chart ours{kind, fromLesson(title), basis, fromLesson(xLabel), fromLesson(yLabel), logX,
                     logY};
  for (const Series& s : series) ours.series.push_back({fromLesson(s.name), s.basis, s.points});
  for (const auto& [lane, label, start, end] : spans) {
    ours.spans.push_back({fromLesson(lane), fromLesson(label), start, end});
  }
  ours.notes = allFromLesson(notes);
  Case::current().report.charts.push_back(std::move(ours));
}

bool onGpu() { return Case::current().bench.onGpu(); }

std::string cardName() { return onGpu() ? Case::current().bench.job().card : kTarget.name; }

void skip(const std::string& reason) {
  Case::current().skip(reason.empty() ? msg("case.skipped") : fromLesson(reason));
}

void simulatorOnly(const std::string& what) {
  if (onGpu()) Case::current().skip(msg("case.needs-simulator", {{"what", what}}));
}

void gpuOnly(const std::string& what) {
  if (!onGpu()) Case::current().skip(msg("case.needs-gpu", {{"what", what}}));
}

}  // namespace gridstride::cases
