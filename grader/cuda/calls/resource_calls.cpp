// The questions that only the optimised build can answer.
#include "base/error.h"
#include "cuda/calls/request.h"
#include "cuda/resources/stack_limit.h"

namespace gridstride::cuda {
namespace {

Status kernelNeeds(State& state, Request<protocol::KernelNeeds>& request) {
  const KernelCode kernel = codeOf(state, state.kernelOf(request.kernel));
  Resources* resources = state.options.resources.get();
  if (resources == nullptr) throw Error("a kernel's registers are not known in this session");
  const toolchain::KernelResources& given = resources->of(kernel);
  request.reply = {.registers = given.registers,
                   .localBytes = given.localBytes,
                   .sharedBytes = given.sharedBytes,
                   .constantBytes = resources->constantBytes(kernel)};
  return Status::Success;
}

Status getStack(State& state, Request<protocol::GetStack>& request) {
  request.reply.value = stackLimit(state);
  return Status::Success;
}

Status setStack(State& state, Request<protocol::SetStack>& request) {
  if (request.bytes >= kTarget.localPerThread) return Status::InvalidValue;
  setStackLimit(state, request.bytes);
  return Status::Success;
}

const Handlers kResourceCalls{kernelNeeds, getStack, {setStack, CallKind::Other}};

}  // namespace
}  // namespace gridstride::cuda
