// Copies to and from CUDA arrays. Each becomes copies of rows, once the grader has said where the
// array's side lies.
#include <algorithm>
#include <cstdint>

#include "cuda/libcudart/call.h"
#include "cuda/protocol/textures.h"

using namespace gridstride::stand_in;

namespace {

// One side of a copy: an array, or else memory.
struct CopyEnd {
  bool isArray = false;
  Word address = 0;  // an array's handle, until it is placed
  Word pitch = 0, rows = 0;
  Extent at{};
  Word rowBytes = 0, texelBytes = 1;  // of an array

  Rows rowsAt(Word z) const {
    const Word offset = ((at.z + z) * rows + at.y) * pitch + at.x;
    return {address != 0 ? address + offset : 0, pitch};
  }
};

CopyEnd inArray(cudaArray_const_t array, size_t x, size_t y, size_t z = 0) {
  return {.isArray = true, .address = word(array), .at = {x, y, z}};
}

CopyEnd inMemory(const void* pointer, size_t pitch = 0) {
  return {.address = word(pointer), .pitch = pitch};
}

struct ArrayCopy {
  const char* name;
  CopyEnd to, from;
  cudaMemcpyKind kind;
  bool async = false;
  cudaStream_t stream = nullptr;

  cudaError_t ofRows(Word width, Word height) {
    if (width == 0 || height == 0) return report(name);
    const cudaError_t status = place(ArrayRegion::Unit::Bytes, {width, height, 1});
    return status != cudaSuccess ? status : send(0, width, height, true);
  }

  cudaError_t ofTexels(Extent size) {
    if (size.x == 0 || size.y == 0 || size.z == 0) return report(name);
    cudaError_t status = place(ArrayRegion::Unit::Texels, size);
    if (status != cudaSuccess) return status;
    if (to.isArray && from.isArray && to.texelBytes != from.texelBytes) return refuse(name);
    if (size.z > 1 && size.y > std::min(to.rows, from.rows)) {
      return report(name, cudaErrorInvalidPitchValue);
    }
    const Word width = size.x * std::max(to.texelBytes, from.texelBytes);
    if (to.rows == size.y && from.rows == size.y) return send(0, width, size.y * size.z, false);
    for (Word z = 0; z < size.z && status == cudaSuccess; ++z)
      status = send(z, width, size.y, false);
    return status;
  }

  // The bytes go on from the end of one row to the start of the next.
  cudaError_t ofRun(Word count) {
    if (count == 0) return report(name);
    cudaError_t status = place(ArrayRegion::Unit::Run, {count, 1, 1});
    while (count != 0 && status == cudaSuccess) {
      Word width = count;
      for (CopyEnd* end : {&to, &from}) {
        if (!end->isArray) continue;
        end->at = {end->at.x % end->rowBytes, end->at.y + end->at.x / end->rowBytes, 0};
        width = std::min(width, end->rowBytes - end->at.x);
      }
      const auto isWhole = [&](const CopyEnd& end) {
        return !end.isArray || end.rowBytes == width;
      };
      const Word height = isWhole(to) && isWhole(from) ? count / width : 1;
      if (!to.isArray) to.pitch = width;
      if (!from.isArray) from.pitch = width;
      status = send(0, width, height, true);
      to.at.x += width * height;
      from.at.x += width * height;
      count -= width * height;
    }
    return status;
  }

 private:
  cudaError_t place(ArrayRegion::Unit unit, Extent size) {
    const Word otherPitch = !to.isArray ? to.pitch : !from.isArray ? from.pitch : UINT64_MAX;
    for (CopyEnd* end : {&to, &from}) {
      if (!end->isArray) continue;
      const auto region = ask(name, ArrayRegion{end->address, unit, end->at, size, otherPitch});
      if (region != cudaSuccess) return report(name, region);
      if (unit == ArrayRegion::Unit::Texels) end->at.x *= region.texelBytes;
      *end = {true,    region.address,  region.pitch,     region.rows,
              end->at, region.rowBytes, region.texelBytes};
    }
    return cudaSuccess;
  }

  // All but cudaMemcpy3D refuse a direction for an array as they do for a symbol.
  cudaError_t send(Word z, Word width, Word height, bool likeSymbols) const {
    return ask(name, Copy{.to = to.rowsAt(z),
                          .from = from.rowsAt(z),
                          .width = width,
                          .height = height,
                          .kind = word(kind),
                          .async = async,
                          .stream = word(stream),
                          .toSymbol = likeSymbols && to.isArray,
                          .fromSymbol = likeSymbols && from.isArray});
  }
};

CopyEnd endOfVolume(cudaArray_t array, const cudaPitchedPtr& memory, cudaPos at) {
  if (array != nullptr) return inArray(array, at.x, at.y, at.z);
  return {false, word(memory.ptr), memory.pitch, memory.ysize, {at.x, at.y, at.z}};
}

}  // namespace

cudaError_t gridstride::stand_in::copyWithArray(const char* name, const cudaMemcpy3DParms& copy,
                                                bool async, cudaStream_t stream) {
  if ((copy.dstArray != nullptr) == (copy.dstPtr.ptr != nullptr) ||
      (copy.srcArray != nullptr) == (copy.srcPtr.ptr != nullptr)) {
    return refuse(name);
  }
  const CopyEnd to = endOfVolume(copy.dstArray, copy.dstPtr, copy.dstPos);
  const CopyEnd from = endOfVolume(copy.srcArray, copy.srcPtr, copy.srcPos);
  return ArrayCopy{name, to, from, copy.kind, async, stream}.ofTexels(
      {copy.extent.width, copy.extent.height, copy.extent.depth});
}

extern "C" {

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return ArrayCopy{__func__, inArray(to, x, y), inMemory(from, pitch), kind}.ofRows(width, height);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return ArrayCopy{__func__, inArray(to, x, y), inMemory(from, pitch), kind, true, stream}.ofRows(
      width, height);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return ArrayCopy{__func__, inMemory(to, pitch), inArray(from, x, y), kind}.ofRows(width, height);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return ArrayCopy{__func__, inMemory(to, pitch), inArray(from, x, y), kind, true, stream}.ofRows(
      width, height);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                     size_t fromX, size_t fromY, size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  return ArrayCopy{__func__, inArray(to, toX, toY), inArray(from, fromX, fromY), kind}.ofRows(
      width, height);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t count,
                              cudaMemcpyKind kind) {
  return ArrayCopy{__func__, inArray(to, x, y), inMemory(from), kind}.ofRun(count);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                   size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return ArrayCopy{__func__, inArray(to, x, y), inMemory(from), kind, true, stream}.ofRun(count);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t count,
                                cudaMemcpyKind kind) {
  return ArrayCopy{__func__, inMemory(to), inArray(from, x, y), kind}.ofRun(count);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return ArrayCopy{__func__, inMemory(to), inArray(from, x, y), kind, true, stream}.ofRun(count);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                   size_t fromX, size_t fromY, size_t count, cudaMemcpyKind kind) {
  return ArrayCopy{__func__, inArray(to, toX, toY), inArray(from, fromX, fromY), kind}.ofRun(count);
}

}  // extern "C"
