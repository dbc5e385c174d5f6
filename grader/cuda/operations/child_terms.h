#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "cuda/resources/resources.h"
#include "device/children/terms.h"

namespace gridstride::cuda {

// What a kernel's own launches depend on. All of it must outlive the launch.
struct ChildSetting {
  const ptx::Module& module;
  std::size_t source = 0;
  Resources* resources = nullptr;  // without it, registers and the stack limit nothing
  std::function<std::uint64_t()> stackLimit;
  // Where the kernel has been given its own.
  std::function<std::optional<std::uint64_t>(const device::Kernel&)> dynamicSharedLimit;
};

// Holds children to the rules that the host's launches are held to.
device::ChildTerms childTermsFor(const ChildSetting& setting);

}  // namespace gridstride::cuda
