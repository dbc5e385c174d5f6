#pragma once

#include <vector>

#include "cuda/libcudart/graphs.h"

#if GRIDSTRIDE_HAS_GRAPHS

// Gives a node its parameters: as it is added, in its graph, or in an executable one.
namespace gridstride::stand_in::nodes {

// The node that a call is about.
struct NodeSite {
  const char* name;
  bool adds = false;
  cudaGraphNode_t* made = nullptr;
  cudaGraph_t graph = nullptr;
  std::string edges;
  cudaGraphNode_t node = nullptr;
  Word exec = 0;
};

inline NodeSite added(const char* name, cudaGraphNode_t* made, cudaGraph_t graph,
                      const cudaGraphNode_t* after, std::size_t count,
                      const cudaGraphEdgeData* data = nullptr) {
  return {name, true, made, graph, packEdges(after, nullptr, data, count)};
}

inline NodeSite inGraph(const char* name, cudaGraphNode_t node) {
  return {.name = name, .node = node};
}

// A null handle must not come to mean the node's own graph.
inline NodeSite inExec(const char* name, cudaGraphExec_t exec, cudaGraphNode_t node) {
  return {.name = name, .node = node, .exec = std::max<Word>(word(exec), 1)};
}

struct Made {
  std::span<cudaGraph_t> bodies;
  void** address = nullptr;
};

inline cudaError_t place(const NodeSite& site, const NodeParams& params,
                         std::string_view copyParameters = {}, const Made& wanted = {}) {
  if (!site.adds) {
    return ask(site.name, SetNode{params, word(site.node), site.exec}, {.payload = copyParameters});
  }
  const Word graph = site.made != nullptr ? word(site.graph) : 0;
  const auto reply = ask(site.name, AddNode{params, graph, site.edges.size() / sizeof(Edge)},
                         {.payload = site.edges + std::string(copyParameters),
                          .replyPayload = std::as_writable_bytes(wanted.bodies)});
  if (reply != cudaSuccess || site.made == nullptr) return reply;
  *site.made = handleOf<cudaGraphNode_t>(reply.node);
  if (wanted.address != nullptr) *wanted.address = handleOf<void*>(reply.address);
  return cudaSuccess;
}

// `queue` makes the ordinary call in the stream that it is given.
template <class Queue>
cudaError_t placeWork(const NodeSite& site, NodeType type, Queue queue,
                      std::string_view copyParameters = {}) {
  outerCall = site.name;
  const cudaError_t status = queue(handleOf<cudaStream_t>(kDraftStream));
  outerCall = {};
  if (status == cudaSuccess) return place(site, {type}, copyParameters);
  ask(site.name, DropDraft{});
  return status;
}

template <class Parameters>
cudaError_t placeKernel(const NodeSite& site, const Parameters* kernel) {
  if (kernel == nullptr) return refuse(site.name);
  if (kernel->func == nullptr) return report(site.name, cudaErrorInvalidDeviceFunction);
  if (kernel->extra != nullptr) lacks("a kernel node's arguments in `extra`");
  return placeWork(site, NodeType::Kernel, [&](cudaStream_t draft) {
    return cudaLaunchKernel(kernel->func, kernel->gridDim, kernel->blockDim, kernel->kernelParams,
                            kernel->sharedMemBytes, draft);
  });
}

inline cudaError_t placeCopy(const NodeSite& site, const cudaMemcpy3DParms* given) {
  if (given == nullptr) return refuse(site.name);
  cudaMemcpy3DParms copy = *given;
  // One row needs no pitch.
  for (cudaPitchedPtr* side : {&copy.srcPtr, &copy.dstPtr}) {
    const bool oneRow = copy.extent.height == 1 && copy.extent.depth == 1;
    if (oneRow && side->ptr != nullptr && side->pitch == 0) side->pitch = copy.extent.width;
  }
  return placeWork(site, NodeType::Copy,
                   [&](cudaStream_t draft) { return cudaMemcpy3DAsync(&copy, draft); },
                   {reinterpret_cast<const char*>(given), sizeof *given});
}

inline cudaError_t placeCopy(const NodeSite& site, void* to, const void* from, size_t size,
                             cudaMemcpyKind kind) {
  return placeWork(site, NodeType::Copy, [&](cudaStream_t draft) {
    return cudaMemcpyAsync(to, from, size, kind, draft);
  });
}

inline cudaError_t placeCopyToSymbol(const NodeSite& site, const void* symbol, const void* from,
                                     size_t size, size_t offset, cudaMemcpyKind kind) {
  return placeWork(site, NodeType::Copy, [&](cudaStream_t draft) {
    return cudaMemcpyToSymbolAsync(symbol, from, size, offset, kind, draft);
  });
}

inline cudaError_t placeCopyFromSymbol(const NodeSite& site, void* to, const void* symbol,
                                       size_t size, size_t offset, cudaMemcpyKind kind) {
  return placeWork(site, NodeType::Copy, [&](cudaStream_t draft) {
    return cudaMemcpyFromSymbolAsync(to, symbol, size, offset, kind, draft);
  });
}

template <class Parameters>
cudaError_t placeFill(const NodeSite& site, const Parameters* fill) {
  const Word size = fill != nullptr ? fill->elementSize : 0;
  Word width = 0;
  if ((size != 1 && size != 2 && size != 4) || word(fill->dst) % size != 0 ||
      __builtin_mul_overflow(fill->width, size, &width)) {
    return refuse(site.name);
  }
  return placeWork(site, NodeType::Fill, [&](cudaStream_t draft) -> cudaError_t {
    return ask(site.name, Fill{.to = {word(fill->dst), fill->height > 1 ? fill->pitch : width},
                               .value = fill->value,
                               .width = width,
                               .height = fill->height,
                               .async = true,
                               .stream = word(draft),
                               .elementSize = size});
  });
}

template <class Parameters>
cudaError_t placeHost(const NodeSite& site, const Parameters* host) {
  if (host == nullptr) return refuse(site.name);
  return place(site, {NodeType::Host, word(host->fn), word(host->userData)});
}

template <class Parameters>
cudaError_t placeAllocation(const NodeSite& site, Parameters* memory) {
  if (memory == nullptr || memory->bytesize == 0) return refuse(site.name);
  const cudaMemPoolProps& pool = memory->poolProps;
  if (pool.allocType != cudaMemAllocationTypePinned || pool.handleTypes != cudaMemHandleTypeNone ||
      pool.location.type != cudaMemLocationTypeDevice || pool.location.id != 0) {
    return refuse(site.name);
  }
  return place(site, {.type = NodeType::Allocate, .count = memory->bytesize}, {},
               {.address = &memory->dptr});
}

// The array of its bodies is the runtime's own, and is never freed.
inline cudaError_t placeConditional(const NodeSite& site, cudaConditionalNodeParams& node) {
  constexpr unsigned kMostBodies = 1 << 12;
  const NodeParams params{.type = NodeType::Conditional,
                          .subject = node.handle,
                          .count = node.size,
                          .form = static_cast<ConditionForm>(node.type)};
  if (!params.valid() || node.size > kMostBodies) return refuse(site.name);
  std::vector<cudaGraph_t> bodies(node.size);
  const cudaError_t status = place(site, params, {}, {.bodies = bodies});
  if (status != cudaSuccess) return status;
  node.phGraph_out = new cudaGraph_t[node.size];
  std::ranges::copy(bodies, node.phGraph_out);
  return cudaSuccess;
}

inline cudaError_t placeChild(const NodeSite& site, const cudaChildGraphNodeParams& child) {
  NodeParams params{NodeType::Child, word(child.graph)};
#if CUDART_VERSION >= 12090
  params.moves = child.ownership == cudaGraphChildGraphOwnershipMove ? 1 : 0;
#endif
  return place(site, params);
}

inline cudaError_t placeAny(const NodeSite& site, cudaGraphNodeParams* node) {
  switch (node != nullptr ? node->type : cudaGraphNodeTypeCount) {
    case cudaGraphNodeTypeKernel: return placeKernel(site, &node->kernel);
    case cudaGraphNodeTypeMemcpy: return placeCopy(site, &node->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return placeFill(site, &node->memset);
    case cudaGraphNodeTypeHost: return placeHost(site, &node->host);
    case cudaGraphNodeTypeGraph: return placeChild(site, node->graph);
    case cudaGraphNodeTypeEmpty: return place(site, {NodeType::Empty});
    case cudaGraphNodeTypeWaitEvent:
      return place(site, {NodeType::WaitEvent, word(node->eventWait.event)});
    case cudaGraphNodeTypeEventRecord:
      return place(site, {NodeType::RecordEvent, word(node->eventRecord.event)});
    case cudaGraphNodeTypeMemAlloc: return placeAllocation(site, &node->alloc);
    case cudaGraphNodeTypeMemFree: return place(site, {NodeType::Free, word(node->free.dptr)});
    case cudaGraphNodeTypeConditional: return placeConditional(site, node->conditional);
    case cudaGraphNodeTypeExtSemaphoreSignal:
    case cudaGraphNodeTypeExtSemaphoreWait: lacks("external semaphores");
    default: return refuse(site.name);
  }
}

}  // namespace gridstride::stand_in::nodes

#endif
