// A copy into a CUDA array whose width is a number of texels, where it should be bytes. It may be
// meant to be narrow, so it only explains a kernel's read of what it left out.
#include <map>

#include "cuda/checks/check.h"

namespace gridstride::cuda {
namespace {

class NarrowUploads : public Check {
 public:
  using Check::Check;

  void afterRun(const Call& call, const Operation& operation) override {
    const auto* copy = std::get_if<Copy>(&operation);
    if (copy == nullptr || copy->to.pageable() || !copy->to.allocation->label.texels) return;
    const device::TexelLayout& layout = *copy->to.allocation->label.texels;
    const std::uint64_t array = bitsOf(copy->to.allocation->base());
    narrow_.erase(array);
    if (layout.format.bytes() > 1 && copy->width == layout.levels[0].width &&
        copy->to.offset() == 0) {
      narrow_[array] = {call.where, copy->width, copy->width * layout.format.bytes()};
    }
  }

  void onKernelFinding(const Work& /*work*/, Finding& finding) override {
    const auto found = narrow_.find(finding.facts.allocation);
    if (finding.code != Code::UninitializedRead || found == narrow_.end()) return;
    const auto& [where, width, row] = found->second;
    finding.details.push_back(msg("texture.narrow-upload", {{"width", width}, {"bytes", row}}));
    finding.advice = msg("texture.advice.overrun", {{"texels", false}});
    relate(finding, where, msg("host.role.copy"));
  }

 private:
  struct Upload {
    SourceLine where;
    std::uint64_t width = 0, rowBytes = 0;
  };

  std::map<std::uint64_t, Upload> narrow_;  // each array's latest, by its address
};

const Registered<NarrowUploads> kNarrowUploads("narrow-uploads");

}  // namespace
}  // namespace gridstride::cuda
