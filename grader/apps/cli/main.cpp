#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "apps/cli/commands.h"
#include "apps/cli/completion.h"
#include "apps/cli/console.h"
#include "apps/cli/hand_over.h"
#include "base/first_use.h"
#include "base/layout.h"
#include "judge/report/result.h"

namespace gridstride::cli {
namespace {

int carryOut(const Request& request, const std::vector<std::string>& line) {
  if (request.command.run != nullptr) return request.run();
  requireBuilt(std::string(request.command.program));
  handOver(request.command, line);
}

// A press of Tab starts no build, so the options of a program that is not there yet are not
// offered.
void sayCompletions(const std::vector<std::string>& line) {
  const std::vector<std::string> typed(line.begin() + 1, line.end());
  const Command command = Request({typed.begin(), typed.end() - (typed.empty() ? 0 : 1)}).command;
  if (command.run == nullptr && fs::exists(programOf(command))) handOver(command, line);
  for (const std::string& word : complete(typed)) say(word + '\n');
}

int dispatch(const std::vector<std::string>& words) try {
  const std::string first = words.empty() ? "" : words.front();
  if (first == "--version") {
    say(fmt::format("grader {}\n", graderVersion()));
  } else if (first == "--complete") {
    sayCompletions(words);
  } else if (first == "help" && words.size() > 1) {
    return carryOut(Request({words[1], "--help"}), words);
  } else if (first == "help" || first == "--help" || first == "-h") {
    sayLine(overview());
  } else {
    return carryOut(Request(words), words);
  }
  return kExitPassed;
} catch (const Arguments::Help& help) {
  say(help.text);
  return kExitPassed;
}

int run(const std::vector<std::string>& words) {
  try {
    return dispatch(words);
  } catch (const std::exception& problem) {
    const auto ours = std::find(words.begin(), words.end(), "--");
    if (std::find(words.begin(), ours, "--json") != ours) {
      std::fputs(report::errorJsonText(problem.what()).c_str(), stdout);
    }
    warn(problem.what());
    return kExitError;
  }
}

}  // namespace
}  // namespace gridstride::cli

int main(int argc, char** argv) { return gridstride::cli::run({argv + 1, argv + argc}); }
