// cp.async in a quick run. Its bytes are moved at once, and their cells then race with every access
// until the wait, which counts as its thread's write.
#include <algorithm>

#include "device/quick/accesses.h"

namespace gridstride::device::quick {
namespace {

// It gives up at the few bytes that end an array.
LaneMask lanesThatCopy(const Port& port, const Plane& sizes, LaneMask lanes) {
  LaneMask whole = 0, some = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    whole |= sizes.lane[lane] == port.bytes ? kLaneBits[lane] : 0;
    some |= sizes.lane[lane] != 0 ? kLaneBits[lane] : 0;
  }
  if (((whole ^ some) & lanes) != 0) giveUp();
  return whole & lanes;
}

}  // namespace

void Accesses::copyFrom(std::size_t access, const Plane* registers, const Plane& sizes,
                        LaneMask lanes, Plane* out) {
  Port& port = ports_[access];
  const LaneMask reading = lanesThatCopy(port, sizes, lanes);
  if (reading != 0) {
    load(access, registers, reading, out);
    if (port.region->space != Region::Space::Global) giveUp();
    port.region->copiedFrom = true;
  }
  for (unsigned k = 0; reading != lanes && k < port.bytes / 4; ++k)
    blend(out[k], Plane{}, ~reading);
}

void Accesses::copyTo(std::size_t access, const Plane* registers, const Plane& sizes,
                      LaneMask lanes) {
  Port& port = ports_[access];
  const LaneMask writing = lanesThatCopy(port, sizes, lanes);
  if (writing == 0) return;
  ++stint_;
  store(access, registers, writing);
  if (port.region->space != Region::Space::Shared) giveUp();
  const Pattern& pattern = *port.patterns[warp_];
  const Copy& copy = copies_[warp_].emplace_back(
      Copy{port.region, port.lastOffset, port.lastOffset + pattern.least,
           static_cast<std::uint64_t>(pattern.most - pattern.least) + port.bytes, pattern.offsets,
           writing, port.bytes});
  if (copy.region->copied.add(copy.first, copy.extent, copy.region->glanced))
    copy.region->watchAllAndRetry();
  setCells(copy, [](int /*lane*/) { return kInFlight; });
  copiesInPhase_ = true;
  ++stint_;
}

template <class Value>
void Accesses::setCells(const Copy& copy, Value value) const {
  forEachLane(copy.lanes, [&](int lane) {
    Cell* first = &copy.region->cells[(copy.offset + copy.offsets[lane]) >> granuleShift_];
    std::fill_n(first, copy.bytes >> granuleShift_, value(lane));
  });
}

// Lanes that copied together must also commit and wait together.
void Accesses::commitCopies(LaneMask lanes) {
  for (Copy& copy : copies_[warp_]) {
    if ((copy.lanes & lanes) == 0) continue;
    if ((copy.lanes & ~lanes) != 0) giveUp();
    ++copy.commits;
  }
}

void Accesses::awaitCopies(LaneMask lanes, unsigned newest) {
  ++stint_;
  std::erase_if(copies_[warp_], [&](const Copy& copy) {
    if ((copy.lanes & lanes) == 0 || copy.commits <= newest) return false;
    if ((copy.lanes & ~lanes) != 0) giveUp();
    setCells(copy, [&](int lane) { return (phases_.now + warp_ * kWarpSize + lane) | kWritten; });
    return true;
  });
}

// At a barrier, only the copies that are still in flight keep other accesses away.
void Accesses::passCopies() {
  for (auto& [slot, region] : shared_) {
    region.glanced.clear(region.size);
    region.copied.clear(region.size);
  }
  copiesInPhase_ = false;
  for (const std::vector<Copy>& copies : copies_) {
    for (const Copy& copy : copies)
      copy.region->copied.add(copy.first, copy.extent, copy.region->glanced);
    copiesInPhase_ = copiesInPhase_ || !copies.empty();
  }
}

void Accesses::dropCopies() {
  for (std::vector<Copy>& copies : copies_) {
    for (const Copy& copy : copies) setCells(copy, [](int /*lane*/) { return Cell{0}; });
    copies.clear();
  }
}

}  // namespace gridstride::device::quick
