#include "tests/benchmarks/peak_memory.h"

#include <poll.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace gridstride::benchmarks {
namespace {

namespace fs = std::filesystem;

struct Held {
  double own = 0, shared = 0;  // in KiB
};

void addFamilyOf(int pid, Held& held) {
  const fs::path process = "/proc/" + std::to_string(pid);
  std::map<std::string, std::string> status;
  std::ifstream lines(process / "status");
  for (std::string key, rest; lines >> key && std::getline(lines, rest);) {
    status[key] = trim(rest);
  }
  const std::string& name = status["Name:"];
  if ((name.starts_with("grader") || name == "worker") && status.contains("RssAnon:")) {
    held.own += std::stod(status["RssAnon:"]);
    held.shared = std::max(held.shared, std::stod(status["RssShmem:"]));
  }
  std::error_code gone;
  for (fs::directory_iterator thread(process / "task", gone), end; thread != end;
       thread.increment(gone)) {
    std::ifstream children(thread->path() / "children");
    for (int child = 0; children >> child;) addFamilyOf(child, held);
  }
}

}  // namespace

double peakMebibytesOf(sandbox::Command command) {
  command.environment = sandbox::currentEnvironment();
  sandbox::Process process(command);
  double peak = 0;
  for (pollfd ended{process.endedDescriptor(), POLLIN, 0}; poll(&ended, 1, 10) <= 0;) {
    Held held;
    addFamilyOf(process.pid(), held);
    peak = std::max(peak, held.own + held.shared);
  }
  const sandbox::Outcome outcome = process.wait();
  if (!outcome.succeeded()) throw Error(command.argv[0] + " failed: " + outcome.out + outcome.err);
  if (peak == 0) throw Error("/proc did not show the grader's memory");
  return peak / 1024;
}

}  // namespace gridstride::benchmarks
