// Carries out a library call's work.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "base/cores.h"
#include "cuda/libraries/host_operands.h"
#include "cuda/libraries/library_state.h"
#include "cuda/libraries/library_time.h"
#include "cuda/libraries/placement.h"
#include "cuda/operations/steps.h"

namespace gridstride::cuda {
namespace {

using library::kA, library::kAlpha, library::kB, library::kBeta, library::kC, library::kExtra;
using library::kOut, library::kSecondOut, library::kSlots;
using library::Operand;
using library::Routine;
using library::Slot;

// In warp instructions of the budget.
constexpr double kOperationsForCharge = 512;
constexpr std::uint64_t kChargeForSeeding = 100'000;
constexpr std::size_t kMostGenerators = 256;

// With either sign.
bool isZeroOf(library::Number type, std::span<const std::byte> bytes) {
  const bool isReal = type >= library::Number::Half;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const bool hasSign = isReal && (i + 1) % sizeOf(realOf(type)) == 0;
    if ((bytes[i] & std::byte(hasSign ? 0x7f : 0xff)) != std::byte{}) return false;
  }
  return !bytes.empty();
}

class LibraryRun {
 public:
  LibraryRun(State& state, Call& call, const LibraryWork& work)
      : state_(state), call_(call), work_(work), job_(*work.job), placement_(state, call, job_) {}

  Verdict run(Work& entry) {
    if (place()) {
      placement_.checkOverlaps();
      // A copy or a swap only passes on what is undefined, as cudaMemcpy does.
      for (const Slot slot : {kA, kB, kC, kExtra}) {
        if (!onlyMoves()) placement_.checkDefined(slot);
      }
      state_.charge(std::min(operationsOf(job_) / kOperationsForCharge, 0x1p63), call_.where);
      if (!repeatsLast()) compute();
      moveMirrors(placement_.footprint.written(), true);
      entry.footprint = std::move(placement_.footprint);
      entry.watched = entry.footprint.reachesHost();
      entry.undefinedReads = {call_.where};
      constexpr double kSectorBytes = 32;
      call_.libraryMs =
          libraryMs(job_, double(entry.footprint.distinctSectors()) * kSectorBytes, kTarget);
    }
    return {Status::Success, std::move(placement_.findings)};
  }

 private:
  bool onlyMoves() const { return job_.routine == Routine::Copy || job_.routine == Routine::Swap; }

  bool isOnHost(const Operand& operand) const {
    return operand.lies == library::Lies::OnHost ||
           (operand.lies == library::Lies::Returned && !isDeviceAddress(operand.address));
  }

  bool isNeeded(const Operand& operand) const {
    if (elementsOf(operand) == 0) return false;
    if (operand.unless == library::Unless::Always) return true;
    const Slot factor = operand.unless == library::Unless::AlphaIsZero ? kAlpha : kBeta;
    return !isZeroOf(job_.operands[factor].type, scalars_[factor]);
  }

  // Registered memory stays in the worker, so the device works on a mirror of it.
  void moveMirrors(const RangeSet& bytes, bool back) {
    if (state_.registeredBytes == 0) return;
    for (const auto& [address, record] : state_.liveRecords) {
      if (!record->registered) continue;
      for (const Range& range : bytes.ranges()) {
        const std::uint64_t first = std::max(range.begin, address);
        const std::uint64_t end = std::min(range.end, address + record->mirror.size());
        if (first >= end) continue;
        const std::span mirror(record->mirror.data() + first - address, end - first);
        back ? state_.channel.write(first, mirror) : state_.channel.read(first, mirror);
      }
    }
  }

  bool place() {
    moveMirrors(RangeSet::of({{0, UINT64_MAX}}), false);
    for (const Slot slot : {kAlpha, kBeta}) {
      const Operand& scalar = job_.operands[slot];
      std::span<const std::byte> bytes = std::span(work_.scalars[slot]).first(sizeOf(scalar.type));
      if (!bytes.empty() && !isOnHost(scalar)) {
        if (!placement_.place(slot)) return false;
        placement_.checkDefined(slot);
        bytes = placement_[slot].gather(0, rooms_[slot]);
      }
      scalars_[slot].assign(bytes.begin(), bytes.end());
    }
    for (const Slot slot : {kA, kB, kC, kExtra, kOut, kSecondOut}) {
      const Operand& operand = job_.operands[slot];
      if (isOnHost(operand)) {
        checkHostOutput(state_, call_, operand);
      } else if (isNeeded(operand) && !placement_.place(slot)) {
        return false;
      }
    }
    return true;
  }

  std::map<const device::Allocation*, std::uint64_t> versions() const {
    std::map<const device::Allocation*, std::uint64_t> all;
    for (int slot = 0; slot < kSlots; ++slot) {
      for (const auto& member : placement_[Slot(slot)].members) {
        all[member.allocation] = member.allocation->version();
      }
    }
    return all;
  }

  // As a loop that times one product does.
  bool repeatsLast() const {
    const LibraryState& known = LibraryState::of(state_);
    return known.last.job && *known.last.job == job_ && known.last.scalars == work_.scalars &&
           known.versions == versions();
  }

  void compute() {
    LibraryState& known = LibraryState::of(state_);
    if (job_.routine == Routine::RandomNumbers) {
      if (known.numerics->generatorCount() > kMostGenerators) {
        state_.exceed(kMostGenerators, "generators", call_.where);
      }
      state_.charge(job_.draw.reseeds != 0 ? kChargeForSeeding : 0, call_.where);
    }
    for (std::size_t member = 0; member < job_.batch; ++member) compute(*known.numerics, member);
    const Footprint& touched = placement_.footprint;
    const bool repeatable = job_.routine == Routine::Product && !touched.reachesHost() &&
                            !isOnHost(job_.operands[kOut]) && job_.operands[kOut].listed == 0 &&
                            !touched[device::AccessKind::Read].firstIn(touched.written());
    known.last = repeatable ? work_ : LibraryWork{};
    known.versions = versions();
  }

  void compute(library::Numerics& numerics, std::size_t member) {
    const auto roomFor = [&](Slot slot) -> std::span<std::byte> {
      const Operand& output = job_.operands[slot];
      rooms_[slot].resize(std::uint64_t(elementsOf(output)) * sizeOf(output.type));
      return rooms_[slot];
    };
    library::Task task{job_,
                       {scalars_[kAlpha], scalars_[kBeta]},
                       roomFor(kOut),
                       roomFor(kSecondOut),
                       [](std::size_t count, const std::function<void(std::size_t)>& each) {
                         inParallel(count, usableCores(), each);
                       }};
    for (const Slot slot : {kA, kB, kC, kExtra}) {
      const PlacedOperand& input = placement_[slot];
      if (!input.members.empty()) task.inputs[slot] = input.gather(member, rooms_[slot]);
    }
    if (!numerics.compute(task)) throw ProtocolViolation{};
    const bool swaps = job_.routine == Routine::Swap;
    const std::array unset{unsetIn(swaps ? kB : kA, member), unsetIn(kA, member)};
    for (const Slot slot : {kOut, kSecondOut}) {
      if (const auto spoilt = state_.options.spoilsLibraries)
        std::ranges::fill(rooms_[slot], *spoilt);
      if (isOnHost(job_.operands[slot])) {
        writeHostOutput(state_, call_, job_.operands[slot], rooms_[slot]);
      } else if (!placement_[slot].members.empty()) {
        placement_[slot].scatter(member, rooms_[slot]);
        markUnset(slot, member, unset[slot - kOut]);
      }
    }
  }

  // The positions of the bytes that are moved while undefined.
  RangeSet unsetIn(Slot slot, std::size_t member) const {
    RangeSet unset;
    if (!onlyMoves() || placement_[slot].members.empty()) return unset;
    placement_[slot].forEachRun(member, [&](device::Allocation& array, std::uint64_t offset,
                                            std::uint64_t bytes, std::uint64_t position) {
      const std::uint64_t end = offset + bytes;
      for (std::uint64_t at = offset; const auto first = array.firstUndefined(at, end - at);) {
        at = array.firstDefined(*first, end - *first).value_or(end);
        unset.add(Range{*first - offset + position, at - offset + position});
      }
    });
    return unset;
  }

  void markUnset(Slot slot, std::size_t member, const RangeSet& unset) const {
    if (unset.empty()) return;
    placement_[slot].forEachRun(member, [&](device::Allocation& array, std::uint64_t offset,
                                            std::uint64_t bytes, std::uint64_t position) {
      const auto ranges = unset.ranges();
      for (auto range = std::ranges::upper_bound(ranges, position, {}, &Range::end);
           range != ranges.end() && range->begin < position + bytes; ++range) {
        const std::uint64_t first = std::max(range->begin, position);
        array.setDefined(offset + first - position, std::min(range->end, position + bytes) - first,
                         false);
      }
    });
  }

  State& state_;
  Call& call_;
  const LibraryWork& work_;
  const library::Job& job_;
  Placement placement_;
  std::array<std::vector<std::byte>, 2> scalars_;
  std::array<std::vector<std::byte>, kSlots> rooms_;
};

}  // namespace

// The library returns before the device meets any mistake, so all is found when the work runs.
Verdict verdictOn(State& /*state*/, const Call& /*call*/, const LibraryWork& /*work*/) {
  return {};
}

Verdict run(State& state, Call& call, const LibraryWork& library, Work& work) {
  return LibraryRun(state, call, library).run(work);
}

}  // namespace gridstride::cuda
