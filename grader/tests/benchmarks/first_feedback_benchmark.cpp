// From a fresh clone of the last commit to the first feedback, on two cores, with the libraries
// installed and nothing cached. Usage: first_feedback_benchmark [GIT-URL]. It exits with 1 if the
// target is missed. package_benchmark takes the same time for the conda package.

#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "base/error.h"
#include "base/files.h"
#include "tests/benchmarks/plain_way.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::benchmarks {
namespace {

constexpr double kMostSeconds = 120;
constexpr int kCores = 2, kSampleMs = 200;

void keepToTwoCores() {
  cpu_set_t cores;
  ::sched_getaffinity(0, sizeof cores, &cores);
  for (int core = CPU_SETSIZE - 1; CPU_COUNT(&cores) > kCores; --core) CPU_CLR(core, &cores);
  ::sched_setaffinity(0, sizeof cores, &cores);
}

// Of a process and all below it. Any of them may end meanwhile.
std::uint64_t residentBytes(int pid) try {
  const fs::path process = fmt::format("/proc/{}", pid);
  std::uint64_t size = 0, pages = 0;
  std::ifstream(process / "statm") >> size >> pages;
  std::uint64_t bytes = pages * ::getpagesize();
  for (const auto& thread : fs::directory_iterator(process / "task")) {
    std::ifstream children(thread.path() / "children");
    for (int child = 0; children >> child;) bytes += residentBytes(child);
  }
  return bytes;
} catch (const fs::filesystem_error&) {
  return 0;
}

double childrensSeconds() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec);
}

// Grades the lesson's stub, which fails, and gives the seconds on the clock.
double timeFeedback(const TempDir& folder, const std::string& lesson) {
  sandbox::Command command{
      .argv = {"env", "CCACHE_DISABLE=1", "GRIDSTRIDE_CACHE=" + (folder / "cache").string(),
               "bin/grader", lesson, "--backend", "sim"},
      .environment = sandbox::currentEnvironment(),
      .directory = folder / "clone"};
  const double processorBefore = childrensSeconds();
  const auto start = std::chrono::steady_clock::now();
  sandbox::Process process(command);
  std::uint64_t peak = 0;
  for (pollfd end{process.endedDescriptor(), POLLIN, 0}; ::poll(&end, 1, kSampleMs) == 0;) {
    peak = std::max(peak, residentBytes(process.pid()));
  }
  const sandbox::Outcome outcome = process.wait();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (outcome.status != 1 || !outcome.out.starts_with(lesson)) {
    throw Error("there was no feedback:\n" + outcome.err + outcome.out);
  }
  fmt::print("{} {:5.1f} s, {:3.0f} s of processor time, {} MiB at the peak ({} in one process)\n",
             lesson, taken.count(), childrensSeconds() - processorBefore, peak / sandbox::kMiB,
             outcome.peakMemoryBytes / sandbox::kMiB);
  std::fflush(stdout);
  return taken.count();
}

bool run(const std::string& url) {
  keepToTwoCores();
  const TempDir folder;
  const double clone = secondsOf({.argv = {"git", "clone", "--quiet", url, folder / "clone"}});
  fmt::print("clone   {:5.1f} s\n", clone);
  const double total = clone + timeFeedback(folder, "lesson1");
  timeFeedback(folder, "lesson2");  // the first with host code
  fmt::print("The first feedback took {:.0f} s (at most {}{}).\n", total, kMostSeconds,
             total <= kMostSeconds ? "" : ": MISSED");
  return total <= kMostSeconds;
}

}  // namespace
}  // namespace gridstride::benchmarks

int main(int argc, char** argv) try {
  const std::string url = argc > 1 ? argv[1] : "file://" + gridstride::test::sourcePath().string();
  return gridstride::benchmarks::run(url) ? 0 : 1;
} catch (const gridstride::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
