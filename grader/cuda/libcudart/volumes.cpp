// Three-dimensional memory, a slice at a time.
#include "cuda/libcudart/call.h"

using namespace gridstride::stand_in;

namespace {

Rows sliceOf(const cudaPitchedPtr& volume, cudaPos from, std::size_t z) {
  const Word offset = ((from.z + z) * volume.ysize + from.y) * volume.pitch + from.x;
  return {volume.ptr != nullptr ? word(volume.ptr) + offset : 0, volume.pitch};
}

cudaError_t copy(const char* name, const cudaMemcpy3DParms* copy, bool async, cudaStream_t stream) {
  if (copy == nullptr) return report(name, cudaErrorInvalidValue);
  if (copy->srcArray != nullptr || copy->dstArray != nullptr) {
    return copyWithArray(name, *copy, async, stream);
  }
  const auto [width, height, depth] = copy->extent;
  if (depth > 1 && height > std::min(copy->dstPtr.ysize, copy->srcPtr.ysize)) {
    return report(name, cudaErrorInvalidPitchValue);
  }
  for (std::size_t z = 0; z < depth; ++z) {
    const cudaError_t status = ask(name, Copy{.to = sliceOf(copy->dstPtr, copy->dstPos, z),
                                              .from = sliceOf(copy->srcPtr, copy->srcPos, z),
                                              .width = width,
                                              .height = height,
                                              .kind = word(copy->kind),
                                              .async = async,
                                              .stream = word(stream)});
    if (status != cudaSuccess) return status;
  }
  return cudaSuccess;
}

cudaError_t fill(const char* name, const cudaPitchedPtr& to, int value, cudaExtent extent,
                 bool async, cudaStream_t stream) {
  for (std::size_t z = 0; z < extent.depth; ++z) {
    const cudaError_t status = ask(name, Fill{.to = sliceOf(to, {}, z),
                                              .value = word(value),
                                              .width = extent.width,
                                              .height = extent.height,
                                              .async = async,
                                              .stream = word(stream)});
    if (status != cudaSuccess) return status;
  }
  return cudaSuccess;
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc3D(cudaPitchedPtr* volume, cudaExtent extent) {
  if (volume == nullptr) return report(__func__, cudaErrorInvalidValue);
  std::size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) rows = SIZE_MAX;
  volume->xsize = extent.width;
  volume->ysize = extent.height;
  return allocateRows(__func__, &volume->ptr, &volume->pitch, extent.width, rows);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return copy(__func__, parameters, false, nullptr);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return copy(__func__, parameters, true, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill(__func__, to, value, extent, false, nullptr);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill(__func__, to, value, extent, true, stream);
}

}  // extern "C"
