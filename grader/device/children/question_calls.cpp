// What a kernel may ask about errors, the device and other kernels.
#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/target.h"
#include "device/children/runtime_call.h"
#include "device/engine/steps/families.h"

namespace gridstride::device {
namespace {

struct ErrorWords {
  int error;
  std::string_view name, text;
};

constexpr ErrorWords kErrorWords[] = {
    {0, "cudaSuccess", "no error"},
    {1, "cudaErrorInvalidValue", "invalid argument"},
    {2, "cudaErrorMemoryAllocation", "out of memory"},
    {9, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
    {12, "cudaErrorInvalidPitchValue", "invalid pitch argument"},
    {21, "cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy"},
    {69, "cudaErrorLaunchPendingCountExceeded",
     "launch failed because launch would exceed cudaLimitDevRuntimePendingLaunchCount"},
    {98, "cudaErrorInvalidDeviceFunction", "invalid device function"},
    {215, "cudaErrorUnsupportedLimit", "limit is not supported on this architecture"},
};

// By their values in cudaDeviceAttr.
const std::map<std::uint64_t, std::uint64_t> kDeviceAttributes = {
    {1, kTarget.threadsPerBlock},
    {2, kTarget.threadsPerBlock},
    {3, kTarget.threadsPerBlock},
    {4, kTarget.blockDepth},
    {5, kTarget.gridWidth},
    {6, kTarget.gridHeight},
    {7, kTarget.gridHeight},
    {8, kTarget.sharedPerBlock},
    {9, kTarget.constantBytes},
    {10, kTarget.warpSize},
    {12, kTarget.registersPerMultiprocessor},
    {16, kTarget.multiprocessors},
    {39, kTarget.threadsPerMultiprocessor},
    {75, kTarget.architecture / 10},
    {76, kTarget.architecture % 10},
    {81, kTarget.sharedPerMultiprocessor},
    {82, kTarget.registersPerMultiprocessor},
    {97, kTarget.sharedPerBlockOptIn},
    {106, kTarget.blocksPerMultiprocessor},
};

// In cudaLimit.
constexpr std::uint64_t kStackLimit = 0, kHeapLimit = 2, kSyncDepthLimit = 3, kPendingLimit = 4;

[[noreturn]] void lackAnswer(const Caller& caller, const char* what, std::uint64_t number) {
  throwLimit(caller.cursor, std::string(what) + ' ' + std::to_string(number) + " in a kernel");
}

std::uint64_t takeLastError(const Caller& caller) {
  return static_cast<std::uint64_t>(std::exchange(lastErrorOf(caller), RuntimeError::None));
}

std::uint64_t peekAtLastError(const Caller& caller) {
  return static_cast<std::uint64_t>(lastErrorOf(caller));
}

template <std::string_view ErrorWords::*kWhich>
std::uint64_t wordsForError(const Caller& caller) {
  const auto* words =
      std::ranges::find(kErrorWords, static_cast<int>(caller.argument(0)), &ErrorWords::error);
  if (words == std::end(kErrorWords)) lackAnswer(caller, "the words for error", caller.argument(0));
  const std::string_view text = words->*kWhich;
  Address& address = treeOf(caller).texts[text];
  if (bitsOf(address) != 0) return bitsOf(address);
  Allocation* memory =
      caller.cursor.execution.program.memory().allocate(MemoryKind::Constant, text.size() + 1, {});
  if (memory == nullptr) throw Error("the simulated device has no room for an error's words");
  memory->fill(0, memory->size(), std::byte{0});
  memory->write(0, std::as_bytes(std::span(text)));
  return bitsOf(address = memory->base());
}

// Through the first argument.
RuntimeError answerWith(const Caller& caller, std::uint64_t value, unsigned bytes = 4) {
  caller.write(Address{caller.argument(0)}, value, bytes);
  return RuntimeError::None;
}

template <std::uint64_t kValue>
RuntimeError alwaysAnswer(const Caller& caller) {
  return answerWith(caller, kValue);
}

RuntimeError tellAttribute(const Caller& caller) {
  const auto found = kDeviceAttributes.find(caller.argument(1));
  if (found == kDeviceAttributes.end())
    lackAnswer(caller, "the device's attribute", caller.argument(1));
  return answerWith(caller, found->second);
}

RuntimeError tellLimit(const Caller& caller) {
  const Launch& launch = caller.cursor.execution.launch;
  switch (caller.argument(1)) {
    case kStackLimit: return answerWith(caller, launch.stackBytes, 8);
    case kHeapLimit: return answerWith(caller, launch.heapBytes, 8);
    case kPendingLimit: return answerWith(caller, treeOf(caller).terms().pendingLaunches, 8);
    case kSyncDepthLimit: answerWith(caller, UINT64_MAX, 8); return RuntimeError::UnsupportedLimit;
    default: lackAnswer(caller, "the limit", caller.argument(1));
  }
}

// The members of cudaFuncAttributes, in order, as far as the card fills them in.
RuntimeError tellOfKernel(const Caller& caller) {
  const Kernel* kernel = kernelAt(caller, caller.argument(1));
  if (kernel == nullptr) return RuntimeError::InvalidDeviceFunction;
  const ChildTerms::Needs needs = treeOf(caller).terms().needsOf(*kernel);
  const std::uint64_t bound = kernel->function->maxThreads;
  const std::uint64_t threads = std::min<std::uint64_t>(
      bound != 0 ? bound : kTarget.threadsPerBlock, kTarget.threadsWithRegisters(needs.registers));
  const std::pair<std::uint64_t, unsigned> members[] = {
      {needs.sharedBytes, 8}, {needs.constantBytes, 8}, {needs.localBytes, 8},    {threads, 4},
      {needs.registers, 4},   {needs.architecture, 4},  {kTarget.architecture, 4}};
  Address at{caller.argument(0)};
  for (const auto& [value, bytes] : members)
    caller.write(std::exchange(at, at + bytes), value, bytes);
  return RuntimeError::None;
}

RuntimeError tellOccupancy(const Caller& caller) {
  const Kernel* kernel = kernelAt(caller, caller.argument(1));
  if (kernel == nullptr) return RuntimeError::InvalidDeviceFunction;
  const std::uint64_t threads = caller.argument(2);
  if (threads == 0 || threads > kTarget.threadsPerBlock) return RuntimeError::InvalidValue;
  const ChildTerms::Needs needs = treeOf(caller).terms().needsOf(*kernel);
  return answerWith(caller, kTarget.residentBlocks(threads, needs.sharedBytes + caller.argument(3),
                                                   needs.registers));
}

constexpr SystemFunction kQuestionFunctions[] = {
    {"__cudaCDP2GetLastError", 0, takeLastError},
    {"__cudaCDP2PeekAtLastError", 0, peekAtLastError},
    {"__cudaCDP2GetErrorName", 1, wordsForError<&ErrorWords::name>},
    {"__cudaCDP2GetErrorString", 1, wordsForError<&ErrorWords::text>},
    {"__cudaCDP2GetDevice", 1, keepingError<alwaysAnswer<0>>},
    {"__cudaCDP2GetDeviceCount", 1, keepingError<alwaysAnswer<1>>},
    {"__cudaCDP2DeviceGetAttribute", 3, keepingError<tellAttribute>},
    {"__cudaCDP2DeviceGetLimit", 2, keepingError<tellLimit>},
    {"__cudaCDP2FuncGetAttributes", 2, keepingError<tellOfKernel>},
    {"__cudaCDP2OccupancyMaxActiveBlocksPerMultiprocessor", 4, keepingError<tellOccupancy>},
    {"__cudaCDP2OccupancyMaxActiveBlocksPerMultiprocessorWithFlags", 5,
     keepingError<tellOccupancy>},
};
const SystemFunctions kQuestionCalls{kQuestionFunctions};

}  // namespace
}  // namespace gridstride::device
