#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>

#include "base/write_all.h"
#include "sandbox/supervisor/child.h"
#include "sandbox/supervisor/usage.h"

namespace gridstride::sandbox {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr auto kMeasureEvery = 25ms;

// One of the child's two output streams.
class Stream {
 public:
  Stream(const Descriptor& pipe, int kept, std::uint64_t room)
      : pipe_(pipe.get()), kept_(kept), room_(room) {
    ::fcntl(pipe_, F_SETFL, O_NONBLOCK);
  }

  // Moves one buffer along. False if none was waiting.
  bool pump() {
    std::array<char, 65536> buffer;
    const ssize_t count = ::read(pipe_, buffer.data(), sizeof buffer);
    if (count == 0) pipe_ = -1;
    if (count <= 0) return false;
    const std::string_view bytes(buffer.data(), count);
    if (total_ < room_) writeAll(kept_, bytes.substr(0, room_ - total_));
    total_ += count;
    return true;
  }

  int pipe() const { return pipe_; }
  std::uint64_t total() const { return total_; }

 private:
  int pipe_;
  int kept_;
  std::uint64_t room_;
  std::uint64_t total_ = 0;
};

template <typename Used, typename Limit>
bool exceeds(Used used, Limit limit) {
  return limit != Limit{} && used > limit;
}

class Watch {
 public:
  Watch(Child& child, const Orders& orders, const Descriptor& signals, std::uint64_t scratchAtStart)
      : child_(child),
        orders_(orders),
        limits_(orders.settings.limits),
        signals_(signals),
        scratchAtStart_(scratchAtStart),
        out_(child.out(), kKeptOut, orders.settings.keptBytes),
        err_(child.err(), kKeptErr, orders.settings.keptBytes) {}

  Report untilTheEnd() {
    std::optional<Ending> verdict;
    while (!verdict && !child_.hasEnded()) verdict = step();
    const int status = child_.finish();
    while (out_.pump() || err_.pump()) continue;

    Report report = reportOf(status);
    const bool killedByUs = report.ending == Ending::Signalled && report.status == SIGKILL;
    if (verdict && killedByUs) report.ending = *verdict;
    if (printedTooMuch()) report.ending = Ending::Output;
    return report;
  }

 private:
  // Waits for something to happen. Returns the reason to kill the child, if there is one.
  std::optional<Ending> step() {
    std::array<pollfd, 5> events{{{kControl, POLLIN},
                                  {signals_.get(), POLLIN},
                                  {out_.pipe(), POLLIN},
                                  {err_.pipe(), POLLIN},
                                  {kRefresh, POLLIN}}};
    ::poll(events.data(), events.size(), kMeasureEvery.count());
    if (events[0].revents != 0 || (events[1].revents != 0 && askedToQuit())) return Ending::Stopped;
    if (events[2].revents != 0) out_.pump();
    if (events[3].revents != 0) err_.pump();
    if (events[4].revents != 0) refreshScratch();
    if (printedTooMuch()) return Ending::Output;

    const auto now = Clock::now();
    if (now < nextMeasure_) return std::nullopt;
    const auto verdict = measure(now);
    // Where measuring is slow, as in a large folder, it is done less often.
    nextMeasure_ = now + std::max<Clock::duration>(kMeasureEvery, 4 * (Clock::now() - now));
    return verdict;
  }

  std::optional<Ending> measure(Clock::time_point now) const {
    if (limits_.cpuTime != 0ms || limits_.memoryBytes != 0 || limits_.tasks != 0) {
      const Usage usage = measureDescendants(child_.pid());
      if (exceeds(usage.tasks, limits_.tasks)) return Ending::Tasks;
      if (exceeds(usage.memoryBytes, limits_.memoryBytes)) return Ending::Memory;
      if (exceeds(usage.cpuTime, limits_.cpuTime)) return Ending::CpuTime;
    }
    const ChangedRoot* root = child_.root();
    const std::string scratch = root != nullptr ? root->scratchCopy().string() : orders_.scratch;
    if (limits_.scratchBytes != 0 &&
        measureFolder(scratch) > scratchAtStart_ + limits_.scratchBytes) {
      return Ending::Scratch;
    }
    if (exceeds(now - start_, limits_.wallTime)) return Ending::WallTime;
    return std::nullopt;
  }

  void refreshScratch() const {
    char byte = 0;
    if (::recv(kRefresh, &byte, 1, 0) != 1) return;
    if (child_.root() != nullptr) child_.root()->refreshScratch();
    ::send(kRefresh, &byte, 1, MSG_NOSIGNAL);
  }

  bool askedToQuit() const {
    signalfd_siginfo info{};
    return ::read(signals_.get(), &info, sizeof info) > 0 && info.ssi_signo != SIGCHLD;
  }

  bool printedTooMuch() const { return exceeds(out_.total() + err_.total(), limits_.outputBytes); }

  Report reportOf(int status) const {
    rusage used{};
    ::getrusage(RUSAGE_CHILDREN, &used);
    Report report{.peakMemoryBytes = static_cast<std::uint64_t>(used.ru_maxrss) * 1024};
    report.status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (WIFEXITED(status)) return report;
    report.ending = Ending::Signalled;
    if (!orders_.settings.confined) return report;
    if (report.status == SIGSYS) report.ending = Ending::ForbiddenCall;
    if (report.status == SIGXCPU) report.ending = Ending::CpuTime;
    if (report.status == SIGXFSZ) report.ending = Ending::Scratch;
    return report;
  }

  Child& child_;
  const Orders& orders_;
  const Limits& limits_;
  const Descriptor& signals_;
  std::uint64_t scratchAtStart_;
  Stream out_;
  Stream err_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point nextMeasure_ = start_ + kMeasureEvery;
};

}  // namespace

Report watch(Child& child, const Orders& orders, const Descriptor& signals,
             std::uint64_t scratchAtStart) {
  return Watch(child, orders, signals, scratchAtStart).untilTheEnd();
}

}  // namespace gridstride::sandbox
