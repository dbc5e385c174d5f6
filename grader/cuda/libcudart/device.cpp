// Queries and settings of the one simulated device.
#include <cstdio>
#include <map>

#include "cuda/libcudart/call.h"

using namespace gridstride::stand_in;
using gridstride::kTarget;

namespace {

struct Settings {
  unsigned flags = 0;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::map<cudaLimit, std::size_t> limits = {{cudaLimitMaxL2FetchGranularity, 64},
                                             {cudaLimitPersistingL2CacheSize, 0}};
} settings;

void describeTextures(cudaDeviceProp& p, std::map<cudaDeviceAttr, int>& a) {
  p.maxTexture1D = a[cudaDevAttrMaxTexture1DWidth] = 131072;
  p.maxTexture1DMipmap = a[cudaDevAttrMaxTexture1DMipmappedWidth] = 32768;
  p.maxTexture1DLayered[0] = a[cudaDevAttrMaxTexture1DLayeredWidth] = 32768;
  p.maxTexture1DLayered[1] = a[cudaDevAttrMaxTexture1DLayeredLayers] = 2048;
  p.maxTexture2D[0] = a[cudaDevAttrMaxTexture2DWidth] = 131072;
  p.maxTexture2D[1] = a[cudaDevAttrMaxTexture2DHeight] = 65536;
  p.maxTexture2DMipmap[0] = a[cudaDevAttrMaxTexture2DMipmappedWidth] = 32768;
  p.maxTexture2DMipmap[1] = a[cudaDevAttrMaxTexture2DMipmappedHeight] = 32768;
  p.maxTexture2DLinear[0] = a[cudaDevAttrMaxTexture2DLinearWidth] = 131072;
  p.maxTexture2DLinear[1] = a[cudaDevAttrMaxTexture2DLinearHeight] = 65000;
  p.maxTexture2DLinear[2] = a[cudaDevAttrMaxTexture2DLinearPitch] = 2097120;
  p.maxTexture2DGather[0] = a[cudaDevAttrMaxTexture2DGatherWidth] = 32768;
  p.maxTexture2DGather[1] = a[cudaDevAttrMaxTexture2DGatherHeight] = 32768;
  p.maxTexture2DLayered[0] = a[cudaDevAttrMaxTexture2DLayeredWidth] = 32768;
  p.maxTexture2DLayered[1] = a[cudaDevAttrMaxTexture2DLayeredHeight] = 32768;
  p.maxTexture2DLayered[2] = a[cudaDevAttrMaxTexture2DLayeredLayers] = 2048;
  p.maxTexture3D[0] = a[cudaDevAttrMaxTexture3DWidth] = 16384;
  p.maxTexture3D[1] = a[cudaDevAttrMaxTexture3DHeight] = 16384;
  p.maxTexture3D[2] = a[cudaDevAttrMaxTexture3DDepth] = 16384;
  p.maxTexture3DAlt[0] = a[cudaDevAttrMaxTexture3DWidthAlt] = 8192;
  p.maxTexture3DAlt[1] = a[cudaDevAttrMaxTexture3DHeightAlt] = 8192;
  p.maxTexture3DAlt[2] = a[cudaDevAttrMaxTexture3DDepthAlt] = 32768;
  p.maxTextureCubemap = a[cudaDevAttrMaxTextureCubemapWidth] = 32768;
  p.maxTextureCubemapLayered[0] = a[cudaDevAttrMaxTextureCubemapLayeredWidth] = 32768;
  p.maxTextureCubemapLayered[1] = a[cudaDevAttrMaxTextureCubemapLayeredLayers] = 2046;
  p.maxSurface1D = a[cudaDevAttrMaxSurface1DWidth] = 32768;
  p.maxSurface1DLayered[0] = a[cudaDevAttrMaxSurface1DLayeredWidth] = 32768;
  p.maxSurface1DLayered[1] = a[cudaDevAttrMaxSurface1DLayeredLayers] = 2048;
  p.maxSurface2D[0] = a[cudaDevAttrMaxSurface2DWidth] = 131072;
  p.maxSurface2D[1] = a[cudaDevAttrMaxSurface2DHeight] = 65536;
  p.maxSurface2DLayered[0] = a[cudaDevAttrMaxSurface2DLayeredWidth] = 32768;
  p.maxSurface2DLayered[1] = a[cudaDevAttrMaxSurface2DLayeredHeight] = 32768;
  p.maxSurface2DLayered[2] = a[cudaDevAttrMaxSurface2DLayeredLayers] = 2048;
  p.maxSurface3D[0] = a[cudaDevAttrMaxSurface3DWidth] = 16384;
  p.maxSurface3D[1] = a[cudaDevAttrMaxSurface3DHeight] = 16384;
  p.maxSurface3D[2] = a[cudaDevAttrMaxSurface3DDepth] = 16384;
  p.maxSurfaceCubemap = a[cudaDevAttrMaxSurfaceCubemapWidth] = 32768;
  p.maxSurfaceCubemapLayered[0] = a[cudaDevAttrMaxSurfaceCubemapLayeredWidth] = 32768;
  p.maxSurfaceCubemapLayered[1] = a[cudaDevAttrMaxSurfaceCubemapLayeredLayers] = 2046;
}

// The card, both as properties and as attributes. What is left out is 0: features that the
// simulator does not have.
std::map<cudaDeviceAttr, int> describeCard(cudaDeviceProp& p) {
  const gridstride::Target& t = kTarget;
  std::map<cudaDeviceAttr, int> a;
  p.major = a[cudaDevAttrComputeCapabilityMajor] = t.architecture / 10;
  p.minor = a[cudaDevAttrComputeCapabilityMinor] = t.architecture % 10;
  p.multiProcessorCount = a[cudaDevAttrMultiProcessorCount] = t.multiprocessors;
  p.memoryBusWidth = a[cudaDevAttrGlobalMemoryBusWidth] = t.memoryBusBits;
  p.l2CacheSize = a[cudaDevAttrL2CacheSize] = t.l2Bytes;
  p.warpSize = a[cudaDevAttrWarpSize] = t.warpSize;
  p.maxThreadsPerBlock = a[cudaDevAttrMaxThreadsPerBlock] = t.threadsPerBlock;
  p.maxThreadsDim[0] = a[cudaDevAttrMaxBlockDimX] = t.threadsPerBlock;
  p.maxThreadsDim[1] = a[cudaDevAttrMaxBlockDimY] = t.threadsPerBlock;
  p.maxThreadsDim[2] = a[cudaDevAttrMaxBlockDimZ] = t.blockDepth;
  p.maxGridSize[0] = a[cudaDevAttrMaxGridDimX] = t.gridWidth;
  p.maxGridSize[1] = a[cudaDevAttrMaxGridDimY] = t.gridHeight;
  p.maxGridSize[2] = a[cudaDevAttrMaxGridDimZ] = t.gridHeight;
  p.maxThreadsPerMultiProcessor = a[cudaDevAttrMaxThreadsPerMultiProcessor] =
      t.threadsPerMultiprocessor;
  p.maxBlocksPerMultiProcessor = a[cudaDevAttrMaxBlocksPerMultiprocessor] =
      t.blocksPerMultiprocessor;
  p.regsPerBlock = a[cudaDevAttrMaxRegistersPerBlock] = t.registersPerMultiprocessor;
  p.regsPerMultiprocessor = a[cudaDevAttrMaxRegistersPerMultiprocessor] =
      t.registersPerMultiprocessor;
  p.sharedMemPerBlock = a[cudaDevAttrMaxSharedMemoryPerBlock] = t.sharedPerBlock;
  p.sharedMemPerBlockOptin = a[cudaDevAttrMaxSharedMemoryPerBlockOptin] = t.sharedPerBlockOptIn;
  p.sharedMemPerMultiprocessor = a[cudaDevAttrMaxSharedMemoryPerMultiprocessor] =
      t.sharedPerMultiprocessor;
  p.reservedSharedMemPerBlock = a[cudaDevAttrReservedSharedMemoryPerBlock] =
      t.sharedReservedPerBlock;
  p.totalConstMem = a[cudaDevAttrTotalConstantMemory] = t.constantBytes;
  p.memPitch = a[cudaDevAttrMaxPitch] = INT32_MAX;
  p.textureAlignment = a[cudaDevAttrTextureAlignment] = 512;
  p.texturePitchAlignment = a[cudaDevAttrTexturePitchAlignment] = 32;
  p.asyncEngineCount = a[cudaDevAttrAsyncEngineCount] = 3;
  p.ECCEnabled = a[cudaDevAttrEccEnabled] = 1;
  p.surfaceAlignment = a[cudaDevAttrSurfaceAlignment] = 512;
  p.concurrentKernels = a[cudaDevAttrConcurrentKernels] = 1;
  p.canMapHostMemory = a[cudaDevAttrCanMapHostMemory] = 1;
  p.unifiedAddressing = a[cudaDevAttrUnifiedAddressing] = 1;
  p.managedMemory = a[cudaDevAttrManagedMemory] = 1;
  p.concurrentManagedAccess = a[cudaDevAttrConcurrentManagedAccess] = 1;
  p.hostRegisterSupported = a[cudaDevAttrHostRegisterSupported] = 1;
  p.canUseHostPointerForRegisteredMem = a[cudaDevAttrCanUseHostPointerForRegisteredMem] = 1;
  p.streamPrioritiesSupported = a[cudaDevAttrStreamPrioritiesSupported] = 1;
  p.cooperativeLaunch = a[cudaDevAttrCooperativeLaunch] = 1;
  p.clusterLaunch = a[cudaDevAttrClusterLaunch] = 1;
  p.memoryPoolsSupported = a[cudaDevAttrMemoryPoolsSupported] = 1;
  p.globalL1CacheSupported = a[cudaDevAttrGlobalL1CacheSupported] = 1;
  p.localL1CacheSupported = a[cudaDevAttrLocalL1CacheSupported] = 1;
  p.computePreemptionSupported = a[cudaDevAttrComputePreemptionSupported] = 1;
  a[cudaDevAttrClockRate] = t.clockGHz * 1e6;
  a[cudaDevAttrMemoryClockRate] = t.memoryClockKHz;
  a[cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2;
  a[cudaDevAttrGpuOverlap] = 1;
#if CUDART_VERSION < 13000
  p.clockRate = a[cudaDevAttrClockRate];
  p.memoryClockRate = a[cudaDevAttrMemoryClockRate];
  p.singleToDoublePrecisionPerfRatio = a[cudaDevAttrSingleToDoublePrecisionPerfRatio];
  p.deviceOverlap = a[cudaDevAttrGpuOverlap];
#endif
  describeTextures(p, a);
  return a;
}

cudaError_t choose(const char* name, int device) {
  return report(name, device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

// It has one way of waiting at most.
bool areDeviceFlags(unsigned flags) {
  const unsigned waiting = flags & cudaDeviceScheduleMask;
  return (flags & ~cudaDeviceMask) == 0 && (waiting & (waiting - 1)) == 0;
}

cudaError_t reset(const char* name) {
  settings = {};
  return ask(name, Reset{});
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) { return give(__func__, count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(__func__, device, 0); }
cudaError_t cudaSetDevice(int device) { return choose(__func__, device); }
cudaError_t cudaDeviceReset() { return reset(__func__); }

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  const bool given = (flags & cudaInitDeviceFlagsAreValid) != 0;
  if (device != 0 || !given) return choose(__func__, device);
  if (!areDeviceFlags(deviceFlags)) return refuse(__func__);
  settings.flags = deviceFlags;
  return report(__func__);
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return wanted == nullptr ? refuse(__func__) : give(__func__, device, 0);
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return device != 0 || peer != 0 ? choose(__func__, 1) : give(__func__, can, 0);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  if (flags != 0) return refuse(__func__);
  return report(__func__, peer == 0 ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return report(__func__, peer == 0 ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
  if (device != 0) return choose(__func__, device);
  cudaDeviceProp properties{};
  std::snprintf(properties.name, sizeof properties.name, "%s (simulated)", kTarget.name);
  properties.totalGlobalMem = ask(__func__, MemoryInfo{}).totalBytes;
  describeCard(properties);
  return give(__func__, result, properties);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (device != 0) return choose(__func__, device);
  if (attribute <= 0 || attribute >= cudaDevAttrMax) return refuse(__func__);
  cudaDeviceProp properties{};
  return give(__func__, value, describeCard(properties)[attribute]);
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const auto memory = ask(__func__, MemoryInfo{});
  if (free != nullptr) *free = memory.freeBytes;
  if (total != nullptr) *total = memory.totalBytes;
  return ask(__func__, Report{.status = cudaSuccess, .meetsFault = true});
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  if (limit == cudaLimitMallocHeapSize) return ask(__func__, SetHeap{value});
  if (limit == cudaLimitStackSize) return ask(__func__, SetStack{value});
  if (limit == cudaLimitPrintfFifoSize) return ask(__func__, SetPrintBuffer{value});
  if (limit == cudaLimitDevRuntimePendingLaunchCount)
    return ask(__func__, SetPendingLaunches{value});
  if (!settings.limits.contains(limit)) return report(__func__, cudaErrorUnsupportedLimit);
  if (limit == cudaLimitMaxL2FetchGranularity && value > 128) return refuse(__func__);
  settings.limits[limit] = value;
  return report(__func__);
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  if (limit == cudaLimitMallocHeapSize)
    return give(__func__, value, ask(__func__, MemoryInfo{}).heapBytes);
  if (limit == cudaLimitStackSize) return give(__func__, value, ask(__func__, GetStack{}).value);
  if (limit == cudaLimitPrintfFifoSize)
    return give(__func__, value, ask(__func__, MemoryInfo{}).printBufferBytes);
  if (limit == cudaLimitDevRuntimePendingLaunchCount)
    return give(__func__, value, ask(__func__, GetPendingLaunches{}).value);
  if (!settings.limits.contains(limit)) return report(__func__, cudaErrorUnsupportedLimit);
  return give(__func__, value, settings.limits[limit]);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  if (!areDeviceFlags(flags)) return refuse(__func__);
  settings.flags = flags;
  return report(__func__);
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return give(__func__, flags, settings.flags | cudaDeviceMapHost);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cache) {
  if (word(cache) > cudaFuncCachePreferEqual) return refuse(__func__);
  settings.cache = cache;
  return report(__func__);
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* cache) {
  return give(__func__, cache, settings.cache);
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return word(banks) > cudaSharedMemBankSizeEightByte ? refuse(__func__) : report(__func__);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return give(__func__, banks, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int size, int device) {
  if (text == nullptr || size <= 0) return report(__func__, cudaErrorInvalidValue);
  if (device == 0 && std::snprintf(text, size, "0000:00:00.0") >= size) return refuse(__func__);
  return choose(__func__, device);
}

cudaError_t cudaRuntimeGetVersion(int* version) { return give(__func__, version, CUDART_VERSION); }
cudaError_t cudaDriverGetVersion(int* version) { return give(__func__, version, CUDART_VERSION); }

cudaError_t cudaProfilerStart() { return report(__func__); }
cudaError_t cudaProfilerStop() { return report(__func__); }

#if CUDART_VERSION < 13000
cudaError_t cudaThreadExit() { return reset(__func__); }
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache cache) {
  return cudaDeviceSetCacheConfig(cache);
}
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* cache) {
  return cudaDeviceGetCacheConfig(cache);
}
#endif

}  // extern "C"
