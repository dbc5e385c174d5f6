// Texture objects and surface objects.
#include <cstdint>
#include <cstring>
#include <span>

#include "cuda/libcudart/channel_format.h"

using namespace gridstride::stand_in;

namespace {

// What the program gave, for when it asks.
struct TextureDescription {
  cudaResourceDesc resource;
  cudaTextureDesc sampler;
};

SamplerFields fieldsOf(const cudaTextureDesc& given) {
  const auto field = [](auto value) { return static_cast<std::uint32_t>(value); };
  const float* colour = given.borderColor;
  return {{field(given.addressMode[0]), field(given.addressMode[1]), field(given.addressMode[2])},
          field(given.filterMode),
          field(given.mipmapFilterMode),
          field(given.readMode),
          field(given.normalizedCoords),
          field(given.sRGB),
          field(given.seamlessCubemap),
          given.maxAnisotropy,
          {colour[0], colour[1], colour[2], colour[3]},
          given.mipmapLevelBias,
          given.minMipmapLevelClamp,
          given.maxMipmapLevelClamp};
}

cudaError_t makeTextureObject(const char* name, unsigned long long* object, bool surface,
                              const cudaResourceDesc& resource, const cudaTextureDesc& sampler) {
  MakeTexture request{surface, MakeTexture::Resource(word(resource.resType))};
  if (!request.valid()) return refuse(name);
  const auto& given = resource.res;
  if (resource.resType == cudaResourceTypeLinear) {
    request.handle = word(given.linear.devPtr);
    request.format = channelFormatOf(given.linear.desc);
    request.width = given.linear.sizeInBytes;
  } else if (resource.resType == cudaResourceTypePitch2D) {
    request.handle = word(given.pitch2D.devPtr);
    request.format = channelFormatOf(given.pitch2D.desc);
    request.width = given.pitch2D.width;
    request.height = given.pitch2D.height;
    request.pitch = given.pitch2D.pitchInBytes;
  } else {
    const bool mipmapped = resource.resType == cudaResourceTypeMipmappedArray;
    request.handle = mipmapped ? word(given.mipmap.mipmap) : word(given.array.array);
  }
  const SamplerFields fields = fieldsOf(sampler);
  const TextureDescription description{resource, sampler};
  char payload[sizeof fields + sizeof description];
  std::memcpy(payload, &fields, sizeof fields);
  std::memcpy(payload + sizeof fields, &description, sizeof description);
  const auto made = ask(name, request, {.payload = {payload, sizeof payload}});
  if (made == cudaSuccess) *object = made.value;
  return made;
}

template <class Part>
cudaError_t givePartOf(const char* name, unsigned long long object, bool surface,
                       Part TextureDescription::*part, Part* result) {
  if (result == nullptr) return refuse(name);
  TextureDescription description{};
  const cudaError_t status =
      ask(name, DescribeTexture{object, surface},
          {.replyPayload = std::as_writable_bytes(std::span(&description, 1))});
  if (status == cudaSuccess) *result = description.*part;
  return status;
}

}  // namespace

extern "C" {

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampler,
                                    const cudaResourceViewDesc* view) {
  if (object == nullptr || resource == nullptr) return refuse(__func__);
  if (sampler == nullptr) return report(__func__, cudaErrorInvalidResourceHandle);
  if (view != nullptr) lacks("views of a texture's resource");
  return makeTextureObject(__func__, object, false, *resource, *sampler);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  if (object == nullptr || resource == nullptr) return refuse(__func__);
  return makeTextureObject(__func__, object, true, *resource, {});
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return ask(__func__, DestroyTexture{object, false});
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return ask(__func__, DestroyTexture{object, true});
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t object) {
  return givePartOf(__func__, object, false, &TextureDescription::resource, resource);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampler, cudaTextureObject_t object) {
  return givePartOf(__func__, object, false, &TextureDescription::sampler, sampler);
}

// No texture here has a view.
cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view,
                                                 cudaTextureObject_t object) {
  if (view == nullptr) return refuse(__func__);
  *view = {};
  return ask(__func__, DescribeTexture{object, false});
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t object) {
  return givePartOf(__func__, object, true, &TextureDescription::resource, resource);
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* width, const cudaChannelFormatDesc* format,
                                                 int device) {
  if (format == nullptr) return refuse(__func__);
  if (device != 0) return report(__func__, cudaErrorInvalidDevice);
  return give(__func__, width, kMostLinearTexels);
}

}  // extern "C"
