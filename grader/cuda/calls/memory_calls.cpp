#include <cstdlib>
#include <utility>

#include "cuda/calls/ownership.h"
#include "cuda/calls/request.h"
#include "cuda/checks/check.h"
#include "cuda/graphs/captured_calls.h"
#include "cuda/graphs/captures.h"
#include "cuda/graphs/graphs.h"
#include "cuda/resources/stack_limit.h"

namespace gridstride::cuda {
namespace {

using protocol::Memory;

// Under a budget, so much in so many pieces is a loop that forgets to free, and must be stopped
// before it fills the grader's own memory.
constexpr std::uint64_t kRunawayBytes = 512 << 20, kRunawayCount = 8;

// Mapping memory in two processes takes about as long as this many warp instructions.
constexpr std::uint64_t kMappingCost = 4000;

// After the variable at `address`, which the allocation's pointer goes into.
void nameAfterPointer(State& state, AllocationRecord& record, std::uint64_t address) {
  const HostObject object = state.channel.describe(address);
  if (object.kind != protocol::HostObject::Variable || object.size != 8) return;
  record.name = object.name;
  record.elementSize = object.targetSize;
}

Status givesNothing(State& state, const Call& call, Status status, Message role) {
  if (!state.emptyAllocation && call.where) state.emptyAllocation = {call.where, std::move(role)};
  return status;
}

Finding badFree(Message message, Message advice) {
  return {.code = Code::BadFree, .message = std::move(message), .advice = std::move(advice)};
}

Finding notFromCuda(State& state, const std::string& call, std::uint64_t address) {
  if (const auto array = state.arrays.find(address)) {
    state.notify(&Check::onFreeAttempt, *array->record->memory);
    return badFree(msg("texture.array-as-pointer", {{"call", call}}),
                   msg("allocation.advice.other-kind"));
  }
  Finding finding = badFree(msg("allocation.free-of-unknown", {{"call", call}}),
                            msg("allocation.advice.unknown"));
  const HostObject object = state.hostObjectAt(address);
  const bool variable = object.kind == protocol::HostObject::Variable;
  if (object.kind == protocol::HostObject::Unknown || (variable && object.name.empty()))
    return finding;
  if (!variable) {
    finding.message = msg("allocation.free-of-heap", {{"call", call}});
    relate(finding, object.where, msg("allocation.role.allocation"));
  } else if (state.hostBufferNear(address) == nullptr && object.size == 8) {
    finding = badFree(msg("allocation.free-of-address", {{"call", call}, {"name", object.name}}),
                      msg("allocation.advice.address"));
    const auto* meant = state.recordOf(state.allocationAt(state.channel.pointerAt(address)));
    if (meant != nullptr) state.notify(&Check::onFreeAttempt, *meant);
  } else {
    finding.message = msg("allocation.free-of-host", {{"call", call}, {"name", object.name}});
  }
  return finding;
}

std::optional<Finding> mistakeInFree(State& state, const Request<protocol::Free>& request,
                                     const device::Allocation* allocation) {
  const std::string& call = request.call.name;
  if (allocation == nullptr) return notFromCuda(state, call, request.address);
  const Message name = state.nameOf(*allocation);
  const AllocationRecord* record = state.recordOf(allocation);
  const std::int64_t offset = device::Address{request.address} - allocation->base();
  Finding finding;
  if (const auto& freedAt = allocation->freedAt()) {
    finding = badFree(msg("allocation.freed-twice", {{"name", name}}),
                      msg("allocation.advice.freed-twice"));
    if (record != nullptr && record->reset)
      finding.advice = msg("allocation.advice.freed-by-reset");
    relate(finding, *freedAt, msg("allocation.role.first-free"));
    return finding;
  }
  if (record == nullptr || record->madeBy.empty()) {
    finding = badFree(msg("allocation.free-of-foreign", {{"call", call}, {"name", name}}),
                      msg("allocation.advice.foreign"));
  } else if (record->registered ||
             (record->kind == Memory::Pinned) != (request.kind == Memory::Pinned)) {
    finding = badFree(msg("allocation.free-of-other-kind",
                          {{"call", call}, {"name", name}, {"maker", record->madeBy}}),
                      msg("allocation.advice.other-kind"));
    finding.details = {msg("allocation.free-fails")};
  } else if (offset != 0) {
    finding = badFree(
        msg("allocation.free-of-moved",
            {{"call", call}, {"bytes", std::abs(offset)}, {"after", offset > 0}, {"name", name}}),
        msg("allocation.advice.moved"));
  } else {
    return {};
  }
  relate(finding, allocation->label.allocatedAt, msg("allocation.role.allocation"));
  return finding;
}

// A pool that has to grow takes as long as any allocation.
void takeFromPool(State& state, Pool& pool, const Call& call) {
  const std::uint64_t reserved = pool.reserved;
  pool.take(call.bytes);
  if (pool.reserved == reserved) return;
  state.now += state.timeModel.hostMs({.kind = CallKind::Allocate, .name = "cudaMalloc"});
}

Status allocate(State& state, Request<protocol::Allocate>& request) {
  Call& call = request.call;
  const Memory kind = request.kind;
  call.bytes = request.bytes;
  call.async = kind == Memory::StreamOrdered;
  if (request.pointer == 0) {
    return givesNothing(state, call, Status::InvalidValue, msg("allocation.role.null-pointer"));
  }
  if (const auto failure = state.inject(Injection::Target::Allocation, call)) return *failure;
  if (!state.chooseStream(request.stream, call)) return Status::InvalidResourceHandle;
  const std::uint64_t poolHandle = !call.async         ? 0
                                   : request.pool != 0 ? request.pool
                                                       : state.pools.current;
  Pool* pool = state.poolOf(poolHandle, call);
  if (call.async && (pool == nullptr || poolHandle == protocol::kGraphPool))
    return Status::InvalidValue;
  AllocationRecord* record = nullptr;
  if (const auto kept = captureAllocation(state, call, record)) {
    if (record == nullptr) return *kept;
    nameAfterPointer(state, *record, request.pointer);
    request.reply.value = bitsOf(record->allocation->base());
    return *kept;
  }
  if (pool != nullptr && !pool->hasRoomFor(call.bytes)) {
    return givesNothing(state, call, Status::MemoryAllocation, roleOfRefused(call.bytes));
  }
  if (call.bytes == 0)
    return givesNothing(state, call, Status::Success, msg("allocation.role.empty"));
  if (state.options.budget != RuntimeOptions::kNoBudget && state.allocatedBytes >= kRunawayBytes &&
      state.liveRecords.size() >= kRunawayCount) {
    state.exceed(kRunawayCount, "large allocations", call.where);
  }

  const device::Label label{.allocatedAt = call.where};
  if (kind == Memory::Managed || kind == Memory::Pinned) {
    state.charge(kMappingCost, call.where);
    record = state.addShared(kind, call.bytes, label);
  } else if (auto* made =
                 state.device.memory().allocate(device::MemoryKind::Device, call.bytes, label)) {
    record = &state.addRecord(*made, Memory::Device);
  }
  if (record == nullptr) {
    return givesNothing(state, call, Status::MemoryAllocation, roleOfRefused(call.bytes));
  }
  state.allocatedBytes += call.bytes;
  record->pool = poolHandle;
  if (pool != nullptr) takeFromPool(state, *pool, call);
  record->flags = request.flags;
  record->rowBytes = request.rowBytes;
  record->pitch = request.pitch;
  // The header turns cudaMallocHost of a typed pointer into cudaHostAlloc.
  record->madeBy =
      kind == Memory::Pinned ? msg("allocation.pinned-makers") : Message::plain(call.name);
  nameAfterPointer(state, *record, request.pointer);
  request.reply.value = bitsOf(record->allocation->base());
  call.to = state.placeOf(request.reply.value, record->allocation);
  state.notify(&Check::onAllocate, call, *record);
  if (call.async) queueOwnership(state, call, *record->allocation);
  return Status::Success;
}

Status freeMemory(State& state, Request<protocol::Free>& request) {
  Call& call = request.call;
  call.async = request.kind == Memory::StreamOrdered;
  const bool hasStream = state.chooseStream(request.stream, call);
  if (const auto kept = hasStream ? captureFree(state, call, request.address) : std::nullopt)
    return *kept;
  if (request.address == 0) return Status::Success;
  const device::Allocation* allocation = state.allocationAt(request.address);
  AllocationRecord* record = state.recordOf(allocation);
  call.to = state.placeOf(request.address, allocation);
  if (record != nullptr) state.notify(&Check::onFreeAttempt, *record);
  if (auto mistake = mistakeInFree(state, request, allocation)) {
    mistake->where = call.where;
    state.report(std::move(*mistake));
    return Status::InvalidValue;
  }
  if (record == nullptr || !hasStream) return Status::InvalidResourceHandle;
  call.bytes = record->allocation->size();
  if (call.async && record->shared) return Status::NotSupported;
  if (call.async) {
    queueOwnership(state, call, *record->allocation);
  } else if (record->pool == 0 && state.waitFor(state.schedule.everything()) != Status::Success) {
    return state.fault;
  }
  release(state, call, *record);
  return Status::Success;
}

Status registerMemory(State& state, Request<protocol::Register>& request) {
  if (const auto refusal = state.captures->refusalOfUnsafe(request.call)) return *refusal;
  const std::uint64_t address = wordOf(request.address);
  const std::uint64_t size = request.bytes + (request.address - address);
  if (request.bytes == 0 || size == 0 || isDeviceAddress(address)) return Status::InvalidValue;
  if (size > state.options.memoryBytes - state.registeredBytes) return Status::MemoryAllocation;
  if (!state.channel.isReadable(address) || !state.channel.isReadable(address + size - 1)) {
    return Status::InvalidValue;
  }
  const AllocationRecord* holder = state.recordOf(state.allocationAt(address));
  if (holder != nullptr && holder->shared) return Status::InvalidValue;
  const HostObject object = state.hostObjectAt(address);
  device::Pages mirror(size);
  device::Allocation* allocation =
      state.device.memory().adopt(device::MemoryKind::Pinned, device::Address{address},
                                  {mirror.data(), size}, {.allocatedAt = request.call.where});
  if (allocation == nullptr) return Status::HostMemoryAlreadyRegistered;
  AllocationRecord& record = state.addRecord(*allocation, Memory::Pinned);
  if (object.base == address) record.name = object.name;
  record.madeBy = Message::plain(request.call.name);
  record.registered = true;
  record.flags = request.flags;
  record.mirror = std::move(mirror);
  state.registeredBytes += size;
  return Status::Success;
}

Status unregisterMemory(State& state, Request<protocol::Unregister>& request) {
  if (const auto refusal = state.captures->refusalOfUnsafe(request.call)) return *refusal;
  const auto found = state.liveRecords.find(wordOf(request.address));
  if (found == state.liveRecords.end()) {
    const bool unknown = request.address != 0 && state.allocationAt(request.address) == nullptr;
    return unknown ? Status::HostMemoryNotRegistered : Status::InvalidValue;
  }
  if (!found->second->registered) return Status::InvalidValue;
  const Status fault = state.waitFor(state.schedule.everything());
  if (fault == Status::Success) release(state, request.call, *found->second);
  return fault;
}

Status pointerInfo(State& state, Request<protocol::PointerInfo>& request) {
  const device::Allocation* allocation = state.allocationAt(request.address);
  request.reply.kind = Memory::Pageable;
  if (allocation != nullptr && !allocation->freedAt() &&
      allocation->contains(device::Address{request.address}, 1)) {
    const AllocationRecord* record = state.recordOf(allocation);
    request.reply = {record != nullptr ? record->kind : Memory::Device, bitsOf(allocation->base()),
                     allocation->size(), record != nullptr ? record->flags : 0};
  }
  return Status::Success;
}

Status memoryInfo(State& state, Request<protocol::MemoryInfo>& request) {
  const device::Memory& memory = state.device.memory();
  request.reply = {.totalBytes = memory.capacity(),
                   .freeBytes = memory.capacity() - memory.used(),
                   .heapBytes = state.heapBytes,
                   .printBufferBytes = state.printBufferBytes};
  return Status::Success;
}

Status resetDevice(State& state, Request<protocol::Reset>& request) {
  if (state.waitFor(state.schedule.everything()) != Status::Success) {
    state.fault = Status::DevicesUnavailable;
  }
  state.notify(&Check::onReset);
  for (const auto& [address, record] : std::map(state.liveRecords)) {
    record->reset = !record->madeBy.empty();
    if (record->reset) release(state, request.call, *record);
  }
  state.events.clear();
  state.captures->endAll();
  state.graphs->destroyExecs(request.call);
  setStackLimit(state, kTarget.stackPerThread);
  state.pendingLaunches = kTarget.pendingLaunches;
  state.schedule.removeAllStreams();
  state.threadStreams.clear();
  state.heapBytes = device::Launch{}.heapBytes;
  state.printBufferBytes = kPrintBufferBytes;
  for (LoadedKernel& kernel : state.kernels) kernel.hasRun = false;
  // Loading a module again gives its variables their first values.
  for (LoadedModule& module : state.modules) {
    if (module.managedVariables.empty()) module.program = nullptr;
  }
  return Status::Success;
}

const Handlers kMemoryCalls{{allocate, CallKind::Allocate},
                            {freeMemory, CallKind::Free},
                            {registerMemory, CallKind::Other},
                            {unregisterMemory, CallKind::Other},
                            {resetDevice, CallKind::Sync, AfterFault::GoesOn},
                            {pointerInfo},
                            {memoryInfo}};

}  // namespace
}  // namespace gridstride::cuda
