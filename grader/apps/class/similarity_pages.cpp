#include "apps/class/similarity_pages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "apps/class/page.h"
#include "apps/class/similarity/comparison.h"
#include "base/text.h"

namespace gridstride::classroom {
namespace {

using similarity::Comparison;
using similarity::Line;
using similarity::Meaning;
using similarity::Side;
using similarity::Submission;

std::vector<similarity::Text> sourcesOf(const Store& store, const std::string& key) {
  const std::optional<report::Result> result = store.load(key);
  if (!result) return {};
  std::vector<similarity::Text> texts = {{result->file, result->source}};
  for (const auto& [name, text] : result->otherSources) texts.push_back({name, text});
  return texts;
}

// A team's work is one submission. Should its members have different files, each is the whole
// team's.
std::vector<Submission> submissionsOf(const Plan& plan, std::span<const Marks> table,
                                      std::size_t lesson, const Store& store) {
  std::map<std::string, std::vector<std::string>> members;  // by team
  for (const submissions::Student& student : plan.intake.students) {
    if (!student.team.empty()) members[student.team].push_back(student.label());
  }
  std::set<std::pair<std::string, std::string>> taken;  // teams, and the keys of their work
  std::vector<Submission> all;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const std::string& key = table[row][lesson].key;
    if (key.empty()) continue;
    const submissions::Student& student = plan.intake.students[row];
    if (!student.team.empty() && !taken.emplace(student.team, key).second) continue;
    all.push_back({student.team.empty() ? std::vector{student.label()} : members[student.team],
                   [&store, &key] { return sourcesOf(store, key); }});
  }
  return all;
}

std::string namesHtml(const Comparison& comparison, const Side& side) {
  const std::vector<std::string>& students = comparison.submissions()[side.submission].students;
  return fmt::format("<bdi>{}</bdi>", escapeHtml(fmt::format("{}", fmt::join(students, ", "))));
}

// The number of a matched line leads to its like on the other side.
std::string lineHtml(const Line& line, const Side& side, const Side& other, std::size_t text,
                     std::size_t number) {
  const std::string id = fmt::format("s{}-{}-{}", side.submission, text, number);
  if (line.kind != Line::Kind::Matched) {
    return fmt::format("<span id={}{}><i>{}</i>{}</span>", id,
                       line.kind == Line::Kind::LeftOut ? " class=out" : "", number + 1,
                       escapeHtml(line.text));
  }
  return fmt::format("<mark id={}><a href=\"#s{}-{}-{}\">{}</a>{}</mark>", id, other.submission,
                     line.partner.text, line.partner.line, number + 1, escapeHtml(line.text));
}

std::string sideHtml(const Comparison& comparison, const Side& side, const Side& other) {
  std::string html = fmt::format(
      "<article><h3>{}</h3><p>{}% of its own code matches: {} of {} tokens.</p><div class=files>\n",
      namesHtml(comparison, side), side.percent(), side.matched, side.own);
  const auto listings = comparison.listings(side.submission, other.submission);
  for (std::size_t text = 0; text < listings.size(); ++text) {
    html += fmt::format("<h4><bdi>{}</bdi></h4><pre>", escapeHtml(listings[text].name));
    for (std::size_t line = 0; line < listings[text].lines.size(); ++line)
      html += lineHtml(listings[text].lines[line], side, other, text, line);
    html += "</pre>\n";
  }
  return html + "</div></article>\n";
}

std::string meaningHtml(const similarity::Report& report) {
  switch (report.meaning) {
    case Meaning::TooShort:
      return fmt::format(
          "<p class=caveat>Similarity means nothing here, so no pair is listed. A typical answer "
          "adds only {} to what was given, and answers that short are alike whoever writes "
          "them.</p>\n",
          counted(report.typicalSize, "token"));
    case Meaning::TooFew:
      return "<p class=caveat>Similarity means little here. There are too few answers to tell "
             "what anyone would have written.</p>\n";
    case Meaning::AllAlike:
      return "<p class=caveat>Similarity means little here. Most answers are close to another, or "
             "have hardly any code of their own: the task may leave little choice, or the class "
             "may have a source in common.</p>\n";
    case Meaning::Usual: break;
  }
  return "";
}

std::string comparisonHtml(const LessonInfo& lesson, const Comparison& comparison,
                           const Store& store, Outputs& outputs) {
  const similarity::Report report = comparison.report();
  std::string html =
      fmt::format("<article><h3>{} <span>{}</span></h3>\n{}", escapeHtml(lesson.name),
                  escapeHtml(lesson.title), meaningHtml(report));
  if (report.meaning == Meaning::TooShort) return html + "</article>\n";
  html += fmt::format(
      "<dl><div><dt>Submissions<dd>{}</div><div><dt>With too little of their own to compare<dd>{}"
      "</div><div><dt>Similar pairs<dd>{}</div></dl>\n",
      comparison.submissions().size(), report.withLittle, report.pairs.size());
  if (report.pairs.empty()) return html + "</article>\n";

  html +=
      "<table><thead><tr><th>One<th class=score>Matched<th>The other<th class=score>Matched"
      "<th class=score>Tokens<th></thead>\n";
  std::size_t number = 0;
  for (const similarity::Pair& pair : report.pairs) {
    const fs::path page = store.similarPairs() / fmt::format("{}-{}.html", lesson.name, ++number);
    outputs.write(page, filledPage("pair.html",
                                   {{"LESSON", escapeHtml(lesson.name)},
                                    {"MEANING", meaningHtml(report)},
                                    {"SIDES", sideHtml(comparison, pair.left, pair.right) +
                                                  sideHtml(comparison, pair.right, pair.left)}}));
    html += fmt::format(
        "<tr><td>{}<td class=score>{}%<td>{}<td class=score>{}%<td class=score>{}"
        "<td class=score>{}\n",
        namesHtml(comparison, pair.left), pair.left.percent(), namesHtml(comparison, pair.right),
        pair.right.percent(), pair.length(), linkHtml(store, page, "Side by side"));
  }
  return html + "</table></article>\n";
}

}  // namespace

void writeSimilarityPages(const Plan& plan, std::span<const Marks> table, const Store& store,
                          Outputs& outputs) {
  std::string lessons;
  for (std::size_t lesson = 0; lesson < plan.lessons.size(); ++lesson) {
    const LessonInfo& info = plan.lessons[lesson];
    const Comparison comparison(submissionsOf(plan, table, lesson, store), info.given);
    if (!comparison.submissions().empty())
      lessons += comparisonHtml(info, comparison, store, outputs);
  }
  outputs.write(
      store.similarity(),
      filledPage("similarity.html", {{"TITLE", escapeHtml(plan.title)}, {"LESSONS", lessons}}));
}

}  // namespace gridstride::classroom
