#pragma once

#include "cuda/libcudart/call.h"
#include "cuda/protocol/textures.h"

namespace gridstride::stand_in {

inline ChannelFormat channelFormatOf(const cudaChannelFormatDesc& format) {
  if (format.f == cudaChannelFormatKindNV12 ||
      format.f >= cudaChannelFormatKindUnsignedBlockCompressed1) {
    lacks("compressed, packed and video formats of texels");
  }
  return {{format.x, format.y, format.z, format.w}, word(format.f)};
}

}  // namespace gridstride::stand_in
