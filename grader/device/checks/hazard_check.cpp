// Cautions for what the engine sees to be risky, whatever the values.

#include <set>

#include "device/checks/check.h"

namespace gridstride::device {
namespace {

// The message and the advice.
std::pair<Message, Message> wordsForHazard(Hazard hazard, std::string_view name) {
  switch (hazard) {
    case Hazard::ActiveMask: return {msg("hazard.active-mask"), msg("hazard.advice.active-mask")};
    case Hazard::SecondDynamicArray:
      return {msg("hazard.dynamic-arrays", {{"name", name}}), msg("hazard.advice.dynamic-arrays")};
    case Hazard::PrintfLength: break;
  }
  return {msg("hazard.printf-length", {{"length", name}}), msg("hazard.advice.printf-length")};
}

class HazardCheck final : public Check {
 public:
  using Check::Check;

  void onHazard(const Site& site, Hazard hazard, std::string_view name) override {
    if (site.id == 0 || !seen_.emplace(&site, hazard).second) return;
    const auto [message, advice] = wordsForHazard(hazard, name);
    add({.code = Code::Caution, .message = message, .where = site.where, .advice = advice});
  }

 private:
  std::set<std::pair<const Site*, Hazard>> seen_;
};

const Registered<HazardCheck> kHazard("hazard");

}  // namespace
}  // namespace gridstride::device
