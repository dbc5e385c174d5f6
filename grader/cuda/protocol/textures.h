#pragma once

#include <cstdint>

#include "cuda/protocol/calls.h"

// The requests about CUDA arrays, textures and surfaces. Their handlers are in cuda/textures.
namespace gridstride::protocol {

struct ChannelFormat {  // a cudaChannelFormatDesc
  std::int32_t bits[4];
  Word kind;
};

struct ArrayShape {
  ChannelFormat format;
  Extent extent;  // as cudaMalloc3DArray takes it
  Word flags;
};

struct MakeArray : ArrayShape {
  Flag mipmapped;
  Word levels;
  Word pointer;  // where the handle goes
  using Reply = Value;
};
struct FreeArray {
  Word array;
  Flag mipmapped;
};
struct ArrayInfo {
  Word array;
  using Reply = ArrayShape;
};
struct ArrayLevel {
  Word mipmap, level;
  using Reply = Value;
};

// Where an array's side of a copy lies. The stand-in then asks for a Copy.
struct ArrayRegion {
  enum class Unit : Word {
    Bytes,   // of x and the width, as the 2D calls take them
    Texels,  // as cudaMemcpy3D does
    Run,     // bytes that go on from row to row
  };
  Word array;
  Unit unit;
  Extent at, size;
  Word otherPitch;  // of the other side, for Texels
  struct Reply {
    Word address;  // of the level's first texel
    Word pitch, rowBytes, rows, texelBytes;
  };
};

struct SamplerFields {  // of a cudaTextureDesc
  std::uint32_t modes[3], filter, mipmapFilter, readMode, unitCoordinates, srgb, seamless,
      anisotropy;
  float border[4], bias, leastLevel, mostLevel;
};

// The payload is SamplerFields, and then whatever DescribeTexture is to give back.
struct MakeTexture {
  enum class Resource : Word { Array, Mipmap, Linear, Pitched };  // as cudaResourceType
  Flag surface;
  Resource resource;
  Word handle;  // or the address
  ChannelFormat format;
  Word width, height, pitch;  // linear memory has only a width, in bytes
  using Reply = Value;
  bool valid() const { return resource <= Resource::Pitched; }
};
struct DestroyTexture {
  Word object;
  Flag surface;
};
struct DescribeTexture {
  Word object;
  Flag surface;
};

// The limits of textures over linear and pitched memory, as recorded on a card.
inline constexpr Word kTextureAlignment = 512, kTexturePitchAlignment = 32;
inline constexpr Word kMostLinearTexels = Word{1} << 30;

}  // namespace gridstride::protocol
