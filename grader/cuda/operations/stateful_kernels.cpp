#include "cuda/operations/stateful_kernels.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cuda/resources/call_stack.h"

namespace gridstride::cuda {
namespace {

bool namesClockOrHeap(const ptx::Operand& operand) {
  const std::string& name = operand.name;
  return name.starts_with("%clock") || name.starts_with("%globaltimer") || name == "malloc" ||
         name == "free" || name == "cudaGraphSetConditional" || name.starts_with("__cudaCDP2") ||
         std::ranges::any_of(operand.elements, namesClockOrHeap);
}

}  // namespace

bool usesClockOrHeap(const ptx::Module& module, const ptx::Function& kernel) {
  std::map<std::string_view, const ptx::Function*> unseen;
  for (const ptx::Function& function : module.functions) unseen[function.name] = &function;
  for (std::vector work{&kernel}; !work.empty();) {
    const ptx::Function& function = *work.back();
    work.pop_back();
    if (function.name == "malloc" || function.name == "free") return true;
    for (const ptx::Instruction& instruction : function.body) {
      if (std::ranges::any_of(instruction.operands, namesClockOrHeap)) return true;
      // Neither the stack's limit nor what is discarded is in a launch's footprint.
      if (instruction.opcode == "alloca" || instruction.opcode == "discard") return true;
      if (instruction.opcode != "call") continue;
      const std::string& callee = calleeOf(instruction);
      if (const auto called = unseen.extract(callee)) {
        work.push_back(called.mapped());
      } else if (std::ranges::count(function.variables, callee, &ptx::Variable::name) != 0) {
        // A pointer may lead anywhere.
        for (const auto& [name, other] : unseen) work.push_back(other);
        unseen.clear();
      }
    }
  }
  return false;
}

}  // namespace gridstride::cuda
