#include "sandbox/supervisor/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>

#include "sandbox/supervisor/confine.h"
#include "sandbox/supervisor/usage.h"
#include "sandbox/system_call.h"

namespace gridstride::sandbox {
namespace {

struct Pipe {
  explicit Pipe(bool asSocket = false) {
    std::array<int, 2> ends{};
    checked(asSocket ? ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                     : ::pipe2(ends.data(), O_CLOEXEC),
            "make a pipe");
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }
  Descriptor reader;
  Descriptor writer;
};

std::vector<char*> pointersTo(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Does not reap it.
bool isOver(int child) {
  siginfo_t info{};
  return ::waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

void resetSignals() {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

// Every other descriptor of the supervisor closes on exec.
void arrangeDescriptors(const Orders& orders, const Pipe& out, const Pipe& err) {
  checked(::dup2(out.writer.get(), 1), "redirect output");
  checked(::dup2((orders.settings.mergeOutput ? out : err).writer.get(), 2), "redirect output");
  for (int i = 0; i < orders.settings.inherited; ++i) {
    checked(::dup2(kFirstInherited + i, 3 + i), "pass a descriptor");
  }
}

// A file that every user may read and nobody is granted, and a call that the filter does not list.
bool confinementHolds(const Host& host) {
  return (host.barrier == Barrier::None || ::open("/etc/passwd", O_RDONLY) < 0) &&
         (!host.seccomp || ::getsid(0) < 0);
}

// They may be the supervisors of a process that we killed, and have their own clearing up to do.
void allowToEnd(const std::vector<int>& orphans) {
  using namespace std::chrono_literals;
  for (const int orphan : orphans) ::kill(orphan, SIGTERM);
  const auto end = std::chrono::steady_clock::now() + 3s;
  while (!std::ranges::all_of(orphans, isOver) && std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(2ms);
  }
}

[[noreturn]] void becomeProgram(const Orders& orders, const ChangedRoot* root, const Pipe& out,
                                const Pipe& err, const Pipe& failure) {
  try {
    checked(::setpgid(0, 0), "make a process group");
    tieToSupervisor();
    resetSignals();
    arrangeDescriptors(orders, out, err);
    if (!orders.directory.empty()) {
      checked(::chdir(orders.directory.c_str()), "enter " + orders.directory);
    }
    if (orders.settings.confined) confine(orders, root);
    if (orders.isTrial()) ::_exit(confinementHolds(orders.settings.host) ? 0 : 1);
    checked(::execve(orders.program.c_str(), pointersTo(orders.argv).data(),
                     pointersTo(root != nullptr ? root->environment() : orders.environment).data()),
            "run " + orders.program);
  } catch (const std::exception& error) {
    [[maybe_unused]] auto sent = ::write(failure.writer.get(), error.what(), strlen(error.what()));
  }
  ::_exit(127);
}

}  // namespace

Child::Child(const Orders& orders) {
  // Every Linux has this, but qemu-user 7 does not pass it on.
  if (::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 && errno != EINVAL) checked(-1, "adopt orphans");
  if (orders.settings.host.barrier == Barrier::ChangedRoot) root_.emplace(orders);
  // #include "/dev/stdout" would wait on a pipe for ever. A socket cannot be opened by name.
  const bool compiler = orders.settings.confined && orders.settings.role == Role::Compiler;
  Pipe out(compiler);
  Pipe err(compiler);
  Pipe failure;
  pid_ = checked(::fork(), "start a process");
  if (pid_ == 0) becomeProgram(orders, root(), out, err, failure);

  // Landlock's rule for /proc/self lasts only as long as the kernel keeps that folder in its cache.
  procFolder_ = Descriptor(::open(("/proc/" + std::to_string(pid_) + "/task").c_str(), O_PATH));
  ::close(STDIN_FILENO);
  for (int i = 0; i < orders.settings.inherited; ++i) ::close(kFirstInherited + i);
  out_ = std::move(out.reader);
  err_ = std::move(err.reader);

  failure.writer = {};
  std::array<char, sizeof(Report::failure)> message{};
  if (::read(failure.reader.get(), message.data(), message.size() - 1) > 0) {
    finish();
    throw Error(message.data());
  }
}

// The child stays unreaped, so that its id cannot be reused before its group is killed.
bool Child::hasEnded() const { return isOver(pid_); }

int Child::finish() {
  if (pid_ < 0) return 0;
  int status = 0;
  ::kill(-pid_, SIGKILL);
  ::kill(pid_, SIGKILL);
  ::waitpid(std::exchange(pid_, -1), &status, 0);
  // A plain child's descendants may have left the group. Each becomes ours as its parent dies.
  for (std::vector<int> orphans; !(orphans = childrenOf(::getpid())).empty();) {
    allowToEnd(orphans);
    for (const int orphan : orphans) ::kill(orphan, SIGKILL);
    for (const int orphan : orphans) ::waitpid(orphan, nullptr, 0);
  }
  return status;
}

}  // namespace gridstride::sandbox
