// <<<>>> in a kernel. nvcc asks for a buffer, stores the arguments in it, and then launches.
#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/target.h"
#include "device/children/runtime_call.h"

namespace gridstride::device {
namespace {

constexpr std::uint64_t kMostArgumentBytes = 32 << 10;

Dim3 extentIn(const Caller& caller, std::size_t argument) {
  const Planes planes = caller.arguments[argument];
  const auto word = [&](unsigned k) {
    return caller.cursor.registers[planes.first + std::min(k, planes.count - 1)].lane[caller.lane];
  };
  return {word(0), word(1), word(2)};
}

// The function is the first argument, and the shape begins at `first`.
Grid childIn(const Caller& caller, std::size_t first) {
  return {
      .kernel = kernelAt(caller, caller.argument(0)),
      .shape = {extentIn(caller, first), extentIn(caller, first + 1), caller.argument(first + 2)}};
}

// Calls visit(parameter, offset), and returns where the last one ends.
std::uint64_t forEachParameter(const Kernel& kernel, const auto& visit) {
  std::uint64_t end = 0;
  for (const ptx::Variable& parameter : kernel.function->parameters) {
    end = Target::roundUp(end, parameter.alignment);
    visit(parameter, end);
    end += parameter.size;
  }
  return end;
}

std::uint64_t bytesOfArguments(const Kernel* kernel) {
  return kernel != nullptr ? forEachParameter(*kernel, [](const auto&, std::uint64_t) {}) : 0;
}

std::uint64_t newBuffer(const Caller& caller, std::uint64_t bytes, Grid child) {
  const Allocation* buffer = caller.cursor.execution.program.memory().allocate(
      MemoryKind::Heap, std::clamp<std::uint64_t>(bytes, 1, kMostArgumentBytes), {});
  if (buffer == nullptr) throw Error("the simulated device has no room for a launch's arguments");
  treeOf(caller).running.prepared[buffer->base()] = std::move(child);
  return bitsOf(buffer->base());
}

std::uint64_t prepareLaunch(const Caller& caller) {
  const Grid child = childIn(caller, 1);
  return newBuffer(caller, bytesOfArguments(child.kernel), child);
}

std::uint64_t prepareBuffer(const Caller& caller) {
  return newBuffer(caller, caller.argument(1), {});
}

void takeArguments(const Caller& caller, Allocation& buffer, Grid& child) {
  forEachParameter(*child.kernel, [&](const ptx::Variable& parameter, std::uint64_t offset) {
    const auto bytes = buffer.bytes().subspan(offset, parameter.size);
    child.arguments.emplace_back(bytes.begin(), bytes.end());
    // A struct may have members that nothing sets or reads.
    const std::optional<Origin> origin = buffer.originAt(offset);
    if (parameter.type != ptx::Type::B8 && origin &&
        buffer.firstUndefined(offset, parameter.size)) {
      caller.cursor.use(caller.step, *origin, Use::Result);
    }
  });
}

// The card gives one error for every shape that it refuses.
RuntimeError launchChild(const Caller& caller, Grid child, std::uint64_t stream) {
  const ChildTerms& terms = treeOf(caller).terms();
  if (auto refusal = terms.refusalOf(*child.kernel, child.shape)) {
    reportCall(caller, *std::move(refusal));
    return RuntimeError::InvalidConfiguration;
  }
  return queueInStream(caller, std::move(child), stream);
}

// `given` is the kernel and the shape, unless they came with the request for the buffer.
RuntimeError launchFromBuffer(const Caller& caller, Address address, std::optional<Grid> given,
                              std::uint64_t stream) {
  auto prepared = treeOf(caller).running.prepared.extract(address);
  if (!prepared && !given) return RuntimeError::InvalidValue;
  Grid child = given ? *std::move(given) : std::move(prepared.mapped());
  if (child.kernel == nullptr) {
    reportCall(caller, {.code = Code::InvalidLaunch,
                        .message = msg("child.no-kernel"),
                        .advice = msg("child.advice.no-kernel")});
    return RuntimeError::InvalidDeviceFunction;
  }
  Execution& execution = caller.cursor.execution;
  Allocation* buffer = prepared ? execution.program.memory().nearest(address) : nullptr;
  if (bytesOfArguments(child.kernel) > (buffer != nullptr ? buffer->bytes().size() : 0)) {
    return RuntimeError::InvalidValue;
  }
  if (buffer != nullptr && !buffer->freedAt()) {
    takeArguments(caller, *buffer, child);
    execution.notify(&Observer::onFree, *buffer);
    execution.program.memory().release(*buffer, caller.cursor.siteOf(caller.step).where);
  }
  return launchChild(caller, std::move(child), stream);
}

RuntimeError launchPrepared(const Caller& caller) {
  return launchFromBuffer(caller, Address{caller.argument(0)}, {}, caller.stream(1));
}

RuntimeError launchWithShape(const Caller& caller) {
  return launchFromBuffer(caller, Address{caller.argument(1)}, childIn(caller, 2),
                          caller.stream(5));
}

constexpr SystemFunction kLaunchFunctions[] = {
    {"__cudaCDP2GetParameterBufferV2", 4, prepareLaunch},
    {"__cudaCDP2LaunchDeviceV2", 2, keepingError<launchPrepared>},
    {"__cudaCDP2GetParameterBuffer", 2, prepareBuffer},
    {"__cudaCDP2LaunchDevice", 6, keepingError<launchWithShape>},
};
const SystemFunctions kLaunchCalls{kLaunchFunctions};

}  // namespace

void reportCall(const Caller& caller, Finding finding) {
  finding.where = caller.cursor.siteOf(caller.step).where;
  finding.thread = caller.cursor.threadOf(caller.lane);
  treeOf(caller).report(std::move(finding));
}

const Kernel* kernelAt(const Caller& caller, std::uint64_t address) {
  const Program& program = caller.cursor.execution.program;
  const auto found =
      std::ranges::find(program.kernels(), program.functionAt(Address{address}), &Kernel::function);
  return found != program.kernels().end() ? &*found : nullptr;
}

}  // namespace gridstride::device
