#include "cuda/state.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "cuda/checks/check.h"
#include "cuda/graphs/captures.h"
#include "cuda/graphs/graphs.h"
#include "cuda/operations/repeats.h"
#include "device/memory/naming.h"

namespace gridstride::cuda {
namespace {

// This bounds the grader's own time and memory. Far fewer are shown.
constexpr std::size_t kMostRecorded = 1000;

// Those that a card was seen to allow there.
bool isAllowedInHostFunction(const Call& call) {
  constexpr std::array<std::string_view, 4> kAllowed = {"cudaGetLastError", "cudaPeekAtLastError",
                                                        "cudaGetDeviceCount", "cudaEventQuery"};
  return call.kind == CallKind::Clock || call.kind == CallKind::Sleep ||
         std::ranges::count(kAllowed, call.name) != 0;
}

[[noreturn]] void stopEndlessCalls(State& state, const SourceLine& where) {
  state.stop({.code = Code::Timeout,
              .message = msg("session.endless-calls"),
              .where = where,
              .details = {msg("session.stopped-at-call")},
              .advice = msg("session.advice.endless-calls")},
             Ending::Kind::TimedOut);
}

}  // namespace

std::map<std::string, MakeCheck>& allChecks() {
  static std::map<std::string, MakeCheck> checks;
  return checks;
}

State::State(const RuntimeOptions& given, Transport& transport)
    : options(given),
      timeModel(given.timeModel.value_or(TimeModel::of(kTarget))),
      channel(transport, given.namer),
      sharedFile(given.memoryBytes),
      device(given.memoryBytes),
      repeats(std::make_unique<Repeats>(*this)),
      graphs(std::make_unique<Graphs>(*this)),
      captures(std::make_unique<Captures>(*this)),
      modules(given.modules.size()),
      budgetLeft(given.budget) {
  for (const auto& [name, make] : allChecks()) checks.push_back(make(*this));
}

State::~State() = default;

void State::report(Finding finding) {
  const bool repeated = std::ranges::any_of(findings, [&](const Finding& other) {
    return other.code == finding.code && other.where == finding.where &&
           other.facts.spoiled == finding.facts.spoiled &&
           (finding.code == Code::Caution ? other.message.shape() == finding.message.shape()
                                          : finding.where || other.message == finding.message);
  });
  if (finding.facts.fatal || (!repeated && findings.size() < kMostRecorded)) {
    findings.push_back(std::move(finding));
  }
}

void State::stop(Finding finding, Ending::Kind kind, int status) {
  const Ending ending{.kind = kind, .status = status, .where = finding.where};
  finding.facts.fatal = true;
  report(std::move(finding));
  throw Stop{ending};
}

void State::charge(std::uint64_t cost, const SourceLine& where) {
  if (cost > budgetLeft) stopEndlessCalls(*this, where);
  budgetLeft -= cost;
}

void State::exceed(std::size_t most, const char* things, const SourceLine& where) {
  if (options.budget != RuntimeOptions::kNoBudget) stopEndlessCalls(*this, where);
  throw Error(
      fmt::format("{}the simulator keeps at most {} {} at once. That is a limit of the grader, "
                  "which destroying those that are done with avoids",
                  where ? fmt::format("{}:{}: ", where.file, where.line) : "", most, things));
}

std::optional<Status> State::refusalOf(const Call& call, bool meetsFault) const {
  if (inHostFunction.contains(call.thread) && !isAllowedInHostFunction(call)) {
    return Status::NotPermitted;
  }
  if (meetsFault && faultSeen) return fault;
  return {};
}

bool State::hasEvent(std::uint64_t handle, const Call& call) {
  if (events.contains(handle)) return true;
  if (handle > kEventHandles && handle <= kEventHandles + eventsMade) {
    report({.code = Code::UseAfterFree,
            .message = msg("call.destroyed-event", {{"call", call.name}}),
            .where = call.where,
            .details = {msg("call.destroyed-event-may-crash")},
            .advice = msg("call.advice.destroyed-event")});
  }
  return false;
}

Pool* State::poolOf(std::uint64_t handle, const Call& call) {
  Pool* pool = pools.find(handle);
  if (pool == nullptr && handle - protocol::kDefaultPool <= pools.made) {
    report({.code = Code::UseAfterFree,
            .message = msg("graph.destroyed", {{"call", call.name}, {"thing", "pool"}}),
            .where = call.where,
            .advice = msg("graph.advice.destroyed")});
  }
  return pool;
}

std::optional<Status> State::inject(Injection::Target target, Call& call) {
  const int index = operationsSeen[static_cast<int>(target)]++;
  if (!options.inject || options.inject->target != target || options.inject->index != index) {
    return {};
  }
  call.injected = true;
  return options.inject->status;
}

bool State::chooseStream(std::uint64_t handle, Call& call) {
  StreamId stream = kDefaultStream;
  if (handle == protocol::kDraftStream) {
    stream = captures->draftStream();
  } else if (handle == protocol::kPerThreadStream || (handle == 0 && serving.perThreadStream)) {
    const auto [own, added] = threadStreams.try_emplace(call.thread);
    if (added) own->second = schedule.addStream(true);
    stream = own->second;
  } else if (handle > protocol::kPerThreadStream) {
    if (handle <= kStreamHandles || handle - kStreamHandles >= kFirstHiddenStream) return false;
    stream = handle - kStreamHandles;
  }
  if (!schedule.has(stream)) return false;
  call.stream = stream;
  return true;
}

Status State::waitFor(const Point& point) {
  if (serving.captured) return Status::Success;
  now = std::max(now, point.time);
  pools.trimToThresholds();
  schedule.reach(point);
  notify(&Check::onWait, point);
  flushPrinted();
  faultSeen = fault != Status::Success;
  return fault;
}

void State::flushPrinted() {
  for (const bool errors : {false, true}) {
    std::string& text = errors ? printedErrors : printed;
    for (std::size_t at = 0; at < text.size(); at += protocol::kMaxPayload) {
      channel.send(protocol::Print{errors},
                   std::string_view(text).substr(at, protocol::kMaxPayload));
    }
    text.clear();
  }
}

void State::addToLog(Call call) {
  if (log.size() < options.logLimit) {
    log.push_back(std::move(call));
  } else {
    logTruncated = true;
  }
}

void State::record(Event& event, Call& call) {
  const Point& point = event.recorded.emplace(schedule.addPoint(call.stream, now));
  event.logIndex = log.size();
  event.entry = schedule.lastEntryOf(call.stream);
  event.asked = false;
  event.capture = 0;
  call.device = {point.time, point.time};
}

void State::beginHostFunction(std::uint32_t thread, const Point& after) {
  schedule.stopWatching(after);
  flushPrinted();
  inHostFunction[thread] = std::exchange(lastErrors[thread], Status::Success);
}

void State::endHostFunction(std::uint32_t thread) {
  const auto caller = inHostFunction.extract(thread);
  if (caller) lastErrors[thread] = caller.mapped();
}

AllocationRecord& State::addRecord(device::Allocation& allocation, protocol::Memory kind) {
  AllocationRecord& record = records[&allocation] = {.allocation = &allocation, .kind = kind};
  liveRecords[bitsOf(allocation.base())] = &record;
  return record;
}

AllocationRecord* State::addShared(protocol::Memory kind, std::uint64_t size, device::Label label) {
  std::unique_ptr<SharedFile::Piece> piece = sharedFile.allocate(size);
  const std::uint64_t address = piece ? channel.ask(protocol::Map{piece->offset(), size}).value : 0;
  if (address == 0) return nullptr;
  if (address != wordOf(address)) throw ProtocolViolation{};
  device::Allocation* allocation = device.memory().adopt(
      kind == protocol::Memory::Pinned ? device::MemoryKind::Pinned : device::MemoryKind::Managed,
      device::Address{address}, piece->bytes(), std::move(label));
  if (allocation == nullptr) throw ProtocolViolation{};
  allocation->hostWritesUnseen = !options.findsUndefinedOnHost;
  AllocationRecord& record = addRecord(*allocation, kind);
  record.shared = std::move(piece);
  return &record;
}

AllocationRecord* State::recordOf(const device::Allocation* allocation) {
  const auto found = records.find(allocation);
  return found != records.end() ? &found->second : nullptr;
}

LoadedKernel& State::kernelOf(std::uint64_t number) {
  if (number >= kernels.size()) throw ProtocolViolation{};
  return kernels[number];
}

device::Allocation* State::allocationAt(std::uint64_t address) {
  device::Allocation* nearest = device.memory().nearest(device::Address{address});
  if (nearest == nullptr || isDeviceAddress(address)) return nearest;
  if (!nearest->contains(device::Address{address}, 1)) return nullptr;
  // What was once pinned may be ordinary memory now.
  return nearest->freedAt() && channel.isReadable(address) ? nullptr : nearest;
}

const HostObject* State::hostBufferNear(std::uint64_t address) const {
  for (const HostObject& buffer : hostBuffers) {
    if (address - buffer.base + protocol::kGuardBytes < buffer.size + 2 * protocol::kGuardBytes) {
      return &buffer;
    }
  }
  return nullptr;
}

HostObject State::hostObjectAt(std::uint64_t address) {
  const HostObject* buffer = hostBufferNear(address);
  return buffer != nullptr ? *buffer : channel.describe(address);
}

Place State::placeOf(std::uint64_t address, const device::Allocation* allocation) const {
  if (allocation != nullptr) return {address, allocation, {}, address - bitsOf(allocation->base())};
  const HostObject* buffer = hostBufferNear(address);
  if (buffer == nullptr) return {address};
  return {address, nullptr, buffer->name, address - buffer->base};
}

Message State::nameOf(const device::Allocation& allocation) {
  const AllocationRecord* record = recordOf(&allocation);
  if (record == nullptr || record->name.empty()) return device::nameOf(allocation);
  return Message::plain(record->name);
}

Message State::elementOf(const device::Allocation& allocation, std::uint64_t address) {
  const std::int64_t offset = device::Address{address} - allocation.base();
  if (allocation.label.texels) return device::elementOf(allocation, offset);
  const AllocationRecord* record = recordOf(&allocation);
  const auto size = static_cast<std::int64_t>(elementSizeOf(allocation));
  if (record == nullptr || record->name.empty()) {
    const bool scalar = record != nullptr && record->madeBy.empty() &&
                        allocation.size() == allocation.label.type.elementSize;
    return scalar ? device::nameOf(allocation) : device::elementOf(allocation, offset);
  }
  if (size != 0) return Message::plain(record->name + '[' + std::to_string(offset / size) + ']');
  if (offset == 0) return msg("allocation.start", {{"name", record->name}});
  return msg("allocation.byte", {{"offset", offset}, {"name", record->name}});
}

std::uint64_t State::elementSizeOf(const device::Allocation& allocation) {
  const AllocationRecord* record = recordOf(&allocation);
  return record != nullptr && record->elementSize != 0 ? record->elementSize
                                                       : allocation.label.type.elementSize;
}

Message nameOfHostArray(const std::string& name, const SourceLine& madeAt) {
  if (!name.empty()) return Message::plain(name);
  if (!madeAt) return msg("copy.host-array");
  return msg("copy.host-array-of-line", {{"line", madeAt.line}});
}

Message roleOfRefused(std::uint64_t bytes) {
  const auto number = static_cast<std::int64_t>(bytes);
  if (number < -1) return msg("allocation.role.negative", {{"bytes", number}});
  return msg("allocation.role.no-room", {{"bytes", bytes}});
}

void relate(Finding& finding, const SourceLine& where, Message role) {
  if (where) finding.related.push_back({where, std::move(role)});
}

}  // namespace gridstride::cuda
