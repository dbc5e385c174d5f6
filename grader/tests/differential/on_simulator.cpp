#include <cstring>

#include "base/error.h"
#include "device/device.h"
#include "device/ptx/parser.h"
#include "tests/differential/machines.h"

namespace gridstride::differential {

Words runOnSimulator(const Form& form, const Words& operands) {
  const unsigned threads = threadCount(form);
  Words results(form.outputs.size() * threads);
  device::Device device;
  const auto allocate = [&](const char* name, std::uint64_t bytes) {
    return device.memory().allocate(device::MemoryKind::Device, bytes, {name});
  };
  device::Allocation* in = allocate("operands", std::span(operands).size_bytes());
  const device::Allocation* out = allocate("results", std::span(results).size_bytes());
  const device::Allocation* scratch = allocate("scratch", threads * kScratchPerThread);
  in->write(0, std::as_bytes(std::span(operands)));

  const auto module =
      std::make_shared<ptx::Module>(ptx::parse(moduleText({&form, 1}, architectureFor(form))));
  const device::Program& program =
      device.load(module, [](const std::string& path) { return path; });
  const std::uint64_t addresses[] = {bitsOf(in->base()), bitsOf(out->base()),
                                     bitsOf(scratch->base())};
  const device::LaunchResult result =
      device.run(device::Device::kernels(program).front(),
                 {.shape = {{threads / blockSizeOf(form)}, {blockSizeOf(form)}},
                  .arguments = asArguments(addresses)});
  if (!result.findings.empty()) throw Error(result.findings.front().message.text());
  std::memcpy(results.data(), out->bytes().data(), out->size());
  return results;
}

}  // namespace gridstride::differential
