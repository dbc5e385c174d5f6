// Hints about managed memory. They change no result, but are refused as a card refuses them.
#include "cuda/libcudart/call.h"

using namespace gridstride::stand_in;

namespace {

bool isManaged(const char* name, const void* pointer, std::size_t size) {
  const auto memory = ask(name, PointerInfo{word(pointer)});
  return memory.kind == Memory::Managed && size != 0 &&
         size <= memory.base + memory.bytes - word(pointer);
}

bool isPlace(cudaMemLocation place) {
  return place.type >= cudaMemLocationTypeDevice &&
         place.type <= cudaMemLocationTypeHostNumaCurrent;
}

bool isOtherDevice(cudaMemLocation place) {
  return place.type == cudaMemLocationTypeDevice && place.id != 0;
}

cudaError_t advise(const char* name, const void* pointer, std::size_t size, int advice,
                   cudaMemLocation place) {
  const bool needsPlace = advice == cudaMemAdviseSetPreferredLocation ||
                          advice == cudaMemAdviseSetAccessedBy ||
                          advice == cudaMemAdviseUnsetAccessedBy;
  const bool valid = advice >= cudaMemAdviseSetReadMostly &&
                     advice <= cudaMemAdviseUnsetAccessedBy && isPlace(place) &&
                     !(needsPlace && isOtherDevice(place));
  return valid && isManaged(name, pointer, size) ? report(name) : refuse(name);
}

cudaError_t prefetch(const char* name, const void* pointer, std::size_t size, cudaMemLocation place,
                     unsigned flags, cudaStream_t stream) {
  if (isOtherDevice(place)) return report(name, cudaErrorInvalidDevice);
  if (flags != 0 || !isPlace(place) || !isManaged(name, pointer, size)) return refuse(name);
  return ask(name, StreamHint{{word(stream)}});
}

#if CUDART_VERSION < 13000
cudaMemLocation placeOf(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
#endif

}  // namespace

extern "C" {

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size,
                                     unsigned flags) {
  const auto memory = ask(__func__, PointerInfo{word(pointer)});
  const bool whole = memory.kind == Memory::Managed && memory.base == word(pointer) &&
                     (size == 0 || size == memory.bytes);
  const bool possible =
      flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
      (flags == cudaMemAttachSingle && (word(stream) > kLegacyStream || perThreadStream));
  if (!whole || !possible) return refuse(__func__);
  return ask(__func__, StreamHint{{word(stream)}});
}

#if CUDART_VERSION < 13000
cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device) {
  return advise(__func__, pointer, size, advice, placeOf(device));
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device,
                                 cudaStream_t stream) {
  return prefetch(__func__, pointer, size, placeOf(device), 0, stream);
}

// CUDA 13 gave the plain names to these.
#define cudaMemAdvise cudaMemAdvise_v2
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_v2
#endif

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice,
                          cudaMemLocation place) {
  return advise(__func__, pointer, size, advice, place);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation place,
                                 unsigned flags, cudaStream_t stream) {
  return prefetch(__func__, pointer, size, place, flags, stream);
}

}  // extern "C"
