// What it means when host code crashes, or hands free() a pointer that is not malloc's.
#include <csignal>
#include <optional>
#include <string_view>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/checks/host_bounds.h"

namespace gridstride::cuda {
namespace {

constexpr std::uint64_t kNullReach = 1 << 24;  // an element of an array at a null pointer
constexpr std::uint64_t kNoAddress = UINT64_MAX;

Finding crash(Message message, Message advice) {
  return {.code = Code::Crash, .message = std::move(message), .advice = std::move(advice)};
}

// `header` is that of the library function which the student called, if any.
Message adviceOnDevicePointer(std::string_view header) {
  const auto has = [&](std::string_view part) { return header.find(part) != header.npos; };
  if (has("/thrust/")) return msg("fault.advice.thrust");
  if (has("/bits/stl_algo") || has("/bits/stl_numeric") || has("/bits/ranges_") ||
      has("/numeric")) {
    return msg("fault.advice.algorithm");
  }
  return msg("fault.advice.device-pointer");
}

Finding badAccess(State& state, std::uint64_t address, bool write, std::string_view header) {
  if (address < kNullReach) {
    Finding finding =
        crash(msg("fault.null-pointer", {{"writes", write}}), msg("fault.advice.null-pointer"));
    for (const auto& source : {state.refusedMalloc, state.emptyAllocation}) {
      if (source) finding.related.push_back(*source);
    }
    return finding;
  }
  std::optional<Finding> stray = strayAccess(state, address, write);
  if (!stray) {
    return crash(address == kNoAddress ? msg("fault.wild-pointer")
                                       : msg("fault.segmentation", {{"writes", write}}),
                 msg("fault.advice.segmentation"));
  }
  if (stray->code == Code::DevicePointerOnHost) stray->advice = adviceOnDevicePointer(header);
  if (state.hostBufferNear(address) != nullptr) stray->code = Code::Crash;
  return *stray;
}

Finding crashOf(State& state, const Request<protocol::Fault>& fault) {
  if (fault.stackOverflowed != 0) {
    Finding finding = crash(msg("fault.stack-overflow"), msg("fault.advice.stack-overflow"));
    finding.details = {msg("fault.stack-is-small")};
    return finding;
  }
  switch (fault.signal) {
    case SIGSEGV:
    case SIGBUS: return badAccess(state, fault.address, fault.wrote != 0, fault.payload);
    case SIGFPE: return crash(msg("fault.division"), msg("fault.advice.division"));
    case SIGABRT: return crash(msg("fault.abort"), msg("fault.advice.abort"));
    default: return crash(msg("fault.illegal-instruction"), msg("fault.advice.missing-return"));
  }
}

Finding badFreeOf(State& state, const protocol::HostFree& free) {
  if (free.freedBefore != 0) {
    return {.message = msg("fault.freed-twice"), .advice = msg("fault.advice.freed-twice")};
  }
  if (const device::Allocation* allocation = state.allocationAt(free.address)) {
    const AllocationRecord* record = state.recordOf(allocation);
    const Message name = state.nameOf(*allocation);
    Finding finding{.message = record != nullptr && !record->madeBy.empty()
                                   ? msg("fault.free-of-other-kind",
                                         {{"name", name}, {"maker", record->madeBy}})
                                   : msg("fault.free-of-cudas", {{"name", name}}),
                    .details = {msg("fault.free-knows-only-malloc")},
                    .advice = msg("allocation.advice.other-kind")};
    relate(finding, allocation->label.allocatedAt, msg("allocation.role.allocation"));
    return finding;
  }
  if (const HostObject* buffer = state.hostBufferNear(free.address)) {
    return {.message = msg("fault.free-of-callers", {{"name", buffer->name}}),
            .advice = msg("fault.advice.callers")};
  }
  return {.message = msg("fault.free-of-unknown"), .advice = msg("allocation.advice.unknown")};
}

Status gpuFault(State& state, Request<protocol::GpuFault>& request) {
  state.report(crash(msg("fault.on-gpu", {{"reason", request.payload.substr(0, 200)}}),
                     msg("fault.advice.on-gpu")));
  return Status::Success;
}

Status hostFault(State& state, Request<protocol::Fault>& fault) {
  if (fault.signal >= NSIG) throw ProtocolViolation{};
  Finding finding = crashOf(state, fault);
  finding.where = fault.call.where;
  state.stop(std::move(finding), Ending::Kind::Crashed, 128 + static_cast<int>(fault.signal));
}

Status hostFree(State& state, Request<protocol::HostFree>& free) {
  Finding finding = badFreeOf(state, free);
  finding.code = Code::BadFree;
  finding.where = free.call.where;
  state.stop(std::move(finding), Ending::Kind::Crashed,
             128 + (isDeviceAddress(free.address) ? SIGSEGV : SIGABRT));
}

Status heapNote(State& state, Request<protocol::HeapNote>& note) {
  const SourceLine& where = note.call.where;
  if (note.refused == 0) {
    state.hostHeapGrewAt.push_back(where);
  } else if (where && !state.refusedMalloc) {
    state.refusedMalloc = {where, roleOfRefused(note.bytes)};
  }
  return Status::Success;
}

const Handlers kFaultHandlers{gpuFault, hostFault, hostFree, heapNote};

}  // namespace
}  // namespace gridstride::cuda
