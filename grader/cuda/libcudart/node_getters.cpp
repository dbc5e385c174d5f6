// The calls that ask for a node's parameters.
#include <map>
#include <mutex>
#include <vector>

#include "cuda/libcudart/graphs.h"

#if GRIDSTRIDE_HAS_GRAPHS

using namespace gridstride::stand_in;

namespace {

struct ViewedNode : NodeView {
  std::string rest;
};

cudaError_t viewNode(const char* name, cudaGraphNode_t node, ViewedNode& view) {
  const cudaError_t status = askForAll(name, GetNode{{}, word(node)}, view.rest);
  if (status != cudaSuccess) return status;
  std::memcpy(static_cast<NodeView*>(&view), view.rest.data(), sizeof(NodeView));
  view.rest.erase(0, sizeof(NodeView));
  return cudaSuccess;
}

// `convert` makes the result of a node of that type.
template <class T, class Convert>
cudaError_t giveOfNode(const char* name, cudaGraphNode_t node, NodeType type, T* result,
                       Convert convert) {
  ViewedNode view{};
  if (const cudaError_t status = viewNode(name, node, view); status != cudaSuccess) return status;
  if (result == nullptr || view.params.type != type) return refuse(name);
  *result = convert(view);
  return cudaSuccess;
}

template <class T>
cudaError_t giveSubject(const char* name, cudaGraphNode_t node, NodeType type, T* result) {
  return giveOfNode(name, node, type, result,
                    [](const ViewedNode& view) { return handleOf<T>(view.params.subject); });
}

// A node's arguments stay where they are until they change.
void** argumentsOf(cudaGraphNode_t node, const std::string& packed) {
  struct Arguments {
    std::string packed;
    std::vector<std::vector<char>> values;
    std::vector<void*> pointers;
  };
  static auto& given = *new std::map<cudaGraphNode_t, Arguments>;
  static std::mutex mutex;
  const std::lock_guard held(mutex);
  Arguments& own = given[node];
  if (own.packed == packed) return own.pointers.data();
  own = {packed};
  for (const char* at = packed.data(); at < packed.data() + packed.size();) {
    Word size = 0;
    std::memcpy(&size, at, sizeof size);
    at += sizeof size + size;
    own.pointers.push_back(own.values.emplace_back(at - size, at).data());
  }
  return own.pointers.data();
}

dim3 dimensionsOf(const Extent& extent) { return dim3(extent.x, extent.y, extent.z); }

cudaMemcpy3DParms copyOf(const ViewedNode& view) {
  cudaMemcpy3DParms copy{};
  if (view.rest.size() == sizeof copy) {
    std::memcpy(&copy, view.rest.data(), sizeof copy);
    return copy;
  }
  const auto sideOf = [&](const Rows& rows) {
    if (view.height == 1) return cudaPitchedPtr{handleOf<void*>(rows.address)};
    return cudaPitchedPtr{handleOf<void*>(rows.address), rows.pitch, view.width, view.height};
  };
  copy.srcPtr = sideOf(view.from);
  copy.dstPtr = sideOf(view.to);
  copy.extent = {view.width, view.height, 1};
  copy.kind = static_cast<cudaMemcpyKind>(view.copyKind);
  return copy;
}

}  // namespace

extern "C" {

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  if (type == nullptr) return refuse(__func__);
  ViewedNode view{};
  const cudaError_t status = viewNode(__func__, node, view);
  if (status == cudaSuccess) *type = static_cast<cudaGraphNodeType>(view.params.type);
  return status;
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* kernel) {
  return giveOfNode(__func__, node, NodeType::Kernel, kernel, [&](const ViewedNode& view) {
    if (view.params.subject == 0) lacks("the parameters of a library's kernel node");
    return cudaKernelNodeParams{handleOf<void*>(view.params.subject), dimensionsOf(view.grid),
                                dimensionsOf(view.block), static_cast<unsigned>(view.sharedBytes),
                                argumentsOf(node, view.rest)};
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue* value) {
  if (value == nullptr) return refuse(__func__);
  *value = {};
  return ask(__func__, KernelAttribute{word(node), word(id)},
             {.replyPayload = std::as_writable_bytes(std::span(value, 1))});
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* copy) {
  return giveOfNode(__func__, node, NodeType::Copy, copy, copyOf);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* fill) {
  return giveOfNode(__func__, node, NodeType::Fill, fill, [](const ViewedNode& view) {
    return cudaMemsetParams{
        handleOf<void*>(view.to.address),  view.height > 1 ? view.to.pitch : 0,
        static_cast<unsigned>(view.value), static_cast<unsigned>(view.elementSize),
        view.width / view.elementSize,     view.height};
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* host) {
  return giveOfNode(__func__, node, NodeType::Host, host, [](const ViewedNode& view) {
    return cudaHostNodeParams{handleOf<cudaHostFn_t>(view.params.subject),
                              handleOf<void*>(view.params.data)};
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* graph) {
  return giveSubject(__func__, node, NodeType::Child, graph);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return giveSubject(__func__, node, NodeType::RecordEvent, event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return giveSubject(__func__, node, NodeType::WaitEvent, event);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* memory) {
  return giveOfNode(__func__, node, NodeType::Allocate, memory, [](const ViewedNode& view) {
    return cudaMemAllocNodeParams{.poolProps = {.allocType = cudaMemAllocationTypePinned,
                                                .location = {cudaMemLocationTypeDevice, 0}},
                                  .bytesize = view.params.count,
                                  .dptr = handleOf<void*>(view.params.subject)};
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return giveSubject(__func__, node, NodeType::Free, static_cast<void**>(pointer));
}

}  // extern "C"

#endif
