// Stands between the grader and each child. Being a small program with one thread, it can fork
// safely; being a process of its own, it can clean up when the grader is killed.

#include <fcntl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

#include <csignal>
#include <thread>

#include "base/files.h"
#include "sandbox/scratch.h"
#include "sandbox/supervisor/child.h"
#include "sandbox/supervisor/usage.h"
#include "sandbox/system_call.h"

namespace gridstride::sandbox {
namespace {

bool send(const Report& report) {
  return ::send(kControl, &report, sizeof report, MSG_NOSIGNAL) == sizeof report;
}

// Closes what the grader leaked, and keeps the rest from the child.
void guardDescriptors(int count) {
  std::vector<int> all;
  for (const auto& entry : fs::directory_iterator("/proc/self/fd")) {
    all.push_back(std::stoi(entry.path().filename()));
  }
  for (const int fd : all) {
    if (fd >= count) ::close(fd);
    if (fd >= kControl && fd < count) ::fcntl(fd, F_SETFD, FD_CLOEXEC);
  }
}

Descriptor catchSignals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t caught;
  ::sigemptyset(&caught);
  for (const int number : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) ::sigaddset(&caught, number);
  ::sigprocmask(SIG_BLOCK, &caught, nullptr);
  return Descriptor(checked(::signalfd(-1, &caught, SFD_CLOEXEC), "catch signals"));
}

void supervise() {
  // Out of reach of what kills the grader's group, and with no terminal that a child could type on.
  checked(::setsid(), "start a session");
  const Orders orders = decodeOrders(readFile("/proc/self/fd/" + std::to_string(kOrders)));
  guardDescriptors(kFirstInherited + orders.settings.inherited);
  const Descriptor signals = catchSignals();
  const std::uint64_t scratchAtStart =
      orders.settings.limits.scratchBytes != 0 ? measureFolder(orders.scratch) : 0;

  Child child(orders);
  send({.pid = child.pid()});
  const Report report = watch(child, orders, signals, scratchAtStart);
  if (child.root() != nullptr) child.root()->deliverScratch();
  if (!send(report)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));  // for the owner's locks to go
    removeAbandonedScratch(scratchParent());
  }
}

}  // namespace
}  // namespace gridstride::sandbox

int main() {
  try {
    gridstride::sandbox::supervise();
    return 0;
  } catch (const std::exception& error) {
    gridstride::sandbox::Report report;
    std::strncpy(report.failure.data(), error.what(), report.failure.size() - 1);
    gridstride::sandbox::send(report);
    return 1;
  }
}
