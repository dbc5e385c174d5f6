#include "device/timing/register_facts.h"

#include <algorithm>
#include <bit>
#include <span>

namespace gridstride::device {
namespace {

constexpr unsigned kWidestAccess = 16;

unsigned alignmentOfNumber(std::int64_t value) {
  return 1U << std::countr_zero(static_cast<std::uint64_t>(value) | kWidestAccess);
}

bool writesFirstOperand(const ptx::Instruction& instruction) {
  if (instruction.operands.empty()) return false;
  const std::string& opcode = instruction.opcode;
  if (opcode == "bar" || opcode == "barrier") return instruction.has("red");
  return instruction.operands.front().kind != ptx::Operand::Kind::Address && opcode != "brx";
}

}  // namespace

// It starts from the best that could be so, and gives up what an instruction contradicts.
RegisterFacts::RegisterFacts(const ptx::Function& function) {
  for (const ptx::Variable& variable : function.variables) {
    if (variable.space == ptx::Space::Register) numbers_.emplace(variable.name, numbers_.size());
  }
  facts_.resize(numbers_.size(), {.uniform = function.kernel});
  std::vector<Numbers> outputs;
  for (const ptx::Instruction& instruction : function.body) {
    for (const std::uint32_t number : outputs.emplace_back(registersOf(instruction).second)) {
      facts_[number].makers.push_back(outputs.size() - 1);
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t at = 0; at < outputs.size(); ++at) {
      changed = weaken(function.body[at], outputs[at]) || changed;
    }
  }
}

bool RegisterFacts::weaken(const ptx::Instruction& instruction, const Numbers& outputs) {
  if (outputs.empty()) return false;
  const auto uniformOperand = [&](const ptx::Operand& operand) { return isUniform(operand); };
  const bool uniform =
      instruction.opcode != "atom" && !instruction.has("local") &&
      std::ranges::all_of(std::span(instruction.operands).subspan(1), uniformOperand);
  const unsigned alignment = alignmentOfResult(instruction);
  bool changed = false;
  for (const std::uint32_t number : outputs) {
    Facts& facts = facts_[number];
    changed = changed || (facts.uniform && !uniform) || alignment < facts.alignment;
    facts.uniform = facts.uniform && uniform;
    facts.alignment = std::min(facts.alignment, alignment);
  }
  return changed;
}

unsigned RegisterFacts::alignmentOfResult(const ptx::Instruction& instruction) const {
  const std::string& opcode = instruction.opcode;
  const std::vector<ptx::Operand>& operands = instruction.operands;
  const auto of = [&](std::size_t k) { return k < operands.size() ? alignmentOf(operands[k]) : 1; };
  if (opcode == "mov" || opcode == "cvt" || opcode == "cvta") return of(1);
  if (opcode == "and") return std::max(of(1), of(2));
  if (opcode == "add" || opcode == "sub" || opcode == "or" || opcode == "xor" || opcode == "selp") {
    return std::min(of(1), of(2));
  }
  if (opcode == "shl" && operands.back().kind == ptx::Operand::Kind::Integer) {
    return std::min(kWidestAccess, of(1) << std::clamp<std::int64_t>(operands.back().value, 0, 4));
  }
  if (instruction.has("hi") || (opcode != "mul" && opcode != "mad")) return 1;
  return std::min(of(1) * of(2), opcode == "mad" ? of(3) : kWidestAccess);
}

std::optional<std::uint32_t> RegisterFacts::numberOf(const std::string& name) const {
  const auto found = numbers_.find(name);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

void RegisterFacts::collect(const ptx::Operand& operand, Numbers& numbers) const {
  if (const auto number = numberOf(operand.name)) numbers.push_back(*number);
  for (const ptx::Operand& element : operand.elements) collect(element, numbers);
}

std::pair<RegisterFacts::Numbers, RegisterFacts::Numbers> RegisterFacts::registersOf(
    const ptx::Instruction& instruction) const {
  Numbers inputs, outputs;
  for (const ptx::Operand& operand : instruction.operands) {
    const bool written = &operand == instruction.operands.data() && writesFirstOperand(instruction);
    collect(operand, written ? outputs : inputs);
  }
  if (instruction.guard) collect(*instruction.guard, inputs);
  return {inputs, outputs};
}

std::optional<std::size_t> RegisterFacts::onlyMakerOf(std::uint32_t number) const {
  const std::vector<std::size_t>& makers = facts_[number].makers;
  return makers.size() == 1 ? std::optional(makers.front()) : std::nullopt;
}

bool RegisterFacts::isUniform(const ptx::Operand& operand) const {
  if (const auto number = numberOf(operand.name)) return facts_[*number].uniform;
  return !operand.name.starts_with("%tid") && !operand.name.starts_with("%lane") &&
         std::ranges::all_of(operand.elements, [&](const auto& each) { return isUniform(each); });
}

bool RegisterFacts::isFixedBetween(const ptx::Operand& operand, std::size_t first,
                                   std::size_t last) const {
  const auto number = numberOf(operand.name);
  const auto isInside = [&](std::size_t at) { return at >= first && at <= last; };
  return !number || std::ranges::none_of(facts_[*number].makers, isInside);
}

// ptxas lays the variables out itself, so it knows where each begins.
unsigned RegisterFacts::alignmentOf(const ptx::Operand& operand) const {
  const auto number = numberOf(operand.name);
  const bool unknown = operand.name.starts_with('%') || !operand.elements.empty();
  const unsigned ofName = number ? facts_[*number].alignment : unknown ? 1 : kWidestAccess;
  return std::min(ofName, alignmentOfNumber(operand.value));
}

}  // namespace gridstride::device
