#include "cuda/operations/child_terms.h"

#include "base/error.h"
#include "base/names.h"
#include "cuda/operations/launch_refusal.h"

namespace gridstride::cuda {
namespace {

KernelCode codeOfChild(const ChildSetting& setting, const device::Kernel& kernel) {
  return {setting.module, *kernel.function, setting.source};
}

std::optional<Finding> refusalOfChild(const ChildSetting& setting, const device::Kernel& kernel,
                                      const device::LaunchShape& shape) {
  LaunchTerms terms;
  if (setting.dynamicSharedLimit) terms.dynamicSharedLimit = setting.dynamicSharedLimit(kernel);
  if (setting.resources != nullptr) {
    terms.registers =
        setting.resources->limitingRegisters(codeOfChild(setting, kernel), shape, false);
  }
  auto refusal = refusalOf(functionName(kernel.function->name), kernel, shape, terms);
  if (!refusal) return {};
  refusal->finding.details.back() = msg("child.parent-goes-on");
  return refusal->finding;
}

device::ChildTerms::Needs needsOfChild(const ChildSetting& setting, const device::Kernel& kernel) {
  if (setting.resources == nullptr)
    throw Error("a kernel's registers are not known in this session");
  const KernelCode code = codeOfChild(setting, kernel);
  const toolchain::KernelResources& given = setting.resources->of(code);
  return {.registers = given.registers,
          .localBytes = given.localBytes,
          .sharedBytes = given.sharedBytes,
          .constantBytes = setting.resources->constantBytes(code),
          .architecture = static_cast<std::uint64_t>(setting.module.architecture)};
}

device::LaunchResult runChild(const ChildSetting& setting, const device::Kernel& kernel,
                              device::Launch& launch, const device::ChildTerms::Run& run) {
  CallStack* stack = setting.resources != nullptr
                         ? setting.resources->stackOf(codeOfChild(setting, kernel))
                         : nullptr;
  if (stack != nullptr) stack->begin(setting.stackLimit());
  launch.stack = stack;
  device::LaunchResult result = run();
  if (stack != nullptr) stack->explain(result);
  return result;
}

}  // namespace

device::ChildTerms childTermsFor(const ChildSetting& setting) {
  return {.refusalOf = std::bind_front(refusalOfChild, setting),
          .needsOf = std::bind_front(needsOfChild, setting),
          .aroundRun = std::bind_front(runChild, setting)};
}

}  // namespace gridstride::cuda
