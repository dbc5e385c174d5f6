// `data-race`: a texture reads what its own launch has written. The texture cache does not see
// those writes, so no barrier helps. CUDA promises no more of a surface, though an H200's do see
// them, so that is a caution.
#include <map>
#include <set>
#include <utility>

#include "device/checks/check.h"
#include "device/engine/program.h"
#include "device/memory/naming.h"

namespace gridstride::device {
namespace {

class StaleTexelCheck final : public Check {
 public:
  explicit StaleTexelCheck(const Context& context) : Check(context) {
    watchesAccesses = !context.kernel.program->memory().textures().empty();
  }

  void onAccess(const Access& access) override {
    const Allocation& memory = access.allocation;
    if (!memory.textured) return;
    if (access.kind != AccessKind::Read) {
      ByteSet& bytes = written_[&memory].try_emplace(access.site.id, memory.size()).first->second;
      return forEachLane(access.lanes,
                         [&](int lane) { bytes.add(access.offsets[lane], access.bytes); });
    }
    const auto writes = written_.find(&memory);
    if (access.terms.path == Path::Memory || writes == written_.end()) return;
    for (const auto& write : writes->second) {
      forEachLane(access.lanes, [&](int lane) {
        ByteSet::Bits stale = 0;
        ByteSet::forEachLine(
            access.offsets[lane], access.bytes,
            [&](std::uint64_t line, ByteSet::Bits bits) { stale |= write.second.at(line) & bits; });
        if (stale != 0) report(access, lane, context_.sites[write.first]);
      });
    }
  }

 private:
  void report(const Access& access, int lane, const Site& write) {
    if (!reported_.insert({access.site.id, access.terms.path}).second) return;
    const bool surface = access.terms.path == Path::Surface;
    const ThreadId thread = shape().threadOf(access.warp.block, access.warp.firstThread + lane);
    const Message element = elementOf(access.allocation, access.offsets[lane]);
    add({.code = surface ? Code::Caution : Code::DataRace,
         .message = msg("texture.stale", {{"element", element}, {"surface", surface}}),
         .where = access.site.where,
         .thread = thread,
         .details = {msg("thread.did-it", {{"thread", nameOf(thread, shape())}}),
                     msg("texture.cache", {{"surface", surface}})},
         .advice = msg("texture.advice.stale"),
         .related = {{write.where, msg("texture.role.write")}},
         .facts = {.allocation = bitsOf(access.allocation.base())}});
  }

  std::map<const Allocation*, std::map<std::uint32_t, ByteSet>> written_;  // by site
  std::set<std::pair<std::uint32_t, Path>> reported_;
};

const Registered<StaleTexelCheck> kStaleTexel("stale-texel");

}  // namespace
}  // namespace gridstride::device
