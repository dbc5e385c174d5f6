#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace gridstride::toolchain {

// What ptxas gave a kernel.
struct KernelResources {
  std::uint32_t registers = 0;
  std::uint32_t localBytes = 0;  // of stack, but for what recursion takes
  std::uint32_t spillBytes = 0;  // stored
  std::uint32_t sharedBytes = 0;
  std::map<std::string, std::uint32_t> frames;  // of the functions that it really calls
  std::uint32_t spillLoadBytes = 0;
};

// One source as a card would run it: optimised, and assembled for the target.
struct Assembly {
  std::string ptx;
  std::map<std::string, KernelResources> kernels;  // by symbol
  std::uint64_t constantBytes = 0;
};

// From the output of ptxas -v.
std::map<std::string, KernelResources> readResources(std::string_view output);

// From that of ptxas -v -c for each file, and then of nvlink -v.
std::map<std::string, KernelResources> readLinkedResources(std::string_view assembled,
                                                           std::string_view linked);

}  // namespace gridstride::toolchain
