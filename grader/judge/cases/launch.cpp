#include "gridstride/launch.h"

#include <algorithm>

#include "base/error.h"
#include "base/names.h"
#include "base/target.h"
#include "cuda/operations/launch_refusal.h"
#include "cuda/time_model.h"
#include "judge/cases/buffer_state.h"
#include "judge/cases/case.h"
#include "judge/cases/signature.h"

namespace gridstride::cases {
namespace {

constexpr const char* kKernelResult = "__global__ void";

bool fits(const ptx::Variable& parameter, const Argument& argument) {
  const std::uint64_t elementSize = parameter.debugType.elementSize;
  return parameter.size == argument.bytes.size() &&
         (argument.elementSize == 0 || elementSize == 0 || elementSize == argument.elementSize);
}

// The symbol of an extern "C" kernel has no types, so a parameter that fits is taken at its word.
std::string typeOfUnmangled(const ptx::Variable& parameter, const Argument* argument) {
  const bool real = parameter.type == ptx::Type::F32 || parameter.type == ptx::Type::F64;
  if (argument != nullptr && fits(parameter, *argument) &&
      real == (*argument->type == typeid(float) || *argument->type == typeid(double))) {
    return typeName(*argument->type);
  }
  const ptx::DebugType& type = parameter.debugType;
  return type.element.empty() ? msg("memory.bytes", {{"count", parameter.size}}).text()
                              : type.element + (type.pointer ? "*" : "");
}

Signature kernelSignature(const device::Kernel& kernel, const KernelCall& call) {
  const ptx::Function& function = *kernel.function;
  Signature signature = gridstride::signatureOf(function.name);
  signature.result = kKernelResult;
  signature.where = kernel.where;
  signature.parameters.resize(function.parameters.size());
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const Argument* argument = i < call.arguments.size() ? &call.arguments[i] : nullptr;
    Parameter& parameter = signature.parameters[i];
    parameter.name = function.parameters[i].sourceName;
    if (parameter.type.empty()) {
      parameter.type = typeOfUnmangled(function.parameters[i], argument);
    } else if (argument != nullptr && !fits(function.parameters[i], *argument) &&
               sameTypes({.parameters = {parameter}},
                         {.parameters = {{typeName(*argument->type)}}})) {
      parameter.type = msg("signature.other-size", {{"type", parameter.type}}).text();
    }
  }
  return signature;
}

// The case chose the launch, so a refusal is worded as the kernel's doing.
void requireAccepted(Case& owner, const device::Kernel& kernel, const KernelCall& call) {
  const std::uint64_t dynamic = call.shared.bytes, most = kTarget.sharedPerBlock;
  // A case that gives a block more than the usual limit has opted in to that.
  const cuda::LaunchTerms terms{dynamic > most ? std::optional(dynamic) : std::nullopt};
  const auto refusal = cuda::refusalOf(call.kernel, kernel, call.shape(), terms);
  if (!refusal) return;
  owner.endWith({Code::InvalidLaunch,
                 refusal->finding.message.is("refusal.launch-bounds")
                     ? msg("case.launch-bounds", {{"kernel", call.kernel},
                                                  {"most", kernel.function->maxThreads},
                                                  {"threads", call.block.count()}})
                     : msg("case.shared-memory", {{"kernel", call.kernel},
                                                  {"bytes", kernel.staticSharedBytes + dynamic},
                                                  {"most", most}}),
                 kernel.where});
}

}  // namespace

const device::Kernel& findKernel(Case& owner, const device::Program& program,
                                 const KernelCall& call) {
  owner.beginTrying(call.kernel, call.arguments);
  if (cuda::refusalOfShape(call.shape()))
    throw Error("no GPU would accept its launch " + call.shape().toString());
  Signature wanted{kKernelResult, call.kernel};
  for (const Argument& argument : call.arguments) {
    wanted.parameters.push_back({typeName(*argument.type), argument.name});
  }
  std::vector<Signature> defined;
  std::vector<const device::Kernel*> matches;
  for (const device::Kernel& kernel : device::Device::kernels(program)) {
    defined.push_back(kernelSignature(kernel, call));
    if (defined.back().name == wanted.name && sameTypes(defined.back(), wanted)) {
      matches.push_back(&kernel);
    }
  }
  // C++ prefers a plain function to a template's instance or one in a namespace.
  if (matches.size() > 1) {
    std::erase_if(matches, [&](const device::Kernel* kernel) {
      return functionName(kernel->function->name) != call.kernel;
    });
  }
  if (matches.size() != 1) {
    const exchange::Job& job = owner.bench.job();
    owner.endWith(missingFunction(wanted, defined, job.fileName, job.source));
  }
  requireAccepted(owner, *matches.front(), call);
  return *matches.front();
}

Message describeLaunch(const device::LaunchShape& shape, const std::vector<Argument>& arguments) {
  const std::string scalars = describeScalars(arguments);
  return msg("case.launch", {{"launch", shape.toString()},
                             {"threads", shape.grid.count() * shape.block.count()},
                             {"named", !scalars.empty()},
                             {"scalars", scalars}});
}

Profile profileOf(std::shared_ptr<const LaunchRecord> launch) {
  return {.kernel = launch->kernel,
          .where = launch->code->where,
          .grid = launch->shape.grid,
          .block = launch->shape.block,
          .sharedBytes = launch->code->staticSharedBytes + launch->shape.dynamicSharedBytes,
          .counters = launch->result.counters,
          .lines = launch->result.lines,
          .modelledMs = modelledKernelMs(*launch),
          .launch = std::move(launch)};
}

double modelledKernelMs(const LaunchRecord& launch, double scale) {
  return cuda::kernelMs(launch, kTarget, scale);
}

Peaks modelledPeaks() { return {kTarget.peakGflops, kTarget.peakGBs}; }

SourceLine Profile::busiestLine(std::uint64_t Counters::*counter) const {
  const auto busiest = std::ranges::max_element(
      lines, {}, [&](const LineCounters& line) { return line.counters.*counter; });
  return busiest == lines.end() || busiest->counters.*counter == 0 ? where : busiest->where;
}

void launch(const KernelCall& call) { Case::current().launcher().launch(call, false); }

Profile profile(const KernelCall& call) {
  Case::current().skipOnGpu("case.needs-simulator.counters");
  return Case::current().launcher().launch(call, true);
}

}  // namespace gridstride::cases
