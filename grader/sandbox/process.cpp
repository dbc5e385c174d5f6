#include "sandbox/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <sstream>

#include "base/files.h"
#include "base/layout.h"
#include "base/write_all.h"
#include "sandbox/orders.h"
#include "sandbox/system_call.h"
#include "sandbox/time_limit.h"

namespace gridstride::sandbox {
namespace {

Descriptor memoryFile() {
  return Descriptor(checked(::memfd_create("gridstride", MFD_CLOEXEC | MFD_ALLOW_SEALING),
                            "create a file in memory"));
}

Descriptor sealedFile(std::string_view contents) {
  Descriptor file = memoryFile();
  checked(writeAll(file.get(), contents) ? ::lseek(file.get(), 0, SEEK_SET) : -1,
          "write a child's input");
  checked(::fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK),
          "seal a child's input");
  return file;
}

std::string contentsOf(const Descriptor& file) {
  return readFile(fmt::format("/proc/self/fd/{}", file.get()));
}

// Gives the supervisor's end.
Descriptor connectSupervisor(Descriptor& ours) {
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "make a socket");
  ours = Descriptor(ends[0]);
  return Descriptor(ends[1]);
}

Host hostFor(const std::optional<Policy>& policy) {
  if (!policy) return {};
  if (policy->unconfined == Unconfined::Refuse) requireConfinement();
  Host host = diagnoseHost();
  // NVIDIA's driver reads /proc and /sys, which a changed root lacks. One's own work still runs.
  if (host.barrier == Barrier::ChangedRoot && policy->role == Role::GpuWorker &&
      policy->unconfined == Unconfined::GoOn) {
    host.barrier = Barrier::None;
  }
  return host;
}

Orders ordersFor(const Command& command, const Host& host) {
  const auto program = command.argv.empty() ? fs::path() : findProgram(command.argv[0]);
  if (!program)
    throw Error(fmt::format("cannot run {}: there is no such program", command.argv[0]));
  Orders orders{.settings = {.limits = command.limits,
                             .mergeOutput = command.mergeOutput,
                             .inherited = static_cast<int>(command.descriptors.size()),
                             .keptBytes = command.keptBytes},
                .program = *program,
                .directory = command.directory,
                .argv = command.argv,
                .environment = command.environment};
  if (const auto& policy = command.policy) {
    orders.settings.confined = true;
    orders.settings.host = host;
    orders.settings.role = policy->role;
    if (!policy->scratch.empty()) orders.scratch = fs::absolute(policy->scratch);
    for (const fs::path& path : policy->readable) orders.readable.push_back(fs::absolute(path));
    for (const fs::path& path : policy->usersOwn) orders.usersOwn.push_back(fs::absolute(path));
  }
  return orders;
}

// Starts the supervisor with descriptors[i] as its descriptor i; -1 leaves the caller's in place.
int spawnSupervisor(const std::vector<int>& descriptors) {
  // Copies above the targets, so that no move overwrites a source that is still to be moved.
  const int count = static_cast<int>(descriptors.size());
  std::vector<Descriptor> copies;
  copies.reserve(count);
  for (const int fd : descriptors) {
    copies.emplace_back(fd < 0 ? -1 : checked(::fcntl(fd, F_DUPFD_CLOEXEC, count), "pass a file"));
  }
  std::string program = libraryDir() / "supervisor";
  const std::array<char*, 2> argv{program.data(), nullptr};

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int target = 0; target < count; ++target) {
    if (copies[target]) ::posix_spawn_file_actions_adddup2(&actions, copies[target].get(), target);
  }
  pid_t pid = -1;
  const int problem = ::posix_spawn(&pid, argv[0], &actions, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (problem != 0) throw Error(fmt::format("cannot run {}: {}", program, std::strerror(problem)));
  return pid;
}

Report receive(const Descriptor& control) {
  Report report;
  ssize_t size = 0;
  // ECONNRESET only says that a late request to stop was never read. The report follows it.
  do {
    size = ::recv(control.get(), &report, sizeof report, 0);
  } while (size < 0 && (errno == EINTR || errno == ECONNRESET));
  if (size != sizeof report) throw Error("the sandbox's supervisor was killed");
  if (report.failure[0] != '\0') throw Error(report.failure.data());
  return report;
}

Message amountOf(std::uint64_t bytes) {
  if (bytes % 1024 != 0) return msg("process.bytes", {{"count", bytes}});
  return Message::plain(bytes % kMiB == 0 ? fmt::format("{} MiB", bytes / kMiB)
                                          : fmt::format("{} KiB", bytes / 1024));
}

std::string secondsOf(std::chrono::duration<double> time) {
  return fmt::format("{:g}", time.count());
}

}  // namespace

Message Outcome::describe(const Message& who) const {
  switch (ending) {
    case Ending::Exited: return msg("process.exited", {{"who", who}, {"status", status}});
    case Ending::Signalled:
      return msg("process.signal", {{"who", who}, {"signal", status}, {"name", strsignal(status)}});
    case Ending::Stopped: return msg("process.stopped", {{"who", who}});
    case Ending::ForbiddenCall: return msg("process.forbidden-call", {{"who", who}});
    case Ending::CpuTime:
      return msg("process.cpu-time", {{"who", who}, {"seconds", secondsOf(limits.cpuTime)}});
    case Ending::WallTime:
      return msg("process.wall-time", {{"who", who}, {"seconds", secondsOf(limits.wallTime)}});
    case Ending::Memory:
      return msg("process.memory", {{"who", who}, {"amount", amountOf(limits.memoryBytes)}});
    case Ending::Output:
      return msg("process.output", {{"who", who}, {"amount", amountOf(limits.outputBytes)}});
    case Ending::Scratch:
      return msg("process.files", {{"who", who}, {"amount", amountOf(limits.scratchBytes)}});
    case Ending::Tasks: return msg("process.tasks", {{"who", who}, {"count", limits.tasks}});
  }
  return {};
}

Process::Process(const Command& command) : Process(command, hostFor(command.policy)) {}

Process::Process(const Command& command, const Host& host)
    : limits_(command.limits), out_(memoryFile()), err_(memoryFile()) {
  const Descriptor orders = sealedFile(encode(ordersFor(command, host)));
  const Descriptor input = command.inheritInput ? Descriptor() : sealedFile(command.input);
  {
    const Descriptor control = connectSupervisor(control_), refresh = connectSupervisor(refresh_);
    std::vector<int> descriptors{input.get(),  -1,         -1,         control.get(),
                                 orders.get(), out_.get(), err_.get(), refresh.get()};
    descriptors.insert(descriptors.end(), command.descriptors.begin(), command.descriptors.end());
    supervisor_ = spawnSupervisor(descriptors);
  }
  try {
    pid_ = receive(control_).pid;
  } catch (const Error&) {
    reapSupervisor();
    throw;
  }
}

Process::~Process() {
  stop();
  reapSupervisor();
}

std::string Process::out() const { return contentsOf(out_); }

std::string Process::err() const { return contentsOf(err_); }

void Process::refreshScratch() const {
  char byte = 'r';
  if (::send(refresh_.get(), &byte, 1, MSG_NOSIGNAL) == 1) {
    TEMP_FAILURE_RETRY(::recv(refresh_.get(), &byte, 1, 0));
  }
}

void Process::stop() const { ::send(control_.get(), "s", 1, MSG_NOSIGNAL | MSG_DONTWAIT); }

Outcome Process::wait() {
  if (outcome_) return *outcome_;
  TimeLimit::await(control_.get());
  const Report report = receive(control_);
  reapSupervisor();
  return outcome_.emplace(Outcome{.ending = report.ending,
                                  .status = report.status,
                                  .out = out(),
                                  .err = err(),
                                  .peakMemoryBytes = report.peakMemoryBytes,
                                  .limits = limits_});
}

void Process::reapSupervisor() {
  if (supervisor_ > 0) TEMP_FAILURE_RETRY(::waitpid(supervisor_, nullptr, 0));
  supervisor_ = -1;
}

Outcome run(const Command& command) { return Process(command).wait(); }

std::vector<std::string> currentEnvironment() {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
  return all;
}

std::optional<fs::path> findProgram(const std::string& name) {
  const auto runnable = [](const fs::path& file) {
    std::error_code ignored;
    return fs::is_regular_file(file, ignored) && ::access(file.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string::npos) {
    return runnable(name) ? std::optional(fs::absolute(name)) : std::nullopt;
  }
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty() && runnable(fs::path(folder) / name)) return fs::absolute(folder) / name;
  }
  return std::nullopt;
}

}  // namespace gridstride::sandbox
