// Turns requests into operations, has them checked and queued, and makes the host wait where CUDA
// does.
#include <algorithm>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/graphs/captures.h"
#include "cuda/operations/operation.h"

namespace gridstride::cuda {
namespace {

// An asynchronous upload of pageable memory returns at once only if it fits in a command.
constexpr std::uint64_t kSmallUpload = 64 << 10;

Side sideOf(State& state, protocol::Rows rows, std::uint64_t width, std::uint64_t height) {
  Side side{.address = rows.address, .pitch = rows.pitch};
  if (__builtin_mul_overflow(rows.pitch, height - 1, &side.extent) ||
      __builtin_add_overflow(side.extent, width, &side.extent)) {
    side.extent = UINT64_MAX;
  }
  side.allocation = state.allocationAt(rows.address);
  const AllocationRecord* record = state.recordOf(side.allocation);
  side.registered = record != nullptr && record->registered;
  if (side.pageable() && rows.address != 0) side.object = state.hostObjectAt(rows.address);
  if (const HostObject& object = side.object; object.kind != protocol::HostObject::Unknown) {
    const std::uint64_t offset = rows.address - object.base;
    const bool freed = object.kind == protocol::HostObject::FreedHeap;
    side.room = offset < object.size && !freed ? object.size - offset : 0;
  }
  return side;
}

Direction directionOf(const Copy& copy) {
  const auto isHosts = [](const Side& side) {
    return side.pageable() || side.allocation->kind() == device::MemoryKind::Pinned;
  };
  if (isHosts(copy.from)) return isHosts(copy.to) ? Direction::HostToHost : Direction::HostToDevice;
  return isHosts(copy.to) ? Direction::DeviceToHost : Direction::DeviceToDevice;
}

Status refuseStream(State& state, const Call& call, Code code) {
  state.report({.code = code,
                .message = msg("refusal.no-such-stream"),
                .where = call.where,
                .advice = msg("refusal.advice.no-such-stream")});
  return Status::InvalidResourceHandle;
}

Status submit(State& state, Call& call, const Operation& operation) {
  const Status status = check(state, call, operation);
  return status != Status::Success ? status : enqueue(state, call, operation);
}

// A copy waits for its stream, and so meets a kernel's fault, unless it stays on the device or is
// asynchronous with no pageable memory to write. An upload of pageable memory waits only for what
// came `before` it: it returns once its bytes are staged, which takes nearly as long as their way.
Status awaitCopy(State& state, const Call& call, const Copy& copy, Point before) {
  const Point tail = state.schedule.tailOf(call.stream);
  if (!call.async && copy.from.pageable() && copy.to.onlyOnDevice()) {
    before.time = tail.time;
    return state.waitFor(before);
  }
  const bool onDevice = copy.to.onlyOnDevice() && copy.from.onlyOnDevice();
  if (copy.to.pageable() || call.direction == Direction::HostToHost || !(call.async || onDevice)) {
    return state.waitFor(tail);
  }
  if (copy.from.pageable() && call.bytes > kSmallUpload) state.now = std::max(state.now, tail.time);
  return Status::Success;
}

Status copy(State& state, Request<protocol::Copy>& request) {
  Call& call = request.call;
  call.bytes = request.width * request.height;
  call.async = request.async != 0;
  if (const auto failure = state.inject(Injection::Target::Copy, call)) return *failure;
  Copy copy{.width = request.width,
            .height = request.height,
            .kind = request.kind,
            .toSymbol = request.toSymbol != 0,
            .fromSymbol = request.fromSymbol != 0};
  if (copy.width == 0 || copy.height == 0) return check(state, call, copy);
  if (!state.chooseStream(request.stream, call)) return refuseStream(state, call, Code::BadCopy);

  copy.to = sideOf(state, request.to, copy.width, copy.height);
  copy.from = sideOf(state, request.from, copy.width, copy.height);
  copy.from.source = true;
  call.to = state.placeOf(copy.to.address, copy.to.allocation);
  call.from = state.placeOf(copy.from.address, copy.from.allocation);
  call.direction = directionOf(copy);
  call.pageable = copy.to.pageable() || copy.from.pageable();
  Point before = state.schedule.tailOf(call.stream);
  const Status status = submit(state, call, copy);
  if (status != Status::Success || call.captured) return status;
  return awaitCopy(state, call, copy, std::move(before));
}

Status fill(State& state, Request<protocol::Fill>& request) {
  Call& call = request.call;
  call.bytes = request.width * request.height;
  call.async = request.async != 0;
  if (request.width == 0 || request.height == 0) return Status::Success;
  if (!state.chooseStream(request.stream, call)) return refuseStream(state, call, Code::BadCopy);
  const Fill fill{.to = sideOf(state, request.to, request.width, request.height),
                  .width = request.width,
                  .height = request.height,
                  .value = static_cast<int>(request.value),
                  .elementSize = std::max<std::uint64_t>(request.elementSize, 1)};
  call.to = state.placeOf(fill.to.address, fill.to.allocation);
  const Status status = submit(state, call, fill);
  if (status != Status::Success || call.async || fill.to.onlyOnDevice()) return status;
  return state.waitFor(state.schedule.tailOf(call.stream));
}

Launch launchOf(State& state, const Request<protocol::Launch>& request) {
  const auto dimOf = [](const protocol::Extent& extent) {
    return Dim3{std::uint32_t(extent.x), std::uint32_t(extent.y), std::uint32_t(extent.z)};
  };
  Launch launch{.kernel = &state.kernelOf(request.kernel),
                .shape = {dimOf(request.grid), dimOf(request.block), request.sharedBytes},
                .cooperative = request.cooperative != 0,
                .cudaMajor = request.cudaMajor};
  const Dim3 cluster = dimOf(request.clustering.size);
  launch.clusters = {.given = cluster != Dim3{0, 0, 0}, .large = request.clustering.large != 0};
  launch.startsEarly = request.startsEarly != 0;
  if (launch.clusters.given) launch.shape.cluster = cluster;
  std::span<const std::byte> rest = asBytes(request.payload);
  for (const ptx::Variable& parameter : launch.kernel->code->function->parameters) {
    if (parameter.size > rest.size()) throw ProtocolViolation{};
    launch.arguments.emplace_back(rest.begin(), rest.begin() + parameter.size);
    rest = rest.subspan(parameter.size);
  }
  return launch;
}

Status launch(State& state, Request<protocol::Launch>& request) {
  Call& call = request.call;
  const Launch launch = launchOf(state, request);
  call.launch = launch.newRecord();
  call.async = true;
  if (state.faultSeen) return state.fault;
  const bool hasStream = state.chooseStream(request.stream, call);
  if (const Status status = check(state, call, launch); status != Status::Success) {
    if (Capture* capture = state.captures->of(call.stream)) capture->invalid = true;
    return status;
  }
  if (!hasStream) return refuseStream(state, call, Code::InvalidLaunch);
  if (const auto failure = state.inject(Injection::Target::Launch, call)) return *failure;
  if (state.fault == Status::Success) {
    state.fault = state.inject(Injection::Target::Kernel, call).value_or(Status::Success);
  }
  return enqueue(state, call, launch);
}

// A launch that meets a fault is still logged with its kernel.
const Handlers kOperationCalls{{copy, CallKind::Copy},
                               {fill, CallKind::Memset},
                               {launch, CallKind::Launch, AfterFault::GoesOn}};

}  // namespace
}  // namespace gridstride::cuda
