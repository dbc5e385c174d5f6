#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "cuda/protocol/calls.h"

// The stand-in for the CUDA runtime. It is compiled on first use against the toolkit's own headers,
// and only translates: what a call means is decided by the grader, in cuda/calls.
namespace gridstride::stand_in {

using namespace protocol;

// A pointer, a handle or a signed number, as a field of a request.
template <class T>
Word word(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<std::uintptr_t>(value);
  } else {
    return static_cast<Word>(value);
  }
}

// The reply to a request, with the call's status.
template <class Request>
struct Result : ReplyTo<Request> {
  cudaError_t status;
  std::size_t payloadBytes;

  operator cudaError_t() const { return status; }
};

struct Extras {
  std::string_view payload;
  std::span<std::byte> replyPayload;  // takes as much as fits
  std::uint32_t file = 0, line = 0;   // unless it is the student's nearest frame
};

// By cuInit, or by any call of the runtime.
inline std::atomic<bool> driverStarted;

// The program's call, while that makes another of the stand-in's.
inline thread_local std::string_view outerCall;
// The program has called a function whose name ends in _ptds or _ptsz.
inline thread_local bool perThreadStream = false;

template <class Request>
Result<Request> ask(std::string_view name, const Request& request, const Extras& extras = {}) {
  if (name.substr(0, 4) == "cuda") driverStarted = true;
  Header header = pack(request);
  if (!outerCall.empty()) name = outerCall;
  header.perThreadStream = perThreadStream;
  name.substr(0, name.find("_v2")).copy(header.name, sizeof header.name - 1);
  header.size = extras.payload.size();
  header.file = extras.file;
  header.line = extras.line;
  gridstrideRequest(&header, extras.payload.data(), extras.replyPayload.data(),
                    extras.replyPayload.size());
  return {unpack<ReplyTo<Request>>(header).value_or(ReplyTo<Request>{}),
          static_cast<cudaError_t>(header.status), header.size};
}

// For a call that needs nothing of the device, but may set the last error or meet a sticky one.
inline cudaError_t report(std::string_view name, cudaError_t status = cudaSuccess) {
  return ask(name, Report{.status = status});
}

inline cudaError_t refuse(std::string_view name) { return report(name, cudaErrorInvalidValue); }

// For a call that only gives a value.
template <class T, class Value>
cudaError_t give(std::string_view name, T* result, Value value) {
  if (result == nullptr) return report(name, cudaErrorInvalidValue);
  *result = value;
  return report(name);
}

// Ends the run: the grader says that it lacks this call, and on which line it was reached.
[[noreturn]] void lacks(std::string_view name);

// The device address of a __device__, __constant__ or __managed__ variable, and its size.
Result<FindSymbol> findSymbol(std::string_view name, const void* symbol);

// cudaMemcpy3D, where either side is a CUDA array.
cudaError_t copyWithArray(const char* name, const cudaMemcpy3DParms& copy, bool async,
                          cudaStream_t stream);

cudaError_t allocateRows(const char* name, void** pointer, std::size_t* pitch, std::size_t width,
                         std::size_t height);

}  // namespace gridstride::stand_in
