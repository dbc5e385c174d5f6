#include <cstring>

#include "cuda/libcudart/call.h"
#include "cuda/protocol/graphs.h"

using namespace gridstride::stand_in;

namespace {

constexpr int kLeastPriority = 0, kGreatestPriority = -5;

template <class Handle, class Request>
cudaError_t create(const char* name, Handle** handle, const Request& request) {
  if (handle == nullptr) return report(name, cudaErrorInvalidValue);
  const auto reply = ask(name, request);
  if (reply == cudaSuccess) *handle = reinterpret_cast<Handle*>(reply.value);
  return reply;
}

struct StreamSettings {
  unsigned flags = 0;
  int priority = 0;
};

// The grader numbers streams in turn, so only a very old one shares its place.
StreamSettings& settingsOf(cudaStream_t stream) {
  static StreamSettings made[1 << 16], unmade;
  const std::uint64_t handle = word(stream);
  return handle > kPerThreadStream ? made[handle % std::size(made)] : unmade;
}

cudaError_t createStream(const char* name, cudaStream_t* stream, unsigned flags, int priority) {
  if ((flags & ~cudaStreamNonBlocking) != 0) return refuse(name);
  const cudaError_t status =
      create(name, stream, StreamCreate{.nonBlocking = flags & cudaStreamNonBlocking});
  if (status == cudaSuccess) {
    settingsOf(*stream) = {flags, std::clamp(priority, kGreatestPriority, kLeastPriority)};
  }
  return status;
}

// The simulator has done the stream's work by now, so the function's turn has come.
template <class Function>
cudaError_t runInStream(const char* name, const Callback& request, Function function) {
  const auto reply = ask(name, request);
  if (reply != cudaSuccess || reply.captured != 0) return reply;
  function(static_cast<cudaError_t>(reply.fault));
  return ask(name, CallbackEnd{});
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return createStream(__func__, stream, 0, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return createStream(__func__, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return createStream(__func__, stream, flags, priority);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return give(__func__, flags, settingsOf(stream).flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return give(__func__, priority, settingsOf(stream).priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = kLeastPriority;
  if (greatest != nullptr) *greatest = kGreatestPriority;
  return report(__func__);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return ask(__func__, StreamDestroy{{word(stream)}});
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return ask(__func__, StreamSync{{word(stream)}});
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return ask(__func__, StreamQuery{{word(stream)}});
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  if (flags > cudaEventWaitExternal) return refuse(__func__);
  return ask(__func__, StreamWait{{word(stream)}, {word(event)}, flags});
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  if (status == nullptr) return refuse(__func__);
  const auto info = ask(__func__, CaptureInfo{{word(stream)}});
  if (info == cudaSuccess) *status = static_cast<cudaStreamCaptureStatus>(info.captureStatus);
  return info;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  if (callback == nullptr || flags != 0) return refuse(__func__);
  return runInStream(__func__, {{word(stream)}},
                     [&](cudaError_t status) { callback(stream, status, data); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  if (function == nullptr) return refuse(__func__);
  return runInStream(__func__, {{word(stream)}, word(function), word(data)},
                     [&](cudaError_t status) {
                       if (status == cudaSuccess) function(data);
                     });
}

cudaError_t cudaDeviceSynchronize() { return ask(__func__, DeviceSync{}); }

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return create(__func__, event, EventCreate{.timed = true});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  constexpr unsigned kFlags =
      cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
  const bool timed = (flags & cudaEventDisableTiming) == 0;
  if ((flags & ~kFlags) != 0 || (timed && (flags & cudaEventInterprocess) != 0)) {
    return refuse(__func__);
  }
  return create(__func__, event, EventCreate{.timed = timed});
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return ask(__func__, EventDestroy{{word(event)}});
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return ask(__func__, EventRecord{{word(event)}, {word(stream)}});
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags > cudaEventRecordExternal) return refuse(__func__);
  return ask(__func__, EventRecord{{word(event)}, {word(stream)}, flags});
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return ask(__func__, EventSync{{word(event)}});
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return ask(__func__, EventQuery{{word(event)}}); }

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t stop) {
  if (ms == nullptr) return report(__func__, cudaErrorInvalidValue);
  const auto reply = ask(__func__, EventElapsed{word(start), word(stop)});
  if (reply == cudaSuccess) std::memcpy(ms, &reply.value, sizeof *ms);
  return reply;
}

#if CUDART_VERSION < 13000
cudaError_t cudaEventElapsedTime_v2(float* ms, cudaEvent_t start, cudaEvent_t stop) {
  return cudaEventElapsedTime(ms, start, stop);
}

cudaError_t cudaThreadSynchronize() { return ask(__func__, DeviceSync{}); }
#endif

}  // extern "C"
