#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "device/ptx/module.h"

namespace gridstride::device {

// What a compiler can prove of a function's registers, wherever in it they are read.
class RegisterFacts {
 public:
  using Numbers = std::vector<std::uint32_t>;

  explicit RegisterFacts(const ptx::Function& function);

  std::optional<std::uint32_t> numberOf(const std::string& name) const;
  // Those that it reads, and those that it writes.
  std::pair<Numbers, Numbers> registersOf(const ptx::Instruction& instruction) const;
  // The index of the instruction that writes it, if just one does.
  std::optional<std::size_t> onlyMakerOf(std::uint32_t number) const;

  bool isSetBefore(std::uint32_t number, std::size_t at) const {
    return facts_[number].makers.front() < at;
  }

  // The same in all lanes of a warp.
  bool isUniform(const ptx::Operand& operand) const;
  // None of the instructions from `first` to `last` changes it.
  bool isFixedBetween(const ptx::Operand& operand, std::size_t first, std::size_t last) const;
  // A power of two that divides it, up to 16.
  unsigned alignmentOf(const ptx::Operand& operand) const;

 private:
  struct Facts {
    std::vector<std::size_t> makers;
    bool uniform = true;
    unsigned alignment = 16;
  };

  void collect(const ptx::Operand& operand, Numbers& numbers) const;
  unsigned alignmentOfResult(const ptx::Instruction& instruction) const;
  bool weaken(const ptx::Instruction& instruction, const Numbers& outputs);

  std::unordered_map<std::string_view, std::uint32_t> numbers_;
  std::vector<Facts> facts_;
};

}  // namespace gridstride::device
