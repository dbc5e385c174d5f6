// CUDA arrays. They are allocated, copied and freed as device memory is, and so get its checks.
#include <algorithm>
#include <memory>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/checks/check.h"
#include "cuda/graphs/captures.h"
#include "cuda/textures/lookup.h"

namespace gridstride::cuda {
namespace {

using RegionUnit = protocol::ArrayRegion::Unit;

const device::TexelLayout& texelsOf(const ArrayRecord& array) {
  return *array.memory->allocation->label.texels;
}

const char* nameOfRefusal(Status status) {
  switch (status) {
    case Status::InvalidChannelDescriptor: return "cudaErrorInvalidChannelDescriptor";
    case Status::InvalidFilterSetting: return "cudaErrorInvalidFilterSetting";
    case Status::InvalidNormSetting: return "cudaErrorInvalidNormSetting";
    case Status::InvalidResourceHandle: return "cudaErrorInvalidResourceHandle";
    default: return "cudaErrorInvalidValue";
  }
}

Status makeArray(State& state, Request<protocol::MakeArray>& request) {
  Call& call = request.call;
  if (const auto refusal = state.captures->refusalOfUnsafe(call)) return *refusal;
  const bool mipmapped = request.mipmapped != 0;
  if (Message flaw = flawIn(request, mipmapped); !flaw.empty()) {
    return failBecause(state, call, Status::InvalidValue, std::move(flaw));
  }
  const auto format = texelFormatOf(request.format);
  if (!format) {
    return failBecause(state, call, Status::InvalidChannelDescriptor, msg("texture.flaw.format"));
  }
  device::TexelLayout layout = layoutOf(request, *format, request.levels);
  const protocol::Allocate allocate{.kind = protocol::Memory::Device,
                                    .bytes = layout.levels.back().end(),
                                    .pointer = request.pointer};
  const std::uint64_t address = carryOutAs(state, call, allocate).value;
  if (call.status != Status::Success) return call.status;

  AllocationRecord& record = *state.liveRecords.at(address);
  record.freedBy = mipmapped ? "cudaFreeMipmappedArray" : "cudaFreeArray";
  device::Label& label = record.allocation->label;
  label.name = record.name;
  // The pictures draw it by these.
  const std::uint64_t columns = layout.levels[0].pitch / format->bytes();
  label.type = {.elementSize = format->bytes(), .extents = {0, columns}};
  label.texels = std::make_shared<device::TexelLayout>(std::move(layout));
  request.reply.value = state.arrays.add({&record, request, mipmapped});
  return Status::Success;
}

Status freeArray(State& state, Request<protocol::FreeArray>& request) {
  Call& call = request.call;
  if (const auto refusal = state.captures->refusalOfUnsafe(call)) return *refusal;
  if (request.array == 0) return Status::Success;
  const auto found = state.arrays.find(request.array);
  if (!found || found->level.has_value() == (request.mipmapped != 0)) {
    const AllocationRecord* meant =
        found ? found->record->memory : state.recordOf(state.allocationAt(request.array));
    if (meant != nullptr) state.notify(&Check::onFreeAttempt, *meant);
    state.report({.code = Code::BadFree,
                  .message = msg("texture.free-of-other",
                                 {{"call", call.name}, {"mipmapped", request.mipmapped != 0}}),
                  .where = call.where,
                  .details = {msg("texture.may-crash")},
                  .advice = msg("allocation.advice.other-kind")});
    return Status::InvalidResourceHandle;
  }
  // A level goes only with its mipmapped array.
  if (found->record->mipmapped && found->level) return Status::Success;
  const std::uint64_t address = bitsOf(found->record->memory->allocation->base());
  carryOutAs(state, call, protocol::Free{protocol::Memory::Device, address});
  return call.status;
}

Status arrayInfo(State& state, Request<protocol::ArrayInfo>& request) {
  const auto found = liveArray(state, request.call, request.array);
  if (!found) return Status::InvalidResourceHandle;
  const device::TexelLevel& level = texelsOf(*found->record).levels[found->level.value_or(0)];
  request.reply = found->record->shape;
  protocol::Extent& extent = request.reply.extent;
  extent = {level.width, extent.y != 0 ? level.height : 0, extent.z != 0 ? level.depth : 0};
  return Status::Success;
}

Status arrayLevel(State& state, Request<protocol::ArrayLevel>& request) {
  const auto found = liveArray(state, request.call, request.mipmap, true);
  if (!found) return Status::InvalidResourceHandle;
  const std::size_t count = texelsOf(*found->record).levels.size();
  if (request.level >= count) {
    return failBecause(state, request.call, Status::InvalidValue,
                       msg("texture.flaw.level", {{"count", count}}));
  }
  request.reply.value = Arrays::handleOfLevel(request.mipmap, request.level);
  return Status::Success;
}

Status refuseArrayCopy(State& state, const Call& call, Status status, Finding finding) {
  finding.code = Code::BadCopy;
  finding.where = call.where;
  finding.details = {msg("copy.call-fails", {{"error", nameOfRefusal(status)}})};
  state.report(std::move(finding));
  return status;
}

// Why the region does not lie in the level. Empty if it does.
Message overrunOf(const Request<protocol::ArrayRegion>& request, const device::TexelLevel& level,
                  const Message& name) {
  const auto past = [](std::uint64_t at, std::uint64_t size, std::uint64_t room) {
    return at > room || size > room - at;
  };
  const auto overrun = [&](const char* unit, std::uint64_t at, std::uint64_t size,
                           std::uint64_t room) {
    return msg("texture.overrun", {{"call", request.call.name},
                                   {"unit", unit},
                                   {"size", size},
                                   {"at", at},
                                   {"name", name},
                                   {"room", room}});
  };
  const protocol::Extent &at = request.at, &size = request.size;
  const std::uint64_t row = request.reply.rowBytes;
  if (request.unit == RegionUnit::Run) {
    const std::uint64_t all = row * level.height;
    const std::uint64_t first =
        std::min<std::uint64_t>(at.y, level.height) * row + std::min(at.x, all);
    return past(first, size.x, all) ? overrun("run", first, size.x, all) : Message();
  }
  const bool texels = request.unit == RegionUnit::Texels;
  const std::uint64_t width = texels ? level.width : row;
  if (past(at.x, size.x, width)) return overrun(texels ? "texels" : "bytes", at.x, size.x, width);
  if (past(at.y, size.y, level.height)) return overrun("rows", at.y, size.y, level.height);
  return past(at.z, size.z, level.depth) ? overrun("slices", at.z, size.z, level.depth) : Message();
}

Status arrayRegion(State& state, Request<protocol::ArrayRegion>& request) {
  const Call& call = request.call;
  if (const auto known = state.arrays.find(request.array); !known || !known->level) {
    return refuseArrayCopy(state, call, Status::InvalidResourceHandle,
                           {.message = msg("texture.no-array", {{"call", call.name}}),
                            .advice = msg("texture.advice.no-array")});
  }
  const auto found = liveArray(state, call, request.array);
  if (!found) return Status::InvalidResourceHandle;
  const device::Allocation& memory = *found->record->memory->allocation;
  const device::TexelLevel& level = texelsOf(*found->record).levels[found->level.value_or(0)];
  const std::uint64_t texel = texelsOf(*found->record).format.bytes();
  request.reply = {bitsOf(memory.base()) + level.offset, level.pitch, level.width * texel,
                   level.height, texel};
  const bool inTexels = request.unit == RegionUnit::Texels;
  Finding finding{.message = overrunOf(request, level, state.nameOf(memory)),
                  .advice = msg("texture.advice.overrun", {{"texels", inTexels}})};
  if (finding.message.empty() && inTexels && request.otherPitch < request.size.x * texel) {
    finding.message = msg("texture.narrow-pitch", {{"pitch", request.otherPitch},
                                                   {"width", request.size.x},
                                                   {"bytes", request.size.x * texel}});
    finding.advice = msg("texture.advice.narrow-pitch");
  }
  if (finding.message.empty()) return Status::Success;
  relate(finding, memory.label.allocatedAt, msg("allocation.role.allocation"));
  return refuseArrayCopy(state, call, Status::InvalidValue, std::move(finding));
}

const Handlers kArrayCalls{{makeArray, CallKind::Allocate},
                           {freeArray, CallKind::Free},
                           {arrayInfo, CallKind::Other},
                           {arrayLevel, CallKind::Other},
                           {arrayRegion}};

}  // namespace

std::optional<Arrays::Found> liveArray(State& state, const Call& call, std::uint64_t handle,
                                       bool mipmapped) {
  const auto found = state.arrays.find(handle);
  if (!found || found->level.has_value() == mipmapped) {
    failBecause(state, call, Status::InvalidResourceHandle,
                msg("texture.flaw.handle", {{"mipmapped", mipmapped}}));
    return {};
  }
  const device::Allocation& memory = *found->record->memory->allocation;
  const auto& freedAt = memory.freedAt();
  if (!freedAt) return found;
  Finding finding{
      .code = Code::UseAfterFree,
      .message = msg("copy.after-free", {{"call", call.name}, {"name", state.nameOf(memory)}}),
      .where = call.where,
      .details = {msg("texture.may-crash")},
      .advice = msg("texture.advice.freed")};
  relate(finding, *freedAt, msg("allocation.role.free"));
  state.report(std::move(finding));
  return {};
}

Status failBecause(State& state, const Call& call, Status status, Message reason) {
  if (state.options.inject) return status;
  state.report(
      {.code = Code::Caution,
       .message = msg("call.fails", {{"call", call.name}, {"error", nameOfRefusal(status)}}),
       .where = call.where,
       .details = {std::move(reason)},
       .advice = msg("texture.advice.refused")});
  return status;
}

}  // namespace gridstride::cuda
