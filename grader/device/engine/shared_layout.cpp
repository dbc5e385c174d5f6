#include "device/engine/shared_layout.h"

#include <algorithm>
#include <bit>
#include <map>

#include "base/error.h"
#include "base/target.h"

namespace gridstride::device {
namespace {

constexpr unsigned kDescriptorBits = 18;
constexpr std::int64_t kPackedEnd = 1 << kDescriptorBits;
constexpr std::int64_t kSwizzlePeriod = 1024, kWidestPackedGap = 4096;

using LowBits = std::map<const ptx::Variable*, std::int64_t>;

// ptxas lays a kernel's variables out in order, each at its own alignment, and the extern ones
// last. A variable that kernels would have in different places gets a whole period.
LowBits lowBitsOf(const std::vector<const ptx::Variable*>& variables,
                  const std::vector<SharedLayout::Use>& uses) {
  LowBits bits;
  const auto propose = [&](const ptx::Variable* variable, std::uint64_t offset) {
    const auto low = static_cast<std::int64_t>(offset % kSwizzlePeriod);
    if (std::int64_t& known = bits.try_emplace(variable, low).first->second; known != low)
      known = 0;
  };
  for (const SharedLayout::Use& use : uses) {
    std::uint64_t end = 0;
    for (const ptx::Variable* variable : variables) {
      if (variable->external || std::ranges::count(use.variables, variable) == 0) continue;
      // The optimiser gives an array the alignment of its widest access, which -G does not show.
      const std::uint64_t least = variable->size >= 16 ? 16 : 1;
      end = Target::roundUp(end, std::max(variable->alignment, least));
      propose(variable, end);
      end += variable->size;
    }
    const bool aliased = std::ranges::count(use.variables, true, &ptx::Variable::external) > 1;
    for (const ptx::Variable* variable : use.variables) {
      const std::uint64_t alignment = std::max<std::uint64_t>(variable->alignment, 16);
      if (variable->external) propose(variable, aliased ? 0 : Target::roundUp(end, alignment));
    }
  }
  return bits;
}

}  // namespace

const ptx::Variable& SharedLayout::reserved() {
  static const ptx::Variable variable{.space = ptx::Space::Shared,
                                      .size = kTarget.sharedReservedPerBlock};
  return variable;
}

bool SharedLayout::needsCardsAddresses(const ptx::Instruction& instruction) {
  return instruction.opcode == "wgmma" || (instruction.opcode == "cp" && instruction.has("tensor"));
}

SharedLayout::SharedLayout(const std::vector<const ptx::Variable*>& variables,
                           const std::vector<Use>& uses, bool withRanks)
    : withRanks_(withRanks) {
  for (const ptx::Variable* variable : variables) {
    places_[variable].slot = variable->external ? kDynamicSlot : bySlot_.size();
    if (!variable->external) bySlot_.push_back(variable);
  }
  places_[&reserved()].slot = bySlot_.size();
  bySlot_.push_back(&reserved());
  slotBits_ = (withRanks ? kRankShift : 31) - std::bit_width(bySlot_.size());
  if (slotBits_ < kDescriptorBits) {
    throw Error("the file has more __shared__ variables than the simulator has room for");
  }
  for (auto& [variable, place] : places_) place.offset = (2 * place.slot + 1) << (slotBits_ - 1);
  for (const Use& use : uses) {
    const auto dynamic = std::ranges::find(use.variables, true, &ptx::Variable::external);
    kernels_[use.kernel].dynamic = dynamic != use.variables.end() ? *dynamic : nullptr;
  }
  if (std::ranges::any_of(uses, &Use::needsCardsAddresses)) pack(variables, uses);
}

// Dynamic memory starts at the bottom, as no static variable needs to know its size.
void SharedLayout::pack(const std::vector<const ptx::Variable*>& variables,
                        const std::vector<Use>& uses) {
  LowBits lowBits = lowBitsOf(variables, uses);
  std::int64_t most = 1;
  for (const Use& use : uses) {
    if (use.needsCardsAddresses) most = std::max(most, std::ssize(use.variables));
  }
  const std::int64_t spare = kPackedEnd - kTarget.sharedPerBlockOptIn - 2 * kSwizzlePeriod;
  const std::int64_t gap =
      std::clamp<std::int64_t>(spare / most - kSwizzlePeriod, 0, kWidestPackedGap);
  for (const ptx::Variable* variable : variables) {
    std::vector<KernelsOwn*> users;
    bool needed = variable->external;
    std::int64_t top = kPackedEnd;
    for (const Use& use : uses) {
      if (std::ranges::count(use.variables, variable) == 0) continue;
      needed = needed || use.needsCardsAddresses;
      const auto& above = users.emplace_back(&kernels_[use.kernel])->packed;
      if (!above.empty()) top = std::min<std::int64_t>(top, offsetOf(*above.back()));
    }
    const std::int64_t low = lowBits[variable];
    const std::int64_t room = top - gap - low - static_cast<std::int64_t>(variable->size);
    if (!needed || (!variable->external && room < kSwizzlePeriod)) continue;
    places_[variable].offset =
        low + (variable->external ? std::int64_t{kTarget.sharedReservedPerBlock}
                                  : room / kSwizzlePeriod * kSwizzlePeriod);
    for (KernelsOwn* user : users) {
      user->packedDynamic = user->packedDynamic || variable->external;
      if (!variable->external) user->packed.push_back(variable);
    }
  }
}

std::size_t SharedLayout::slotAt(const ptx::Function& kernel, std::uint32_t offset) const {
  const std::size_t slot = offset >> slotBits_;
  if (slot != kDynamicSlot && slot < slots()) return slot;
  const KernelsOwn& own = kernels_.at(&kernel);
  if (own.packed.empty()) return slot;
  if (slot != kDynamicSlot) return places_.at(own.packed.front()).slot;
  // The gap between two variables is halved between them.
  for (std::size_t k = 0; k < own.packed.size(); ++k) {
    const Place& place = places_.at(own.packed[k]);
    const ptx::Variable* below = k + 1 < own.packed.size() ? own.packed[k + 1] : nullptr;
    const std::int64_t edge = below != nullptr ? (offsetOf(*below) + below->size + place.offset) / 2
                              : own.packedDynamic ? place.offset - kSwizzlePeriod / 2
                                                  : 0;
    if (offset >= edge) return place.slot;
  }
  return kDynamicSlot;
}

const ptx::Variable* SharedLayout::variableIn(const ptx::Function& kernel, std::size_t slot) const {
  if (slot == kDynamicSlot) return kernels_.at(&kernel).dynamic;
  return slot < slots() ? bySlot_[slot] : nullptr;
}

bool SharedLayout::fits(const ptx::Function& kernel, std::uint64_t dynamicBytes) const {
  const KernelsOwn& own = kernels_.at(&kernel);
  return own.packed.empty() || !own.packedDynamic ||
         offsetOf(*own.dynamic) + dynamicBytes + kSwizzlePeriod / 2 <= offsetOf(*own.packed.back());
}

}  // namespace gridstride::device
