// Graphs as wholes, and their edges.
#include "cuda/libcudart/graphs.h"

#include <cstdio>

#if GRIDSTRIDE_HAS_GRAPHS

using namespace gridstride::stand_in;

std::string gridstride::stand_in::packEdges(const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                            const cudaGraphEdgeData* data, std::size_t count) {
  // An edge from no node stands for a list that is missing, and is refused.
  if (from == nullptr) return std::string(count != 0 ? sizeof(Edge) : 0, '\0');
  if (count > kMaxPayload / sizeof(Edge) - 16) lacks("over 40,000 edges in one call");
  std::string packed;
  for (std::size_t i = 0; i < count; ++i) {
    Edge edge{word(from[i]), to != nullptr ? word(to[i]) : 0};
    if (data != nullptr) std::memcpy(&edge.data, data + i, sizeof edge.data);
    packed.append(reinterpret_cast<const char*>(&edge), sizeof edge);
  }
  return packed;
}

namespace {

// With no arrays it gives only the count. What is left of them is filled with nulls.
cudaError_t listEdges(const char* name, Listing what, const void* of, cudaGraphNode_t* from,
                      cudaGraphNode_t* to, cudaGraphEdgeData* data, std::size_t* count) {
  if (count == nullptr || (from == nullptr ? to != nullptr || data != nullptr : *count == 0)) {
    return refuse(name);
  }
  std::string all;
  const cudaError_t status = askForAll(name, ListEdges{{}, what, word(of)}, all);
  if (status != cudaSuccess) return status;
  const std::size_t listed = all.size() / sizeof(Edge);
  for (std::size_t i = 0; from != nullptr && i < *count; ++i) {
    Edge edge{};
    if (i < listed) std::memcpy(&edge, &all[i * sizeof edge], sizeof edge);
    if (edge.data != 0 && data == nullptr) return report(name, cudaErrorLossyQuery);
    from[i] = handleOf<cudaGraphNode_t>(edge.from);
    if (to != nullptr) to[i] = handleOf<cudaGraphNode_t>(edge.to);
    if (data != nullptr) std::memcpy(data + i, &edge.data, sizeof edge.data);
  }
  *count = from != nullptr ? std::min(*count, listed) : listed;
  return cudaSuccess;
}

cudaError_t changeEdges(const char* name, cudaGraph_t graph, bool removes,
                        const std::string& edges) {
  return ask(name, ChangeEdges{word(graph), removes}, {.payload = edges});
}

}  // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return flags != 0 ? refuse(__func__) : giveValue(__func__, graph, GraphCreate{});
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return ask(__func__, GraphDestroy{word(graph)}); }

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return giveValue(__func__, clone, GraphClone{word(graph)});
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t node,
                                     cudaGraph_t clone) {
  return giveValue(__func__, found, FindInClone{word(node), word(clone)});
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return ask(__func__, DestroyNode{word(node)});
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return listEdges(__func__, Listing::Nodes, graph, nodes, nullptr, nullptr, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return listEdges(__func__, Listing::Roots, graph, nodes, nullptr, nullptr, count);
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned firstValue, unsigned flags) {
  if (flags > cudaGraphCondAssignDefault) return refuse(__func__);
  return giveValue(__func__, handle, ConditionCreate{word(graph), firstValue, flags});
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags) {
  if (path == nullptr) return refuse(__func__);
  std::string text;
  const cudaError_t status = askForAll(__func__, PrintGraph{{}, word(graph), flags}, text);
  if (status != cudaSuccess) return status;
  std::FILE* file = std::fopen(path, "w");
  if (file == nullptr) return report(__func__, cudaErrorOperatingSystem);
  const bool written = std::fputs(text.c_str(), file) >= 0;
  return std::fclose(file) == 0 && written ? cudaSuccess
                                           : report(__func__, cudaErrorOperatingSystem);
}

#if CUDART_VERSION < 13000
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return cudaGraphGetEdges_v2(graph, from, to, nullptr, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         size_t* count) {
  return cudaGraphNodeGetDependencies_v2(node, nodes, nullptr, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           size_t* count) {
  return cudaGraphNodeGetDependentNodes_v2(node, nodes, nullptr, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, nullptr, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return cudaGraphRemoveDependencies_v2(graph, from, to, nullptr, count);
}

// CUDA 13 gave the plain names to these.
#define cudaGraphGetEdges cudaGraphGetEdges_v2
#define cudaGraphNodeGetDependencies cudaGraphNodeGetDependencies_v2
#define cudaGraphNodeGetDependentNodes cudaGraphNodeGetDependentNodes_v2
#define cudaGraphAddDependencies cudaGraphAddDependencies_v2
#define cudaGraphRemoveDependencies cudaGraphRemoveDependencies_v2
#endif

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* data, size_t* count) {
  return listEdges(__func__, Listing::Edges, graph, from, to, data, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* data, size_t* count) {
  return listEdges(__func__, Listing::Dependencies, node, nodes, nullptr, data, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* data, size_t* count) {
  return listEdges(__func__, Listing::Dependents, node, nodes, nullptr, data, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                                     size_t count) {
  return changeEdges(__func__, graph, false, packEdges(from, to, data, count));
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                                        size_t count) {
  return changeEdges(__func__, graph, true, packEdges(from, to, data, count));
}

}  // extern "C"

#endif
