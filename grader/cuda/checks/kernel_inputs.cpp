// Where what a kernel stumbled on came from: host memory that was never filled, an allocation that
// gave nothing, or a call of Thrust. It adds to the kernel's findings, and makes none.
#include <deque>
#include <string>

#include "cuda/checks/check.h"
#include "cuda/checks/host_bounds.h"

namespace gridstride::cuda {
namespace {

constexpr std::size_t kMostUploads = 256;

class KernelInputs : public Check {
 public:
  using Check::Check;

  void beforeRun(const Call& /*call*/, const Operation& operation) override {
    const auto* launch = std::get_if<Launch>(&operation);
    ofThrust_ = launch != nullptr &&
                launch->kernel->code->function->name.find("thrust") != std::string::npos;
  }

  void afterRun(const Call& call, const Operation& operation) override {
    const auto* copy = std::get_if<Copy>(&operation);
    if (copy == nullptr || call.direction != Direction::HostToDevice) return;
    uploads_.push_front({*copy, call.where});
    if (uploads_.size() > kMostUploads) uploads_.pop_back();
  }

  void onKernelFinding(const Work& /*work*/, Finding& finding) override {
    if (finding.code == Code::HostPointerOnDevice && ofThrust_) {
      finding.advice = msg("fault.advice.thrust-on-host-memory");
    } else if (finding.message.is("address.null") && state_.emptyAllocation) {
      finding.related.push_back(*state_.emptyAllocation);
      const Message& role = state_.emptyAllocation->role;
      if (role.is("allocation.role.negative")) finding.advice = msg("allocation.advice.overflow");
      if (role.is("allocation.role.empty")) finding.details.push_back(msg("allocation.empty"));
    } else if (finding.code == Code::UninitializedRead && !finding.facts.words.empty() &&
               state_.options.findsUndefinedOnHost) {
      traceToHost(finding.facts.words.front(), finding);
    }
  }

 private:
  struct Upload {
    Copy copy;
    SourceLine where;
  };

  void traceToHost(std::uint64_t address, Finding& finding) {
    for (const auto& [copy, where] : uploads_) {
      const std::uint64_t offset = address - copy.to.address;
      if (offset >= copy.to.extent || offset % copy.to.pitch + 4 > copy.width) continue;
      const std::uint64_t source =
          copy.from.address + offset / copy.to.pitch * copy.from.pitch + offset % copy.to.pitch;
      finding.details.push_back(msg("host.unfilled-upload", {{"element", nameOf(copy, source)}}));
      finding.advice = msg("host.advice.unfilled");
      return relate(finding, where, msg("host.role.copy"));
    }
  }

  Message nameOf(const Copy& copy, std::uint64_t source) {
    if (!copy.from.pageable()) return state_.elementOf(*copy.from.allocation, source);
    if (const auto block = state_.channel.blockNear(source)) return elementOf(*block, source);
    return nameOfHostArray(copy.from.object.name, {});
  }

  bool ofThrust_ = false;       // the kernel that is running
  std::deque<Upload> uploads_;  // the latest first
};

const Registered<KernelInputs> kKernelInputs("kernel-inputs");

}  // namespace
}  // namespace gridstride::cuda
