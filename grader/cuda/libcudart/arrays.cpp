// CUDA arrays: making, freeing and describing them.
#include "cuda/libcudart/channel_format.h"

using namespace gridstride::stand_in;

namespace {

template <class Handle>
cudaError_t makeArray(const char* name, Handle* array, const cudaChannelFormatDesc* format,
                      cudaExtent extent, unsigned flags, unsigned levels = 1) {
  if (array == nullptr || format == nullptr) return refuse(name);
  if ((flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0) {
    lacks("sparse arrays, or those that are mapped later");
  }
  const ArrayShape shape{
      channelFormatOf(*format), {extent.width, extent.height, extent.depth}, flags};
  const auto made = ask(
      name, MakeArray{shape, std::is_same_v<Handle, cudaMipmappedArray_t>, levels, word(array)});
  *array = reinterpret_cast<Handle>(made.value);
  return made;
}

cudaError_t describeArray(const char* name, cudaChannelFormatDesc* format, cudaExtent* extent,
                          unsigned* flags, cudaArray_const_t array) {
  const auto shape = ask(name, ArrayInfo{word(array)});
  if (shape != cudaSuccess) return shape;
  const std::int32_t* bits = shape.format.bits;
  if (format != nullptr) {
    *format = {bits[0], bits[1], bits[2], bits[3], cudaChannelFormatKind(shape.format.kind)};
  }
  if (extent != nullptr) *extent = {shape.extent.x, shape.extent.y, shape.extent.z};
  if (flags != nullptr) *flags = shape.flags;
  return cudaSuccess;
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, size_t width,
                            size_t height, unsigned flags) {
  return makeArray(__func__, array, desc, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc,
                              cudaExtent extent, unsigned flags) {
  return makeArray(__func__, array, desc, extent, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                     const cudaChannelFormatDesc* desc, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  return makeArray(__func__, mipmap, desc, extent, flags, levels);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return ask(__func__, FreeArray{word(array), false});
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return ask(__func__, FreeArray{word(mipmap), true});
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  if (array == nullptr) return refuse(__func__);
  const auto found = ask(__func__, ArrayLevel{word(mipmap), level});
  *array = reinterpret_cast<cudaArray_t>(found.value);
  return found;
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* desc, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return describeArray(__func__, desc, extent, flags, array);
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* desc, cudaArray_const_t array) {
  return desc == nullptr ? refuse(__func__)
                         : describeArray(__func__, desc, nullptr, nullptr, array);
}

}  // extern "C"
