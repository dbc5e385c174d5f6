// What is wrong with a copy or a fill: `bad-copy`, and `use-after-free` by either.
#include <utility>

#include "cuda/operations/steps.h"

namespace gridstride::cuda {
namespace {

// The values of cudaMemcpyKind.
struct CopyKind {
  const char* name;
  bool toDevice, fromDevice;
};
constexpr CopyKind kKinds[] = {{"cudaMemcpyHostToHost", false, false},
                               {"cudaMemcpyHostToDevice", true, false},
                               {"cudaMemcpyDeviceToHost", false, true},
                               {"cudaMemcpyDeviceToDevice", true, true}};
constexpr std::uint64_t kInferred = 4;  // cudaMemcpyDefault

Finding badCopy(Message message, Message advice) {
  return {.code = Code::BadCopy, .message = std::move(message), .advice = std::move(advice)};
}

Verdict refuse(Finding finding) {
  finding.details.push_back(msg("copy.call-fails", {{"error", "cudaErrorInvalidValue"}}));
  return {Status::InvalidValue, {std::move(finding)}};
}

Message roleOf(const Side& side) {
  return side.source ? msg("copy.source") : msg("copy.destination");
}

// "the source, d_a," or just "the source".
Message titleOf(State& state, const Side& side) {
  const Message name =
      side.pageable() ? Message::plain(side.object.name) : state.nameOf(*side.allocation);
  if (name.empty()) return roleOf(side);
  return msg("copy.named-side", {{"side", roleOf(side)}, {"name", name}});
}

Message nameOf(const HostObject& object) { return nameOfHostArray(object.name, object.where); }

// The mistake of writing &pointer, as cudaMalloc wants it.
std::optional<Finding> addressOfPointer(State& state, const Side& side) {
  constexpr std::uint64_t kPointerBytes = 8, kVectorBytes = 3 * kPointerBytes;
  const HostObject& object = side.object;
  if (object.kind != protocol::HostObject::Variable || object.name.empty() ||
      (object.size != kPointerBytes && object.size != kVectorBytes) ||
      state.hostBufferNear(side.address) != nullptr) {
    return {};
  }
  const std::uint64_t value = state.channel.pointerAt(object.base);
  if (state.allocationAt(value) == nullptr &&
      state.hostObjectAt(value).kind == protocol::HostObject::Unknown) {
    return {};
  }
  if (object.size == kVectorBytes) {
    return badCopy(msg("copy.address-of-vector", {{"side", roleOf(side)}, {"name", object.name}}),
                   msg("copy.advice.address-of-vector"));
  }
  Finding finding =
      badCopy(msg("copy.address-of-pointer", {{"side", roleOf(side)}, {"name", object.name}}),
              msg("copy.advice.address-of-pointer"));
  finding.details = {msg("copy.pointer-is-a-variable", {{"name", object.name}})};
  return finding;
}

// Host code that takes the address of a __device__ variable gets that of a placeholder.
std::optional<Finding> addressOfSymbol(State& state, const Side& side) {
  const HostObject& object = side.object;
  if (object.name.empty() || object.where || state.hostBufferNear(side.address) != nullptr)
    return {};
  for (const auto& module : state.options.modules) {
    for (const ptx::Variable& variable : module->variables) {
      if (variable.sourceName != object.name || variable.space == ptx::Space::Shared) continue;
      return badCopy(msg("copy.address-of-symbol", {{"name", object.name}}),
                     msg("copy.advice.address-of-symbol"));
    }
  }
  return {};
}

// For a side that is not where the call needs it. `message` serves if no better reason shows.
Finding wrongSide(State& state, const Side& side, Message message) {
  if (auto finding = addressOfPointer(state, side)) return *finding;
  if (auto finding = addressOfSymbol(state, side)) return *finding;
  if (side.pageable() && !state.channel.isReadable(side.address)) {
    return badCopy(msg("copy.no-memory", {{"side", roleOf(side)}}), msg("copy.advice.no-memory"));
  }
  return badCopy(std::move(message), msg("copy.advice.wrong-side"));
}

Finding overrun(const Call& call, const Side& side, const Message& name, std::int64_t offset,
                std::uint64_t size) {
  const Message place =
      offset == 0 ? name : msg("allocation.byte", {{"offset", offset}, {"name", name}});
  return badCopy(msg("copy.overrun", {{"call", call.name},
                                      {"reads", side.source},
                                      {"bytes", side.extent},
                                      {"place", place},
                                      {"size", size}}),
                 msg("copy.advice.overrun"));
}

Finding afterFree(const Call& call, const Message& name, Message advice) {
  return {.code = Code::UseAfterFree,
          .message = msg("copy.after-free", {{"call", call.name}, {"name", name}}),
          .advice = std::move(advice)};
}

Verdict verdictOnPointer(State& state, const Call& call, const Side& side) {
  if (side.address == 0) {
    Finding finding = badCopy(msg("copy.null-pointer", {{"side", roleOf(side)}}),
                              msg("copy.advice.null-pointer"));
    if (state.emptyAllocation) finding.related.push_back(*state.emptyAllocation);
    return refuse(std::move(finding));
  }
  if (state.arrays.find(side.address)) {
    return refuse(badCopy(msg("texture.array-as-pointer", {{"call", call.name}}),
                          msg("texture.advice.array-as-pointer")));
  }
  if (side.pageable()) return side.onlyOnDevice() ? unmapped(call, side) : Verdict{};
  const device::Allocation& allocation = *side.allocation;
  if (const auto& freedAt = allocation.freedAt()) {
    Finding finding = afterFree(call, state.nameOf(allocation), msg("copy.advice.after-free"));
    relate(finding, *freedAt, msg("allocation.role.free"));
    return refuse(std::move(finding));
  }
  if (allocation.contains(device::Address{side.address}, side.extent)) return {};
  Finding finding = overrun(call, side, state.nameOf(allocation), side.offset(), allocation.size());
  relate(finding, allocation.label.allocatedAt, msg("allocation.role.allocation"));
  return refuse(std::move(finding));
}

// CUDA cannot see the bounds of ordinary host memory, so this mistake does not fail the call.
Finding pastHostObject(State& state, const Call& call, const Side& side) {
  if (auto finding = addressOfPointer(state, side)) return *finding;
  const HostObject& object = side.object;
  Finding finding = overrun(call, side, nameOf(object), side.address - object.base, object.size);
  finding.details = {msg("copy.host-bounds-unseen")};
  if (object.kind == protocol::HostObject::FreedHeap) {
    finding = afterFree(call, nameOf(object), msg("copy.advice.after-host-free"));
  }
  relate(finding, object.where, msg("copy.role.origin"));
  return finding;
}

Verdict verdictOnDirection(State& state, const Copy& copy, const CopyKind& kind) {
  const bool toWrong = kind.toDevice ? copy.to.pageable() : copy.to.onlyOnDevice();
  const bool fromWrong = kind.fromDevice ? copy.from.pageable() : copy.from.onlyOnDevice();
  if (!toWrong && !fromWrong) return {};
  if (toWrong && fromWrong && kind.toDevice != kind.fromDevice) {
    return refuse(badCopy(msg("copy.reversed", {{"kind", kind.name},
                                                {"toDevice", kind.toDevice},
                                                {"source", titleOf(state, copy.from)},
                                                {"destination", titleOf(state, copy.to)}}),
                          msg("copy.advice.reversed")));
  }
  const Side& side = toWrong ? copy.to : copy.from;
  Finding finding = wrongSide(
      state, side,
      msg("copy.wrong-side",
          {{"side", titleOf(state, side)}, {"onHost", side.pageable()}, {"kind", kind.name}}));
  if ((kind.toDevice && toWrong) || (kind.fromDevice && fromWrong))
    return refuse(std::move(finding));
  return {Status::Success, {std::move(finding)}};
}

Verdict narrowPitch(const Side& side, std::uint64_t width, Status status) {
  const Message message =
      msg("copy.narrow-pitch", {{"source", side.source}, {"pitch", side.pitch}, {"width", width}});
  return {status, {badCopy(message, msg("copy.advice.narrow-pitch"))}};
}

bool hasPossibleKind(const Copy& copy) {
  if (copy.kind >= kInferred) return copy.kind == kInferred;
  const CopyKind& kind = kKinds[copy.kind];
  return (kind.toDevice || !copy.toSymbol) && (kind.fromDevice || !copy.fromSymbol);
}

}  // namespace

Verdict verdictOn(State& state, const Call& call, const Copy& copy) {
  if (!hasPossibleKind(copy)) {
    const Message message = msg("copy.impossible-direction", {{"call", call.name}});
    return {Status::InvalidMemcpyDirection, {badCopy(message, msg("copy.advice.direction"))}};
  }
  if (copy.width == 0 || copy.height == 0) return {};
  const auto sides = {&copy.to, &copy.from};
  const Status ofPitch = copy.height > 1 ? Status::InvalidPitchValue : Status::InvalidValue;
  for (const Side* side : sides) {
    if (side->pitch < copy.width) return narrowPitch(*side, copy.width, ofPitch);
  }
  Verdict verdict;
  for (const Side* side : sides) {
    verdict = verdictOnPointer(state, call, *side);
    if (verdict.status != Status::Success) return verdict;
  }
  if (copy.kind != kInferred) verdict = verdictOnDirection(state, copy, kKinds[copy.kind]);
  if (verdict.status != Status::Success) return verdict;
  for (const Side* side : sides) {
    if (side->extent > side->room) verdict.findings.push_back(pastHostObject(state, call, *side));
  }
  return verdict;
}

Verdict verdictOn(State& state, const Call& call, const Fill& fill) {
  const Side& to = fill.to;
  if (to.pitch < fill.width) return narrowPitch(to, fill.width, Status::InvalidValue);
  Verdict verdict = verdictOnPointer(state, call, to);
  if (verdict.status != Status::Success || !to.pageable()) return verdict;
  return refuse(wrongSide(
      state, to, msg("copy.fill-of-host", {{"side", titleOf(state, to)}, {"call", call.name}})));
}

Verdict unmapped(const Call& call, const Side& side) {
  const Message message =
      msg("copy.unmapped", {{"side", roleOf(side)}, {"bytes", side.extent}, {"call", call.name}});
  return {Status::InvalidValue, {badCopy(message, msg("copy.advice.unmapped"))}};
}

}  // namespace gridstride::cuda
