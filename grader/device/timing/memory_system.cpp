#include "device/timing/memory_system.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "device/timing/rates.h"

namespace gridstride::device {
namespace {

constexpr std::uint64_t kBytesOfASector = 32, kBytesOfALine = 128;

// The addresses of some lanes, in rising order.
class SortedAddresses {
 public:
  SortedAddresses(const SampledRequest& request, LaneMask lanes) {
    forEachLane(lanes, [&](int lane) { all_[count_++] = request.base + request.offsets[lane]; });
    const auto some = std::span(all_).first(count_);
    if (!std::ranges::is_sorted(some)) std::ranges::sort(some);
  }
  std::span<const std::uint64_t> all() const { return std::span(all_).first(count_); }

 private:
  std::array<std::uint64_t, kWarpSize> all_{};
  std::size_t count_ = 0;
};

// The most words that lanes ask of one bank. Lanes on one word share it, unless `each` is set.
unsigned deepestBank(const SampledRequest& request, LaneMask lanes, bool each = false) {
  std::array<unsigned, kWarpSize> depths{};
  std::uint64_t previous = UINT64_MAX;
  const SortedAddresses addresses(request, lanes);
  for (const std::uint64_t address : addresses.all()) {
    if (std::exchange(previous, address / 4) != address / 4 || each) ++depths[address / 4 % 32];
  }
  return std::ranges::max(depths);
}

// A wavefront carries 128 bytes, so wide accesses go by parts of the warp.
unsigned wavefrontsByParts(const SampledRequest& request, unsigned bytes) {
  const unsigned width = kWarpSize / std::clamp(bytes / 4, 1U, 4U);
  unsigned wavefronts = 0;
  for (unsigned first = 0; first < kWarpSize; first += width) {
    wavefronts += deepestBank(request, request.lanes & kAllLanes >> (kWarpSize - width) << first);
  }
  return wavefronts;
}

// Shared memory then serves twice as many lanes of a wide load at once.
bool lanesPairUp(const SampledRequest& request) {
  return std::ranges::any_of(std::array{1, 2}, [&](int distance) {
    bool paired = true;
    forEachLane(request.lanes, [&](int lane) {
      const int other = lane ^ distance;
      paired = paired && ((request.lanes & laneBit(other)) == 0 ||
                          request.offsets[other] == request.offsets[lane]);
    });
    return paired;
  });
}

void addWrites(Demand& demand, double sectors, double parts, double lines) {
  demand.writtenSectors += sectors;
  demand.partSectors += parts;
  demand.writtenLines += lines;
  demand[Unit::ToL2] += std::max(sectors * rates::kSectorToL2, lines * rates::kLineToL2);
}

void addReads(Demand& demand, double sectors, double lines) {
  demand.readSectors += sectors;
  demand.readLines += lines;
  demand[Unit::FromL2] += std::max(sectors * rates::kSectorFromL2, lines);
}

// Lanes have a word each in every row of local memory, and L1 passes each store on to L2.
Service serveLocal(const SampledRequest& request) {
  SampledRequest spread = request;
  spread.base = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    spread.offsets[lane] = request.offsets[lane] / 4 * kBytesOfALine + 4 * lane;
  }
  double sectors = 0, lines = 0;
  std::uint64_t previous = UINT64_MAX;
  const SortedAddresses addresses(spread, request.lanes);
  for (const std::uint64_t address : addresses.all()) {
    sectors += address / kBytesOfASector != previous / kBytesOfASector ? 1 : 0;
    lines += address / kBytesOfALine != previous / kBytesOfALine ? 1 : 0;
    previous = address;
  }
  const double words = std::max(1U, request.bytes / 4);
  Service service{.level = Level::L1};
  service.demand[Unit::L1] = words * std::max(1.0, lines / rates::kTagsOfACycle);
  if (request.kind == AccessKind::Read) return service;
  addWrites(service.demand, words * sectors, words * sectors, words * lines);
  service.demand.localSectors = words * sectors;
  return service;
}

Service serveConstant(const SampledRequest& request) {
  const SortedAddresses addresses(request, request.lanes);
  const std::span<const std::uint64_t> all = addresses.all();
  double others = 0;
  for (std::size_t k = 1; k < all.size(); ++k) others += all[k] != all[k - 1] ? 1 : 0;
  Service service{.replays = others * rates::kConstantAddress};
  service.demand[Unit::L1] = 2 * others;
  return service;
}

}  // namespace

void Service::add(const Service& other) {
  demand.add(other.demand);
  level = std::max(level, other.level);
  replays += other.replays;
}

MemorySystem::MemorySystem(double cacheBytes)
    : capacity_(static_cast<std::uint64_t>(cacheBytes) / kBytesOfALine) {}

Service MemorySystem::serve(const MachineOp& op, const SampledRequest& request) {
  if (op.merged) return {};
  switch (request.memory) {
    case MemoryKind::Shared: return serveShared(op, request);
    case MemoryKind::Local: return serveLocal(request);
    case MemoryKind::Constant: return serveConstant(request);
    default: return serveGlobal(op, request);
  }
}

Demand MemorySystem::serveScattered(double loaded, double stored) {
  Demand demand;
  demand[Unit::L1] = (loaded + stored) / rates::kTagsOfACycle;
  addReads(demand, loaded, loaded);
  addWrites(demand, stored, stored, stored);
  return demand;
}

Service MemorySystem::serveUnseen(const MachineOp& op) {
  if (op.merged || op.space == ptx::Space::Const) return {};
  const double wavefronts = std::max(1U, op.bytes / 4), sectors = op.bytes;
  Service service{.level = op.space == ptx::Space::Shared ? Level::Shared : Level::L1};
  service.demand[Unit::L1] = wavefronts;
  if (op.space == ptx::Space::Shared) {
    service.demand.sharedWavefronts = wavefronts;
  } else if (op.role == OpRole::Store) {
    addWrites(service.demand, sectors, 0, wavefronts);
    if (op.space != ptx::Space::Global) service.demand.localSectors = sectors;
  } else if (op.space == ptx::Space::Global) {
    addReads(service.demand, sectors, wavefronts);
    service.level = Level::L2;
  }
  return service;
}

Service MemorySystem::serveShared(const MachineOp& op, const SampledRequest& request) {
  Service service{.level = Level::Shared};
  double wavefronts = 0;
  if (request.kind != AccessKind::Atomic || op.role != OpRole::Atomic) {
    const unsigned bytes =
        op.role == OpRole::AsyncCopy ? request.bytes : std::max(op.bytes, request.bytes);
    const bool halved = bytes > 4 && request.kind == AccessKind::Read && lanesPairUp(request);
    wavefronts = wavefrontsByParts(request, halved ? bytes / 2 : bytes);
  } else if (op.onReals || (request.bytes > 4 && !op.combined)) {
    const double rounds = deepestBank(request, request.lanes, true);
    wavefronts = rounds * rates::kSwapWavefronts;
    service.replays = rounds * rates::kSwapLatency;
    forEachLane(request.lanes, [&](int lane) {
      Word& word = swapped_[request.base + request.offsets[lane]];
      word = {word.updates + 1, word.warps | WarpMask{1} << warp_};
    });
  } else {
    wavefronts = deepestBank(request, request.lanes, !op.increments && !op.combined);
  }
  service.demand[Unit::L1] = service.demand.sharedWavefronts = wavefronts;
  return service;
}

double MemorySystem::takeContention(Demand& demand) {
  double busiest = 0, lost = 0;
  for (const auto& [address, word] : swapped_) {
    const double updates = word.updates, rivals = std::popcount(word.warps) - 1;
    busiest = std::max(busiest, updates);
    lost = std::max(lost, updates * rivals * rates::kSwapRetries * rates::kSwapWavefronts);
  }
  if (!swapped_.empty()) swapped_ = {};
  demand[Unit::L1] += lost;
  demand.sharedWavefronts += lost;
  return busiest * rates::kSwapLatency / 2;
}

// A line is gone once as many others have come in after its last use as the cache holds.
MemorySystem::Line& MemorySystem::touch(std::uint64_t number) {
  Line& line = lines_[number];
  if (filled_ - line.used >= capacity_) line.inL1 = 0;
  if (line.inL1 == 0) ++filled_;
  line.used = filled_;
  return line;
}

Service MemorySystem::serveGlobal(const MachineOp& op, const SampledRequest& request) {
  Service service{.level = Level::L1};
  const SortedAddresses addresses(request, request.lanes);
  const std::span<const std::uint64_t> all = addresses.all();
  double lines = 0, sectors = 0, parts = 0, missedLines = 0, missedSectors = 0;
  for (std::size_t at = 0; at < all.size(); ++lines) {
    const std::uint64_t number = all[at] / kBytesOfALine;
    std::array<std::uint64_t, 4> covered{};
    for (; at < all.size() && all[at] / kBytesOfALine == number; ++at) {
      if (at == 0 || all[at] != all[at - 1])
        covered[all[at] / kBytesOfASector % 4] += request.bytes;
    }
    unsigned wanted = 0, whole = 0;
    for (unsigned k = 0; k < covered.size(); ++k) {
      wanted |= covered[k] != 0 ? 1U << k : 0;
      whole |= covered[k] >= kBytesOfASector ? 1U << k : 0;
    }
    sectors += std::popcount(wanted);
    parts += std::popcount(wanted & ~whole);
    if (request.kind == AccessKind::Atomic) continue;
    Line& line = op.pastL1 ? lines_[number] : touch(number);
    if (op.pastL1) line.inL1 = 0;
    const unsigned missed = request.kind == AccessKind::Read ? wanted & ~line.inL1 : 0;
    if (missed != 0) {
      service.level =
          std::max(service.level, (missed & ~line.inL2) != 0 ? Level::First : Level::L2);
      missedSectors += std::popcount(missed);
      ++missedLines;
    }
    if (!op.pastL1) line.inL1 |= wanted;
    // DRAM is read two sectors at a time.
    line.inL2 |= wanted | (missed & 0b0101) << 1 | (missed & 0b1010) >> 1;
  }
  addReads(service.demand, missedSectors, missedLines);
  if (request.kind == AccessKind::Write) addWrites(service.demand, sectors, parts, lines);
  if (request.kind == AccessKind::Atomic) service.level = Level::L2;
  const bool copies =
      op.role == OpRole::AsyncCopy;  // it passes the banks on its way to shared memory
  service.demand[Unit::L1] = std::max<double>(
      copies ? 0 : wavefrontsByParts(request, request.bytes), lines / rates::kTagsOfACycle);
  return service;
}

}  // namespace gridstride::device
