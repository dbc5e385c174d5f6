#include "apps/web/page.h"

#include <fmt/format.h>

#include <algorithm>

#include "apps/web/guard.h"
#include "base/catalogue.h"
#include "base/error.h"
#include "base/first_use.h"
#include "base/layout.h"
#include "base/text.h"

namespace gridstride::web {
namespace {

constexpr std::string_view kShell = R"(<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; img-src data:; font-src data:; connect-src {connect}; base-uri 'none'; form-action 'none'">
<meta name="referrer" content="same-origin">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16' fill='%232563eb'%3E%3Cpath d='M1 1h4v4H1zM6 6h4v4H6zM11 11h4v4h-4z'/%3E%3Cpath opacity='.3' d='M6 1h4v4H6zM11 1h4v4h-4zM1 6h4v4H1zM11 6h4v4h-4zM1 11h4v4H1zM6 11h4v4H6z'/%3E%3C/svg%3E">
<style>{style}</style>
</head>
<body>
<noscript>{noscript}</noscript>
<div id="page"></div>
<script type="application/json" id="messages">{messages}</script>
<script type="application/json" id="result">{result}</script>
<script nonce="{nonce}">{script}</script>
</body>
</html>
)";

fs::path bundleFile(std::string_view name) { return shareDir() / "page" / name; }

// JSON has '<' only in strings, where an escape keeps it from ending the script element.
std::string embeddable(std::string_view json) {
  std::string text;
  for (const char& c : json) text += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return text;
}

std::string page(std::string_view title, std::string_view connect, std::string_view result) {
  requirePage();
  const fs::path& language = catalogue().folder();
  return fmt::format(
      fmt::runtime(kShell), fmt::arg("nonce", newSecret()), fmt::arg("connect", connect),
      fmt::arg("title", escapeHtml(title)), fmt::arg("style", readFile(bundleFile("page.css"))),
      fmt::arg("script", readFile(bundleFile("page.js"))), fmt::arg("result", embeddable(result)),
      fmt::arg("language", language.filename().string()),
      fmt::arg("messages", embeddable(readFile(language / "page.json"))),
      fmt::arg("noscript", escapeHtml(msg("serve.needs-script").text())));
}

// The page sets these as text; this makes control characters and bidirectional overrides visible.
void makePrintable(report::Result& result) {
  for (report::Output& output : result.output) output.text = printable(output.text);
  for (auto* list : {&result.findings, &result.cautions}) {
    for (Finding& finding : *list) {
      finding.message = Message::plain(printable(finding.message.text()));
      for (Message& detail : finding.details) detail = Message::plain(printable(detail.text()));
    }
  }
}

}  // namespace

void requirePage() {
  requireBuilt("page");
  if (fs::exists(bundleFile("page.js")) && fs::exists(bundleFile("page.css"))) return;
  throw Error(msg("serve.no-page").text());
}

std::string coursePage(const course::Course& course) {
  return page(course.title, "'self'", "null");
}

std::string reportPage(const report::Result& result) {
  return page(result.lesson + ": " + result.title, "'none'", report::toJsonText(forPage(result)));
}

report::Result forPage(report::Result result, std::size_t traceBytes) {
  makePrintable(result);
  std::vector<report::CaseResult*> cases;
  cases.reserve(result.cases.size());
  for (report::CaseResult& one : result.cases) cases.push_back(&one);
  std::ranges::stable_sort(cases, {}, [](const report::CaseResult* one) {
    return std::pair(one->status != report::Status::Failed, one->trace.size());
  });
  std::size_t bytes = 0;
  for (report::CaseResult* one : cases) {
    if (one->isPrivate || (bytes > 0 && bytes + one->trace.size() > traceBytes)) one->trace.clear();
    bytes += one->trace.size();
  }
  return result;
}

}  // namespace gridstride::web
