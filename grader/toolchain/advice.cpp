#include <fmt/core.h>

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
    {"cudaLaunchCooperativeKernelMultiDevice", "cudaLaunchCooperativeKernel on each device"},
    {"cudaSetDoubleForDevice", "nothing: every device has doubles"},
    {"cudaSetDoubleForHost", "nothing: every device has doubles"},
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

constexpr std::string_view kTextureAdvice =
    "CUDA 12 removed texture references. Use a cudaTextureObject_t, or read a const __restrict__ "
    "pointer.";

// A part of a message, and what to say about it. The first match counts.
constexpr Replacement kAdvice[] = {
    {"cudaMemLocation",
     "Since CUDA 13 a device is given as cudaMemLocation where = {cudaMemLocationTypeDevice, "
     "device}, or {cudaMemLocationTypeHost, 0} for the CPU. Write cudaMemPrefetchAsync(pointer, "
     "bytes, where, 0, stream) or cudaMemAdvise(pointer, bytes, advice, where)."},
    {"\"cooperativeMultiDeviceLaunch\"",
     "CUDA 13 removed this field with the launch that it described. For one device, read "
     "cooperativeLaunch."},
    {"texture is not a template", kTextureAdvice},
    {"\"cudaBindTexture", kTextureAdvice},
    {"\"cudaUnbindTexture\"", kTextureAdvice},
    {"must have a void return type",
     "Thousands of threads run a kernel, and the caller does not wait for them. Where can each "
     "leave its result?"},
    {"calling a __host__ function",
     "Code on the GPU can call only functions that are marked __device__."},
    {"calling a __device__ function",
     "Only code on the GPU can call a __device__ function. A kernel is marked __global__."},
    {"a host function call cannot be configured", "Only a __global__ function can be launched."},
    {"function call must be configured", "A kernel is launched as name<<<blocks, threads>>>(...)."},
    {"must be a modifiable lvalue", "Is this line writing to something that is const?"},
    {"\"uint3\"", "threadIdx and blockIdx have three parts: .x, .y and .z."},
    {"const uint3", "threadIdx and blockIdx have three parts: .x, .y and .z."},
    {"expected a \";\"", "Look at the end of the statement before this one too."},
    {"invalid multibyte character", "The file is not in UTF-8. Save it as UTF-8 in your editor."},
    {"extended character",
     "This character only looks like the one that C++ wants; it often comes from pasting. Type it "
     "again."},
    {"Permission denied",
     "The compiler may read only your own source and the headers of the system, CUDA and the "
     "course."},
};

}  // namespace

std::string adviceFor(std::string_view message) {
  for (const auto& [old, current] : kRemovedCalls) {
    if (contains(message, fmt::format("\"{}\" is undefined", old))) {
      return fmt::format("CUDA 13 removed {}. In its place, write {}.", old, current);
    }
  }
  for (const auto& [old, current] : kRemovedFields) {
    if (contains(message, fmt::format("\"cudaDeviceProp\" has no member \"{}\"", old))) {
      return fmt::format(
          "CUDA 13 removed this field. Write: int value; cudaDeviceGetAttribute(&value, {}, "
          "device);",
          current);
    }
  }
  for (const std::string_view old :
       {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__any", "__all", "__ballot"}) {
    if (contains(message, fmt::format("\"{}\" is undefined", old))) {
      return fmt::format("Write {}_sync, with the mask of the lanes that take part first.", old);
    }
  }
  for (const auto& [part, advice] : kAdvice) {
    if (contains(message, part)) return std::string(advice);
  }
  return {};
}

}  // namespace gridstride::toolchain
