// printf, assert, malloc, free and cudaGraphSetConditional in a kernel.
#include <fmt/core.h>

#include <algorithm>

#include "device/engine/execution.h"
#include "device/engine/steps/families.h"
#include "device/engine/steps/printf_format.h"
#include "device/engine/steps/system_call.h"

namespace gridstride::device {
namespace {

// What a call takes from the budget for each thread, so that an endless loop of them ends as soon.
constexpr std::uint64_t kStepsForACall = 16;
constexpr std::uint64_t kStepsForAnAllocation = 32, kAllocatedBytesOfAStep = 256;

// Returns the number of arguments that it used, as the device's printf does.
std::uint64_t print(const Caller& caller) {
  if (caller.argument(0) == 0) return ~std::uint64_t{0};
  std::uint64_t offset = 0, count = 0;
  const auto next = [&](unsigned bytes) {
    offset = (offset + bytes - 1) / bytes * bytes + bytes;
    ++count;
    return caller.read(Address{caller.argument(1) + offset - bytes}, bytes).value_or(0);
  };
  const auto text = [&](std::uint64_t at, std::size_t most) { return caller.text(at, most); };
  Execution& execution = caller.cursor.execution;
  const auto foreign = [&](std::string_view length) {
    execution.notify(&Observer::onHazard, caller.cursor.siteOf(caller.step), Hazard::PrintfLength,
                     length);
  };
  const std::string output = formatPrintf(caller.text(caller.argument(0)), {next, text, foreign});
  execution.steps += output.size() / 4;
  if (execution.launch.print) execution.launch.print(output);
  return count;
}

std::uint64_t failAssertion(const Caller& caller) {
  const std::string condition = caller.text(caller.argument(0));
  const auto [block, thread] = caller.cursor.threadOf(caller.lane);
  caller.cursor.execution.errorOutput = fmt::format(
      "{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
      caller.text(caller.argument(1)), caller.argument(2), caller.text(caller.argument(3)), block.x,
      block.y, block.z, thread.x, thread.y, thread.z, condition);
  caller.cursor.crash(caller.step, caller.lane, Fault::Assertion, condition);
}

std::uint64_t allocate(const Caller& caller) { return allocateOnHeap(caller, caller.argument(0)); }

std::uint64_t setCondition(const Caller& caller) {
  if (auto* conditions = caller.cursor.execution.launch.conditionsSet) {
    (*conditions)[caller.argument(0)] = caller.argument(1);
  }
  return 0;
}

constexpr SystemFunction kFunctions[] = {{"vprintf", 2, print},
                                         {"__assertfail", 5, failAssertion},
                                         {"malloc", 1, allocate},
                                         {"free", 1, freeOnHeap},
                                         {"cudaGraphSetConditional", 2, setCondition}};
const SystemFunctions kDriverCalls{kFunctions};

}  // namespace

std::uint64_t allocateOnHeap(const Caller& caller, std::uint64_t size) {
  Execution& execution = caller.cursor.execution;
  const Site& site = caller.cursor.siteOf(caller.step);
  Memory& memory = execution.program.memory();
  const std::uint64_t limit = execution.launch.heapBytes;
  if (size == 0) return 0;
  if (size > limit || heapCostOf(size) > limit - std::min(limit, memory.usedByHeap())) {
    execution.notify(&Observer::onHeapExhausted, site, size);
    return 0;
  }
  execution.steps += kStepsForAnAllocation + size / kAllocatedBytesOfAStep;
  const Allocation* allocation =
      memory.allocate(MemoryKind::Heap, size, {.allocatedAt = site.where});
  return allocation != nullptr ? bitsOf(allocation->base()) : 0;
}

std::uint64_t freeOnHeap(const Caller& caller) {
  const Address address{caller.argument(0)};
  if (bitsOf(address) == 0) return 0;
  Execution& execution = caller.cursor.execution;
  const SourceLine& where = caller.cursor.siteOf(caller.step).where;
  Allocation* allocation = execution.program.memory().nearest(address);
  const bool fromHeap = allocation != nullptr && allocation->kind() == MemoryKind::Heap &&
                        allocation->base() == address;
  if (fromHeap && !allocation->freedAt()) {
    execution.notify(&Observer::onFree, *allocation);
    execution.program.memory().release(*allocation, where);
  } else {
    execution.notify(&Observer::onBadFree, caller.cursor.culprit(caller.step, caller.lane),
                     fromHeap ? allocation : nullptr);
  }
  return 0;
}

bool emitSystemCall(Decoder& decoder, const std::string& name, const std::vector<Planes>& arguments,
                    const std::vector<Planes>& results) {
  const bool perThread = name.ends_with("_ptsz");
  const std::vector<SystemFunction>& all = SystemFunctions::all();
  const auto function = std::ranges::find(all, perThread ? name.substr(0, name.rfind('_')) : name,
                                          &SystemFunction::name);
  if (function == all.end() || function->arguments != arguments.size()) return false;
  const Planes to = results.empty() ? Planes{} : results[0];
  decoder.emitStep(Effect::Other,
                   [function, arguments, to, perThread](Cursor& cursor, LaneMask active) {
                     LaneMask undefined = 0;
                     for (const Planes planes : arguments) {
                       undefined |= cursor.require(cursor.step(), planes, active, Use::Address);
                     }
                     forEachLane(active & ~undefined, [&](int lane) {
                       cursor.execution.steps += kStepsForACall;
                       const std::uint64_t result =
                           function->run({cursor, cursor.step(), lane, arguments, perThread});
                       cursor.registers.assign(to.first, lane, result, std::min(to.count, 2U));
                     });
                   });
  return true;
}

}  // namespace gridstride::device
