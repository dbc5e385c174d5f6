// Stream capture.
#include <map>
#include <vector>

#include "cuda/libcudart/graphs.h"

#if GRIDSTRIDE_HAS_GRAPHS

using namespace gridstride::stand_in;

namespace {

cudaError_t beginCapture(const char* name, cudaStream_t stream, cudaStreamCaptureMode mode,
                         cudaGraph_t graph = nullptr, const std::string& edges = {}) {
  if (word(mode) > cudaStreamCaptureModeRelaxed) return refuse(name);
  return ask(name, BeginCapture{{word(stream)}, static_cast<CaptureMode>(mode), word(graph)},
             {.payload = edges});
}

// The arrays that the program is given last until it next asks about the stream.
struct CaptureEdges {
  std::vector<cudaGraphNode_t> nodes;
  std::vector<cudaGraphEdgeData> data;
};

cudaError_t captureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                        unsigned long long* id, cudaGraph_t* graph, const cudaGraphNode_t** nodes,
                        const cudaGraphEdgeData** data, std::size_t* count) {
  const char* name = "cudaStreamGetCaptureInfo";
  if (status == nullptr || (data != nullptr && nodes == nullptr)) return refuse(name);
  std::vector<Edge> edges(nodes != nullptr ? kMaxPayload / sizeof(Edge) : 0);
  const auto info = ask(name, CaptureInfo{{word(stream)}},
                        {.replyPayload = std::as_writable_bytes(std::span(edges))});
  if (info != cudaSuccess) return info;
  *status = static_cast<cudaStreamCaptureStatus>(info.captureStatus);
  if (*status != cudaStreamCaptureStatusActive) return cudaSuccess;
  if (id != nullptr) *id = info.id;
  if (graph != nullptr) *graph = handleOf<cudaGraph_t>(info.graph);
  if (count != nullptr) *count = info.payloadBytes / sizeof(Edge);
  if (nodes == nullptr) return cudaSuccess;
  thread_local std::map<cudaStream_t, CaptureEdges> given;
  CaptureEdges& own = given[stream];
  own.nodes.clear();
  own.data.clear();
  for (const Edge& edge : std::span(edges).first(info.payloadBytes / sizeof(Edge))) {
    own.nodes.push_back(handleOf<cudaGraphNode_t>(edge.from));
    std::memcpy(&own.data.emplace_back(), &edge.data, sizeof edge.data);
  }
  *nodes = own.nodes.data();
  if (data != nullptr) *data = own.data.data();
  return cudaSuccess;
}

cudaError_t updateCapture(cudaStream_t stream, const cudaGraphNode_t* nodes,
                          const cudaGraphEdgeData* data, std::size_t count, unsigned flags) {
  const char* name = "cudaStreamUpdateCaptureDependencies";
  if (flags > cudaStreamSetCaptureDependencies) return refuse(name);
  return ask(name, SetCaptureEdges{{word(stream)}, flags},
             {.payload = packEdges(nodes, nullptr, data, count)});
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return beginCapture(__func__, stream, mode);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* nodes,
                                          const cudaGraphEdgeData* data, size_t count,
                                          cudaStreamCaptureMode mode) {
  if (graph == nullptr) return refuse(__func__);
  return beginCapture(__func__, stream, mode, graph, packEdges(nodes, nullptr, data, count));
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const auto ended = ask(__func__, EndCapture{{word(stream)}});
  if (graph != nullptr) *graph = handleOf<cudaGraph_t>(ended.value);
  return ended;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  if (mode == nullptr || word(*mode) > cudaStreamCaptureModeRelaxed) return refuse(__func__);
  const auto before = ask(__func__, ExchangeCaptureMode{static_cast<CaptureMode>(*mode)});
  if (before == cudaSuccess) *mode = static_cast<cudaStreamCaptureMode>(before.value);
  return before;
}

#if CUDART_VERSION < 13000
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** nodes, size_t* count) {
  return captureInfo(stream, status, id, graph, nodes, nullptr, count);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                size_t count, unsigned flags) {
  return updateCapture(stream, nodes, nullptr, count, flags);
}

// CUDA 13 gave the plain names to these.
#undef cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#define cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_v2
#endif

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** nodes, const cudaGraphEdgeData** data,
                                     size_t* count) {
  return captureInfo(stream, status, id, graph, nodes, data, count);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                const cudaGraphEdgeData* data, size_t count,
                                                unsigned flags) {
  return updateCapture(stream, nodes, data, count, flags);
}

}  // extern "C"

#endif
