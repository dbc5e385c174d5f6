#include <algorithm>
#include <iterator>

#include "toolchain/diagnostics.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

struct Replacement {
  std::string_view old;
  std::string_view current;
};

constexpr Replacement kRemovedCalls[] = {
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"cudaMemAdvise_v2", "cudaMemAdvise"},
    {"cudaMemPrefetchAsync_v2", "cudaMemPrefetchAsync"},
    {"cudaEventElapsedTime_v2", "cudaEventElapsedTime"},
};

// Fields of cudaDeviceProp, and the attribute that gives the same.
constexpr Replacement kRemovedFields[] = {
    {"clockRate", "cudaDevAttrClockRate"},
    {"memoryClockRate", "cudaDevAttrMemoryClockRate"},
    {"computeMode", "cudaDevAttrComputeMode"},
    {"deviceOverlap", "cudaDevAttrGpuOverlap"},
    {"kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"},
    {"maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"},
    {"singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"},
};

constexpr std::string_view kWithoutMask[] = {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor",
                                             "__any",  "__all",     "__ballot"};

struct Advice {
  std::string_view part;  // of the compiler's message
  MessageId id;
};

// The first match counts.
constexpr Advice kAdvice[] = {
    {"cudaLaunchCooperativeKernelMultiDevice\" is undefined", "compile.advice.multi-device"},
    {"\"cooperativeMultiDeviceLaunch\"", "compile.advice.multi-device-field"},
    {"cudaMemLocation", "compile.advice.location"},
    {"texture is not a template", "compile.advice.texture"},
    {"\"cudaBindTexture", "compile.advice.texture"},
    {"\"cudaUnbindTexture\"", "compile.advice.texture"},
    {"must have a void return type", "compile.advice.kernel-result"},
    {"function(\"cudaDeviceSynchronize\") from a", "compile.advice.device-sync"},
    {"\"cudaDeviceSynchronize\" is undefined in device code", "compile.advice.device-sync"},
    {"function(\"cudaStreamSynchronize\") from a", "compile.advice.device-sync"},
    {"function(\"cudaEventSynchronize\") from a", "compile.advice.device-sync"},
    {"requires separate compilation mode", "compile.advice.rdc"},
    {"not supported on .target", "compile.advice.architecture"},
    {"requires .target", "compile.advice.architecture"},
    {"calling a __host__ function", "compile.advice.host-function"},
    {"calling a __device__ function", "compile.advice.device-function"},
    {"a host function call cannot be configured", "compile.advice.not-a-kernel"},
    {"function call must be configured", "compile.advice.launch"},
    {"must be a modifiable lvalue", "compile.advice.const"},
    {"\"uint3\"", "compile.advice.index-parts"},
    {"const uint3", "compile.advice.index-parts"},
    {"declaration is incompatible with previous", "compile.advice.redeclared"},
    {"expected a \";\"", "compile.advice.semicolon"},
    {"invalid multibyte character", "compile.advice.encoding"},
    {"extended character", "compile.advice.look-alike"},
    {"Permission denied", "compile.advice.unreadable"},
    {"No such file", "compile.advice.no-header"},
};

struct WarningAdvice {
  int number;
  MessageId id;
};

constexpr WarningAdvice kWarningAdvice[] = {
    {39, "warning.advice.zero-divisor"},
    {61, "warning.advice.overflow"},
    {63, "warning.advice.shift"},
    {68, "warning.advice.sign"},
    {69, "warning.advice.truncation"},
    {174, "warning.advice.no-effect"},
    {177, "warning.advice.unused"},
    {181, "warning.advice.format-type"},
    {186, "warning.advice.unsigned"},
    {187, "warning.advice.assignment"},
    {224, "warning.advice.format-count"},
    {225, "warning.advice.format-count"},
    {550, "warning.advice.unused"},
    {940, "warning.advice.no-return"},
    {1056, "warning.advice.dangling"},
    {2464, "warning.advice.literal"},
    {20011, "compile.advice.host-function"},
    {20014, "compile.advice.host-function"},
};

}  // namespace

Message adviceForWarning(int number) {
  const auto* found = std::ranges::find(kWarningAdvice, number, &WarningAdvice::number);
  return found != std::end(kWarningAdvice) ? msg(found->id) : Message();
}

Message adviceFor(std::string_view message) {
  const std::string_view undefined = before(after(message, "\""), "\" is undefined");
  const std::string_view field =
      before(after(message, "\"cudaDeviceProp\" has no member \""), "\"");
  for (const auto& [old, current] : kRemovedCalls) {
    if (undefined == old) return msg("compile.advice.removed", {{"old", old}, {"new", current}});
  }
  for (const auto& [old, current] : kRemovedFields) {
    if (field == old) return msg("compile.advice.removed-field", {{"attribute", current}});
  }
  if (undefined.starts_with("cudaSetDoubleFor")) {
    return msg("compile.advice.doubles", {{"old", undefined}});
  }
  if (std::ranges::count(kWithoutMask, undefined) != 0) {
    return msg("compile.advice.mask", {{"old", undefined}});
  }
  for (const auto& [part, id] : kAdvice) {
    if (contains(message, part)) return msg(id);
  }
  return {};
}

}  // namespace gridstride::toolchain
