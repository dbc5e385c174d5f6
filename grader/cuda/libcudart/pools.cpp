// Memory pools, and the memory of graphs.
#include "cuda/libcudart/graphs.h"

using namespace gridstride::stand_in;

namespace {

cudaError_t verdictOnPlace(const char* name, cudaMemLocation place, cudaMemAllocationType type) {
  if (type == cudaMemAllocationTypeInvalid || place.type == cudaMemLocationTypeInvalid) {
    return refuse(name);
  }
  if (type != cudaMemAllocationTypePinned || place.type != cudaMemLocationTypeDevice) {
    lacks("memory pools of host or managed memory");
  }
  return place.id != 0 ? refuse(name) : cudaSuccess;
}

// The policies of reuse are ints, and the rest have 64 bits.
cudaError_t poolValue(const char* name, Word pool, int attribute, void* value, bool sets) {
  PoolValue request{pool, static_cast<PoolAttribute>(attribute), sets};
  if (value == nullptr || !request.valid()) return refuse(name);
  const std::size_t size =
      request.attribute < PoolAttribute::Threshold ? sizeof(int) : sizeof(Word);
  if (sets) std::memcpy(&request.value, value, size);
  const auto reply = ask(name, request);
  if (reply == cudaSuccess && !sets) std::memcpy(value, &reply.value, size);
  return reply;
}

cudaError_t graphMemoryValue(const char* name, int device, cudaGraphMemAttributeType attribute,
                             void* value, bool sets) {
  constexpr cudaMemPoolAttr kOfPool[] = {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                         cudaMemPoolAttrReservedMemCurrent,
                                         cudaMemPoolAttrReservedMemHigh};
  if (device != 0) return report(name, cudaErrorInvalidDevice);
  if (word(attribute) >= std::size(kOfPool)) return refuse(name);
  return poolValue(name, kGraphPool, kOfPool[attribute], value, sets);
}

cudaError_t makeCurrent(const char* name, cudaMemPool_t pool) {
  return pool == nullptr ? refuse(name) : ask(name, CurrentPool{word(pool)});
}

}  // namespace

extern "C" {

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  if (device != 0) return report(__func__, cudaErrorInvalidDevice);
  return give(__func__, pool, handleOf<cudaMemPool_t>(kDefaultPool));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  if (device != 0) return report(__func__, cudaErrorInvalidDevice);
  return giveValue(__func__, pool, CurrentPool{});
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return device != 0 ? report(__func__, cudaErrorInvalidDevice) : makeCurrent(__func__, pool);
}

// The device's attributes say that no kind of handle can be shared with another process.
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  if (properties == nullptr) return refuse(__func__);
  const cudaError_t status = verdictOnPlace(__func__, properties->location, properties->allocType);
  if (status != cudaSuccess) return status;
  if (properties->handleTypes != cudaMemHandleTypeNone) lacks("memory pools that processes share");
  return giveValue(__func__, pool, PoolCreate{properties->maxSize});
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return ask(__func__, PoolDestroy{word(pool)});
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keptBytes) {
  return ask(__func__, PoolTrim{word(pool), keptBytes});
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return poolValue(__func__, word(pool), attribute, value, false);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return poolValue(__func__, word(pool), attribute, value, true);
}

// The one device always has full access to its own pools.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count) {
  if (list == nullptr && count != 0) return refuse(__func__);
  for (const cudaMemAccessDesc& access : std::span(list, count)) {
    if (access.location.type != cudaMemLocationTypeDevice) return refuse(__func__);
    if (access.location.id != 0 || access.flags != cudaMemAccessFlagsProtReadWrite) {
      return report(__func__, cudaErrorInvalidDevice);
    }
  }
  return ask(__func__, PoolValue{word(pool), PoolAttribute::Used});
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* place) {
  if (flags == nullptr || place == nullptr || place->id != 0) return refuse(__func__);
  const cudaError_t status = ask(__func__, PoolValue{word(pool), PoolAttribute::Used});
  if (status != cudaSuccess) return status;
  *flags = place->type == cudaMemLocationTypeDevice ? cudaMemAccessFlagsProtReadWrite
                                                    : cudaMemAccessFlagsProtNone;
  return cudaSuccess;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* place,
                                     cudaMemAllocationType type) {
  const cudaError_t status =
      place == nullptr ? refuse(__func__) : verdictOnPlace(__func__, *place, type);
  return status != cudaSuccess ? status
                               : give(__func__, pool, handleOf<cudaMemPool_t>(kDefaultPool));
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* place,
                              cudaMemAllocationType type) {
  const cudaError_t status =
      place == nullptr ? refuse(__func__) : verdictOnPlace(__func__, *place, type);
  return status != cudaSuccess ? status : giveValue(__func__, pool, CurrentPool{});
}

cudaError_t cudaMemSetMemPool(cudaMemLocation* place, cudaMemAllocationType type,
                              cudaMemPool_t pool) {
  const cudaError_t status =
      place == nullptr ? refuse(__func__) : verdictOnPlace(__func__, *place, type);
  return status != cudaSuccess ? status : makeCurrent(__func__, pool);
}
#endif

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return graphMemoryValue(__func__, device, attribute, value, false);
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return graphMemoryValue(__func__, device, attribute, value, true);
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  if (device != 0) return report(__func__, cudaErrorInvalidDevice);
  return ask(__func__, PoolTrim{kGraphPool, 0});
}

}  // extern "C"
