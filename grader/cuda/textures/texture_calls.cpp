// Texture objects and surface objects.
#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/textures/lookup.h"
#include "device/textures/taps.h"

namespace gridstride::cuda {
namespace {

using TextureResource = protocol::MakeTexture::Resource;

constexpr protocol::Extent kLargestPitched{131072, 65000, 2097120};  // the last is the pitch

Status placeOverArray(State& state, Request<protocol::MakeTexture>& request,
                      device::TextureObject& object) {
  const Call& call = request.call;
  const auto found =
      liveArray(state, call, request.handle, request.resource == TextureResource::Mipmap);
  if (!found) return Status::InvalidResourceHandle;
  request.format = found->record->shape.format;
  object.memory = found->record->memory->allocation;
  object.layout = *object.memory->label.texels;
  if (found->level) object.layout.levels = {object.layout.levels[*found->level]};
  if (object.surface && (found->record->shape.flags & kSurfaceArray) == 0) {
    Finding caution{
        .code = Code::Caution,
        .message = msg("texture.no-surface-flag", {{"name", state.nameOf(*object.memory)}}),
        .where = call.where,
        .details = {msg("texture.loose")},
        .advice = msg("texture.advice.surface-flag")};
    relate(caution, object.memory->label.allocatedAt, msg("allocation.role.allocation"));
    state.report(std::move(caution));
  }
  return Status::Success;
}

Message flawInMemory(const protocol::MakeTexture& request, unsigned texelBytes) {
  if (request.handle == 0) return msg("texture.flaw.null");
  if (request.handle % protocol::kTextureAlignment != 0) {
    return msg("texture.flaw.alignment", {{"bytes", protocol::kTextureAlignment}});
  }
  if (request.resource == TextureResource::Linear) {
    if (request.width / texelBytes <= protocol::kMostLinearTexels) return {};
    return msg("texture.flaw.too-long", {{"count", protocol::kMostLinearTexels}});
  }
  if (request.pitch % protocol::kTexturePitchAlignment != 0) {
    return msg("texture.flaw.pitch", {{"bytes", protocol::kTexturePitchAlignment}});
  }
  const auto [width, height, pitch] = kLargestPitched;
  if (request.width <= width && request.height <= height && request.pitch <= pitch) return {};
  return msg("texture.flaw.too-wide", {{"width", width}, {"height", height}, {"pitch", pitch}});
}

// A card looks at neither the memory nor its size, so mistakes in those show when a kernel fetches.
Status placeOverMemory(State& state, const Request<protocol::MakeTexture>& request,
                       device::TextureObject& object) {
  const Call& call = request.call;
  const auto format = texelFormatOf(request.format);
  if (!format) {
    return failBecause(state, call, Status::InvalidChannelDescriptor, msg("texture.flaw.format"));
  }
  if (Message flaw = flawInMemory(request, format->bytes()); !flaw.empty()) {
    return failBecause(state, call, Status::InvalidValue, std::move(flaw));
  }
  object.memory = state.allocationAt(request.handle);
  device::TexelLevel level;
  if (object.memory != nullptr) level.offset = request.handle - bitsOf(object.memory->base());
  const bool linear = request.resource == TextureResource::Linear;
  level.width = linear ? request.width / format->bytes() : request.width;
  level.height = linear ? 1 : request.height;
  level.pitch = linear ? request.width : request.pitch;
  object.layout = {*format, linear ? device::Geometry::Linear : device::Geometry::Plane, {level}};
  const std::uint64_t row = std::uint64_t{level.width} * format->bytes();
  if (level.height > 1 && row > level.pitch) {
    state.report({.code = Code::OutOfBounds,
                  .message = msg("texture.narrow-pitch",
                                 {{"pitch", level.pitch}, {"width", level.width}, {"bytes", row}}),
                  .where = call.where,
                  .details = {msg("texture.rows-overlap")},
                  .advice = msg("texture.advice.narrow-pitch")});
  }
  return Status::Success;
}

Status takeSampler(State& state, const Request<protocol::MakeTexture>& request,
                   const protocol::SamplerFields& given, device::TextureObject& object) {
  const Call& call = request.call;
  if (std::max(given.filter, given.mipmapFilter) > 1 || std::ranges::max(given.modes) > 3) {
    return failBecause(state, call, Status::InvalidValue, msg("texture.flaw.mode"));
  }
  const device::TexelFormat& format = object.layout.format;
  const bool floats = format.kind == device::TexelFormat::Kind::Float, unit = given.readMode == 1;
  const bool narrow = !floats && format.channelBytes < 4;
  if (isNormalizedKind(request.format) && !unit) {
    return failBecause(state, call, Status::InvalidNormSetting, msg("texture.flaw.needs-unit"));
  }
  if (given.filter != 0 && !floats && !(narrow && unit)) {
    return failBecause(state, call, Status::InvalidFilterSetting, msg("texture.flaw.filter"));
  }
  if (unit && !narrow) {
    return failBecause(state, call, Status::InvalidNormSetting, msg("texture.flaw.unit"));
  }
  device::Sampler& sampler = object.sampler;
  // A mipmap's coordinates are normalised, whatever is asked.
  sampler = {
      .linear = given.filter != 0,
      .linearBetweenLevels = given.mipmapFilter != 0,
      .unitCoordinates = given.unitCoordinates != 0 || request.resource == TextureResource::Mipmap,
      .unitValues = unit,
      .srgb = given.srgb != 0,
      .seamless = given.seamless != 0,
      .anisotropic = given.anisotropy > 1,
      .bias = given.bias,
      .leastLevel = given.leastLevel,
      .mostLevel = given.mostLevel};
  for (unsigned k = 0; k < 3; ++k) sampler.modes[k] = device::AddressMode(given.modes[k]);
  sampler.border = borderTexel(std::to_array(given.border), format, sampler);
  return Status::Success;
}

Status makeTexture(State& state, Request<protocol::MakeTexture>& request) {
  protocol::SamplerFields given{};
  constexpr std::size_t kLongestDescription = 1024;
  if (request.payload.size() - sizeof given > kLongestDescription) throw ProtocolViolation{};
  std::memcpy(&given, request.payload.data(), sizeof given);
  device::TextureObject object{.surface = request.surface != 0, .madeAt = request.call.where};
  if (object.surface && request.resource != TextureResource::Array) {
    return failBecause(state, request.call, Status::InvalidValue, msg("texture.flaw.surface"));
  }
  Status status = request.resource <= TextureResource::Mipmap
                      ? placeOverArray(state, request, object)
                      : placeOverMemory(state, request, object);
  if (status == Status::Success && !object.surface)
    status = takeSampler(state, request, given, object);
  if (status != Status::Success) return status;
  request.reply.value = state.device.memory().textures().add(std::move(object));
  state.textureDescriptions.push_back(request.payload.substr(sizeof given));
  return Status::Success;
}

bool isLiveObject(State& state, std::uint64_t handle, protocol::Flag surface) {
  const device::TextureObject* object = state.device.memory().textures().find(handle);
  return object != nullptr && !object->destroyedAt && object->surface == (surface != 0);
}

// A card accepts any handle here.
Status destroyTexture(State& state, Request<protocol::DestroyTexture>& request) {
  if (isLiveObject(state, request.object, request.surface)) {
    state.device.memory().textures().destroy(request.object, request.call.where);
  }
  return Status::Success;
}

Status describeTexture(State& state, Request<protocol::DescribeTexture>& request) {
  if (!isLiveObject(state, request.object, request.surface)) return Status::InvalidValue;
  request.replyPayload = state.textureDescriptions[request.object - 1];
  return Status::Success;
}

const Handlers kTextureCalls{{makeTexture, CallKind::Other},
                             {destroyTexture, CallKind::Other},
                             {describeTexture, CallKind::Other}};

}  // namespace
}  // namespace gridstride::cuda
