// The calls that add nodes and set their parameters.
#include "cuda/libcudart/node_placing.h"

#if GRIDSTRIDE_HAS_GRAPHS

using namespace gridstride::stand_in;
using namespace gridstride::stand_in::nodes;

extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* kernel) {
  return placeKernel(added(__func__, node, graph, after, count), kernel);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* kernel) {
  return placeKernel(inGraph(__func__, node), kernel);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* kernel) {
  return placeKernel(inExec(__func__, exec, node), kernel);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* copy) {
  return placeCopy(added(__func__, node, graph, after, count), copy);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
  return placeCopy(inGraph(__func__, node), copy);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
  return placeCopy(inExec(__func__, exec, node), copy);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* to,
                                     const void* from, size_t size, cudaMemcpyKind kind) {
  return placeCopy(added(__func__, node, graph, after, count), to, from, size, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t size, cudaMemcpyKind kind) {
  return placeCopy(inGraph(__func__, node), to, from, size, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void* to,
                                               const void* from, size_t size, cudaMemcpyKind kind) {
  return placeCopy(inExec(__func__, exec, node), to, from, size, kind);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* after, size_t count,
                                           const void* symbol, const void* from, size_t size,
                                           size_t offset, cudaMemcpyKind kind) {
  return placeCopyToSymbol(added(__func__, node, graph, after, count), symbol, from, size, offset,
                           kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* from, size_t size, size_t offset,
                                                 cudaMemcpyKind kind) {
  return placeCopyToSymbol(inGraph(__func__, node), symbol, from, size, offset, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void* symbol, const void* from,
                                                     size_t size, size_t offset,
                                                     cudaMemcpyKind kind) {
  return placeCopyToSymbol(inExec(__func__, exec, node), symbol, from, size, offset, kind);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* after, size_t count, void* to,
                                             const void* symbol, size_t size, size_t offset,
                                             cudaMemcpyKind kind) {
  return placeCopyFromSymbol(added(__func__, node, graph, after, count), to, symbol, size, offset,
                             kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                   const void* symbol, size_t size, size_t offset,
                                                   cudaMemcpyKind kind) {
  return placeCopyFromSymbol(inGraph(__func__, node), to, symbol, size, offset, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void* to, const void* symbol, size_t size,
                                                       size_t offset, cudaMemcpyKind kind) {
  return placeCopyFromSymbol(inExec(__func__, exec, node), to, symbol, size, offset, kind);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* fill) {
  return placeFill(added(__func__, node, graph, after, count), fill);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
  return placeFill(inGraph(__func__, node), fill);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams* fill) {
  return placeFill(inExec(__func__, exec, node), fill);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* host) {
  return placeHost(added(__func__, node, graph, after, count), host);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* host) {
  return placeHost(inGraph(__func__, node), host);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams* host) {
  return placeHost(inExec(__func__, exec, node), host);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
  return place(added(__func__, node, graph, after, count), {NodeType::Child, word(child)});
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return place(inExec(__func__, exec, node), {NodeType::Child, word(child)});
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
  return place(added(__func__, node, graph, after, count), {NodeType::Empty});
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count,
                                        cudaEvent_t event) {
  return place(added(__func__, node, graph, after, count), {NodeType::RecordEvent, word(event)});
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return place(inGraph(__func__, node), {NodeType::RecordEvent, word(event)});
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return place(inExec(__func__, exec, node), {NodeType::RecordEvent, word(event)});
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, size_t count,
                                      cudaEvent_t event) {
  return place(added(__func__, node, graph, after, count), {NodeType::WaitEvent, word(event)});
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return place(inGraph(__func__, node), {NodeType::WaitEvent, word(event)});
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return place(inExec(__func__, exec, node), {NodeType::WaitEvent, word(event)});
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count,
                                     cudaMemAllocNodeParams* memory) {
  return placeAllocation(added(__func__, node, graph, after, count), memory);
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* after, size_t count, void* pointer) {
  return place(added(__func__, node, graph, after, count), {NodeType::Free, word(pointer)});
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return placeAny(inGraph(__func__, node), parameters);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return placeAny(inExec(__func__, exec, node), parameters);
}

#if CUDART_VERSION < 13000
cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             size_t count, cudaGraphNodeParams* parameters) {
  return placeAny(added(__func__, node, graph, after, count), parameters);
}

// CUDA 13 gave the plain name to this.
#define cudaGraphAddNode cudaGraphAddNode_v2
#endif

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* data, size_t count,
                             cudaGraphNodeParams* parameters) {
  return placeAny(added(__func__, node, graph, after, count, data), parameters);
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue* value) {
  static_assert(sizeof *value == kAttributeBytes);
  if (value == nullptr) return refuse(__func__);
  return ask(__func__, KernelAttribute{word(node), word(id)},
             {.payload = {reinterpret_cast<const char*>(value), sizeof *value}});
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return ask(__func__, CopyKernelAttributes{word(to), word(from)});
}

}  // extern "C"

#endif
