#include "judge/grading/card_choice.h"

#include <fmt/format.h>

#include "base/target.h"

namespace gridstride::grading {
namespace {

std::string dotted(int major, int minor) { return fmt::format("{}.{}", major, minor); }
std::string capabilityOf(int architecture) { return dotted(architecture / 10, architecture % 10); }

}  // namespace

Message cardObstacle(const gpu::Card& card, const toolchain::Toolkit& toolkit,
                     const std::optional<Architecture>& architecture) {
  // Machine code loads on any driver of its toolkit's major version.
  if (card.driverVersion / 1000 < toolkit.major) {
    return msg("grading.card.old-driver",
               {{"card", card.name},
                {"driver", dotted(card.driverVersion / 1000, card.driverVersion % 1000 / 10)},
                {"nvcc", dotted(toolkit.major, toolkit.minor)}});
  }
  if (const Architecture needed = architecture.value_or(Architecture{});
      !needed.runsOn(card.architecture)) {
    return msg("grading.card.too-old", {{"card", card.name},
                                        {"capability", capabilityOf(card.architecture)},
                                        {"needed", capabilityOf(needed.number)},
                                        {"specific", needed.specific}});
  }
  return {};
}

Message cardDifference(const gpu::Card& card) {
  if (card.architecture == kTarget.architecture) return {};
  return msg("grading.card.other-architecture", {{"card", card.name},
                                                 {"capability", capabilityOf(card.architecture)},
                                                 {"target", capabilityOf(kTarget.architecture)}});
}

}  // namespace gridstride::grading
