#include "apps/ci/github.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <random>

#include "apps/class/submissions/names.h"
#include "base/text.h"

namespace gridstride::classroom::github {
namespace {

using submissions::replaced;

constexpr std::size_t kMostAnnotations = 10, kAnnotationBytes = 3500;
constexpr std::size_t kSummaryBytes = 512 << 10, kLessonBytes = 16 << 10;

// A character that the cut splits becomes an escape when it is next made printable.
std::string cut(const std::string& text, std::size_t most) {
  return text.size() <= most ? text : text.substr(0, most) + "\n...";
}

std::string escapeData(std::string_view text) {
  return replaced(replaced(replaced(printable(text), "%", "%25"), "\n", "%0A"), "##[", "## [");
}

std::string escapeProperty(std::string_view text) {
  return replaced(replaced(escapeData(text), ":", "%3A"), ",", "%2C");
}

std::string annotation(const report::Result& result, const Finding& finding,
                       const fs::path& folder) {
  const bool isOther = result.otherSources.contains(finding.where.file);
  const std::string& file = isOther ? finding.where.file : result.file;
  const bool hasLine = finding.where && finding.where.file == file;
  std::string message = finding.message.text();
  for (const Message& detail : finding.details) message += '\n' + detail.text();
  if (!finding.advice.empty()) message += '\n' + finding.advice.text();
  return fmt::format(
      "::{} file={},line={},title={}::{}\n", finding.code == Code::Caution ? "warning" : "error",
      escapeProperty((folder / file).lexically_normal().string()), hasLine ? finding.where.line : 1,
      escapeProperty(fmt::format("{}: {}", result.lesson, toString(finding.code))),
      escapeData(cut(printable(message), kAnnotationBytes)));
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

bool isRunning() { return variable("GITHUB_ACTIONS") == "true"; }

std::string disarmed(std::string_view text) {
  std::random_device random;
  const std::string token =
      fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  return fmt::format("::stop-commands::{0}\n{1}{2}::{0}::\n", token, text,
                     text.ends_with('\n') ? "" : "\n");
}

// No line of JSON begins with "::", and "##[" can only be inside a string.
std::string disarmedJson(std::string json) { return replaced(std::move(json), "##[", "##\\u005b"); }

std::string annotations(const CourseReport& report, const fs::path& folder) {
  std::string commands;
  std::size_t count = 0;
  for (std::size_t rank = 0; rank < kMostAnnotations; ++rank) {
    for (const LessonReport& lesson : report.lessons) {
      if (count == kMostAnnotations) break;
      if (lesson.result && rank < lesson.result->findings.size()) {
        commands += annotation(*lesson.result, lesson.result->findings[rank], folder);
        ++count;
      } else if (!lesson.result && !lesson.missing && rank == 0) {
        const Message title = msg("class.github.not-graded", {{"lesson", lesson.name}});
        commands += fmt::format("::error title={}::{}\n", escapeProperty(title.text()),
                                escapeData(cut(printable(lesson.reason.text()), kAnnotationBytes)));
        ++count;
      }
    }
  }
  // GitHub counts warnings apart from errors.
  count = 0;
  for (const LessonReport& lesson : report.lessons) {
    if (!lesson.result) continue;
    for (const Finding& caution : lesson.result->cautions) {
      if (count++ < kMostAnnotations) commands += annotation(*lesson.result, caution, folder);
    }
  }
  return commands;
}

// All is HTML, in which Markdown means nothing: a table has no empty line, and <pre> at the start
// of a line lasts until </pre>.
std::string stepSummary(const CourseReport& report) {
  const auto heading = [](const char* name) {
    return msg("class.column", {{"name", name}}).text();
  };
  std::string text =
      fmt::format("<h2>{}: {}</h2>\n<table>\n<tr><th>{}</th><th>{}</th><th>{}</th></tr>\n",
                  escapeHtml(report.title), report.points().text(), heading("lesson"),
                  heading("result"), heading("points"));
  for (const LessonReport& lesson : report.lessons) {
    const Message status = msg("class.status", {{"status", lesson.status()}});
    text += fmt::format("<tr><td>{}: {}</td><td>{}</td><td>{}</td></tr>\n", escapeHtml(lesson.name),
                        escapeHtml(lesson.title), status.text(), lesson.points().text());
  }
  text += "</table>\n\n";
  std::string notices;
  for (const Message& notice : report.notices) notices += notice.text() + '\n';
  if (!notices.empty())
    text += fmt::format("<pre>{}</pre>\n\n", escapeHtml(cut(notices, kLessonBytes)));
  for (const LessonReport& lesson : report.lessons) {
    if (lesson.missing || lesson.isComplete()) continue;
    if (text.size() > kSummaryBytes) return text + msg("class.github.rest").text() + '\n';
    text += fmt::format("<details><summary>{}</summary>\n\n<pre>{}</pre>\n\n</details>\n\n",
                        escapeHtml(lesson.name), escapeHtml(cut(lesson.text(), kLessonBytes)));
  }
  return text;
}

std::string publish(const CourseReport& report, const fs::path& folder) {
  const fs::path summary = variable("GITHUB_STEP_SUMMARY"),
                 workspace = variable("GITHUB_WORKSPACE");
  if (!summary.empty()) std::ofstream(summary, std::ios::app) << stepSummary(report);
  const fs::path inside = fs::proximate(folder, workspace.empty() ? fs::current_path() : workspace);
  return annotations(report, inside.string().starts_with("..") ? fs::path() : inside);
}

}  // namespace gridstride::classroom::github
