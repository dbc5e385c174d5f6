// What nvcc's generated code calls to register and launch kernels, and the calls about kernels.
#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cuda/libcudart/call.h"
#include "cuda/libcudart/clusters.h"

namespace gridstride::stand_in {
namespace {

constexpr std::size_t kMostParameters = 4096;

struct Entity {
  std::uint64_t module;
  std::string name;
  void** managedPointer = nullptr;
};

// How a kernel would like memory split between shared memory and the cache. Only occupancy shows
// it.
struct Preference {
  std::atomic<int> carveout = cudaSharedmemCarveoutDefault;
  std::atomic<cudaFuncCache> cache = cudaFuncCachePreferNone;

  int sharedPercent() const {
    if (carveout != cudaSharedmemCarveoutDefault) return carveout;
    return cache == cudaFuncCachePreferL1 ? 0 : cache == cudaFuncCachePreferEqual ? 50 : 100;
  }
};

// Filled in while the object loads, before the program has threads. Never destroyed.
struct Registry {
  std::uint64_t modules = 0;
  std::map<const void*, Entity> kernels, variables;
  std::map<const void*, Preference> preferences;  // one for each kernel
};

Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
}

std::uint64_t moduleOf(void** handle) { return reinterpret_cast<std::uintptr_t>(handle) - 1; }

struct Configuration {
  dim3 grid, block;
  std::size_t sharedBytes;
  cudaStream_t stream;
  // Taken at the <<<>>>, since the launch itself is made from a stub on the kernel's own line.
  Header where;
};

// The arguments of a launch may themselves launch kernels.
constexpr int kDeepestNesting = 16;
thread_local Configuration pushed[kDeepestNesting];
thread_local int pushedCount = 0;
thread_local std::optional<Header> poppedAt;

Result<FindKernel> findKernel(const char* name, const void* function,
                              std::span<Word> parameterSizes = {}) {
  const auto found = registry().kernels.find(function);
  const Entity entity = found != registry().kernels.end() ? found->second : Entity{};
  return ask(name, FindKernel{entity.module, word(function)},
             {.payload = entity.name, .replyPayload = std::as_writable_bytes(parameterSizes)});
}

bool startsEarly(const cudaLaunchAttribute& attribute) {
  return attribute.id == cudaLaunchAttributeProgrammaticStreamSerialization &&
         attribute.val.programmaticStreamSerializationAllowed != 0;
}

cudaError_t launch(const char* name, const void* function, dim3 grid, dim3 block, void** arguments,
                   std::size_t sharedBytes, cudaStream_t stream, bool cooperative = false,
                   std::span<const cudaLaunchAttribute> attributes = {}) {
  if (poppedAt) name = "launch";
  const Header where = std::exchange(poppedAt, {}).value_or(Header{});
  std::vector<Word> sizes(kMostParameters);
  const auto found = findKernel(name, function, sizes);
  if (found != cudaSuccess) return found;
  sizes.resize(std::min(found.payloadBytes / sizeof(Word), sizes.size()));
  std::string bytes;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (arguments == nullptr) return refuse(name);
    bytes.append(static_cast<const char*>(arguments[i]), sizes[i]);
  }
  return ask(name,
             Launch{.kernel = found.kernel,
                    .grid = {grid.x, grid.y, grid.z},
                    .block = {block.x, block.y, block.z},
                    .sharedBytes = sharedBytes,
                    .stream = word(stream),
                    .cooperative = cooperative,
                    .cudaMajor = CUDART_VERSION / 1000,
                    .clustering = clusteringOf(function, attributes),
                    .startsEarly = std::ranges::any_of(attributes, startsEarly)},
             {.payload = bytes, .file = where.file, .line = where.line});
}

}  // namespace

void lacks(std::string_view name) {
  ask(name, Lacks{});
  std::abort();
}

Result<FindSymbol> findSymbol(std::string_view name, const void* symbol) {
  Entity entity{};
  for (const auto& [address, variable] : registry().variables) {
    const bool managed = variable.managedPointer != nullptr;
    if (symbol == (managed ? *variable.managedPointer : address)) entity = variable;
  }
  return ask(name, FindSymbol{entity.module, word(symbol)}, {.payload = entity.name});
}

}  // namespace gridstride::stand_in

using namespace gridstride::stand_in;
using gridstride::kTarget;

extern "C" {

// Called by the definitions that cuda/cuda_library.cpp generates for all other calls.
void gridstrideLacks(const char* name) { lacks(name); }
// And by those that it generates for the per-thread default stream.
void gridstrideUsePerThreadStream(bool on) { perThreadStream = on; }

void** __cudaRegisterFatBinary(void*) { return reinterpret_cast<void**>(++registry().modules); }
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}

void __cudaRegisterFunction(void** module, const char* function, char*, const char* name, int,
                            uint3*, uint3*, dim3*, dim3*, int*) {
  registry().kernels.try_emplace(function, Entity{moduleOf(module), name});
  registry().preferences.try_emplace(function);
}

void __cudaRegisterVar(void** module, char* variable, char*, const char* name, int, size_t, int,
                       int) {
  registry().variables.try_emplace(variable, Entity{moduleOf(module), name});
}

void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* name, int,
                              size_t size, int, int) {
  const auto placed = ask("__managed__", PlaceManaged{moduleOf(module), size}, {.payload = name});
  *pointer = reinterpret_cast<void*>(placed.value);
  registry().variables.try_emplace(pointer, Entity{moduleOf(module), name, pointer});
}

char __cudaInitModule(void**) {
  ask("__managed__", LoadManaged{});
  return 1;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     CUstream_st* stream) {
  Configuration& configuration = pushed[pushedCount++ % kDeepestNesting];
  configuration = {grid, block, sharedBytes, stream, {}};
  gridstrideLocate(&configuration.where);
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, void* stream) {
  if (pushedCount == 0) return report("launch", cudaErrorMissingConfiguration);
  const Configuration& configuration = pushed[--pushedCount % kDeepestNesting];
  *grid = configuration.grid;
  *block = configuration.block;
  *sharedBytes = configuration.sharedBytes;
  *static_cast<cudaStream_t*>(stream) = configuration.stream;
  poppedAt = configuration.where;
  return cudaSuccess;
}

// A kernel's handle is its host function.
cudaError_t __cudaGetKernel(void** kernel, const void* function) {
  *kernel = const_cast<void*>(function);
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t sharedBytes, cudaStream_t stream) {
  return launch("launch", kernel, grid, block, arguments, sharedBytes, stream);
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  return launch(__func__, function, grid, block, arguments, sharedBytes, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, size_t sharedBytes, cudaStream_t stream) {
  return launch(__func__, function, grid, block, arguments, sharedBytes, stream, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  bool cooperative = false;
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttribute& attribute = config->attrs[i];
    if (attribute.id == cudaLaunchAttributeCooperative)
      cooperative = attribute.val.cooperative != 0;
  }
  return launch(__func__, function, config->gridDim, config->blockDim, arguments,
                config->dynamicSmemBytes, config->stream, cooperative,
                {config->attrs, config->numAttrs});
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* result, const void* function) {
  const auto facts = findKernel(__func__, function);
  if (facts != cudaSuccess) return facts;
  const auto needs = ask(__func__, KernelNeeds{facts.kernel});
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = needs.sharedBytes;
  attributes.constSizeBytes = needs.constantBytes;
  attributes.localSizeBytes = needs.localBytes;
  attributes.maxThreadsPerBlock =
      std::min(facts.maxThreads, kTarget.threadsWithRegisters(needs.registers));
  attributes.ptxVersion = facts.architecture;
  attributes.maxDynamicSharedSizeBytes = facts.dynamicSharedLimit;
  attributes.binaryVersion = kTarget.architecture;
  attributes.numRegs = needs.registers;
  attributes.preferredShmemCarveout = registry().preferences.at(function).carveout;
  describeClusters(function, facts, attributes);
  return give(__func__, result, attributes);
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  const auto facts = findKernel(__func__, function);
  if (facts != cudaSuccess) return facts;
  if (attribute < cudaFuncAttributeMaxDynamicSharedMemorySize ||
      attribute >= cudaFuncAttributeMax) {
    return refuse(__func__);
  }
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    if (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared) {
      return report(__func__, cudaErrorInvalidValue);
    }
    registry().preferences.at(function).carveout = value;
  }
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) {
    return report(__func__, setClusterAttribute(function, facts, attribute, value));
  }
  if (value < 0 || facts.staticSharedBytes + value > kTarget.sharedPerBlockOptIn) {
    return report(__func__, cudaErrorInvalidValue);
  }
  return ask(__func__, SetSharedLimit{facts.kernel, word(value)});
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache cache) {
  if (word(cache) > cudaFuncCachePreferEqual) return refuse(__func__);
  const auto found = registry().preferences.find(function);
  if (found != registry().preferences.end()) found->second.cache = cache;
  return report(__func__);
}

cudaError_t cudaFuncSetSharedMemConfig(const void*, cudaSharedMemConfig) {
  return report(__func__);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t sharedBytes,
                                                                   unsigned) {
  const char* name = "cudaOccupancyMaxActiveBlocksPerMultiprocessor";
  const auto facts = findKernel(name, function);
  if (facts != cudaSuccess) return facts;
  if (threads <= 0) return report(name, cudaErrorInvalidValue);
  const bool fits =
      word(threads) <= kTarget.threadsPerBlock && sharedBytes <= facts.dynamicSharedLimit;
  if (!fits) return give(name, blocks, 0);
  const auto needs = ask(name, KernelNeeds{facts.kernel});
  return give(name, blocks,
              kTarget.residentBlocks(threads, needs.sharedBytes + sharedBytes, needs.registers,
                                     registry().preferences.at(function).sharedPercent()));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads,
                                                                sharedBytes, 0);
}

}  // extern "C"
