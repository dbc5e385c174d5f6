// `uninitialized-read`. Undefined bits travel with the values that hold them; this reports the load
// that they came from when they first matter.
#include <map>
#include <set>

#include "device/checks/check.h"
#include "device/memory/naming.h"

namespace gridstride::device {
namespace {

constexpr const char* selectorOfUse(Use use) {
  switch (use) {
    case Use::Branch: return "branch";
    case Use::Address: return "address";
    case Use::Result: return "result";
    case Use::Atomic: return "atomic";
    case Use::Printed: break;
  }
  return "printed";
}

class UndefinedCheck final : public Check {
 public:
  using Check::Check;

  void onUndefinedUse(const Origin& origin, const Site& site, Use use) override {
    // In a library's own kernel, only what is in global memory can be the student's doing.
    const Allocation* memory = origin.allocation;
    if (origin.site->id == 0 && (memory == nullptr || !isGlobal(memory->kind()))) return;
    std::set<Address>& known = reported_[origin.site];
    if (known.size() == kMostAllocationsOfALine ||
        !known.insert(memory != nullptr ? memory->base() : Address{}).second) {
      return;
    }
    Finding& finding = add(undefinedRead(origin));
    const SourceLine used = site.where != finding.where ? site.where : SourceLine{};
    finding.details = {msg("undefined.use", {{"thread", nameOf(origin.thread, shape())},
                                             {"use", selectorOfUse(use)},
                                             {"line", used.line}})};
    finding.related = {{used, msg("undefined.role.use")}};
  }

 private:
  std::map<const Site*, std::set<Address>> reported_;
};

const Registered<UndefinedCheck> kUndefined("undefined");

}  // namespace
}  // namespace gridstride::device
