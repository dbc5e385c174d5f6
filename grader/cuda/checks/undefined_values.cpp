#include "cuda/checks/undefined_values.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "cuda/calls/request.h"
#include "cuda/checks/host_bounds.h"
#include "device/launch.h"
#include "device/memory/naming.h"

namespace gridstride::cuda {
namespace {

using protocol::kNewShared;
using protocol::Poisoned;

constexpr std::uint64_t kWord = 4;  // one that is partly written counts as defined
constexpr std::uint64_t kLargestFollowed = 256 << 20;

// Managed memory that stays partly unwritten is searched at each launch, up to this much in all.
constexpr std::uint64_t kMostSearched = 512 << 20;

SourceLine loadOf(const std::optional<device::Origin>& origin) {
  return origin ? origin->site->where : SourceLine{};
}

std::vector<std::uint64_t> pointersGiven(const Launch& launch) {
  std::vector<std::uint64_t> pointers;
  for (const std::vector<std::byte>& argument : launch.arguments) {
    if (argument.size() != sizeof(std::uint64_t)) continue;
    std::memcpy(&pointers.emplace_back(), argument.data(), argument.size());
  }
  return pointers;
}

}  // namespace

void UndefinedValues::onAllocate(const Call& /*call*/, AllocationRecord& record) {
  const Range all = rangeOf(*record.allocation);
  if (state_.options.findsUndefinedOnHost && record.shared &&
      all.end - all.begin <= kLargestFollowed) {
    tellWorker({{all.begin, wordOf(all.end), kNewShared}});
    (record.kind == protocol::Memory::Managed ? followed_ : staging_).insert(record.allocation);
  }
}

void UndefinedValues::beforeRun(const Call& /*call*/, const Operation& operation) {
  const auto* launch = std::get_if<Launch>(&operation);
  const auto* library = std::get_if<LibraryWork>(&operation);
  if (launch == nullptr && library == nullptr) return;
  for (const std::uint64_t pointer :
       launch != nullptr ? pointersGiven(*launch) : library->pointers) {
    followed_.insert(staging_.extract(state_.device.memory().nearest(device::Address{pointer})));
  }
  for (device::Allocation* allocation : std::exchange(followed_, {})) {
    if (!allocation->freedAt()) tellSimulator(*allocation);
  }
}

// What the work has written in the host's memory is defined, unless a kernel only passed it on.
void UndefinedValues::onQueue(const Call& call, const Work& work) {
  if (!state_.options.findsUndefinedOnHost || !work.footprint.reachesHost()) return;
  const RangeSet written = work.footprint.written();
  Ranges ranges;
  for (const Range& range : written.ranges()) {
    device::Allocation* allocation = state_.device.memory().nearest(device::Address{range.begin});
    if (isDeviceAddress(range.begin) || allocation == nullptr) continue;
    ranges.push_back({range.begin, range.end, 0});
    if (call.kind != CallKind::Launch && call.kind != CallKind::Library) continue;
    const std::uint64_t base = bitsOf(allocation->base());
    const Range offsets{range.begin - base, std::min(range.end - base, allocation->size())};
    for (const Poisoned& undefined : undefinedOf(call, *allocation, offsets, range.begin)) {
      ranges.push_back(undefined);
      sources_[undefined.poison].arrived = rangeOf(*allocation);
      followed_.insert(allocation);
    }
  }
  tellWorker(ranges);
}

void UndefinedValues::afterRun(const Call& call, const Operation& operation) {
  const auto* copy = std::get_if<Copy>(&operation);
  if (copy == nullptr || !state_.options.findsUndefinedOnHost) return;
  if (copy->to.onlyOnDevice() && copy->from.onlyOnDevice()) return;
  const bool oneRow = copy->to.pitch == copy->width && copy->from.pitch == copy->width;
  for (std::uint64_t row = 0; row < (oneRow ? 1 : copy->height); ++row) {
    copyRow(call, *copy, row, oneRow ? copy->to.extent : copy->width);
  }
}

void UndefinedValues::copyRow(const Call& call, const Copy& copy, std::uint64_t row,
                              std::uint64_t size) {
  for (const Side* side : {&copy.to, &copy.from}) {
    size = std::min(size, side->room - std::min(side->room, row * side->pitch));
  }
  const std::uint64_t to = copy.to.address + row * copy.to.pitch;
  const std::uint64_t from = copy.from.address + row * copy.from.pitch;
  device::Allocation* target = copy.to.allocation;
  Ranges ranges;
  if (copy.from.onlyOnDevice()) {
    const std::uint64_t offset = device::Address{from} - copy.from.allocation->base();
    ranges = undefinedOf(call, *copy.from.allocation, {offset, offset + size}, to);
  } else {
    if (target != nullptr) target->setDefined(device::Address{to} - target->base(), size, true);
    for (const Poisoned& range : undefinedWords({from, from + size})) {
      ranges.push_back({range.begin - from + to, range.end - from + to, range.poison});
    }
  }
  if (target != nullptr && copy.to.onlyOnDevice()) {
    for (const Poisoned& range : ranges) {
      target->setDefined(device::Address{range.begin} - target->base(), range.end - range.begin,
                         false);
    }
    return;
  }
  if (target != nullptr && !target->hostWritesUnseen) followed_.insert(target);
  ranges.insert(ranges.begin(), {to, to + size, 0});
  tellWorker(ranges);
}

// 0 if there is none left. A line that runs again keeps its number.
std::uint64_t UndefinedValues::numberFor(Source source) {
  if (!source.origin && !source.finding &&
      source.allocation->kind() == device::MemoryKind::Managed) {
    return kNewShared;
  }
  const auto known = std::ranges::find_if(sources_, [&](const Source& other) {
    return other.allocation != nullptr && other.carriedAt == source.carriedAt &&
           loadOf(other.origin) == loadOf(source.origin) &&
           other.finding.has_value() == source.finding.has_value() &&
           other.allocation->label.allocatedAt == source.allocation->label.allocatedAt;
  });
  const std::uint64_t number = known - sources_.begin();
  if (number > protocol::kUndefined) return 0;
  if (known == sources_.end()) {
    sources_.push_back(std::move(source));
    return number;
  }
  if (known->hostBase == source.hostBase && known->allocation == source.allocation) {
    source.arrived.begin = std::min(source.arrived.begin, known->arrived.begin);
    source.origin = known->origin;
  }
  *known = std::move(source);
  return number;
}

// The undefined words among `offsets`, for when the first of those is at the host's `address`.
UndefinedValues::Ranges UndefinedValues::undefinedOf(const Call& call,
                                                     const device::Allocation& from, Range offsets,
                                                     std::uint64_t address) {
  const std::uint64_t hostBase = address - offsets.begin;
  const Range arrived{address, hostBase + offsets.end};
  Ranges ranges;
  std::optional<const device::Site*> site;
  std::uint64_t number = 0;
  for (auto at = offsets.begin; const auto first = from.firstUndefined(at, offsets.end - at);) {
    at = from.firstDefined(*first, offsets.end - *first).value_or(offsets.end);
    // Without origins, the whole run has one source.
    const std::uint64_t begin = wordOf(*first + kWord - 1);
    const std::uint64_t step = from.hasOrigins() ? kWord : wordOf(at) - std::min(begin, wordOf(at));
    for (std::uint64_t word = begin; word + kWord <= at; word += step) {
      auto origin = from.originAt(word);
      if (const device::Site* load = origin ? origin->site : nullptr; site != load) {
        site = load;
        number = numberFor({&from, arrived, hostBase, call.name, call.where, origin});
      }
      if (ranges.empty() || ranges.back().end != hostBase + word ||
          ranges.back().poison != number) {
        ranges.push_back({hostBase + word, hostBase + word, number});
      }
      ranges.back().end += step;
    }
  }
  return ranges;
}

void UndefinedValues::tellSimulator(device::Allocation& allocation) {
  const Range all = rangeOf(allocation);
  const Ranges ranges = searched_ < kMostSearched ? undefinedWords(all) : Ranges{};
  if (!ranges.empty()) {
    followed_.insert(&allocation);
    searched_ += allocation.size();
  }
  std::uint64_t defined = 0;
  for (const Poisoned& range : ranges) {
    const std::uint64_t offset = range.begin - all.begin, size = range.end - range.begin;
    allocation.setDefined(defined, offset - defined, true);
    // Saying so again would lose where the values came from.
    if (allocation.firstDefined(offset, size)) allocation.setDefined(offset, size, false);
    defined = offset + size;
  }
  allocation.setDefined(defined, allocation.size() - defined, true);
}

void UndefinedValues::tellWorker(const Ranges& ranges) {
  for (std::size_t at = 0; at < ranges.size(); at += protocol::kMostPoisoned) {
    const std::span some(&ranges[at], std::min(ranges.size() - at, protocol::kMostPoisoned));
    state_.channel.send(protocol::SetUndefined{}, asText(std::as_bytes(some)));
  }
}

// Nothing if the range has been written unannounced, so that its shadow cannot be believed.
std::optional<UndefinedValues::Ranges> UndefinedValues::askWorker(Range range) {
  const auto answer = state_.channel.ask(protocol::FindUndefined{range.begin, range.end});
  if (answer.overwritten != 0) {
    tellWorker({{range.begin, range.end, 0}});
    return {};
  }
  Ranges ranges(answer.payload.size() / sizeof(Poisoned));
  answer.payload.copy(reinterpret_cast<char*>(ranges.data()), ranges.size() * sizeof(Poisoned));
  for (const Poisoned& each : ranges) {
    if (each.begin < range.begin || each.end <= each.begin || each.end > range.end ||
        each.poison >= sources_.size()) {
      throw ProtocolViolation{};
    }
    range.begin = each.end;
  }
  return ranges;
}

UndefinedValues::Ranges UndefinedValues::undefinedWords(Range bytes) {
  Ranges words;
  for (const Poisoned& range : askWorker(bytes).value_or(Ranges{})) {
    const Poisoned whole{wordOf(range.begin + kWord - 1), wordOf(range.end), range.poison};
    if (whole.begin < whole.end && !sources_[range.poison].finding) words.push_back(whole);
  }
  return words;
}

void UndefinedValues::reportIfUsed(Range bytes, const device::Allocation& about, Finding finding,
                                   Message roleOfUse) {
  const SourceLine where = finding.where;
  const std::uint64_t number = numberFor({.allocation = &about,
                                          .hostBase = bytes.begin,
                                          .carriedAt = where,
                                          .finding = std::move(finding),
                                          .roleOfUse = std::move(roleOfUse)});
  sources_[number].arrived = bytes;
  tellWorker({{bytes.begin, bytes.end, number}});
}

Finding UndefinedValues::copiedByKernel(const device::Origin& origin, const SourceLine& use) {
  Finding finding = device::undefinedRead(origin);
  Work load;
  if (state_.recordOf(origin.allocation) != nullptr) {
    const std::uint64_t address = bitsOf(origin.allocation->base()) + origin.offset;
    finding.message =
        msg("undefined.read", {{"element", state_.elementOf(*origin.allocation, address)}});
    load.footprint[device::AccessKind::Read].add(Range{address, address + 1});
  }
  finding.details = {msg("host.uses-copied-value",
                         {{"thread", device::nameOf(origin.thread)}, {"line", use.line}})};
  state_.notify(&Check::onKernelFinding, load, finding);
  relate(finding, use, msg("host.role.use"));
  return finding;
}

Finding UndefinedValues::neverWritten(const Source& source, std::uint64_t address) {
  Finding finding{.code = Code::UninitializedRead,
                  .message = msg("host.uses-unwritten-managed"),
                  .advice = msg("host.advice.unwritten")};
  if (source.allocation == nullptr) return finding;
  const device::Allocation& allocation = *source.allocation;
  // The host may have moved the value since it arrived.
  const Message element =
      address >= source.arrived.begin && address < source.arrived.end
          ? state_.elementOf(allocation, bitsOf(allocation.base()) + address - source.hostBase)
          : msg("host.some-element", {{"name", state_.nameOf(allocation)}});
  finding.message =
      msg("host.uses-unwritten",
          {{"element", element}, {"part", state_.elementSizeOf(allocation) > sizeof(double)}});
  if (!source.carrier.empty()) finding.details = {msg("host.brought", {{"call", source.carrier}})};
  state_.notify(&Check::onUnwritten, allocation, finding);
  relate(finding, source.carriedAt, msg("host.role.copy"));
  relate(finding, allocation.label.allocatedAt, msg("allocation.role.allocation"));
  return finding;
}

bool UndefinedValues::judgeUnfilled(std::uint64_t address, const SourceLine& where) {
  Finding finding{.code = Code::UninitializedRead,
                  .message = msg("host.uses-unfilled"),
                  .where = where,
                  .advice = msg("host.advice.unfilled"),
                  .facts = {.secondary = true}};
  if (const auto block = state_.channel.blockNear(address)) {
    if (!askWorker({block->base, block->base + block->size})) return false;
    finding.message = msg("host.uses-unwritten", {{"element", elementOf(*block, address)},
                                                  {"part", block->elementSize > sizeof(double)}});
    relate(finding, block->madeAt, msg("allocation.role.allocation"));
  }
  state_.report(std::move(finding));
  return true;
}

bool UndefinedValues::judgeUse(const protocol::UndefinedUse& use, const SourceLine& where) {
  if (use.source >= sources_.size()) throw ProtocolViolation{};
  if (use.source == protocol::kNewHeap) return judgeUnfilled(use.address, where);
  Source source = sources_[use.source];
  if (use.source == kNewShared) {
    const device::Allocation* holder = state_.allocationAt(use.address);
    const bool inPlace = holder != nullptr && !isDeviceAddress(use.address);
    source = inPlace ? Source{holder, rangeOf(*holder), bitsOf(holder->base())} : Source{};
  }
  const Range home = source.arrived;
  const auto left = askWorker(home);
  const bool whole =
      left && left->size() == 1 && left->front().end - left->front().begin == home.end - home.begin;
  if (!left || (source.finding && !whole)) {
    tellWorker({{home.begin, home.end, 0}});
    return false;
  }
  Finding finding;
  if (source.finding) {
    finding = *source.finding;
    relate(finding, where, source.roleOfUse);
  } else if (source.origin && loadOf(source.origin)) {
    finding = copiedByKernel(*source.origin, where);
  } else {
    finding = neverWritten(source, use.address);
    finding.where = where;
  }
  finding.facts.secondary = true;
  state_.report(std::move(finding));
  return true;
}

namespace {

Status undefinedUse(State& state, Request<protocol::UndefinedUse>& request) {
  request.reply.reported = state.check<UndefinedValues>().judgeUse(request, request.call.where);
  return Status::Success;
}

const Registered<UndefinedValues> kUndefinedValues("undefined-values");
const Handlers kUndefinedHandlers{undefinedUse};

}  // namespace
}  // namespace gridstride::cuda
