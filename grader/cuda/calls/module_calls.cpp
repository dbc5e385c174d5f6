#include <algorithm>

#include "base/names.h"
#include "cuda/calls/request.h"
#include "cuda/operations/launch_refusal.h"

namespace gridstride::cuda {
namespace {

template <class Entity>
const Entity* named(const std::vector<Entity>& entities, const std::string& name) {
  const auto found = std::ranges::find(entities, name, &Entity::name);
  return found != entities.end() ? &*found : nullptr;
}

// The module that has the name. Files can each have a static one of that name, so the module that
// the worker names, by the order of registration, is tried first.
template <class Entity, class T>
std::optional<std::size_t> moduleWith(const State& state, std::vector<Entity> ptx::Module::*list,
                                      const Request<T>& request) {
  const auto& modules = state.options.modules;
  for (std::size_t tried = 0; tried < modules.size(); ++tried) {
    const std::size_t index = (request.module % modules.size() + tried) % modules.size();
    if (named(*modules[index].*list, request.payload) != nullptr) return index;
  }
  return {};
}

// Whether the program's own allocations have taken the room that the module's variables need.
bool isCrowdedOut(const ptx::Module& module, const device::Memory& memory) {
  std::uint64_t needed = 0;
  for (const ptx::Variable& variable : module.variables) needed += variable.size;
  return needed <= memory.capacity() && needed > memory.capacity() - memory.used();
}

// Loads it on first use, as CUDA does. Null if there is no room for it.
device::Program* programOf(State& state, std::size_t index) {
  LoadedModule& loaded = state.modules[index];
  const auto& module = state.options.modules[index];
  if (loaded.program == nullptr && !isCrowdedOut(*module, state.device.memory())) {
    loaded.program = &state.device.load(module, state.options.namer, loaded.managedVariables);
  }
  return loaded.program;
}

bool hasSystemAtomics(const ptx::Module& module) {
  return std::ranges::any_of(module.functions, [](const ptx::Function& function) {
    return std::ranges::any_of(function.body, [](const ptx::Instruction& instruction) {
      return (instruction.opcode == "atom" || instruction.opcode == "red") &&
             instruction.has("sys");
    });
  });
}

Status refuseSymbol(State& state, const Request<protocol::FindSymbol>& request) {
  const bool allocated = state.allocationAt(request.hostAddress) != nullptr;
  state.report(
      {.code = Code::BadCopy,
       .message = msg("copy.no-symbol", {{"call", request.call.name}}),
       .where = request.call.where,
       .details = {msg("copy.call-fails", {{"error", "cudaErrorInvalidSymbol"}})},
       .advice = allocated ? msg("copy.advice.pointer-for-symbol") : msg("copy.advice.no-symbol")});
  return Status::InvalidSymbol;
}

Status placeManagedVariable(State& state, Request<protocol::PlaceManaged>& request) {
  const std::string& name = request.payload;
  const auto index = moduleWith(state, &ptx::Module::variables, request);
  std::uint64_t size = request.bytes;
  device::Label label;
  if (index) {
    const ptx::Variable* variable = named(state.options.modules[*index]->variables, name);
    if (variable == nullptr || !variable->managed || state.modules[*index].program != nullptr) {
      throw ProtocolViolation{};
    }
    size = variable->size;
    label = {variable->sourceName, variable->debugType};
  }
  const AllocationRecord* record = state.addShared(protocol::Memory::Managed, size, label);
  if (record == nullptr) return Status::MemoryAllocation;
  if (index) state.modules[*index].managedVariables[name] = record->allocation;
  request.reply.value = bitsOf(record->allocation->base());
  return Status::Success;
}

Status loadManagedVariables(State& state, Request<protocol::LoadManaged>& /*request*/) {
  for (std::size_t index = 0; index < state.modules.size(); ++index) {
    if (!state.modules[index].managedVariables.empty()) programOf(state, index);
  }
  return Status::Success;
}

Status findSymbol(State& state, Request<protocol::FindSymbol>& request) {
  const std::string& name = request.payload;
  const auto index = moduleWith(state, &ptx::Module::variables, request);
  if (!index) return refuseSymbol(state, request);
  const device::Program* program = programOf(state, *index);
  if (program == nullptr) return Status::MemoryAllocation;
  const device::Allocation* variable = device::Device::variable(*program, name);
  if (variable == nullptr) return refuseSymbol(state, request);
  request.reply = {.address = bitsOf(variable->base()), .bytes = variable->size()};
  return Status::Success;
}

Status findKernel(State& state, Request<protocol::FindKernel>& request) {
  const std::string& name = request.payload;
  const auto index = moduleWith(state, &ptx::Module::functions, request);
  if (!index) return Status::InvalidResourceHandle;
  const device::Program* program = programOf(state, *index);
  if (program == nullptr) return Status::MemoryAllocation;
  const std::vector<device::Kernel>& kernels = device::Device::kernels(*program);
  const auto code = std::ranges::find_if(
      kernels, [&](const device::Kernel& kernel) { return kernel.function->name == name; });
  if (code == kernels.end()) return Status::InvalidResourceHandle;

  const ptx::Module& module = *state.options.modules[*index];
  auto loaded = std::ranges::find(state.kernels, &*code, &LoadedKernel::code);
  if (loaded == state.kernels.end()) {
    state.kernels.push_back(
        {&*code, functionName(name), defaultSharedLimit(*code), hasSystemAtomics(module), *index});
    loaded = std::prev(state.kernels.end());
  }
  loaded->hostFunction = request.hostFunction;
  const std::uint64_t threads = code->function->maxThreads;
  const auto [x, y, z] = code->function->cluster;
  request.reply = {.kernel = static_cast<std::uint64_t>(loaded - state.kernels.begin()),
                   .staticSharedBytes = code->staticSharedBytes,
                   .maxThreads = threads != 0 ? threads : kTarget.threadsPerBlock,
                   .architecture = static_cast<std::uint64_t>(module.architecture),
                   .dynamicSharedLimit = loaded->dynamicSharedLimit,
                   .cluster = {x, y, z},
                   .needsCluster = code->function->explicitCluster};
  for (const ptx::Variable& parameter : code->function->parameters) {
    request.replyPayload += asText(std::as_bytes(std::span(&parameter.size, 1)));
  }
  return Status::Success;
}

Status setSharedLimit(State& state, Request<protocol::SetSharedLimit>& request) {
  state.kernelOf(request.kernel).dynamicSharedLimit = request.bytes;
  return Status::Success;
}

const Handlers kModuleCalls{placeManagedVariable,
                            loadManagedVariables,
                            findSymbol,
                            findKernel,
                            {setSharedLimit, CallKind::Other}};

}  // namespace
}  // namespace gridstride::cuda
