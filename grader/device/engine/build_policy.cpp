#include "device/engine/build_policy.h"

#include <algorithm>
#include <set>
#include <span>

#include "device/engine/decoder.h"

namespace gridstride::device {
namespace {

using Instructions = std::span<const ptx::Instruction>;

// How far from an access the instructions that tell its type are sought.
constexpr std::size_t kTypeSearch = 32;
// How many instructions after a load are searched for its use.
constexpr std::ptrdiff_t kLongestSearch = 256;

bool isOneOf(const ptx::Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::find(opcodes, instruction.opcode) != opcodes.end();
}

bool mentions(const ptx::Operand& operand, const std::set<std::string_view>& names) {
  return std::ranges::any_of(elementsOf(operand),
                             [&](const ptx::Operand& part) { return names.contains(part.name); });
}

bool isInLoop(const ptx::Function& function, const ptx::Instruction& instruction) {
  const std::size_t index = &instruction - function.body.data();
  return std::ranges::any_of(std::span(function.body).subspan(index), [&](const auto& later) {
    if (later.opcode != "bra" || later.operands.empty()) return false;
    const auto target = function.labels.find(later.operands[0].name);
    return target != function.labels.end() && target->second <= index;
  });
}

bool isVector(const ptx::DebugType& type) {
  return type.element == "float2" || type.element == "int2" || type.element == "uint2";
}

bool movesAWord(const ptx::Instruction& instruction) {
  return (instruction.opcode == "ld" || instruction.opcode == "st") &&
         instruction.operands.size() == 2 && instruction.modifiers.size() == 1 &&
         ptx::sizeOf(ptx::parseType(instruction.modifiers[0]).value_or(ptx::Type::Pred)) == 4;
}

const ptx::Operand& addressOf(const ptx::Instruction& move) {
  return move.operands[move.opcode == "ld" ? 1 : 0];
}

const ptx::Operand& valueOf(const ptx::Instruction& move) {
  return move.operands[move.opcode == "ld" ? 0 : 1];
}

// Whether the register is copied to or from a local variable that is such a vector.
bool holdsPartOfOne(const ptx::Function& function, Instructions near, const std::string& reg) {
  return !reg.empty() && std::ranges::any_of(near, [&](const ptx::Instruction& move) {
    if (!movesAWord(move) || addressOf(move).name != "%SP" || valueOf(move).name != reg)
      return false;
    return std::ranges::any_of(function.frameVariables, [&](const ptx::FrameVariable& variable) {
      return isVector(variable.type) && !variable.type.pointer &&
             addressOf(move).value - variable.offset < variable.size;
    });
  });
}

// Whether the register is a pointer to such vectors, or comes from indexing one.
bool pointsAtOne(const ptx::Function& function, Instructions before, std::string_view reg) {
  for (auto earlier = before.rbegin(); earlier != before.rend(); ++earlier) {
    if (earlier->opcode != "add" || earlier->operands.size() != 3 ||
        earlier->operands[0].name != reg)
      continue;
    reg = earlier->operands[1].name;
    break;
  }
  const auto points = [](const std::vector<ptx::Variable>& among, std::string_view name) {
    const auto found = std::ranges::find(among, name, &ptx::Variable::name);
    return found != among.end() && found->debugType.pointer && isVector(found->debugType);
  };
  return points(function.variables, reg) ||
         std::ranges::any_of(function.body, [&](const ptx::Instruction& load) {
           return load.opcode == "ld" && load.operands.size() == 2 &&
                  load.operands[0].name == reg &&
                  points(function.parameters, load.operands[1].name);
         });
}

}  // namespace

bool BuildPolicy::spoilsWholeWords(const ptx::Instruction& instruction) const {
  return !optimised_ && isOneOf(instruction, {"shl", "shr", "or"});
}

bool BuildPolicy::mayBeHoisted(const ptx::Function& function, const ptx::Instruction& load) const {
  if (!optimised_) return false;
  std::set<std::string_view> holders;
  for (const ptx::Operand& part : elementsOf(load.operands.at(0))) holders.insert(part.name);
  const auto holds = [&](const ptx::Operand& operand) { return mentions(operand, holders); };
  const std::ptrdiff_t left = function.body.data() + function.body.size() - (&load + 1);
  for (const ptx::Instruction& next : std::span(&load + 1, std::min(left, kLongestSearch))) {
    if (transfersControl(next)) return !next.guard || !holds(*next.guard);
    if (next.operands.empty()) continue;
    if (next.opcode == "st") {
      const bool visible = !next.guard && !inPrivateSpace(next);
      if (visible && std::ranges::any_of(next.operands, holds)) return false;
      continue;
    }
    // These are what the optimiser makes of a branch that it has done away with.
    const bool chooses = next.guard || isOneOf(next, {"selp", "and", "or"});
    const bool passes =
        !chooses && std::any_of(next.operands.begin() + 1, next.operands.end(), holds);
    for (const ptx::Operand& part : elementsOf(next.operands[0])) {
      holders.erase(part.name);
      if (passes && !part.name.empty()) holders.insert(part.name);
    }
  }
  return true;
}

bool BuildPolicy::isBranchingMaths(const ptx::Function& function, const Routine& routine) {
  const auto hasLine = [](const ptx::Instruction& any) { return !any.locations.empty(); };
  const auto doesMore = [](const auto& step) {
    return step->effect == Effect::Other || step->effect == Effect::Barrier;
  };
  return !function.results.empty() && !function.name.starts_with("_Z") &&
         !function.name.starts_with("__internal_") &&
         std::ranges::none_of(function.body, hasLine) &&
         std::ranges::none_of(routine.steps, doesMore) &&
         std::ranges::any_of(function.body, [](const auto& any) { return any.guard.has_value(); });
}

// Steps are in flow order, so the ways have met at the first step that nothing before jumps over.
bool BuildPolicy::onlySelects(const Routine& routine, Pc branch) const {
  if (!optimised_) return false;
  Pc meeting = branch + 1;
  for (Pc pc = branch; pc < meeting; ++pc) {
    if (routine.steps[pc]->effect != Effect::None) return false;
    for (const Pc next : routine.steps[pc]->successors(pc)) {
      if (next <= branch) return false;
      meeting = std::max(meeting, next);
    }
  }
  return true;
}

bool BuildPolicy::isFoldedUnset(const ptx::Function& function, const ptx::Instruction& instruction,
                                const ptx::Operand& operand) const {
  using enum ptx::Operand::Kind;
  const bool nan = (operand.kind == Float32 && operand.value == 0x7fc00000) ||
                   (operand.kind == Float64 && operand.value == 0x7ff8000000000000);
  return nan && !optimised_ && isOneOf(instruction, {"add", "sub"}) &&
         isInLoop(function, instruction);
}

std::optional<ptx::Operand> BuildPolicy::splitVectorAt(const ptx::Function& function,
                                                       const ptx::Instruction& access) const {
  const Instructions body = function.body;
  const std::size_t at = &access - body.data();
  if (optimised_ || at + 1 == body.size()) return std::nullopt;
  const ptx::Instruction& next = body[at + 1];
  if (next.opcode != access.opcode || !movesAWord(access) || !movesAWord(next)) return std::nullopt;
  const ptx::Operand &a = addressOf(access), &b = addressOf(next);
  // Fields of a larger struct lie at other offsets.
  if (a.name != b.name || a.name == "%SP" || (a.value ^ b.value) != 4 || (a.value | b.value) != 4)
    return std::nullopt;

  const std::size_t first = at - std::min(at, kTypeSearch);
  const Instructions near = body.subspan(first, std::min(2 * kTypeSearch, body.size() - first));
  if (!holdsPartOfOne(function, near, valueOf(access).name) &&
      !pointsAtOne(function, near.first(at - first), a.name)) {
    return std::nullopt;
  }
  return a.value == 0 ? a : b;
}

}  // namespace gridstride::device
