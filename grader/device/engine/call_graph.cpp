#include "device/engine/call_graph.h"

#include <algorithm>

namespace gridstride::device {
namespace {

bool isOfRuntime(const ptx::Function& function) {
  return !function.defined && function.name.starts_with("__cudaCDP2");
}

}  // namespace

CallGraph::CallGraph(const ptx::Module& module)
    : hasRuntime_(std::ranges::any_of(module.functions, isOfRuntime)) {
  for (const ptx::Function& function : module.functions) functions_[function.name] = &function;
}

const ptx::Function* CallGraph::function(const std::string& name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second;
}

Deeds CallGraph::deedsOf(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (const ptx::Operand* callee = calleeOf(instruction)) {
    const ptx::Function* called = function(callee->name);
    return called != nullptr && called->defined ? deedsOf(*called) : Deeds{.store = true};
  }
  if (opcode == "atom" || opcode == "red") {
    return {.atomic = true, .compareAndSwap = instruction.has("cas"), .strongRead = true};
  }
  const bool strong =
      instruction.has("volatile") || instruction.has("relaxed") || instruction.has("acquire");
  return {.strongRead = opcode == "ld" && strong,
          .store = (opcode == "st" && ownVariableOf(instruction).empty()) || opcode == "stmatrix" ||
                   opcode == "sust" || (opcode == "wmma" && instruction.has("store")),
          .countsOnLanes =
              opcode == "shfl" || opcode == "redux" || (opcode == "bar" && instruction.has("warp")),
          .needsWholeWarp = opcode.ends_with("mma") || opcode.ends_with("matrix"),
          .needsWarpgroup = opcode == "wgmma"};
}

Deeds CallGraph::deedsOf(const ptx::Function& function) {
  // A call back into a function that is under way adds nothing.
  const auto [known, added] = deeds_.try_emplace(&function);
  if (!added) return known->second;
  Deeds all;
  for (const ptx::Instruction& instruction : function.body) {
    const Deeds own = deedsOf(instruction);
    all.atomic |= own.atomic;
    all.compareAndSwap |= own.compareAndSwap;
    all.strongRead |= own.strongRead;
    all.store |= own.store;
    all.countsOnLanes |= own.countsOnLanes;
    all.needsWholeWarp |= own.needsWholeWarp;
    all.needsWarpgroup |= own.needsWarpgroup;
  }
  return deeds_[&function] = all;
}

bool CallGraph::mayCallRuntime(const ptx::Instruction& instruction) const {
  const ptx::Operand* callee = hasRuntime_ ? calleeOf(instruction) : nullptr;
  return callee != nullptr &&
         (function(callee->name) == nullptr || isOfRuntime(*function(callee->name)));
}

const ptx::Operand* calleeOf(const ptx::Instruction& instruction) {
  if (instruction.opcode != "call") return nullptr;
  const auto found =
      std::ranges::find(instruction.operands, ptx::Operand::Kind::Name, &ptx::Operand::kind);
  return found == instruction.operands.end() ? nullptr : &*found;
}

std::string ownVariableOf(const ptx::Instruction& access) {
  if ((access.opcode != "ld" && access.opcode != "st") || access.operands.size() < 2) return {};
  const ptx::Operand& address = access.operands[access.opcode == "ld" ? 1 : 0];
  if (address.name == "%SP") return address.name + '+' + std::to_string(address.value);
  return access.has("param") ? address.name : "";
}

}  // namespace gridstride::device
