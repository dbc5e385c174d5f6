#include "gridstride/from_kernels.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "cuda/session.h"
#include "judge/cases/case.h"

namespace gridstride::cases {
namespace {

using Interference = std::function<void(cuda::SessionOptions&)>;

// Zeros end a host's loop over flags, and are safe as indices, so they are tried first. The other
// byte is large as a whole number and as a real one, and no NaN, which comparisons would pass over.
constexpr std::byte kZero{0}, kLarge{0x5a};

// With fewer bytes, a result may lie in memory by chance.
constexpr std::size_t kLeastRecognisable = 32;

struct WrittenMemory : device::Observer {
  void onAccess(const device::Access& access) override {
    if (access.kind != device::AccessKind::Read) allocations.insert(&access.allocation);
  }
  bool follows(const device::LaunchShape& /*child*/) override { return true; }
  std::set<const device::Allocation*> allocations;
};

// Adds to what the session does before each launch.
void before(cuda::SessionOptions& session, std::function<void(const cuda::LaunchContext&)> more) {
  session.beforeLaunch = [usual = session.beforeLaunch,
                          more = std::move(more)](const cuda::LaunchContext& context) {
    usual(context);
    more(context);
  };
}

std::size_t offsetOf(std::string_view bytes, const device::Allocation& allocation) {
  const auto* first = reinterpret_cast<const char*>(allocation.bytes().data());
  return std::string_view(first, allocation.bytes().size()).find(bytes);
}

class Inquiry {
 public:
  Inquiry(const std::function<std::string()>& run, std::size_t elementSize)
      : run_(run), size_(elementSize), random_(case_.random), right_(run()) {}

  void judge(bool byLibraries) {
    if (case_.bench.onGpu() || case_.hasFindings()) return;
    if (right_.empty()) throw Error("expectFromKernels was given a result with no elements");
    const std::mt19937_64 after = case_.random;
    const std::optional<Finding> finding = byLibraries ? findUnusedLibrary() : findFault();
    case_.random = after;
    if (finding) case_.add(*finding);
  }

 private:
  std::size_t count() const { return right_.size() / size_; }

  std::optional<Finding> findFault() {
    std::vector<std::optional<std::string>> spoilt = {trial(spoilKernels(kZero))};
    const bool wasUploaded = hostHadIt_;
    if (2 * unchangedIn(spoilt) > count()) spoilt.push_back(trial(spoilKernels(kLarge)));
    if (const std::size_t unchanged = unchangedIn(spoilt); 2 * unchanged > count()) {
      return Finding{.code = Code::Requirement,
                     .message = msg("case.from-kernels"),
                     .details = {launched_ ? msg("case.from-kernels.unchanged",
                                                 {{"unchanged", unchanged}, {"count", count()}})
                                           : msg("case.from-kernels.no-launch")},
                     .advice = msg("case.from-kernels.advice")};
    }
    // The host may also send its own answer there only to compare the kernel's with it.
    if (!wasUploaded) return std::nullopt;
    const std::optional<std::string> result = trial(spoilUpload());
    if (!result || 2 * unchangedIn({result}) > count()) return std::nullopt;
    return Finding{.code = Code::Requirement,
                   .message = msg("case.from-kernels"),
                   .details = {msg("case.from-kernels.uploaded")},
                   .advice = msg("case.from-kernels.advice")};
  }

  std::optional<Finding> findUnusedLibrary() {
    std::vector<std::optional<std::string>> spoilt;
    for (const std::byte value : {kZero, kLarge}) {
      spoilt.push_back(
          trial([=](cuda::SessionOptions& session) { session.spoilsLibraries = value; }));
      if (2 * unchangedIn(spoilt) <= count()) return std::nullopt;
    }
    return Finding{.code = Code::Requirement,
                   .message = msg("case.from-libraries"),
                   .details = {msg("case.from-libraries.unchanged",
                                   {{"unchanged", unchangedIn(spoilt)}, {"count", count()}})},
                   .advice = msg("case.from-libraries.advice")};
  }

  // Nothing if the code gave no whole result, as honest code may not that checks its kernels.
  std::optional<std::string> trial(Interference interference) {
    std::string result;
    case_.random = random_;
    const bool finished = case_.runTrial(std::move(interference), [&] { result = run_(); });
    return finished && result.size() == right_.size() ? std::optional(result) : std::nullopt;
  }

  // The elements that are right in every one of the results.
  std::size_t unchangedIn(const std::vector<std::optional<std::string>>& results) const {
    std::size_t unchanged = 0;
    for (std::size_t at = 0; at < right_.size(); at += size_) {
      const auto isRight = [&](const std::optional<std::string>& result) {
        return result && result->compare(at, size_, right_, at, size_) == 0;
      };
      if (std::ranges::all_of(results, isRight)) ++unchanged;
    }
    return unchanged;
  }

  // Whole allocations are filled, since a kernel need not write a histogram's empty bins, say.
  Interference spoilKernels(std::byte value) {
    return [this, value](cuda::SessionOptions& session) {
      const auto written = std::make_shared<WrittenMemory>();
      before(session, [this, written](const cuda::LaunchContext& context) {
        launched_ = true;
        hostHadIt_ = hostHadIt_ || holdsResult(context);
        written->allocations.clear();
        context.launch.observers.push_back(written.get());
        context.launch.print = [](std::string_view /*text*/) {};  // a result may go that way too
      });
      session.afterLaunch = [usual = session.afterLaunch, written, value](
                                const cuda::LaunchContext& context,
                                const device::LaunchResult& result) {
        usual(context, result);
        for (device::Allocation* memory : context.memory) {
          if (written->allocations.contains(memory)) memory->fill(0, memory->size(), value);
        }
      };
    };
  }

  // Every result of a kernel has been spoilt, so the right one can only be the host's.
  bool holdsResult(const cuda::LaunchContext& context) const {
    const bool isUniform = std::string_view(right_).substr(size_) ==
                           std::string_view(right_).substr(0, right_.size() - size_);
    if (right_.size() < kLeastRecognisable || isUniform) return false;
    return std::ranges::any_of(context.memory, [&](const device::Allocation* memory) {
      return offsetOf(right_, *memory) != std::string_view::npos;
    });
  }

  // Not in memory that a kernel has written, where it may be that kernel's own.
  Interference spoilUpload() {
    return [this](cuda::SessionOptions& session) {
      const auto written = std::make_shared<WrittenMemory>();
      before(session, [this, written](const cuda::LaunchContext& context) {
        context.launch.observers.push_back(written.get());
        for (device::Allocation* memory : context.memory) {
          const std::size_t at = offsetOf(right_, *memory);
          if (at == std::string_view::npos || written->allocations.contains(memory)) continue;
          memory->fill(at, right_.size(), kLarge);
        }
      });
    };
  }

  Case& case_ = Case::current();
  const std::function<std::string()>& run_;
  std::size_t size_;
  std::mt19937_64 random_;  // as it was before the first run
  std::string right_;
  bool launched_ = false, hostHadIt_ = false;
};

}  // namespace

void expectBytesFromKernels(const std::function<std::string()>& run, std::size_t elementSize,
                            bool byLibraries) {
  Inquiry(run, elementSize).judge(byLibraries);
}

}  // namespace gridstride::cases
