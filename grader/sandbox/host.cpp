#include "sandbox/host.h"

#include <unistd.h>

#include <algorithm>
#include <list>
#include <vector>

#include "base/error.h"
#include "sandbox/landlock_abi.h"
#include "sandbox/process.h"

namespace gridstride::sandbox {
namespace {

// At once: its two builds, and steps of each side by side.
constexpr int kChildrenOfALesson = 4;

// Best first.
std::vector<Host> barriersToTry(bool seccomp) {
  std::vector<Host> hosts;
  const long version = ::syscall(landlock::kCreateRuleset, nullptr, 0, landlock::kAskVersion);
  if (version > 0) hosts.push_back({Barrier::Landlock, seccomp, static_cast<int>(version)});
  hosts.push_back({Barrier::Namespaces, seccomp});
  if (::geteuid() == 0) hosts.push_back({Barrier::ChangedRoot, seccomp});
  return hosts;
}

// Kernels and containers refuse at any step, and some only at the last, so nothing short of every
// step tells.
bool confinesAChild(const Host& host) try {
  return Process({.directory = "/", .policy = Policy{}}, host).wait().succeeded();
} catch (const Error&) {
  return false;
}

Host bestThatWorks() {
  for (const bool seccomp : {true, false}) {
    std::vector<Host> hosts = barriersToTry(seccomp);
    if (seccomp) hosts.push_back({Barrier::None, seccomp});
    const auto found = std::ranges::find_if(hosts, confinesAChild);
    if (found != hosts.end()) return *found;
  }
  return {};
}

}  // namespace

Message Host::obstacle() const {
  if (!seccomp) return msg("process.no-seccomp");
  return canConfine() ? Message() : msg("process.no-landlock");
}

const Host& diagnoseHost() {
  static const Host host = bestThatWorks();
  return host;
}

void requireConfinement() {
  if (diagnoseHost().canConfine()) return;
  throw Error("refusing to run other people's code unconfined: " +
              diagnoseHost().obstacle().text());
}

void prepareChangedRoots(const Policy& policy) {
  const Command holder{.argv = {"sleep", "3600"}, .directory = "/", .policy = policy};
  std::list<Process> holders;
  for (int i = 0; i < kChildrenOfALesson; ++i) {
    holders.emplace_back(holder, Host{Barrier::ChangedRoot});
  }
}

}  // namespace gridstride::sandbox
