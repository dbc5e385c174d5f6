// The figures are those of the microbenchmark `units`.
#include "device/timing/instruction_costs.h"

#include <algorithm>
#include <cstdio>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace gridstride::device {
namespace {

using ptx::Type;

constexpr InstructionCost kFolded{0, 0}, kPlain{1, 4}, kOnHalves{1, 6};
constexpr InstructionCost kOnLogic{1, 4, Unit::Logic, 2}, kOnWideLogic{2, 8, Unit::Logic, 4};
// With the stack pointer and the other things that ptxas sets up in every function.
constexpr InstructionCost kEntryAndExit{5, 4};
constexpr InstructionCost kOnSpecial{1, 17, Unit::Special, 8};

// Products of 16-bit numbers that a scheduler's tensor core makes in a cycle. Only wgmma reaches
// the rated figure.
constexpr double kWarpProducts = 1335.0 / 4, kWarpgroupProducts = 2048.0 / 4;
constexpr double kDoubleProducts = 64.0 / 4, kTensorLatency = 19;

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::vector<Type> typesNamedBy(const ptx::Instruction& instruction) {
  std::vector<Type> types;
  for (const std::string& modifier : instruction.modifiers) {
    if (const auto type = ptx::parseType(modifier)) types.push_back(*type);
  }
  if (types.empty()) types.push_back(Type::B32);
  return types;
}

InstructionCost costOfProduct(const ptx::Instruction& instruction) {
  unsigned m = 0, n = 0, k = 0;
  double rate = instruction.opcode == "wgmma" ? kWarpgroupProducts : kWarpProducts;
  double width = 1;  // of its factors, against 16 bits
  for (const std::string& modifier : instruction.modifiers) {
    if (k == 0) std::sscanf(modifier.c_str(), "m%un%uk%u", &m, &n, &k);  // NOLINT(cert-err34-c)
    if (modifier == "tf32") width = 2;
    if (isOneOf(modifier, {"s8", "u8", "e4m3", "e5m2", "s4", "u4", "b1"})) width = 0.5;
    if (modifier == "f64") rate = kDoubleProducts;
  }
  const double warps = instruction.opcode == "wgmma" ? 4 : 1;
  const double busy = width * m * n * k / warps / rate;
  return {instruction.opcode == "wmma" ? 2.0 : 1.0, kTensorLatency + busy, Unit::Tensor, busy};
}

InstructionCost costOfConversion(Type to, Type from) {
  if (ptx::isInteger(to) && ptx::isInteger(from)) {
    const bool extendsSign = ptx::sizeOf(to) > ptx::sizeOf(from) && ptx::isSignedInteger(from);
    return extendsSign ? kOnLogic : kFolded;
  }
  const bool slow = to == Type::F64 || from == Type::F64 || ptx::isInteger(to) || to == from;
  return slow ? kOnSpecial : kOnLogic;
}

// Without .ftz, ptxas scales the argument and the result in case of a subnormal.
InstructionCost costOfFunction(const ptx::Instruction& instruction, Type type) {
  const bool divides = instruction.opcode == "div";
  if (instruction.has("approx") || instruction.has("full")) {
    if (isOneOf(instruction.opcode, {"sin", "cos"})) return {2, 23, Unit::Special, 8};
    if (instruction.has("ftz") && !divides) return kOnSpecial;
    return type == Type::F64 ? InstructionCost{12, 60, Unit::Double, 12}
                             : InstructionCost{4, 36, Unit::Special, 8};
  }
  if (type == Type::F64)
    return {instruction.opcode == "rcp" ? 14.0 : 26.0, divides ? 123.0 : 91.0, Unit::Double, 18,
            true};
  return {divides ? 16.0 : 12.0, 57, Unit::Special, 8, true};
}

// An instruction has room for only the upper half of a double. Any other takes two moves.
double slotsForLiterals(const ptx::Instruction& instruction) {
  const auto isLong = [](const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::Float64 &&
           static_cast<std::uint32_t>(operand.value) != 0;
  };
  return 2.0 * std::ranges::count_if(instruction.operands, isLong);
}

InstructionCost costOfReal(const ptx::Instruction& instruction, Type type) {
  const std::string& opcode = instruction.opcode;
  if (isOneOf(opcode, {"neg", "abs"})) return kFolded;
  if (isOneOf(opcode, {"div", "rcp", "sqrt", "rsqrt", "ex2", "lg2", "sin", "cos", "tanh"})) {
    return costOfFunction(instruction, type);
  }
  if (opcode == "selp") return type == Type::F64 ? kOnWideLogic : kOnLogic;
  if (type == Type::F64) return {1 + slotsForLiterals(instruction), 8, Unit::Double, 2};
  if (!isOneOf(opcode, {"add", "sub", "mul", "fma", "mad"})) return kOnLogic;
  return type == Type::F32 ? kPlain : kOnHalves;
}

InstructionCost costOfInteger(const ptx::Instruction& instruction, Type type) {
  const std::string& opcode = instruction.opcode;
  const bool wide = ptx::sizeOf(type) == 8;
  if (isOneOf(opcode, {"div", "rem"})) {
    return wide ? InstructionCost{117, 305, Unit::Special, 32, true}
                : InstructionCost{27, 125, Unit::Special, 24};
  }
  if (isOneOf(opcode, {"mul", "mad", "mul24", "mad24", "dp4a", "dp2a"})) {
    const bool high = instruction.has("hi") || instruction.has("wide");
    if (wide) return {high ? 6.0 : 3.0, 17, Unit::Multiplier, high ? 16.0 : 8.0};
    return {1, high ? 9.0 : 4.0, Unit::Multiplier, high ? 4.0 : 2.0};
  }
  if (isOneOf(opcode, {"popc", "clz", "brev", "bfind"})) return kOnSpecial;
  // Either of two units can add, and so neither limits it.
  if (isOneOf(opcode, {"add", "sub", "neg"})) {
    const bool offset = instruction.operands.back().kind == ptx::Operand::Kind::Integer;
    return wide && !offset ? InstructionCost{2, 8} : kPlain;
  }
  return wide ? kOnWideLogic : kOnLogic;
}

InstructionCost costOfMove(const ptx::Instruction& instruction) {
  const std::string& source = instruction.operands.back().name;
  const bool special =
      source.starts_with("%tid") || source.starts_with("%ctaid") || source == "%laneid";
  return special ? InstructionCost{1, 25} : InstructionCost{slotsForLiterals(instruction), 0};
}

}  // namespace

InstructionCost costOf(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const std::vector<Type> types = typesNamedBy(instruction);
  if (opcode == "mma" || instruction.has("mma") || instruction.has("mma_async")) {
    return costOfProduct(instruction);
  }
  if (opcode == "ret") return kEntryAndExit;
  if (instruction.operands.size() < 2) return kPlain;
  if (opcode == "mov") return costOfMove(instruction);
  if (opcode == "cvta" || instruction.has("param")) return kFolded;
  if (opcode == "cvt") return costOfConversion(types.front(), types.back());
  if (isOneOf(opcode, {"shfl", "movmatrix"})) return {1, 26, Unit::L1, 1};
  if (isOneOf(opcode, {"redux", "match"})) return {1, 43, Unit::L1, 2};
  if (opcode == "vote") return {1, 13, Unit::Logic, 2};
  const auto isAddress = [](const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::Address;
  };
  if (std::ranges::any_of(instruction.operands, isAddress)) return kPlain;
  if (types.back() == Type::Pred) return kFolded;
  return ptx::isInteger(types.back()) ? costOfInteger(instruction, types.back())
                                      : costOfReal(instruction, types.back());
}

}  // namespace gridstride::device
