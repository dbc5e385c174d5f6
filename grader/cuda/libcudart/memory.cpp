#include "cuda/libcudart/call.h"

using namespace gridstride::stand_in;

namespace {

constexpr std::size_t kPitchAlignment = 512;

cudaError_t allocate(const char* name, void** pointer, Allocate request) {
  request.pointer = word(pointer);
  const auto made = ask(name, request);
  if (pointer != nullptr) *pointer = reinterpret_cast<void*>(made.value);
  return made;
}

Copy rowsCopy(void* to, std::size_t toPitch, const void* from, std::size_t fromPitch,
              std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  return {.to = {word(to), toPitch},
          .from = {word(from), fromPitch},
          .width = width,
          .height = height,
          .kind = word(kind)};
}

Copy plainCopy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  return rowsCopy(to, size, from, size, size, 1, kind);
}

Fill rowsFill(void* to, std::size_t pitch, int value, std::size_t width, std::size_t height) {
  return {.to = {word(to), pitch}, .value = word(value), .width = width, .height = height};
}

// The request as an …Async call makes it.
template <class Request>
Request in(cudaStream_t stream, Request request) {
  request.async = true;
  request.stream = word(stream);
  return request;
}

// Makes that side of the copy a place in the symbol.
cudaError_t withSymbol(const char* name, Copy copy, Rows Copy::*side, const void* symbol,
                       std::size_t offset) {
  const auto found = findSymbol(name, symbol);
  if (found != cudaSuccess) return found;
  (copy.*side).address = found.address + offset;
  (side == &Copy::to ? copy.toSymbol : copy.fromSymbol) = true;
  return ask(name, copy);
}

}  // namespace

cudaError_t gridstride::stand_in::allocateRows(const char* name, void** pointer, std::size_t* pitch,
                                               std::size_t width, std::size_t height) {
  if (pitch == nullptr) return report(name, cudaErrorInvalidValue);
  *pitch = (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
  size_t size = 0;
  if (*pitch < width || __builtin_mul_overflow(*pitch, height, &size)) size = SIZE_MAX;
  return allocate(name, pointer,
                  {.kind = Memory::Device, .bytes = size, .rowBytes = width, .pitch = *pitch});
}

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return allocate(__func__, pointer, {Memory::Device, size});
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  if (size != 0 && flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) {
    return refuse(__func__);
  }
  return allocate(__func__, pointer, {Memory::Managed, size});
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return allocate(__func__, pointer, {Memory::Pinned, size});
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  constexpr unsigned kFlags =
      cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  if ((flags & ~kFlags) != 0) return refuse(__func__);
  return allocate(__func__, pointer, {.kind = Memory::Pinned, .bytes = size, .flags = flags});
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return allocate(__func__, pointer,
                  {.kind = Memory::StreamOrdered, .bytes = size, .stream = word(stream)});
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  if (pool == nullptr) return refuse(__func__);
  return allocate(
      __func__, pointer,
      {.kind = Memory::StreamOrdered, .bytes = size, .stream = word(stream), .pool = word(pool)});
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return allocateRows(__func__, pointer, pitch, width, height);
}

cudaError_t cudaFree(void* pointer) { return ask(__func__, Free{Memory::Device, word(pointer)}); }

cudaError_t cudaFreeHost(void* pointer) {
  return ask(__func__, Free{Memory::Pinned, word(pointer)});
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return ask(__func__, Free{Memory::StreamOrdered, word(pointer), word(stream)});
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  constexpr unsigned kFlags = cudaHostRegisterPortable | cudaHostRegisterMapped |
                              cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
  if ((flags & ~kFlags) != 0) return refuse(__func__);
  return ask(__func__, Register{word(pointer), size, flags});
}

cudaError_t cudaHostUnregister(void* pointer) { return ask(__func__, Unregister{word(pointer)}); }

cudaError_t cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned flags) {
  if (flags != 0 || ask(__func__, PointerInfo{word(onHost)}).kind != Memory::Pinned) {
    return refuse(__func__);
  }
  return give(__func__, onDevice, onHost);
}

// With one address space, all pinned memory is mapped.
cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  const auto memory = ask(__func__, PointerInfo{word(pointer)});
  if (memory.kind != Memory::Pinned) return refuse(__func__);
  return give(__func__, flags, memory.flags | cudaHostAllocMapped);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
  const Memory kind = ask(__func__, PointerInfo{word(pointer)}).kind;
  cudaPointerAttributes attributes{};
  attributes.type = kind == Memory::Pageable  ? cudaMemoryTypeUnregistered
                    : kind == Memory::Pinned  ? cudaMemoryTypeHost
                    : kind == Memory::Managed ? cudaMemoryTypeManaged
                                              : cudaMemoryTypeDevice;
  attributes.device = kind == Memory::Pageable ? cudaInvalidDeviceId : 0;
  if (kind != Memory::Pageable) attributes.devicePointer = const_cast<void*>(pointer);
  if (kind != Memory::Device) attributes.hostPointer = const_cast<void*>(pointer);
  return give(__func__, result, attributes);
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return ask(__func__, plainCopy(to, from, size, kind));
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return ask(__func__, in(stream, plainCopy(to, from, size, kind)));
}

cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t size) {
  if (toDevice != 0 || fromDevice != 0) return report(__func__, cudaErrorInvalidDevice);
  return ask(__func__, plainCopy(to, from, size, cudaMemcpyDeviceToDevice));
}

cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice,
                                size_t size, cudaStream_t stream) {
  if (toDevice != 0 || fromDevice != 0) return report(__func__, cudaErrorInvalidDevice);
  return ask(__func__, in(stream, plainCopy(to, from, size, cudaMemcpyDeviceToDevice)));
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return ask(__func__, rowsCopy(to, toPitch, from, fromPitch, width, height, kind));
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return ask(__func__, in(stream, rowsCopy(to, toPitch, from, fromPitch, width, height, kind)));
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return withSymbol(__func__, plainCopy(nullptr, from, size, kind), &Copy::to, symbol, offset);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return withSymbol(__func__, in(stream, plainCopy(nullptr, from, size, kind)), &Copy::to, symbol,
                    offset);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  return withSymbol(__func__, plainCopy(to, nullptr, size, kind), &Copy::from, symbol, offset);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return withSymbol(__func__, in(stream, plainCopy(to, nullptr, size, kind)), &Copy::from, symbol,
                    offset);
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  const auto found = findSymbol(__func__, symbol);
  return found != cudaSuccess ? found
                              : give(__func__, address, reinterpret_cast<void*>(found.address));
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  const auto found = findSymbol(__func__, symbol);
  return found != cudaSuccess ? found : give(__func__, size, found.bytes);
}

cudaError_t cudaMemset(void* to, int value, size_t size) {
  return ask(__func__, rowsFill(to, size, value, size, 1));
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  return ask(__func__, in(stream, rowsFill(to, size, value, size, 1)));
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return ask(__func__, rowsFill(to, pitch, value, width, height));
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return ask(__func__, in(stream, rowsFill(to, pitch, value, width, height)));
}

}  // extern "C"
