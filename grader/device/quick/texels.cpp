// Fetches and surface accesses in a quick run. None is watched: a launch that writes any byte that
// it also reads in this way is left to the engine.
#include <array>
#include <bit>

#include "device/engine/program.h"
#include "device/memory/storage.h"
#include "device/quick/accesses.h"
#include "device/textures/texel_cost.h"

namespace gridstride::device::quick {
namespace {

// Calls each(offset, bytes) for the runs of lanes whose texels follow one another.
template <class Each>
void forEachTexelRun(const Tap& tap, unsigned bytes, Each each) {
  LaneMask follows = 0;
  for (int lane = 1; lane < kWarpSize; ++lane) {
    follows |= LaneMask{tap.offsets[lane] == tap.offsets[lane - 1] + bytes} << lane;
  }
  follows &= tap.inside & tap.inside << 1;
  forEachLane(tap.inside & ~follows, [&](int lane) {
    each(tap.offsets[lane], bytes * (1U + std::countr_one(follows >> lane >> 1)));
  });
}

void noteFetched(Region& region, const Taps& taps) {
  for (const Tap& tap : taps.all()) {
    forEachTexelRun(tap, taps.bytes, [&](std::uint64_t first, std::uint64_t count) {
      if (!region.allDefined && !Storage(*region.allocation).isDefined(first, count)) giveUp();
      region.fetched.add(first, count);
    });
  }
}

// Before it is made, so that it can be undone.
void noteStored(Region& region, const Taps& taps) {
  ByteSet& written = region.touched[indexOf(AccessKind::Write)];
  forEachTexelRun(taps.taps[0], taps.bytes, [&](std::uint64_t first, std::uint64_t count) {
    region.backup->cover(first, count);
    ByteSet::forEachLine(first, count, [&](std::uint64_t line, ByteSet::Bits bits) {
      if ((written[line] & bits) != 0) giveUp();
      written[line] |= bits;
    });
  });
}

}  // namespace

void Accesses::reachTexels(std::size_t number, const Plane* registers, LaneMask lanes, Plane* out) {
  const TexelCode& code = code_.texels[number];
  const TexelOp& op = *code.op;
  TexelInputs in;
  for (std::size_t k = 0; k < in.size(); ++k) in[k] = registers + code.inputs[k];
  for (LaneMask left = lanes; left != 0;) {
    std::uint64_t handle = 0;
    const LaneMask some = lanesWithOneHandle(in, left, handle);
    left &= ~some;
    const TextureObject* object = attempt_->kernel.program->memory().textures().find(handle);
    if (faultOf(op, object) || object->sampler.anisotropic) giveUp();
    Taps taps;
    findTaps(op, *object, in, some, taps);
    if ((taps.outside | taps.misaligned | taps.pastMemory) != 0) giveUp();
    if (counting_) counter_.onTexelCost(*code.site, costOf(op, taps, some));

    const bool stores = op.kind == TexelOp::Kind::Store;
    const auto known = globals_.find(object->memory);
    Region& region = known != globals_.end() ? known->second : globalAt(object->memory->base());
    Region::First& first = region.first[indexOf(stores ? AccessKind::Write : AccessKind::Read)];
    if (first.site == nullptr) first = {code.site, block_};
    if (stores) {
      if (region.backup == nullptr) region.backup = &attempt_->backup.of(*region.allocation);
      noteStored(region, taps);
      writeTap(*object, taps, wordsToStore(op, in));
      continue;
    }
    noteFetched(region, taps);
    if (some == lanes) return readTaps(op, *object, taps, out);
    std::array<Plane, 4> results;
    readTaps(op, *object, taps, results.data());
    for (unsigned k = 0; k < op.pieces; ++k) blend(out[k], results[k], some);
  }
}

}  // namespace gridstride::device::quick
