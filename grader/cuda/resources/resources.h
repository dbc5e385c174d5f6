#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "cuda/resources/call_stack.h"
#include "device/workload.h"

namespace gridstride::cuda {

// A kernel of the build that the simulator runs.
struct KernelCode {
  const ptx::Module& module;
  const ptx::Function& function;
  std::size_t source =
      0;  // which of the program's, since each can have a static kernel of one name
};

// What only ptxas knows of a program's kernels. The optimised build is made when a question first
// needs it, and most programs ask none.
class Resources {
 public:
  using Assemble = std::function<std::vector<toolchain::Assembly>()>;

  explicit Resources(Assemble assemble) : assemble_(std::move(assemble)) {}

  // These two throw Error if the optimised build lacks the kernel.
  const toolchain::KernelResources& of(const KernelCode& kernel);
  std::uint64_t constantBytes(const KernelCode& kernel);

  // For the time model. It does not assemble a kernel that runs unoptimised.
  device::Assembled assembled(const KernelCode& kernel);

  // Its registers if they could be why this launch is refused, and else 0.
  std::uint32_t limitingRegisters(const KernelCode& kernel, const device::LaunchShape& shape,
                                  bool cooperative);

  // Its frame if that could be more than `limit`, and else 0.
  std::uint32_t frameBeyond(const KernelCode& kernel, std::uint64_t limit);

  // Null if the kernel cannot recurse: the driver then makes its stack as large as it needs.
  CallStack* stackOf(const KernelCode& kernel);

 private:
  // Of the kernel and all that it can call, in the build that runs.
  struct Survey {
    std::uint64_t instructions = 0, localBytes = 0;
    bool mayRecurse = false;
    std::unique_ptr<CallStack> stack;

    bool plainlySmall() const;
  };

  Survey& survey(const KernelCode& kernel);
  const toolchain::Assembly* assemblyWith(const KernelCode& kernel);
  const toolchain::Assembly& requireAssembly(const KernelCode& kernel);

  Assemble assemble_;
  std::optional<std::vector<toolchain::Assembly>> assemblies_;
  std::map<const toolchain::Assembly*, ptx::Module> parsed_;
  std::map<const ptx::Function*, Survey> surveys_;
};

}  // namespace gridstride::cuda
