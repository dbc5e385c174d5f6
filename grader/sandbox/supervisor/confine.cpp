#include "sandbox/supervisor/confine.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>

#include "sandbox/supervisor/changed_root.h"
#include "sandbox/system_call.h"

namespace gridstride::sandbox {
namespace {

void lower(int resource, std::uint64_t soft, std::uint64_t hard) {
  rlimit limit{};
  checked(::getrlimit(resource, &limit), "read a resource limit");
  limit.rlim_max = std::min<rlim_t>(limit.rlim_max, hard);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, soft);
  checked(::setrlimit(resource, &limit), "set a resource limit");
}

// The supervisor measures the whole family and names the limit that it passed. These are looser,
// and hold each process between two measurements.
void setResourceLimits(const Limits& limits, Role role) {
  lower(RLIMIT_CORE, 0, 0);
  lower(RLIMIT_NOFILE, 1024, 1024);
  const rlimit signals{1024, 1024};
  ::setrlimit(RLIMIT_SIGPENDING, &signals);  // fails where it is lower already, or cannot be set
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(limits.cpuTime).count();
  if (seconds > 0) lower(RLIMIT_CPU, seconds + 1, seconds + 2);
  if (limits.scratchBytes > 0) lower(RLIMIT_FSIZE, limits.scratchBytes, limits.scratchBytes);
  if (limits.memoryBytes > 0 && role != Role::GpuWorker) {
    const std::uint64_t stacks = limits.tasks * 10 * kMiB;
    const std::uint64_t data = 2 * limits.memoryBytes + stacks + 1024 * kMiB;
    lower(RLIMIT_DATA, data, data);
  }
}

// Linux's usual 8 MiB, so that a grade does not depend on the user's `ulimit -s`. With the
// unlimited stack of many clusters, Linux would also map the libraries among the simulated device's
// addresses.
void useUsualStack() { lower(RLIMIT_STACK, 8 * kMiB, RLIM_INFINITY); }

void volunteerForOomKiller() { std::ofstream("/proc/self/oom_score_adj") << 1000; }

// Under Landlock, root goes on passing the permission bits of the few files that it was granted: a
// grader run by sudo may lie in a private home. Another user id would not reach those.
void dropCapabilities(bool keepFileAccess) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  const unsigned kept = keepFileAccess ? permittedCapabilities() & (1U << CAP_DAC_OVERRIDE) : 0;
  std::array<__user_cap_data_struct, 2> sets{{{.effective = kept, .permitted = kept}, {}}};
  checked(::syscall(SYS_capset, &header, sets.data()), "drop capabilities");
}

void forbidNewPrivileges() {
  checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "forbid new privileges");
}

void restrictFiles(const Orders& orders, const ChangedRoot* root) {
  const Host& host = orders.settings.host;
  switch (host.barrier) {
    case Barrier::None: break;
    case Barrier::Landlock: restrictWithLandlock(grantsFor(orders), host.landlock); break;
    case Barrier::Namespaces: restrictWithNamespaces(grantsFor(orders)); break;
    case Barrier::ChangedRoot: root->enter(); break;
  }
}

}  // namespace

void tieToSupervisor() {
  checked(::prctl(PR_SET_PDEATHSIG, SIGKILL), "tie the child to its supervisor");
}

std::uint32_t permittedCapabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{};
  checked(::syscall(SYS_capget, &header, sets.data()), "read capabilities");
  return sets[0].permitted;
}

void confine(const Orders& orders, const ChangedRoot* root) {
  const Orders::Settings& given = orders.settings;
  volunteerForOomKiller();                      // taking the grader down when memory is short
  setResourceLimits(given.limits, given.role);  // filling memory or the disk; core files
  useUsualStack();                              // endless recursion filling memory
  forbidNewPrivileges();                        // setuid programs; root's rights back on exec
  restrictFiles(orders, root);                  // solutions, classmates, the grader's /proc
  dropCapabilities(given.host.landlock > 0);    // all else that root may do
  if (given.host.seccomp) filterSystemCalls(given.role);  // network, signals, forks, chmod
}

}  // namespace gridstride::sandbox
