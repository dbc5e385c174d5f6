#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "apps/cli/arguments.h"
#include "apps/cli/console.h"
#include "apps/cli/run/course_headers.h"
#include "base/first_use.h"
#include "judge/report/terminal.h"
#include "judge/run/display.h"

namespace gridstride::cli {
namespace {

Message verdictOn(const report::Result& result) {
  if (!result.program || !result.program->exitStatus) return msg("run.verdict.not-built");
  return msg("run.verdict", {{"findings", result.findings.size()},
                             {"cautions", result.cautions.size()},
                             {"onGpu", result.backend == Backend::Gpu},
                             {"card", result.program->device},
                             {"status", *result.program->exitStatus}});
}

// Standard output of a program without mistakes stays its own, so the rest goes to standard error.
void showReport(const report::Result& result, const run::Display& display) {
  const auto sourceOf = [&](const std::string& file) { return std::string(result.textOf(file)); };
  const std::string text = report::renderFindings(result.findings, sourceOf, outputStyle()) +
                           report::renderCautions(result, sourceOf, outputStyle()) +
                           report::renderProfile(result, outputStyle());
  const std::string gap = !display.showedOutput() ? "" : display.endedLine() ? "\n" : "\n\n";
  if (!text.empty()) say(gap + text);

  const report::Style style = report::Style::of(STDERR_FILENO);
  std::string closing = text.empty() ? gap : "";
  for (const Message& note : result.notes) closing += style.wrap(report::shown(note));
  closing += style.paint(result.passed ? report::Tone::Good : report::Tone::Bad,
                         report::shown(verdictOn(result)));
  std::fprintf(stderr, "%s\n", closing.c_str());
}

}  // namespace

int runCommand(Arguments& arguments) {
  run::Request request{.nvcc = run::takeNvccOptions(arguments.words()), .inheritStdin = true};
  std::vector<std::string> files, dataFiles;
  std::string backend = "sim";
  bool json = false, noLimit = false;
  arguments.add("FILE", &files, msg("run.help.files").text()).required();
  arguments.add("--data PATH", &dataFiles, msg("run.help.data").text());
  arguments.add("--profile", &request.profile, msg("run.help.profile").text());
  arguments.add("--backend", &backend, msg("run.help.backend").text()).oneOf({"sim", "gpu"});
  arguments.add("--no-limit", &noLimit, msg("run.help.no-limit").text());
  arguments.add("--json", &json, msg("run.help.json").text());
  request.arguments = request.nvcc.arguments;
  std::vector<std::string>& words = arguments.words();
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    request.arguments.insert(request.arguments.end(), dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  arguments.parse();

  request.files.assign(files.begin(), files.end());
  request.nvcc.compile.headers = courseHeadersFor(request.files);
  request.dataFiles.assign(dataFiles.begin(), dataFiles.end());
  if (backend == "gpu") request.backend = Backend::Gpu;
  if (noLimit) {
    request.blockBudget = 0;
    request.hostTime = {};
  }
  requireBuilt("worker");
  run::Display display(STDOUT_FILENO, STDERR_FILENO);
  request.onProgress = [&](const run::Progress& progress) { display.show(progress); };
  if (!json) {
    request.onOutput = [&](int stream, std::string_view bytes) { display.show(stream, bytes); };
  }
  const report::Result result = run::runProgram(request);
  display.finish();
  if (json) {
    say(report::toJsonText(result));
  } else {
    showReport(result, display);
  }
  return result.passed ? kExitPassed : kExitFailed;
}

}  // namespace gridstride::cli
