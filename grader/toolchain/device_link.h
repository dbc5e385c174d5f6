#pragma once

#include <span>
#include <string>
#include <string_view>

// Relocatable device code: nvcc's -rdc, with which one file's device code may use another's.
namespace gridstride::toolchain {

bool isRelocatable(std::span<const std::string> nvccFlags);

// Whether the PTX calls NVIDIA's device runtime, as a launch from a kernel does.
bool callsDeviceRuntime(std::string_view ptx);

// C++ that does for the stand-in what `nvcc -dlink` does for NVIDIA's runtime: it registers the
// files with these ids as one module.
std::string registrationOf(std::span<const std::string> moduleIds);

}  // namespace gridstride::toolchain
