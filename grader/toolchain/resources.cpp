#include "toolchain/resources.h"

#include <algorithm>

#include "base/target.h"
#include "base/text.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

// 12, for " bytes smem" in "Used 8 registers, 12 bytes smem". 0 if the line does not have it.
std::uint32_t numberBefore(std::string_view line, std::string_view unit) {
  if (!contains(line, unit)) return 0;
  const std::string_view start = before(line, unit);
  return leadingNumber(start.substr(start.rfind(' ') + 1));
}

// For a function with a 16-byte aligned array, ptxas counts 8 bytes of padding that a recursive
// call does not take. The report does not give the alignment, so this errs on the low side.
std::uint32_t takenByEachCall(std::uint32_t frame, std::uint32_t spills) {
  return frame % 16 == 8 && frame >= spills + 12 ? frame - 8 : frame;
}

}  // namespace

std::map<std::string, KernelResources> readResources(std::string_view output) {
  std::map<std::string, KernelResources> kernels;
  std::string entry, function;
  for (const std::string_view line : splitLines(output)) {
    if (contains(line, "Compiling entry function '")) entry = before(after(line, "'"), "'");
    if (entry.empty()) continue;
    KernelResources& kernel = kernels[entry];
    if (contains(line, "Function properties for ")) {
      function = trim(after(line, "Function properties for "));
    } else if (contains(line, " bytes stack frame")) {
      const std::uint32_t frame = numberBefore(line, " bytes stack frame");
      const std::uint32_t spills = numberBefore(line, " bytes spill stores");
      if (function == entry) {
        kernel.localBytes = frame;
        kernel.spillBytes = spills;
        kernel.spillLoadBytes = numberBefore(line, " bytes spill loads");
      } else {
        kernel.frames[function] = takenByEachCall(frame, spills);
      }
    } else if (contains(line, ": Used ")) {
      kernel.registers = numberBefore(line, " register");
      kernel.sharedBytes = numberBefore(line, " bytes smem");
      kernel.localBytes = std::max(kernel.localBytes, numberBefore(line, " bytes cumulative"));
    }
  }
  return kernels;
}

std::map<std::string, KernelResources> readLinkedResources(std::string_view assembled,
                                                           std::string_view linked) {
  // Each function is assembled by itself, so any kernel may call it with that frame.
  std::string functions = "Compiling entry function 'any'\n";
  for (const std::string_view line : splitLines(assembled)) {
    if (!contains(line, "Compiling entry")) functions.append(line).push_back('\n');
  }
  const auto frames = readResources(functions).at("any").frames;
  std::map<std::string, KernelResources> kernels = readResources(assembled);
  auto kernel = kernels.end();
  for (const std::string_view line : splitLines(linked)) {
    if (contains(line, "Function properties for '")) {
      kernel = kernels.find(std::string(before(after(line, "'"), "'")));
    } else if (contains(line, ": used ") && kernel != kernels.end()) {
      KernelResources& given = kernel->second;
      given.registers = numberBefore(line, " register");
      given.sharedBytes = numberBefore(line, " bytes smem");
      // It counts what the card reserves for each block, if the kernel has any of its own.
      given.sharedBytes -= std::min(given.sharedBytes, kTarget.sharedReservedPerBlock);
      given.localBytes = std::max(given.localBytes, numberBefore(line, " stack"));
      given.frames = frames;
    }
  }
  return kernels;
}

}  // namespace gridstride::toolchain
