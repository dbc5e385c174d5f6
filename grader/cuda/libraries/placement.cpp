#include "cuda/libraries/placement.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace gridstride::cuda {
namespace {

using library::Operand;
using library::Slot;

// A card maps memory in pages of this size, so it may not notice a shorter overrun.
constexpr std::int64_t kUnnoticedOverrun = 2 << 20;
constexpr double kLongestReach = 0x1p46;

// The numerics keep several wide copies of an operand.
constexpr std::uint64_t kMemoryForAnElement = 32;

// What an operand is charged to the budget, in warp instructions.
constexpr double kChargeForElement = 0.25, kChargeForRun = 4, kChargeForMember = 50;

bool isVector(const Operand& operand) { return operand.extent[1] == 1 && operand.extent[2] == 1; }

bool haveOneLayout(const Operand& a, const Operand& b) {
  return a.type == b.type && a.extent == b.extent && a.step == b.step && a.start == b.start &&
         a.transposed == b.transposed;
}

Message describeLayout(const library::Job& job, const Operand& operand) {
  const char* name = operand.name.data();
  if (job.routine == library::Routine::Transform) {
    const auto count = static_cast<std::uint64_t>(std::min(elementsOf(operand), 0x1p63));
    return msg("library.layout.transform", {{"name", name},
                                            {"count", count},
                                            {"complex", isComplex(operand.type)},
                                            {"size", sizeOf(operand.type)}});
  }
  if (isVector(operand)) {
    return msg("library.layout.vector", {{"name", name},
                                         {"count", operand.extent[0]},
                                         {"size", sizeOf(operand.type)},
                                         {"step", operand.step[0]}});
  }
  return msg("library.layout.matrix", {{"name", name},
                                       {"rows", operand.extent[0]},
                                       {"columns", operand.extent[1]},
                                       {"size", sizeOf(operand.type)},
                                       {"step", operand.step[1]}});
}

Message adviceForLayout(const library::Job& job, const Operand& operand) {
  if (job.routine == library::Routine::Transform) return msg("library.advice.transform");
  return isVector(operand) ? msg("library.advice.count") : msg("library.advice.column-major");
}

}  // namespace

void requireRoomForOperand(const State& state, const Call& call, double elements) {
  const std::uint64_t most = state.options.memoryBytes / kMemoryForAnElement;
  if (elements <= double(most)) return;
  throw Error(printable(
      msg("library.too-large", {{"call", call.name}, {"line", call.where.line}, {"most", most}})
          .text()));
}

void Placement::add(Finding finding) {
  finding.where = call_.where;
  findings.push_back(std::move(finding));
}

bool Placement::fault(Finding finding, Status status) {
  finding.facts.fatal = true;
  add(std::move(finding));
  state_.fault = status;
  return false;
}

device::Allocation* Placement::allocationOf(const Operand& operand, std::uint64_t pointer,
                                            bool inList) {
  if (device::Allocation* allocation = state_.allocationAt(pointer)) return allocation;
  const Message name = inList ? msg("library.in-list", {{"name", operand.name.data()}})
                              : Message::plain(operand.name.data());
  if (pointer == 0 || isDeviceAddress(pointer) || !state_.channel.isReadable(pointer)) {
    Finding finding{.code = Code::OutOfBounds,
                    .message = msg("library.no-memory",
                                   {{"call", call_.name}, {"name", name}, {"null", pointer == 0}}),
                    .advice = msg("library.advice.no-memory")};
    if (pointer == 0 && state_.emptyAllocation) finding.related.push_back(*state_.emptyAllocation);
    fault(std::move(finding));
    return nullptr;
  }
  const bool scalar = &operand == &job_.operands[library::kAlpha] ||
                      &operand == &job_.operands[library::kBeta] ||
                      std::strcmp(operand.name.data(), "result") == 0;
  const HostObject object = state_.hostObjectAt(pointer);
  Finding finding{.code = Code::HostPointerOnDevice,
                  .message = msg("library.host-pointer", {{"call", call_.name}, {"name", name}}),
                  .details = {msg("library.faults-later")},
                  .advice = scalar                           ? msg("library.advice.device-mode")
                            : operand.listed != 0 && !inList ? msg("library.advice.list")
                                                             : msg("library.advice.host-pointer")};
  relate(finding, object.where, msg("copy.role.origin"));
  fault(std::move(finding));
  return nullptr;
}

Finding Placement::overrun(const Operand& operand, bool writes, const device::Allocation& array,
                           std::int64_t offset) {
  const std::uint64_t size = sizeOf(operand.type);
  Finding finding{.code = Code::OutOfBounds,
                  .message = msg("library.overrun", {{"call", call_.name},
                                                     {"writes", writes},
                                                     {"name", operand.name.data()},
                                                     {"element", offset / std::int64_t(size)},
                                                     {"array", state_.nameOf(array)},
                                                     {"count", array.size() / size}}),
                  .details = {describeLayout(job_, operand)},
                  .advice = adviceForLayout(job_, operand)};
  if (job_.batch > 1 && operand.listed == 0) {
    finding.details.push_back(
        msg("library.layout.batch", {{"count", job_.batch}, {"step", operand.batchStep}}));
  }
  relate(finding, array.label.allocatedAt, msg("allocation.role.allocation"));
  return finding;
}

// False if it strays so far that a card would fault.
bool Placement::keepsInside(const Operand& operand, bool writes, const PlacedOperand& placed) {
  const std::int64_t size = sizeOf(operand.type);
  std::int64_t lowest = INT64_MAX, highest = INT64_MIN;
  for (const OperandRun& run : placed.runs) {
    lowest = std::min(lowest, run.offset);
    highest = std::max<std::int64_t>(highest, run.offset + run.bytes - size);
  }
  const PlacedOperand::Member* worst = nullptr;
  std::int64_t furthest = 0, stray = 0;
  for (const PlacedOperand::Member& member : placed.members) {
    const std::int64_t before = -(member.offset + lowest);
    const std::int64_t after =
        member.offset + highest + size - std::int64_t(member.allocation->size());
    if (std::max(before, after) <= furthest || member.allocation->freedAt()) continue;
    furthest = std::max(before, after);
    stray = member.offset + (before > after ? lowest : highest);
    worst = &member;
  }
  if (worst == nullptr) return true;
  Finding finding = overrun(operand, writes, *worst->allocation, stray);
  if (furthest > kUnnoticedOverrun) return fault(std::move(finding));
  add(std::move(finding));
  return true;
}

bool Placement::readPointers(const Operand& operand, std::vector<std::uint64_t>& pointers) {
  if (allocationOf(operand, operand.address, false) == nullptr) return false;
  const Operand list{.name = operand.name,
                     .type = library::Number::Int64,
                     .address = operand.address,
                     .extent = {job_.batch, 1, 1}};
  const std::size_t before = findings.size();
  PlacedOperand placed;
  if (!place(list, 1, false, placed)) return false;
  checkDefined(list, placed);
  if (findings.size() != before) {  // and so a pointer is wild
    findings.back().facts.fatal = true;
    state_.fault = Status::IllegalAddress;
    return false;
  }
  std::vector<std::byte> room;
  pointers.resize(job_.batch);
  std::memcpy(pointers.data(), placed.gather(0, room).data(), placed.denseBytes);
  return true;
}

bool Placement::place(const Operand& operand, std::uint64_t batch, bool writes,
                      PlacedOperand& placed) {
  const bool listed = operand.listed != 0;
  std::vector<std::uint64_t> pointers{operand.address};
  if (listed && !readPointers(operand, pointers)) return false;
  const std::uint64_t size = sizeOf(operand.type);
  for (const std::uint64_t pointer : pointers) {
    device::Allocation* array = allocationOf(operand, pointer, listed);
    if (array == nullptr) return false;
    if (pointer % size != 0) {
      return fault(
          {.code = Code::MisalignedAccess,
           .message = msg("library.misaligned",
                          {{"call", call_.name}, {"name", operand.name.data()}, {"size", size}}),
           .advice = msg("library.advice.misaligned")},
          Status::MisalignedAddress);
    }
    if (const auto& freedAt = array->freedAt(); freedAt && findings.empty()) {
      add({.code = Code::UseAfterFree,
           .message =
               msg("copy.after-free", {{"call", call_.name}, {"name", state_.nameOf(*array)}}),
           .advice = msg("copy.advice.after-free")});
      relate(findings.back(), *freedAt, msg("allocation.role.free"));
    }
    placed.members.push_back({array, device::Address{pointer} - array->base()});
  }

  // Sizes that are out of all proportion are judged before anything is made to their measure.
  const auto [array, offset] = placed.members.front();
  const double strides = listed ? 0 : double(batch - 1) * std::abs(double(operand.batchStep));
  const double reach = reachOf(operand) + strides * double(size);
  const double runs = runCountOf(operand) * double(batch);
  const double load = std::max(elementsOf(operand), runs);
  if (reach > kLongestReach || (load * kMemoryForAnElement > double(state_.options.memoryBytes) &&
                                reach > 2.0 * double(array->size()))) {
    const auto last = static_cast<std::int64_t>(std::min(reach, 0x1p62) - double(size));
    return fault(overrun(operand, writes, *array, offset + last));
  }
  requireRoomForOperand(state_, call_, load);
  state_.charge(runs * kChargeForRun +
                    double(batch) * (elementsOf(operand) * kChargeForElement + kChargeForMember),
                call_.where);
  for (std::uint64_t i = 1; !listed && i < batch; ++i) {
    placed.members.push_back({array, offset + std::int64_t(i * size) * operand.batchStep});
  }
  placed.runs = runsOf(operand);
  placed.denseBytes = std::uint64_t(elementsOf(operand)) * size;
  if (!placed.runs.empty() && !keepsInside(operand, writes, placed)) return false;
  placed.findTouched();
  footprint[writes ? device::AccessKind::Write : device::AccessKind::Read].add(placed.touched);
  return true;
}

bool Placement::place(Slot slot) {
  const std::uint64_t batch = slot <= library::kBeta ? 1 : job_.batch;
  return place(job_.operands[slot], batch, slot >= library::kOut, placed_[slot]);
}

void Placement::checkDefined(const Operand& operand, const PlacedOperand& placed) {
  // The bytes that it touches, less the gaps, and each only once.
  for (const Range& range : placed.touched.ranges()) {
    const device::Allocation& array = *state_.device.memory().nearest(device::Address{range.begin});
    const std::uint64_t base = bitsOf(array.base()), offset = range.begin - base;
    const auto first =
        array.firstUndefined(offset, std::min(range.end - base, array.size()) - offset);
    if (!first) continue;
    const bool scaledByBeta = operand.unless == library::Unless::BetaIsZero &&
                              job_.operands[library::kBeta].type != library::Number::None;
    Finding finding{
        .code = Code::UninitializedRead,
        .message = msg("library.unset", {{"call", call_.name},
                                         {"name", operand.name.data()},
                                         {"element", state_.elementOf(array, base + *first)}}),
        .details = {describeLayout(job_, operand)},
        .advice = scaledByBeta ? msg("library.advice.beta")
                  : *first == offset && &range == placed.touched.ranges().data()
                      ? msg("library.advice.unset")
                      : msg("library.advice.partly-unset"),
        .facts = {.allocation = base, .words = {wordOf(base + *first)}, .secondary = true}};
    relate(finding, array.label.allocatedAt, msg("allocation.role.allocation"));
    return add(std::move(finding));
  }
}

void Placement::checkDefined(Slot slot) { checkDefined(job_.operands[slot], placed_[slot]); }

void Placement::checkOverlaps() {
  // One number is written only when all has been read.
  if (elementsOf(job_.operands[library::kOut]) * double(job_.batch) == 1) return;
  const bool transform = job_.routine == library::Routine::Transform;
  for (const Slot out : {library::kOut, library::kSecondOut}) {
    const Operand& output = job_.operands[out];
    if (placed_[out].overlapsItself) {
      return add({.code = Code::DataRace,
                  .message = msg("library.writes-twice",
                                 {{"call", call_.name}, {"name", output.name.data()}}),
                  .details = {describeLayout(job_, output)},
                  .advice = msg("library.advice.writes-twice")});
    }
    for (int in = 0; in < library::kOut; ++in) {
      const Operand& input = job_.operands[in];
      const auto shared = placed_[in].touched.firstIn(placed_[out].touched);
      if (!shared) continue;
      const bool same =
          transform ? input.address == output.address
                    : placed_[in].members == placed_[out].members && haveOneLayout(input, output);
      if (input.inPlace != 0 && same) continue;
      const device::Allocation& array = *state_.device.memory().nearest(device::Address{*shared});
      return add({.code = Code::DataRace,
                  .message = msg("library.overlap", {{"call", call_.name},
                                                     {"element", state_.elementOf(array, *shared)},
                                                     {"output", output.name.data()},
                                                     {"input", input.name.data()}}),
                  .details = {msg("library.many-threads")},
                  .advice = msg("library.advice.overlap")});
    }
  }
}

}  // namespace gridstride::cuda
