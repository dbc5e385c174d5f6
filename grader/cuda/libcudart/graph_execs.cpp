// Executable graphs.
#include "cuda/libcudart/graphs.h"

#if GRIDSTRIDE_HAS_GRAPHS

using namespace gridstride::stand_in;

namespace {

cudaError_t instantiate(const char* name, cudaGraphExec_t* exec, cudaGraph_t graph,
                        cudaGraphInstantiateParams& how, bool mayUpload) {
  const unsigned long long known = cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                   cudaGraphInstantiateFlagUseNodePriority |
                                   (mayUpload ? cudaGraphInstantiateFlagUpload : 0);
  if ((how.flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) {
    lacks("graphs that are launched from the device");
  }
  how.result_out = cudaGraphInstantiateError;
  if (exec == nullptr || (how.flags & ~known) != 0) return refuse(name);
  const auto made =
      ask(name, Instantiate{word(graph), how.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch});
  how.result_out = static_cast<cudaGraphInstantiateResult>(made.result);
  how.errNode_out = handleOf<cudaGraphNode_t>(made.node);
  if (made != cudaSuccess) return made;
  *exec = handleOf<cudaGraphExec_t>(made.exec);
  if ((how.flags & cudaGraphInstantiateFlagUpload) == 0) return cudaSuccess;
  return ask(name, GraphUpload{{word(how.uploadStream)}, made.exec});
}

}  // namespace

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  cudaGraphInstantiateParams how{.flags = flags};
  return instantiate(__func__, exec, graph, how, false);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  cudaGraphInstantiateParams how{.flags = flags};
  return instantiate(__func__, exec, graph, how, false);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* how) {
  return how == nullptr ? refuse(__func__) : instantiate(__func__, exec, graph, *how, true);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return ask(__func__, ExecDestroy{word(exec)});
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long* flags) {
  return giveValue(__func__, flags, ExecFlags{word(exec)});
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  if (info == nullptr) return refuse(__func__);
  const auto reply = ask(__func__, ExecUpdate{word(exec), word(graph)});
  *info = {static_cast<cudaGraphExecUpdateResult>(reply.result),
           handleOf<cudaGraphNode_t>(reply.node), handleOf<cudaGraphNode_t>(reply.from)};
  return reply;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled) {
  return ask(__func__, EnableNode{word(exec), word(node), true, enabled});
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned* enabled) {
  return giveValue(__func__, enabled, EnableNode{word(exec), word(node)});
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return ask(__func__, GraphUpload{{word(stream)}, word(exec)});
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  const cudaError_t status = ask(__func__, GraphLaunch{{word(stream)}, word(exec)});
  if (status != cudaSuccess) return status;
  for (;;) {
    const auto host = ask(__func__, RunGraph{});
    if (host.function == 0) return cudaSuccess;
    handleOf<cudaHostFn_t>(host.function)(handleOf<void*>(host.data));
  }
}

}  // extern "C"

#endif
