#include "cuda/session/worker_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include <bit>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/layout.h"
#include "base/machine_memory.h"

namespace gridstride::cuda {
namespace {

using namespace std::chrono_literals;

constexpr auto kCheckInterval = 50ms;
constexpr auto kGrace = 3s;  // for a worker to say where it is, or to flush its output and end
constexpr std::size_t kMostKept = 64 << 20;  // of each stream, where there is no limit

[[noreturn]] void cannotConnect() {
  throw Error(fmt::format("cannot connect to a worker: {}", std::strerror(errno)));
}

// Gives the worker's end, and keeps ours, which never blocks.
Descriptor makePipe(Descriptor& ours) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) cannotConnect();
  ours = Descriptor(ends[0]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return Descriptor(ends[1]);
}

std::chrono::nanoseconds processorTimeOf(int pid) {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) return {};
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

// One copy in the kernel, where the socket takes four. It fails on a page that the worker has
// protected, and where one process may not trace the other.
bool moveBetween(const sandbox::Process& process, decltype(process_vm_readv) move,
                 std::uint64_t address, std::span<const std::byte> bytes) {
  pollfd ended{process.endedDescriptor(), POLLIN, 0};
  if (poll(&ended, 1, 0) != 0) return false;  // its number may soon be another's
  const iovec ours{const_cast<std::byte*>(bytes.data()), bytes.size()};
  const iovec theirs{std::bit_cast<void*>(address), bytes.size()};
  return move(process.pid(), &ours, 1, &theirs, 1, 0) == std::ssize(bytes);
}

sandbox::Command commandOf(const SessionOptions& options, const std::filesystem::path& scratch) {
  const bool gpu = options.backend == Backend::Gpu;
  sandbox::Command command{
      .argv = {libraryDir() / "worker", options.object, gpu ? "" : options.cudaLibrary,
               options.virtualClocks && !gpu ? "virtual" : "real"},
      .environment = {"HOME=" + scratch.string(), "TMPDIR=" + scratch.string()},
      .directory = scratch,
      .input = options.input,
      .inheritInput = options.inheritStdin,
      .limits = options.limits,
      .policy = sandbox::Policy{gpu ? sandbox::Role::GpuWorker : sandbox::Role::Worker,
                                options.readable, scratch, options.unconfined}};
  if (!options.object.empty()) command.policy->readable.push_back(options.object);
  command.policy->readable.push_back(libraryDir());
  if (options.timeModel && options.timeModel->slowValue.steps != 0) {
    const auto& [value, stored, steps] = options.timeModel->slowValue;
    command.environment.push_back(
        fmt::format("GRIDSTRIDE_SLOW_VALUE={} {:d} {}", value, stored, steps));
  }
  if (gpu) {
    command.environment.emplace_back("CUDA_CACHE_DISABLE=1");
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "LD_LIBRARY_PATH"}) {
      const char* value = std::getenv(name);
      if (value != nullptr) command.environment.push_back(fmt::format("{}={}", name, value));
    }
  } else {
    command.policy->readable.push_back(options.cudaLibrary);
  }
  command.limits.wallTime = {};
  if (command.limits.cpuTime != 0ms) command.limits.cpuTime += kGrace;
  return command;
}

}  // namespace

void WorkerProcess::start(int sharedFile) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) cannotConnect();
  socket_ = Descriptor(ends[0]);
  const Descriptor socket(ends[1]);
  const Descriptor output = makePipe(streams_[0].pipe), errorOutput = makePipe(streams_[1].pipe);
  sandbox::Command command = commandOf(
      options_, options_.workingDir.empty() ? scratch_.emplace().path() : options_.workingDir);
  command.descriptors = {socket.get(), sharedFile, output.get(), errorOutput.get()};
  process_.emplace(command);
}

void WorkerProcess::read(std::span<char> bytes) {
  for (bool ready = bytes.size() != sizeof(protocol::Header); !bytes.empty(); ready = false) {
    if (!ready) await(socket_.get(), POLLIN);
    const ssize_t got = recv(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) throw WorkerGone{};
    bytes = bytes.subspan(std::max<ssize_t>(got, 0));
  }
}

void WorkerProcess::write(std::span<const char> bytes) {
  for (;;) {
    const ssize_t sent =
        send(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) throw WorkerGone{};
    bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
    if (bytes.empty()) return;
    await(socket_.get(), POLLOUT);
  }
}

bool WorkerProcess::readMemory(std::uint64_t address, std::span<std::byte> bytes) {
  return process_ && moveBetween(*process_, process_vm_readv, address, bytes);
}

bool WorkerProcess::writeMemory(std::uint64_t address, std::span<const std::byte> bytes) {
  return process_ && moveBetween(*process_, process_vm_writev, address, bytes);
}

void WorkerProcess::await(int fd, short events) {
  for (;;) {
    pollfd watched[] = {
        {fd, events, 0}, {streams_[0].pipe.get(), POLLIN, 0}, {streams_[1].pipe.get(), POLLIN, 0}};
    const auto before = std::chrono::steady_clock::now();
    poll(watched, std::size(watched), kCheckInterval.count());
    waited_ += std::chrono::steady_clock::now() - before;
    for (const int stream : {1, 2}) {
      if (watched[stream].revents != 0) drain(stream);
    }
    keepLimits();
    if (watched[0].revents != 0) return;
  }
}

bool WorkerProcess::drain(int stream) {
  Stream& from = streams_[stream - 1];
  char buffer[1 << 16];
  const ssize_t got = from.pipe ? ::read(from.pipe.get(), buffer, sizeof buffer) : 0;
  if (got == 0) from.pipe = {};
  if (got <= 0) return false;
  const std::uint64_t limit = options_.limits.outputBytes;
  std::string_view text(buffer, got);
  if (limit != 0) text = text.substr(0, limit - std::min(limit, outputBytes_));
  outputBytes_ += got;
  if (from.text.size() < kMostKept) from.text += text;
  if (options_.onOutput) options_.onOutput(stream, text);
  if (limit != 0 && outputBytes_ > limit) exceed(sandbox::Ending::Output);
  return true;
}

void WorkerProcess::keepLimits() {
  if (deadline_ && waited_ > *deadline_) throw WorkerGone{};
  if (!process_ || waited_ < nextCheck_) return;
  nextCheck_ = waited_ + kCheckInterval;
  expectMemoryUse();
  if (interrupting_) kill(process_->pid(), SIGXCPU);
  const sandbox::Limits& limits = options_.limits;
  if (limits.cpuTime != 0ms && processorTimeOf(process_->pid()) > limits.cpuTime) {
    exceed(sandbox::Ending::CpuTime);
  } else if (limits.wallTime != 0ms && waited_ > limits.wallTime) {
    exceed(sandbox::Ending::WallTime);
  }
}

void WorkerProcess::exceed(sandbox::Ending limit) {
  if (exceeded_) return;
  exceeded_ = limit;
  if (deadline_ || !process_) return;
  deadline_ = waited_ + kGrace;
  interrupting_ = true;
  kill(process_->pid(), SIGXCPU);
}

sandbox::Outcome WorkerProcess::end(bool patient) {
  if (!process_) return {};
  interrupting_ = false;
  deadline_ = std::min(deadline_.value_or(waited_ + kGrace), waited_ + kGrace);
  try {
    if (patient) await(process_->endedDescriptor(), POLLIN);
  } catch (const WorkerGone&) {
    patient = false;
  }
  if (!patient) process_->stop();
  sandbox::Outcome outcome = process_->wait();
  for (const int stream : {1, 2}) {
    while (drain(stream)) {
    }
  }
  streams_[1].text += outcome.err;  // from before the worker took up our pipes
  // Giving back a great deal of memory takes processor time, which is then not why it ended.
  if (exceeded_ && outcome.ending != sandbox::Ending::Memory) outcome.ending = *exceeded_;
  outcome.limits = options_.limits;
  return outcome;
}

}  // namespace gridstride::cuda
