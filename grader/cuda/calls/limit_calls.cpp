// The sizes of the kernels' heap and of their buffer for printf. Each is fixed once a kernel that
// uses it has been launched. And how many launches from kernels may be pending.
#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "cuda/calls/request.h"

namespace gridstride::cuda {
namespace {

constexpr std::uint64_t kSmallestPrintBuffer = 512 << 10;
constexpr std::uint64_t kFewestPendingLaunches = 32;

// What it calls by name, however deeply.
void collectCallees(const ptx::Module& module, const ptx::Function& caller,
                    std::set<std::string>& names) {
  for (const ptx::Instruction& instruction : caller.body) {
    if (instruction.opcode != "call") continue;
    for (const ptx::Operand& operand : instruction.operands) {
      const auto callee = std::ranges::find(module.functions, operand.name, &ptx::Function::name);
      if (callee != module.functions.end() && names.insert(callee->name).second) {
        collectCallees(module, *callee, names);
      }
    }
  }
}

std::set<std::string> calleesOfLaunched(const State& state) {
  std::set<const ptx::Function*> launched;
  for (const LoadedKernel& kernel : state.kernels) {
    if (kernel.hasRun) launched.insert(kernel.code->function);
  }
  std::set<std::string> names;
  for (const auto& module : state.options.modules) {
    for (const ptx::Function& function : module->functions) {
      if (launched.contains(&function)) collectCallees(*module, function, names);
    }
  }
  return names;
}

Status setHeap(State& state, Request<protocol::SetHeap>& request) {
  const std::set<std::string> called = calleesOfLaunched(state);
  if (called.contains("malloc") || called.contains("free")) return Status::InvalidValue;
  state.heapBytes = request.bytes;
  return Status::Success;
}

Status setPrintBuffer(State& state, Request<protocol::SetPrintBuffer>& request) {
  if (calleesOfLaunched(state).contains("vprintf")) return Status::InvalidValue;
  state.printBufferBytes = std::max(request.bytes, kSmallestPrintBuffer);
  return Status::Success;
}

Status setPendingLaunches(State& state, Request<protocol::SetPendingLaunches>& request) {
  state.pendingLaunches = std::max(request.count, kFewestPendingLaunches);
  return Status::Success;
}

Status getPendingLaunches(State& state, Request<protocol::GetPendingLaunches>& request) {
  request.reply.value = state.pendingLaunches;
  return Status::Success;
}

const Handlers kLimitCalls{{setHeap, CallKind::Other},
                           {setPendingLaunches, CallKind::Other},
                           getPendingLaunches,
                           {setPrintBuffer, CallKind::Other}};

}  // namespace
}  // namespace gridstride::cuda
