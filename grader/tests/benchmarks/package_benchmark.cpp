// The time from a channel to the first feedback: micromamba installs the conda package with nothing
// downloaded beforehand, then `grader init` and `grader lesson1` run in a new home folder.
// Usage: package_benchmark CHANNEL. It exits with 1 if the target is missed.

#include <fmt/core.h>

#include <chrono>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "sandbox/process.h"

namespace gridstride::benchmarks {
namespace {

constexpr double kMostSecondsFromChannel = 60;

// Wall seconds for a command that must print `words`, with its caches in `home`.
double timeStep(std::string_view name, const fs::path& home, std::vector<std::string> argv,
                std::string_view words = {}) {
  sandbox::Command command{.argv = std::move(argv), .directory = home, .mergeOutput = true};
  command.argv.insert(command.argv.begin(), {"env", "HOME=" + home.string(),
                                             "GRIDSTRIDE_CACHE=" + (home / "cache").string(),
                                             "MAMBA_ROOT_PREFIX=" + (home / "mamba").string(),
                                             "CONDA_PKGS_DIRS=" + (home / "downloads").string()});
  command.environment = sandbox::currentEnvironment();
  const auto start = std::chrono::steady_clock::now();
  const sandbox::Outcome outcome = sandbox::run(command);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (words.empty() ? !outcome.succeeded() : outcome.out.find(words) == std::string::npos) {
    throw Error(fmt::format("{} failed:\n{}", name, outcome.out));
  }
  fmt::print("{:<15} {:5.1f} s\n", name, taken.count());
  return taken.count();
}

bool installAndGrade(const fs::path& channel) {
  const TempDir home;
  const fs::path grader = home / "env/bin/grader";
  double seconds =
      timeStep("install", home.path(),
               {"micromamba", "create", "--yes", "--prefix", home / "env", "--override-channels",
                "--channel", channel, "--channel", "conda-forge", "gridstride"});
  seconds += timeStep("grader init", home.path(), {grader, "init", "course"});
  seconds += timeStep("grader lesson1", home.path(), {grader, "lesson1", "--course", "course"},
                      "cases passed");
  const bool met = seconds <= kMostSecondsFromChannel;
  fmt::print("{:<15} {:5.1f} s (at most {}{})\n", "in all", seconds, kMostSecondsFromChannel,
             met ? "" : ": MISSED");
  return met;
}

}  // namespace
}  // namespace gridstride::benchmarks

int main(int argc, char** argv) try {
  if (argc != 2) throw gridstride::Error("usage: package_benchmark CHANNEL");
  return gridstride::benchmarks::installAndGrade(std::filesystem::absolute(argv[1])) ? 0 : 1;
} catch (const gridstride::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
