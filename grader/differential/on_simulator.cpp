#include <cstring>

#include "differential/machines.h"
#include "ptx/parser.h"
#include "sim/device.h"
#include "support/error.h"

namespace gridstride::differential {

Words runOnSimulator(const Form& form, const Words& operands) {
  const unsigned threads = threadCount(form);
  Words results(form.outputs.size() * threads);
  sim::Device device;
  const auto allocate = [&](const char* name, std::uint64_t bytes) {
    return device.memory().allocate(sim::MemoryKind::Device, bytes, {name});
  };
  sim::Allocation* in = allocate("operands", std::span(operands).size_bytes());
  const sim::Allocation* out = allocate("results", std::span(results).size_bytes());
  const sim::Allocation* scratch = allocate("scratch", threads * kScratchPerThread);
  in->write(0, std::as_bytes(std::span(operands)));

  const auto module =
      std::make_shared<ptx::Module>(ptx::parse(moduleText({&form, 1}, architectureFor(form))));
  const sim::Program& program = device.load(module, [](const std::string& path) { return path; });
  const std::uint64_t addresses[] = {bitsOf(in->base()), bitsOf(out->base()),
                                     bitsOf(scratch->base())};
  const sim::LaunchResult result = device.run(
      sim::Device::kernels(program).front(),
      {.shape = {{threads / kBlockSize}, {kBlockSize}}, .arguments = asArguments(addresses)});
  if (!result.findings.empty()) throw Error(result.findings.front().message);
  std::memcpy(results.data(), out->bytes().data(), out->size());
  return results;
}

}  // namespace gridstride::differential
