// A caution: two readings of a host clock that enclose a launch, but not the kernel's work.
#include <map>
#include <optional>
#include <utility>

#include "cuda/checks/check.h"

namespace gridstride::cuda {
namespace {

class HostClocks : public Check {
 public:
  using Check::Check;

  // The host may learn of a kernel's end from a flag that the kernel sets.
  void onQueue(const Call& call, const Work& work) override {
    Thread& thread = threads_[call.thread];
    if ((call.kind != CallKind::Launch && call.kind != CallKind::Library) || !thread.timing) return;
    thread.kernel = {work.what, work.where};
    if (work.footprint.reachesHost() && !work.watched) thread.kernel.reset();
  }

  void onCall(const Call& call) override {
    if (!state_.options.wholeProgram) return;
    Thread& thread = threads_[call.thread];
    if (call.kind == CallKind::Clock) {
      if (call.name != "time" && call.name != "sleep") read(thread, call.where);
      return;
    }
    const bool ran = call.launch ? call.launch->ran : call.kind == CallKind::Library && call.device;
    if (ran && thread.kernel) {
      thread.kernel->entry = state_.schedule.lastEntryOf(call.stream);
    }
    // A reading next to a query is a loop's time limit, or counts the wait.
    thread.polling = call.name == "cudaEventQuery" || call.name == "cudaStreamQuery";
    if (thread.polling) thread.held.reset();
    release(thread);
  }

  void onEnd(const Ending& /*ending*/) override {
    for (auto& [number, thread] : threads_) release(thread);
  }

 private:
  struct Kernel {
    Message what;
    SourceLine where;
    Entry entry;
  };
  struct Thread {
    bool timing = false, polling = false;
    std::optional<Kernel> kernel;  // the latest, since the last reading
    std::optional<Finding> held;   // until the next call
  };

  void read(Thread& thread, const SourceLine& where) const {
    thread.timing = true;
    const std::optional<Kernel> kernel = std::exchange(thread.kernel, {});
    if (!kernel || !where || thread.polling || state_.schedule.isKnownPast(kernel->entry)) return;
    thread.held = {.code = Code::Caution,
                   .message = msg("sync.clock-read", {{"work", kernel->what}}),
                   .where = where,
                   .details = {msg("sync.clock-times-the-launch")},
                   .advice = msg("sync.advice.host")};
    relate(*thread.held, kernel->where, msg("sync.role.unfinished"));
  }

  void release(Thread& thread) {
    if (auto caution = std::exchange(thread.held, {})) state_.report(std::move(*caution));
  }

  std::map<std::uint32_t, Thread> threads_;
};

const Registered<HostClocks> kHostClocks("host-clocks");

}  // namespace
}  // namespace gridstride::cuda
