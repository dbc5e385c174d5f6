#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "device/ptx/module.h"

namespace gridstride::device {

// Where a module's __shared__ variables lie in the 32 bits of the shared window.
//
// Each has a slot, and all extern ones have the first. Slots lie far apart, so that a stray index
// still names its array. A kernel with wgmma or tensor maps needs the card's addresses, though: a
// descriptor has only 18 bits, and a swizzle depends on the lowest 10. Its variables lie within
// those 18 bits, as far apart as they can, and have the low bits that ptxas gives them.
class SharedLayout {
 public:
  static constexpr std::size_t kDynamicSlot = 0;

  // What one kernel can reach.
  struct Use {
    const ptx::Function* kernel = nullptr;
    std::vector<const ptx::Variable*> variables;
    bool needsCardsAddresses = false;
  };

  // What the driver keeps, and clears, in each block. Cooperative groups meet there.
  static const ptx::Variable& reserved();

  static bool needsCardsAddresses(const ptx::Instruction& instruction);

  SharedLayout() = default;
  // `variables` are in the order of their declarations. `withRanks`: the module has a mapa.
  SharedLayout(const std::vector<const ptx::Variable*>& variables, const std::vector<Use>& uses,
               bool withRanks);

  std::size_t slots() const { return bySlot_.size(); }
  std::uint32_t offsetOf(const ptx::Variable& variable) const {
    return places_.at(&variable).offset;
  }
  // The slot that an offset is in or has strayed from. It may be past the last.
  std::size_t slotAt(const ptx::Function& kernel, std::uint32_t offset) const;
  // Null if the slot is none of the kernel's.
  const ptx::Variable* variableIn(const ptx::Function& kernel, std::size_t slot) const;
  // Whether that much dynamic memory stays clear of the kernel's other variables.
  bool fits(const ptx::Function& kernel, std::uint64_t dynamicBytes) const;

  // An address from mapa has one more than its block's rank in the top bits. All greater ranks
  // count as kNoRank.
  static constexpr unsigned kRankShift = 27, kNoRank = 29;
  static constexpr std::uint32_t kOffsetMask = (1U << kRankShift) - 1;
  static constexpr std::uint32_t inBlock(std::uint32_t offset, std::uint32_t rank) {
    return (offset & kOffsetMask) | ((rank < kNoRank ? rank : kNoRank) + 1) << kRankShift;
  }
  std::optional<unsigned> rankIn(std::uint32_t offset) const {
    const unsigned rank = (offset >> kRankShift) - 1;
    return withRanks_ && rank <= kNoRank ? std::optional(rank) : std::nullopt;
  }

 private:
  struct Place {
    std::size_t slot = 0;
    std::uint32_t offset = 0;
  };
  struct KernelsOwn {
    const ptx::Variable* dynamic = nullptr;
    std::vector<const ptx::Variable*> packed;  // the static ones within 18 bits, from the top down
    bool packedDynamic = false;
  };

  void pack(const std::vector<const ptx::Variable*>& variables, const std::vector<Use>& uses);

  std::unordered_map<const ptx::Variable*, Place> places_;
  std::vector<const ptx::Variable*> bySlot_{nullptr};
  std::unordered_map<const ptx::Function*, KernelsOwn> kernels_;
  unsigned slotBits_ = 31;
  bool withRanks_ = false;
};

}  // namespace gridstride::device
