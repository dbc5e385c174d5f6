#pragma once

#include <cstring>
#include <string>

#include "cuda/libcudart/call.h"
#include "cuda/protocol/graphs.h"

// They use types that came with CUDA 12.3. Before that, each is named as lacking.
#define GRIDSTRIDE_HAS_GRAPHS (CUDART_VERSION >= 12030)

// What the stand-in's calls about graphs share.
namespace gridstride::stand_in {

#if GRIDSTRIDE_HAS_GRAPHS
// Edges, as a payload. `to` and `data` may be null.
std::string packEdges(const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                      const cudaGraphEdgeData* data, std::size_t count);
#endif

// The reverse of word().
template <class T>
T handleOf(Word value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(value);
  } else {
    return static_cast<T>(value);
  }
}

// For a call whose reply is a handle or a number.
template <class T, class Request>
cudaError_t giveValue(const char* name, T* result, const Request& request) {
  if (result == nullptr) return refuse(name);
  const auto reply = ask(name, request);
  if (reply == cudaSuccess) *result = handleOf<T>(reply.value);
  return reply;
}

// All the parts of the answer to an InParts request.
template <class Request>
cudaError_t askForAll(const char* name, Request request, std::string& whole) {
  whole.resize(512);
  for (request.skip = 0;;) {
    const auto room = std::as_writable_bytes(std::span(whole)).subspan(request.skip);
    const auto part = ask(name, request, {.replyPayload = room});
    if (part != cudaSuccess) return part;
    request.skip += std::min(part.payloadBytes, room.size());
    whole.resize(part.bytes);
    if (request.skip >= whole.size()) return cudaSuccess;
  }
}

}  // namespace gridstride::stand_in
