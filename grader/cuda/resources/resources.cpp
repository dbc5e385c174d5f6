#include "cuda/resources/resources.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "base/error.h"
#include "base/names.h"
#include "base/target.h"
#include "device/ptx/parser.h"

namespace gridstride::cuda {
namespace {

using Calls = std::map<const ptx::Function*, std::vector<const ptx::Function*>>;

// Who may call whom, from the kernel on. A pointer may lead to any device function.
Calls callsFrom(const KernelCode& kernel) {
  std::unordered_map<std::string_view, const ptx::Function*> named;
  std::vector<const ptx::Function*> any, waiting{&kernel.function};
  for (const ptx::Function& function : kernel.module.functions) {
    named[function.name] = &function;
    if (!function.kernel) any.push_back(&function);
  }
  Calls calls;
  while (!waiting.empty()) {
    const auto [entry, isNew] = calls.try_emplace(waiting.back());
    waiting.pop_back();
    if (!isNew) continue;
    auto& [function, callees] = *entry;
    for (const ptx::Instruction& instruction : function->body) {
      if (instruction.opcode != "call") continue;
      const auto callee = named.find(calleeOf(instruction));
      if (callee == named.end()) {
        callees = any;
        break;
      }
      callees.push_back(callee->second);
    }
    waiting.insert(waiting.end(), callees.begin(), callees.end());
  }
  return calls;
}

// Takes away functions that nothing calls, until only cycles and what they call are left.
bool hasCycle(const Calls& calls, const ptx::Function& kernel) {
  std::map<const ptx::Function*, int> callers;
  for (const auto& [function, callees] : calls) {
    for (const ptx::Function* callee : callees) ++callers[callee];
  }
  if (callers[&kernel] != 0) return true;
  std::vector<const ptx::Function*> gone{&kernel};
  for (std::size_t i = 0; i < gone.size(); ++i) {
    for (const ptx::Function* callee : calls.at(gone[i])) {
      if (--callers[callee] == 0) gone.push_back(callee);
    }
  }
  return gone.size() < calls.size();
}

// Empty if it is not there. A private kernel's symbol holds an id that differs between builds.
std::string symbolIn(const toolchain::Assembly& assembly, const KernelCode& kernel) {
  if (assembly.kernels.contains(kernel.function.name)) return kernel.function.name;
  const std::string name = demangle(kernel.function.name);
  for (const auto& [symbol, resources] : assembly.kernels) {
    if (demangle(symbol) == name) return symbol;
  }
  return {};
}

}  // namespace

// It has too few values to keep in 64 registers, which a block of any size may have.
bool Resources::Survey::plainlySmall() const { return instructions <= 150 && localBytes <= 32; }

Resources::Survey& Resources::survey(const KernelCode& kernel) {
  const auto [entry, isNew] = surveys_.try_emplace(&kernel.function);
  Survey& survey = entry->second;
  if (!isNew) return survey;
  const Calls calls = callsFrom(kernel);
  survey.mayRecurse = hasCycle(calls, kernel.function);
  for (const auto& [function, callees] : calls) {
    survey.instructions += function->body.size();
    for (const ptx::Variable& variable : function->variables) {
      if (variable.space == ptx::Space::Local) survey.localBytes += variable.size;
    }
  }
  return survey;
}

const toolchain::Assembly* Resources::assemblyWith(const KernelCode& kernel) {
  if (!assemblies_) assemblies_ = assemble_();
  for (std::size_t i = 0; i < assemblies_->size(); ++i) {
    const toolchain::Assembly& assembly = (*assemblies_)[(kernel.source + i) % assemblies_->size()];
    if (!symbolIn(assembly, kernel).empty()) return &assembly;
  }
  return nullptr;
}

const toolchain::Assembly& Resources::requireAssembly(const KernelCode& kernel) {
  if (const toolchain::Assembly* assembly = assemblyWith(kernel)) return *assembly;
  throw Error("the optimised build, which alone can tell a kernel's registers, does not have " +
              functionName(kernel.function.name));
}

const toolchain::KernelResources& Resources::of(const KernelCode& kernel) {
  const toolchain::Assembly& assembly = requireAssembly(kernel);
  return assembly.kernels.at(symbolIn(assembly, kernel));
}

std::uint64_t Resources::constantBytes(const KernelCode& kernel) {
  return requireAssembly(kernel).constantBytes;
}

device::Assembled Resources::assembled(const KernelCode& kernel) {
  if (kernel.module.debug || assemblyWith(kernel) == nullptr) return {};
  const toolchain::KernelResources& given = of(kernel);
  return {given.registers, given.spillBytes, given.spillLoadBytes};
}

std::uint32_t Resources::limitingRegisters(const KernelCode& kernel,
                                           const device::LaunchShape& shape, bool cooperative) {
  const std::uint64_t threads = shape.block.count();
  if (threads == 0 || threads > kTarget.threadsPerBlock) return 0;
  const std::uint64_t atWorst = kTarget.residentBlocks(threads, 0, kTarget.registersPerThread);
  // ptxas makes a kernel with __launch_bounds__ fit them.
  const bool matter = cooperative ? shape.grid.count() > atWorst * kTarget.multiprocessors
                                  : atWorst == 0 && kernel.function.maxThreads == 0 &&
                                        !survey(kernel).plainlySmall();
  return matter && assemblyWith(kernel) != nullptr ? of(kernel).registers : 0;
}

std::uint32_t Resources::frameBeyond(const KernelCode& kernel, std::uint64_t limit) {
  const bool matters = !survey(kernel).plainlySmall() || limit < survey(kernel).localBytes;
  return matters && assemblyWith(kernel) != nullptr ? of(kernel).localBytes : 0;
}

CallStack* Resources::stackOf(const KernelCode& kernel) {
  Survey& found = survey(kernel);
  const toolchain::Assembly* assembly = found.mayRecurse ? assemblyWith(kernel) : nullptr;
  if (assembly != nullptr && !found.stack) {
    if (!parsed_.contains(assembly)) parsed_.emplace(assembly, ptx::parse(assembly->ptx));
    found.stack = std::make_unique<CallStack>(kernel.module, parsed_.at(assembly),
                                              symbolIn(*assembly, kernel), of(kernel));
  }
  return found.stack.get();
}

}  // namespace gridstride::cuda
