// tex, tld4, suld and sust.
#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include "device/engine/execution.h"
#include "device/engine/steps/families.h"
#include "device/memory/storage.h"
#include "device/textures/texel_cost.h"

namespace gridstride::device {
namespace {

class TexelStep final : public Step {
 public:
  explicit TexelStep(meaning::Texels texels)
      : op_(texels.op), inputs_(std::move(texels.inputs)), outputs_(std::move(texels.outputs)) {
    effect = stores() ? Effect::Store : Effect::None;
  }

  void run(Cursor& cursor, LaneMask active) const override {
    TexelInputs in;
    LaneMask left = active, done = 0;
    for (unsigned k = 0; k < TexelOp::kInputs; ++k) {
      in[k] = &cursor.registers[inputs_[k]];
      if (stores() && k >= TexelOp::kValues) continue;
      left &= ~cursor.require(*this, {inputs_[k], 1}, left, Use::Address);
    }
    while (left != 0) {
      std::uint64_t handle = 0;
      const LaneMask lanes = lanesWithOneHandle(in, left, handle);
      left &= ~lanes;
      if (reach(cursor, in, handle, lanes)) done |= lanes;
    }
    if (done == active) return;
    for (const Reg output : outputs_) cursor.registers.fill(output, 0, active & ~done);
  }

 private:
  bool stores() const { return op_.kind == TexelOp::Kind::Store; }

  // False if the lanes get nothing.
  bool reach(Cursor& cursor, const TexelInputs& in, std::uint64_t handle, LaneMask lanes) const {
    const TextureObject* object = cursor.execution.program.memory().textures().find(handle);
    const auto report = [&](TexelFault fault, LaneMask guilty) {
      if (guilty == 0) return;
      const int lane = std::countr_zero(guilty);
      const auto at = [&](unsigned k) { return static_cast<std::int32_t>(in[k]->lane[lane]); };
      const unsigned z = op_.geometry == Geometry::Volume ? TexelOp::kZ : TexelOp::kLayer;
      cursor.execution.notify(&Observer::onBadTexel,
                              BadTexel{fault, cursor.siteOf(*this), cursor.threadOf(lane), op_,
                                       handle, object, at(TexelOp::kX), at(TexelOp::kY), at(z)});
      if (fault == TexelFault::Misaligned) throw Stop{Outcome::MisalignedAddress};
      if (fault >= TexelFault::HostMemory) throw Stop{Outcome::IllegalAddress};
    };
    if (const auto fault = faultOf(op_, object)) report(*fault, lanes);
    if (!reachesTexels(op_, object)) return false;

    Taps taps;
    findTaps(op_, *object, in, lanes, taps);
    report(TexelFault::Misaligned, taps.misaligned);
    report(op_.onSurface() ? TexelFault::PastSurface : TexelFault::PastTexture, taps.outside);
    report(TexelFault::PastMemory, taps.pastMemory);
    if (cursor.execution.launch.count) {
      cursor.execution.notify(&Observer::onTexelCost, cursor.siteOf(*this),
                              costOf(op_, taps, lanes));
    }
    stores() ? store(cursor, in, *object, taps) : load(cursor, *object, taps, lanes);
    return true;
  }

  void announce(Cursor& cursor, const TextureObject& object, const Taps& taps,
                const Plane* const* values) const {
    Terms terms{.instruction = instruction};
    terms.path = op_.onSurface() ? Path::Surface : Path::Texture;
    bool continued = false;
    for (const Tap& tap : taps.all()) {
      if (tap.inside == 0) continue;
      cursor.execution.notify(Access{cursor.warp.id, cursor.siteOf(*this), *object.memory,
                                     stores() ? AccessKind::Write : AccessKind::Read,
                                     Ordering::Plain, taps.bytes, tap.inside, tap.offsets.data(),
                                     values, false, std::exchange(continued, true), terms});
    }
  }

  void load(Cursor& cursor, const TextureObject& object, const Taps& taps, LaneMask lanes) const {
    announce(cursor, object, taps, nullptr);
    std::array<Plane, 4> results;
    readTaps(op_, object, taps, results.data());
    for (unsigned k = 0; k < outputs_.size(); ++k)
      cursor.registers.assign(outputs_[k], results[k], lanes);
    const Storage storage(*object.memory);
    for (unsigned number = 0; !storage.allDefined() && number < taps.count; ++number) {
      const Tap& tap = taps.taps[number];
      forEachLane(tap.inside, [&](int lane) {
        if (storage.isDefined(tap.offsets[lane], taps.bytes)) return;
        for (unsigned k = 0; k < outputs_.size(); ++k) {
          const auto [skip, bytes] = partFor(op_, object, number, k);
          const std::uint64_t at = tap.offsets[lane] + skip;
          if (storage.isDefined(at, bytes)) continue;
          const Origin* earlier = storage.originAt(at);
          Origin origin = earlier != nullptr ? *earlier
                                             : Origin{&cursor.siteOf(*this), object.memory, at,
                                                      cursor.threadOf(lane)};
          origin.computed = origin.computed || taps.filtered;
          const std::uint32_t unset = ~storage.definedBits(at, bytes) & ~0U >> (32 - 8 * bytes);
          const bool converted = !op_.onSurface() && object.givesFloats();
          cursor.registers.setUndefined(outputs_[k], lane, {converted ? ~0U : unset, origin});
        }
      });
    }
  }

  // As with any store to global memory, undefined bits may be copied but not be a result.
  void store(Cursor& cursor, const TexelInputs& in, const TextureObject& object,
             const Taps& taps) const {
    const std::array<Plane, 4> words = wordsToStore(op_, in);
    const std::array<const Plane*, 4> values = {words.data(), &words[1], &words[2], &words[3]};
    ++cursor.execution.changes;
    announce(cursor, object, taps, values.data());
    writeTap(object, taps, words);
    const Storage storage(*object.memory);
    const Tap& tap = taps.taps[0];
    forEachLane(tap.inside, [&](int lane) { storage.define(tap.offsets[lane], taps.bytes); });
    for (unsigned k = 0; k < op_.pieces; ++k) {
      const Reg value = inputs_[TexelOp::kValues + k];
      forEachLane(cursor.registers.undefinedLanes(value) & tap.inside, [&](int lane) {
        const UndefinedBits shadow = cursor.undefinedBits(*this, value, lane);
        const std::uint32_t bits = shadow.bits & ~0U >> (32 - 8 * op_.pieceBytes);
        if (bits == 0) return;
        if (shadow.origin.computed) return cursor.use(*this, shadow.origin, Use::Result);
        storage.markUndefined(tap.offsets[lane] + std::uint64_t{k} * op_.pieceBytes, bits,
                              shadow.origin);
      });
    }
  }

  TexelOp op_;
  std::vector<Reg> inputs_, outputs_;
};

struct TexelShape {
  const char* modifier;
  Geometry geometry;
  bool layered;
  unsigned axes;
};

const TexelShape& texelShapeOf(const ptx::Instruction& instruction) {
  static constexpr TexelShape kShapes[] = {
      {"1d", Geometry::Line, false, 1},   {"2d", Geometry::Plane, false, 2},
      {"3d", Geometry::Volume, false, 3}, {"a1d", Geometry::Lines, true, 1},
      {"a2d", Geometry::Planes, true, 2}, {"cube", Geometry::Cube, false, 3},
      {"acube", Geometry::Cubes, true, 3}};
  for (const TexelShape& shape : kShapes) {
    if (instruction.has(shape.modifier)) return shape;
  }
  throw Unsupported{};
}

void takeTexelInputs(Decoder& decoder, std::span<const ptx::Operand> operands, unsigned count,
                     ptx::Type type, Reg* to) {
  if (operands.size() < count) throw Unsupported{};
  for (unsigned k = 0; k < count; ++k) to[k] = decoder.input(operands[k], type);
}

// From [handle, {layer, x, y, z}].
meaning::Texels texelsAt(Decoder& decoder, const TexelShape& shape, const ptx::Operand& place,
                         ptx::Type type) {
  if (place.elements.size() != 2 || !decoder.planesOf(place.elements[0].name)) throw Unsupported{};
  meaning::Texels texels{{.geometry = shape.geometry},
                         std::vector<Reg>(TexelOp::kInputs, decoder.constant(0))};
  std::vector<Reg>& in = texels.inputs;
  in[TexelOp::kHandle] = decoder.input(place.elements[0], ptx::Type::B64);
  in[TexelOp::kHandleHigh] = in[TexelOp::kHandle] + 1;
  const auto coordinates = elementsOf(place.elements[1]);
  const unsigned layers = shape.layered ? 1 : 0;
  takeTexelInputs(decoder, coordinates, layers, ptx::Type::B32, &in[TexelOp::kLayer]);
  takeTexelInputs(decoder, coordinates.subspan(layers), shape.axes, type, &in[TexelOp::kX]);
  return texels;
}

void emitTexels(Decoder& decoder, meaning::Texels texels) {
  decoder.emit<TexelStep>(texels);
  decoder.describe(std::move(texels));
}

TexelOp::Kind fetchKindOf(const ptx::Instruction& instruction) {
  if (instruction.opcode == "tld4") return TexelOp::Kind::Gather;
  if (instruction.has("grad")) return TexelOp::Kind::Gradient;
  return instruction.has("level") ? TexelOp::Kind::Level : TexelOp::Kind::Sample;
}

// CUDA C++ has no offsets, comparisons or halves for results, and integers only in tex1Dfetch.
void decodeFetch(Decoder& decoder, const ptx::Instruction& instruction) {
  const TexelShape& shape = texelShapeOf(instruction);
  const auto& operands = instruction.operands;
  const TexelOp::Kind kind = fetchKindOf(instruction);
  const ptx::Type type = typeOf(instruction);
  const bool indexed = type != ptx::Type::F32;
  const std::size_t more = kind == TexelOp::Kind::Gradient ? 2 : kind == TexelOp::Kind::Level;
  if (operands.size() != 2 + more || !instruction.has("v4") || instruction.has("f16") ||
      (indexed && (shape.geometry != Geometry::Line || kind != TexelOp::Kind::Sample))) {
    throw Unsupported{};
  }
  meaning::Texels texels = texelsAt(decoder, shape, operands[1], type);
  TexelOp& op = texels.op;
  op.kind = kind;
  if (indexed) op.geometry = Geometry::Linear;
  op.takesFloats = instruction.modifiers.end()[-2] == "f32";
  op.channel = instruction.has("g") ? 1 : instruction.has("b") ? 2 : instruction.has("a") ? 3 : 0;
  if (kind == TexelOp::Kind::Level) texels.inputs[TexelOp::kLod] = decoder.input(operands[2], type);
  for (std::size_t k = 0; kind == TexelOp::Kind::Gradient && k < 2; ++k) {
    takeTexelInputs(decoder, elementsOf(operands[2 + k]), shape.axes, type,
                    &texels.inputs[k == 0 ? TexelOp::kDx : TexelOp::kDy]);
  }
  const bool asksIfResident = operands[0].kind == ptx::Operand::Kind::Pair;
  for (const ptx::Operand& result :
       elementsOf(asksIfResident ? operands[0].elements[0] : operands[0])) {
    texels.outputs.push_back(decoder.output(result, ptx::Type::B32).first);
  }
  if (texels.outputs.size() != op.pieces) throw Unsupported{};
  emitTexels(decoder, std::move(texels));
  if (!asksIfResident) return;
  emitMove(decoder, decoder.output(operands[0].elements[1], ptx::Type::Pred).first,
           decoder.constant(~0U), 1);
}

void decodeSurfaceAccess(Decoder& decoder, const ptx::Instruction& instruction) {
  const bool stores = instruction.opcode == "sust";
  const TexelShape& shape = texelShapeOf(instruction);
  if (!instruction.has("b") || instruction.operands.size() != 2 || isCube(shape.geometry)) {
    throw Unsupported{};
  }
  const ptx::Type type = typeOf(instruction);
  meaning::Texels texels =
      texelsAt(decoder, shape, instruction.operands[stores ? 0 : 1], ptx::Type::S32);
  std::vector<Reg> planes;
  for (const ptx::Operand& value : elementsOf(instruction.operands[stores ? 1 : 0])) {
    const Reg first = stores ? decoder.input(value, type) : decoder.output(value, type).first;
    for (unsigned k = 0; k < planesFor(type); ++k) planes.push_back(first + k);
  }
  if (planes.size() > 4 || !std::has_single_bit(planes.size())) throw Unsupported{};
  TexelOp& op = texels.op;
  op.kind = stores ? TexelOp::Kind::Store : TexelOp::Kind::Load;
  op.pieces = planes.size();
  op.pieceBytes = std::min(4U, ptx::sizeOf(type));
  if (instruction.has("clamp")) op.boundary = TexelOp::Boundary::Clamp;
  if (instruction.has("zero")) op.boundary = TexelOp::Boundary::Zero;
  if (stores) {
    std::ranges::copy(planes, texels.inputs.begin() + TexelOp::kValues);
  } else {
    texels.outputs = std::move(planes);
  }
  emitTexels(decoder, std::move(texels));
}

const Family kTexelAccesses = {{"tex", decodeFetch},
                               {"tld4", decodeFetch},
                               {"suld", decodeSurfaceAccess},
                               {"sust", decodeSurfaceAccess}};

}  // namespace
}  // namespace gridstride::device
