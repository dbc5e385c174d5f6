#include "device/engine/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/target.h"
#include "device/engine/decoder.h"
#include "device/engine/hazards.h"
#include "device/memory/storage.h"

namespace gridstride::device {
namespace {

bool isInSharedSpace(const ptx::Variable* variable) {
  return variable != nullptr && variable->space == ptx::Space::Shared;
}

bool namesAnotherBlock(const ptx::Instruction& instruction) {
  return instruction.opcode == "mapa" ||
         (instruction.opcode == "cp" && instruction.has("multicast::cluster"));
}

void forEachName(const ptx::Operand& operand, const auto& visit) {
  if (!operand.name.empty() && operand.name.front() != '%') visit(operand.name);
  for (const ptx::Operand& element : operand.elements) forEachName(element, visit);
}

}  // namespace

Label labelOf(const ptx::Variable& variable) {
  // A variable that is itself a pointer does not hold the elements that its type describes.
  return {variable.sourceName, variable.debugType.pointer ? ptx::DebugType{} : variable.debugType};
}

Program::Program(std::shared_ptr<const ptx::Module> module, const SourceNamer& namer,
                 Memory& memory, const std::map<std::string, Allocation*>& placed)
    : module_(std::move(module)), memory_(memory), sites_(1) {
  for (const auto& [number, path] : module_->files) {
    if (std::string name = namer(path); !name.empty()) files_[number] = std::move(name);
  }
  std::vector<const ptx::Variable*> shared;
  const auto declare = [&](const ptx::Function* scope, const ptx::Variable& variable) {
    variables_[{scope, variable.name}] = &variable;
    isInSharedSpace(&variable) ? shared.push_back(&variable) : place(variable, placed);
  };
  for (const ptx::Variable& variable : module_->variables) declare(nullptr, variable);
  bool withRanks = false;
  for (const ptx::Function& function : module_->functions) {
    withRanks = withRanks || std::ranges::any_of(function.body, namesAnotherBlock);
    for (const ptx::Variable& variable : function.variables) {
      if (ptx::outlivesCalls(variable.space)) declare(&function, variable);
    }
  }
  anyDynamicShared_ = std::ranges::any_of(shared, &ptx::Variable::external);
  std::vector<SharedLayout::Use> uses;
  for (const ptx::Function& function : module_->functions) {
    if (function.kernel && function.defined) uses.push_back(describeKernel(function));
  }
  layout_ = SharedLayout(shared, uses, withRanks);
  shared_.resize(layout_.slots());
  for (const auto& [variable, allocation] : allocations_) initialise(*variable, *allocation);
}

void Program::place(const ptx::Variable& variable,
                    const std::map<std::string, Allocation*>& placed) {
  if (!ptx::outlivesCalls(variable.space) || variable.external) return;
  const auto given = placed.find(variable.name);
  const MemoryKind kind =
      variable.space == ptx::Space::Const ? MemoryKind::Constant : MemoryKind::Variable;
  Allocation* allocation =
      given != placed.end() ? given->second : memory_.allocate(kind, variable.size, {});
  if (allocation == nullptr || allocation->size() < variable.size) {
    throw Error(fmt::format("the simulated device has no room for the {} bytes of {}",
                            variable.size, variable.name));
  }
  allocation->label = labelOf(variable);
  allocations_[&variable] = allocation;
}

// Fresh memory is zero, as a variable without an initialiser must be.
void Program::initialise(const ptx::Variable& variable, Allocation& allocation) const {
  allocation.setDefined(0, allocation.size(), true);
  const auto bytes = std::as_bytes(std::span(variable.initialiser));
  allocation.write(0, bytes.first(std::min<std::size_t>(bytes.size(), allocation.size())));
  for (const ptx::Relocation& relocation : variable.relocations) {
    std::uint64_t address = addressOf(relocation.symbol, nullptr).value_or(0) + relocation.addend;
    if (relocation.generic && isSharedVariable(relocation.symbol, nullptr)) {
      address += bitsOf(kSharedBegin);
    }
    auto value = std::as_bytes(std::span(&address, 1));
    if (relocation.byte) value = value.subspan(*relocation.byte % 8, 1);
    if (allocation.contains(allocation.base() + relocation.offset, value.size())) {
      allocation.write(relocation.offset, value);
    }
  }
}

// Finds the shared memory and the waits of the kernel, and of all that it calls.
SharedLayout::Use Program::describeKernel(const ptx::Function& function) {
  Kernel kernel{&function, this};
  SharedLayout::Use use{&function};
  std::set<const void*> seen = {&function};
  std::vector<const ptx::Function*> work = {&function};
  while (!work.empty()) {
    const ptx::Function* scope = work.back();
    work.pop_back();
    for (const Site* site : waitsIn(*this, *scope)) kernel.waits.push_back(site);
    const auto visit = [&](const std::string& name) {
      const ptx::Function* callee = this->function(name);
      if (callee != nullptr && !callee->kernel && seen.insert(callee).second)
        work.push_back(callee);
      const ptx::Variable* variable = findVariable(name, scope);
      if (!isInSharedSpace(variable) || !seen.insert(variable).second) return;
      use.variables.push_back(variable);
      kernel.staticSharedBytes += variable->size;
    };
    for (const ptx::Instruction& instruction : scope->body) {
      for (const ptx::Operand& operand : instruction.operands) forEachName(operand, visit);
      kernel.callsRuntime = kernel.callsRuntime || calls_.mayCallRuntime(instruction);
      use.needsCardsAddresses |= SharedLayout::needsCardsAddresses(instruction);
    }
  }
  for (const ptx::Instruction& instruction : function.body) {
    if (const Site* site = siteOf(instruction.locations)) {
      kernel.where = site->where;
      break;
    }
  }
  kernels_.push_back(std::move(kernel));
  return use;
}

const ptx::Variable* Program::findVariable(const std::string& name,
                                           const ptx::Function* scope) const {
  auto found = variables_.find({scope, name});
  if (found == variables_.end()) found = variables_.find({nullptr, name});
  return found == variables_.end() ? nullptr : found->second;
}

Allocation* Program::variable(std::string_view name) const {
  const auto found = allocations_.find(findVariable(std::string(name), nullptr));
  return found == allocations_.end() ? nullptr : found->second;
}

const DataFlow& Program::flow(const ptx::Function& function) {
  return flows_.try_emplace(&function, calls_, function).first->second;
}

bool Program::feedsCompareAndSwap(const ptx::Function& function) {
  if (!feedersOfSwaps_) {
    feedersOfSwaps_.emplace();
    for (const ptx::Function& caller : module_->functions) {
      if (!calls_.deedsOf(caller).compareAndSwap) continue;
      for (const ptx::Instruction& call : caller.body) {
        const ptx::Operand* callee = calleeOf(call);
        if (callee != nullptr && flow(caller).usesOf(call).feedsCompareAndSwap)
          feedersOfSwaps_->insert(callee->name);
      }
    }
  }
  return feedersOfSwaps_->contains(function.name);
}

const ptx::Function* Program::functionAt(Address address) const {
  const std::uint64_t index = address - kFunctionsBegin;
  return index < module_->functions.size() ? &module_->functions[index] : nullptr;
}

std::optional<std::uint64_t> Program::addressOf(const std::string& name,
                                                const ptx::Function* scope) const {
  if (const ptx::Function* named = function(name)) {
    return bitsOf(kFunctionsBegin) + (named - module_->functions.data());
  }
  const ptx::Variable* variable = findVariable(name, scope);
  if (isInSharedSpace(variable)) return layout_.offsetOf(*variable);
  const auto found = allocations_.find(variable);
  if (found == allocations_.end()) return std::nullopt;
  return bitsOf(found->second->base());
}

bool Program::isSharedVariable(const std::string& name, const ptx::Function* scope) const {
  return isInSharedSpace(findVariable(name, scope));
}

const ptx::Variable* Program::dynamicSharedArray(const std::string& name,
                                                 const ptx::Function* scope) const {
  if (!anyDynamicShared_ || name.starts_with('%')) return nullptr;
  const ptx::Variable* variable = findVariable(name, scope);
  return isInSharedSpace(variable) && variable->external ? variable : nullptr;
}

const Site* Program::siteOf(const std::vector<ptx::Location>& locations) {
  for (const ptx::Location& location : locations) {
    const auto file = files_.find(location.file);
    if (file == files_.end() || location.line <= 0) continue;
    const Site*& site = sitesByLine_[{file->second, location.line}];
    if (site == nullptr) {
      const auto id = static_cast<std::uint32_t>(sites_.size());
      site = &sites_.emplace_back(Site{{file->second, location.line}, id});
    }
    return site;
  }
  return nullptr;
}

Routine& Program::routine(const ptx::Function& function) {
  auto found = routines_.find(&function);
  if (found == routines_.end()) found = routines_.emplace(&function, decode(*this, function)).first;
  return found->second;
}

Frame& Program::acquireFrame(Routine& routine) {
  if (!routine.idleFrames.empty()) {
    Frame& frame = *routine.idleFrames.back();
    routine.idleFrames.pop_back();
    frame.registers.resetMasks(routine.masks);
    frame.stackBlocks.clear();
    for (const auto& local : frame.locals) Storage(*local).renew();
    return frame;
  }
  auto frame = std::make_unique<Frame>(routine);
  frame->registers.resetMasks(routine.masks);
  for (const auto& [reg, value] : routine.constants) frame->registers[reg] = broadcast(value);
  for (const LocalVariable& local : routine.locals) {
    const Address base = addLocal(*frame, local).base();
    frame->registers[local.address] = broadcast(bitsOf(base));
    frame->registers[local.address + 1] = broadcast(bitsOf(base) >> 32);
  }
  return *routine.frames.emplace_back(std::move(frame));
}

Allocation& Program::addLocal(Frame& frame, const LocalVariable& local) {
  const Address base =
      kLocalBegin + ((2 * locals_.size() + 1) << (kLocalSlotBits - 1)) + local.offset % 256;
  if (!isLocal(base)) throw Error("the kernel has more calls under way than the simulator holds");
  frame.locals.push_back(
      std::make_unique<Allocation>(MemoryKind::Local, base, local.size, local.label));
  return *locals_.emplace_back(frame.locals.back().get());
}

void Program::reclaim() {
  for (auto& [function, routine] : routines_) {
    routine.idleFrames.clear();
    for (const auto& frame : routine.frames) routine.idleFrames.push_back(frame.get());
  }
  for (SharedSlot& slot : shared_) {
    slot.idle.clear();
    for (const auto& allocation : slot.all) slot.idle.push_back(allocation.get());
  }
}

Allocation* Program::localAt(Address address) const {
  const std::uint64_t slot = static_cast<std::uint64_t>(address - kLocalBegin) >> kLocalSlotBits;
  return slot < locals_.size() ? locals_[slot] : nullptr;
}

std::unique_ptr<Allocation> Program::makeShared(std::size_t slot, const Kernel& kernel,
                                                std::uint64_t dynamicBytes) const {
  const ptx::Variable* variable = layout_.variableIn(*kernel.function, slot);
  if (variable == nullptr) return nullptr;
  const std::uint64_t size = variable->external ? dynamicBytes : variable->size;
  if (size > kTarget.sharedPerMultiprocessor)
    throw Error("the kernel uses more shared memory than a GPU has");
  if (!layout_.fits(*kernel.function, dynamicBytes)) {
    throw Error(
        "the simulator has no room for so many __shared__ variables beside so much dynamic shared "
        "memory");
  }
  Label label = labelOf(*variable);
  if (variable->external) label.type.extents = {0};
  auto allocation = std::make_unique<Allocation>(
      MemoryKind::Shared, kSharedBegin + layout_.offsetOf(*variable), size, std::move(label));
  if (variable == &SharedLayout::reserved()) allocation->fill(0, size, std::byte{0});
  return allocation;
}

Allocation* Program::acquireShared(std::size_t slot, const Kernel& kernel,
                                   std::uint64_t dynamicBytes) {
  const ptx::Variable* variable = layout_.variableIn(*kernel.function, slot);
  if (variable == nullptr) return nullptr;
  SharedSlot& pool = shared_[slot];
  const std::uint64_t size = variable->external ? dynamicBytes : variable->size;
  while (!pool.idle.empty()) {
    Allocation* allocation = pool.idle.back();
    pool.idle.pop_back();
    if (allocation->size() != size || allocation->label.name != variable->sourceName ||
        allocation->base() != kSharedBegin + layout_.offsetOf(*variable)) {
      continue;
    }
    Storage(*allocation).renew();
    if (variable == &SharedLayout::reserved()) allocation->fill(0, size, std::byte{0});
    return allocation;
  }
  return pool.all.emplace_back(makeShared(slot, kernel, dynamicBytes)).get();
}

void Program::releaseShared(std::size_t slot, Allocation& allocation) {
  shared_[slot].idle.push_back(&allocation);
}

}  // namespace gridstride::device
