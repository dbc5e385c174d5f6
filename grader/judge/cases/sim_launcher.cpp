#include <map>

#include "base/error.h"
#include "base/target.h"
#include "cuda/operations/child_terms.h"
#include "cuda/streams/footprint.h"
#include "cuda/time_model.h"
#include "judge/cases/device_buffers.h"

namespace gridstride::cases {
namespace {

// The simulator speaks to whoever wrote the launch, and here that is not the student.
Finding forOurLaunch(Finding finding, const device::LaunchShape& shape,
                     const Message& description) {
  std::erase_if(finding.details, [](const Message& m) { return m.is("address.launch-starts"); });
  finding.details.push_back(description);
  if (finding.advice.is("address.advice.dynamic-shared")) {
    finding.advice = msg("case.dynamic-shared.advice", {{"bytes", shape.dynamicSharedBytes}});
  }
  if (finding.advice.is("ending.advice.real-stack")) finding.advice = msg("case.stack.advice");
  return finding;
}

class SimLauncher : public Launcher {
 public:
  explicit SimLauncher(Case& owner) : case_(owner), buffers_(owner) {}

  Profile launch(const KernelCall& call, bool count) override {
    const exchange::Program& source = case_.bench.sourceWith(case_.program(count), call.kernel);
    const device::Kernel& kernel = findKernel(case_, loaded(source), call);
    const cuda::KernelCode code{*case_.bench.moduleOf(source), *kernel.function};
    requireRegisters(code, kernel, call);
    cuda::CallStack* stack = case_.bench.resources()->stackOf(code);
    if (stack != nullptr) stack->begin(kTarget.stackPerThread);
    device::Launch launch{.shape = call.shape(), .stack = stack};
    launch.budget = case_.bench.instructionBudget();
    launch.count = count || case_.bench.job().profile;
    if (launch.count) launch.assembled = case_.bench.resources()->assembled(code);
    const device::ChildTerms childTerms = cuda::childTermsFor(
        {.module = code.module, .resources = case_.bench.resources().get(), .stackLimit = [] {
           return kTarget.stackPerThread;
         }});
    launch.childTerms = &childTerms;
    launch.print = [this](std::string_view text) { case_.print(text); };
    std::vector<Argument> arguments = call.arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].name.empty()) arguments[i].name = kernel.function->parameters[i].sourceName;
    }
    launch.arguments = bytesOf(arguments, [this](const auto& buffer) { return place(buffer); });

    cuda::FootprintTracker tracker;
    if (launch.count) launch.observers.push_back(&tracker);
    buffers_.begin(call.kernel, launch, device_.memory());
    device::LaunchResult result = device_.run(kernel, launch);
    if (stack != nullptr) stack->explain(result);
    buffers_.end(result);

    const Message description = describeLaunch(launch.shape, arguments);
    for (const Finding& finding : result.findings) {
      case_.add(forOurLaunch(finding, launch.shape, description));
    }
    for (const Finding& caution : result.cautions) case_.add(caution);
    case_.print(result.errorOutput);
    if (result.outcome == device::Outcome::Timeout) case_.noteTimeout(false);
    if (result.outcome != device::Outcome::Completed) case_.end();

    for (const Argument::Pointer& pointer : pointersOf(arguments)) {
      pointer.buffer->run = description;
      buffers_.collect(pointer);
    }
    const auto record = std::make_shared<LaunchRecord>(LaunchRecord{.kernel = call.kernel,
                                                                    .code = &kernel,
                                                                    .shape = launch.shape,
                                                                    .ran = true,
                                                                    .result = result});
    cuda::recordWork(*record, result.workload, tracker.footprint());
    case_.noteLaunch(*record, kernel.where, false);
    return profileOf(record);
  }

  double timeAgain() override { throw Error("only a GPU can time a kernel"); }

 private:
  // The case chose the block, so a refusal is worded as the kernel's doing.
  void requireRegisters(const cuda::KernelCode& code, const device::Kernel& kernel,
                        const KernelCall& call) {
    const std::uint32_t registers =
        case_.bench.resources()->limitingRegisters(code, call.shape(), false);
    if (call.block.count() <= kTarget.threadsWithRegisters(registers)) return;
    case_.endWith(
        {.code = Code::InvalidLaunch,
         .message = msg(
             "case.registers",
             {{"kernel", call.kernel}, {"registers", registers}, {"threads", call.block.count()}}),
         .where = kernel.where,
         .advice = msg("case.registers.advice", {{"total", kTarget.registersPerMultiprocessor}})});
  }

  const device::Program& loaded(const exchange::Program& program) {
    auto& entry = programs_[&program];
    if (entry == nullptr) entry = &device_.load(case_.bench.moduleOf(program), namerOf(program));
    return *entry;
  }

  std::uint64_t place(const std::shared_ptr<BufferState>& buffer) {
    if (buffers_.find(buffer) == nullptr) {
      device::Allocation* allocation = device_.memory().allocate(
          device::MemoryKind::Device, buffer->bytes.size(), {buffer->name, buffer->debugType()});
      if (allocation == nullptr) throw Error(buffer->name + " does not fit in the simulator");
      buffers_.place(buffer, *allocation);
    }
    return bitsOf(buffers_.find(buffer)->base());
  }

  Case& case_;
  device::Device device_;
  DeviceBuffers buffers_;
  std::map<const exchange::Program*, const device::Program*> programs_;
};

}  // namespace

std::unique_ptr<Launcher> makeSimLauncher(Case& owner) {
  return std::make_unique<SimLauncher>(owner);
}

}  // namespace gridstride::cases
