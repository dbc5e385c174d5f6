// Mistakes with textures and surfaces: in the object, in the call that is made on it, and in its
// coordinates.
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "device/checks/check.h"
#include "device/memory/naming.h"
#include "device/textures/texel_op.h"

namespace gridstride::device {
namespace {

constexpr const char* selectorOfGeometry(Geometry geometry) {
  constexpr const char* kSelectors[] = {"linear", "line",   "plane", "volume",
                                        "lines",  "planes", "cube",  "cubes"};
  return kSelectors[static_cast<int>(geometry)];
}

Message resourceOf(const TextureObject& object) {
  if (object.layout.geometry == Geometry::Plane && !object.isOverArray()) {
    return msg("texture.pitched");
  }
  return msg("texture.resource", {{"geometry", selectorOfGeometry(object.layout.geometry)}});
}

Finding aboutObject(const BadTexel& bad, const std::string& call) {
  const bool surface = bad.op.onSurface();
  if (bad.object == nullptr) {
    return {.code = Code::OutOfBounds,
            .message = msg("texture.no-object",
                           {{"call", call}, {"handle", bad.handle}, {"surface", surface}}),
            .details = {msg("texture.silent", {{"surface", surface}})},
            .advice = msg("texture.advice.no-object", {{"surface", surface}})};
  }
  const TextureObject& object = *bad.object;
  if (object.memory == nullptr) {
    return {.code = Code::HostPointerOnDevice,
            .message = msg("texture.host-memory", {{"call", call}}),
            .advice = msg("texture.advice.host-memory")};
  }
  if (object.destroyedAt) {
    return {.code = Code::UseAfterFree,
            .message = msg("texture.destroyed", {{"call", call}, {"surface", object.surface}}),
            .details = {msg("texture.handle-reused")},
            .advice = msg("texture.advice.destroyed"),
            .related = {{*object.destroyedAt, msg("texture.role.destroyed")}}};
  }
  if (const auto& freedAt = object.memory->freedAt()) {
    return {.code = Code::UseAfterFree,
            .message = msg("texture.freed", {{"call", call}, {"name", nameOf(*object.memory)}}),
            .details = {msg("texture.holds-no-copy")},
            .advice = msg("texture.advice.freed"),
            .related = {{*freedAt, msg("allocation.role.free")}}};
  }
  return {.code = Code::WrongResult,
          .message = msg("texture.wrong-object", {{"call", call}, {"surface", surface}}),
          .advice = msg("texture.advice.wrong-object")};
}

Finding aboutCall(const BadTexel& bad, const std::string& call) {
  const TextureObject& object = *bad.object;
  if (bad.fault == TexelFault::WrongType) {
    return {.code = Code::WrongResult,
            .message = msg("texture.wrong-type", {{"call", call}, {"floats", bad.op.takesFloats}}),
            .details = {msg("texture.bits-unconverted")},
            .advice = msg("texture.advice.wrong-type", {{"floats", bad.op.takesFloats}})};
  }
  const bool loose = bad.fault == TexelFault::LooseGeometry;
  return {
      .code = loose ? Code::Caution : Code::WrongResult,
      .message = msg("texture.wrong-geometry", {{"call", call}, {"resource", resourceOf(object)}}),
      .details = {loose ? msg("texture.loose")
                        : msg("texture.silent", {{"surface", bad.op.onSurface()}})},
      .advice = msg("texture.advice.geometry")};
}

// To read 0 past the end is what cards do, and some programs count on it.
Finding pastTexture(const BadTexel& bad, const std::string& call) {
  const TextureObject& object = *bad.object;
  const TexelLevel& level = object.layout.levels[0];
  const std::uint64_t size = object.layout.format.bytes(),
                      rest = object.memory->size() - level.offset;
  const bool inElements = size > 1 && level.width == rest / size / size && bad.x >= 0 &&
                          std::cmp_less(bad.x, rest / size);
  return {.code = inElements ? Code::OutOfBounds : Code::Caution,
          .message = msg("texture.past-texture",
                         {{"call", call}, {"index", bad.x}, {"count", level.width}}),
          .details = {msg("texture.silent", {{"surface", false}})},
          .advice = inElements ? msg("texture.advice.size-in-bytes") : msg("texture.advice.index")};
}

Finding pastMemory(const BadTexel& bad, const std::string& call) {
  const Allocation& memory = *bad.object->memory;
  return {.code = Code::OutOfBounds,
          .message = msg("texture.past-memory",
                         {{"call", call}, {"name", nameOf(memory)}, {"bytes", memory.size()}}),
          .details = {msg("texture.size-unchecked")},
          .advice = msg("texture.advice.past-memory")};
}

Finding offSurface(const BadTexel& bad, const std::string& call) {
  const TextureObject& object = *bad.object;
  const TexelLevel& level = object.layout.levels[0];
  const unsigned bytes = bad.op.bytes();
  if (bad.fault == TexelFault::Misaligned) {
    return {.code = Code::MisalignedAccess,
            .message = msg("texture.misaligned", {{"call", call}, {"x", bad.x}, {"bytes", bytes}}),
            .advice = msg("texture.advice.x-in-bytes", {{"bytes", bytes}})};
  }
  const std::int64_t row = std::int64_t{level.width} * object.layout.format.bytes();
  Finding finding{.code = Code::OutOfBounds,
                  .details = {msg("texture.traps")},
                  .advice = msg("texture.advice.off-surface")};
  if (bad.x < 0 || std::int64_t{bad.x} + bytes > row) {
    finding.message = msg("texture.past-row",
                          {{"call", call}, {"x", bad.x}, {"bytes", row}, {"width", level.width}});
    if (bytes != object.layout.format.bytes()) {
      finding.advice = msg("texture.advice.other-size",
                           {{"bytes", bytes}, {"texel", object.layout.format.bytes()}});
    }
  } else if (bad.y < 0 || std::cmp_greater_equal(bad.y, level.height)) {
    finding.message =
        msg("texture.past-rows", {{"call", call}, {"y", bad.y}, {"count", level.height}});
  } else {
    finding.message = msg("texture.past-depth", {{"call", call},
                                                 {"z", bad.z},
                                                 {"count", level.depth},
                                                 {"volume", bad.op.geometry == Geometry::Volume}});
  }
  return finding;
}

Finding findingOfTexel(const BadTexel& bad) {
  const std::string call = nameOf(bad.op);
  switch (bad.fault) {
    using enum TexelFault;
    case LooseGeometry:
    case WrongGeometry:
    case WrongType: return aboutCall(bad, call);
    case PastTexture: return pastTexture(bad, call);
    case PastMemory: return pastMemory(bad, call);
    case PastSurface:
    case Misaligned: return offSurface(bad, call);
    default: return aboutObject(bad, call);
  }
}

class TextureCheck final : public Check {
 public:
  using Check::Check;

  void onBadTexel(const BadTexel& bad) override {
    // An index below 0 must not stand for one that shows the size to be wrong.
    if (!reported_
             .insert({bad.site.id, bad.fault, bad.fault == TexelFault::PastTexture && bad.x < 0})
             .second) {
      return;
    }
    Finding& finding = add(findingOfTexel(bad));
    finding.where = bad.site.where;
    finding.thread = bad.thread;
    finding.details.insert(finding.details.begin(),
                           msg("thread.did-it", {{"thread", nameOf(bad.thread, shape())}}));
    if (bad.object == nullptr) return;
    finding.related.push_back(
        {bad.object->madeAt, msg("texture.role.made", {{"surface", bad.object->surface}})});
  }

 private:
  std::set<std::tuple<std::uint32_t, TexelFault, bool>> reported_;
};

const Registered<TextureCheck> kTexture("texture");

}  // namespace
}  // namespace gridstride::device
