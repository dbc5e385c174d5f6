// Instructions that only move bits between registers, undefined ones included.
#include "device/engine/execution.h"
#include "device/engine/steps/families.h"
#include "device/engine/steps/memory_step.h"

namespace gridstride::device {
namespace {

template <unsigned Count>
void emitCopy(Decoder& decoder, Reg to, Reg from) {
  decoder.emitStep(Effect::None, [to, from](Cursor& cursor, LaneMask active) {
    for (unsigned k = 0; k < Count; ++k) {
      cursor.registers.copy(to + k, cursor.registers, from + k, active);
    }
  });
  decoder.describe(meaning::Move{to, from, Count});
}

void moveFields(const Plane* const* in, Plane* __restrict out, LaneMask /*active*/,
                std::uint32_t flags) {
  const auto field = std::bit_cast<Field>(flags);
  for (int lane = 0; lane < kWarpSize; ++lane) {
    out->lane[lane] = field.moved(in[0]->lane[lane], in[1]->lane[lane]);
  }
}

class MoveField final : public PureStep {
 public:
  MoveField(Reg to, Reg from, Field field) : to_(to), from_(from), field_(field) {}

  void run(Cursor& cursor, LaneMask active) const override {
    Registers& registers = cursor.registers;
    const std::array<const Plane*, 2> in = {&registers[to_], &registers[from_]};
    Plane result;
    moveFields(in.data(), &result, active, std::bit_cast<std::uint32_t>(field_));
    blend(registers[to_], result, active);
    const LaneMask undefined =
        registers.undefinedLanes(from_) |
        (field_.rest == Field::Rest::Keep ? registers.undefinedLanes(to_) : 0);
    registers.define(to_, active & ~undefined);
    forEachLane(active & undefined, [&](int lane) {
      const UndefinedBits kept = registers.undefinedBits(to_, lane),
                          field = registers.undefinedBits(from_, lane);
      registers.setUndefined(to_, lane,
                             {field_.moved(kept.bits, field.bits),
                              field_.moved(0, field.bits) != 0 ? field.origin : kept.origin});
    });
  }

 private:
  Reg to_, from_;
  Field field_;
};

void emitField(Decoder& decoder, Reg to, std::uint8_t toBit, Reg from, std::uint8_t fromBit,
               std::uint8_t width, Field::Rest rest) {
  const Field field{toBit, fromBit, width, rest};
  decoder.emit<MoveField>(to, from, field);
  decoder.describe(meaning::Compute{.compute = moveFields,
                                    .flags = std::bit_cast<std::uint32_t>(field),
                                    .spelling = "field",
                                    .inputs = {rest == Field::Rest::Keep ? to : from, from},
                                    .outputs = {to},
                                    .widths = {1, 1}});
}

std::string_view spaceOf(const Cursor& cursor, Address address) {
  if (isShared(address)) return "shared";
  if (isLocal(address)) return "local";
  const Allocation* near = cursor.execution.program.memory().nearest(address);
  if (near != nullptr && near->kind() == MemoryKind::Parameter) return "param";
  return near != nullptr && near->kind() == MemoryKind::Constant ? "const" : "global";
}

// The type of each part, when a value of `whole` is packed from that many.
ptx::Type partType(ptx::Type whole, std::size_t parts) {
  switch (parts == 0 ? 0 : ptx::sizeOf(whole) / parts) {
    case 1: return ptx::Type::B8;
    case 2: return ptx::Type::B16;
    case 4: return ptx::Type::B32;
    case 8: return ptx::Type::B64;
    default: throw Unsupported{};
  }
}

void requireInside(Planes planes, std::uint64_t offset, ptx::Type type) {
  const unsigned bytes = ptx::sizeOf(type);
  if (offset % std::min(bytes, 4U) != 0 || offset / 4 + planesFor(type) > planes.count) {
    throw Unsupported{};
  }
}

void decodeMove(Decoder& decoder, const ptx::Instruction& instruction) {
  const ptx::Type type = typeOf(instruction);
  const ptx::Operand &target = instruction.operands.at(0), &source = instruction.operands.at(1);
  const auto targets = elementsOf(target), sources = elementsOf(source);
  if (targets.size() > 1) {
    const ptx::Type part = partType(type, targets.size());
    const Planes whole{decoder.input(source, type), planesFor(type)};
    for (std::size_t k = 0; k < targets.size(); ++k) {
      emitExtract(decoder, decoder.output(targets[k], part).first, whole, k * ptx::sizeOf(part),
                  part);
    }
    return;
  }
  const Planes to = decoder.output(target, type);
  if (sources.size() == 1) {
    if (emitSpecialRegister(decoder, source.name, to)) return;
    return emitMove(decoder, to.first, decoder.input(source, type), planesFor(type));
  }
  const ptx::Type part = partType(type, sources.size());
  if (ptx::sizeOf(part) < 4)
    emitMove(decoder, to.first, decoder.constant(0), std::min(to.count, 2U));
  for (std::size_t k = 0; k < sources.size(); ++k) {
    emitInsert(decoder, to, k * ptx::sizeOf(part), decoder.input(sources[k], part), part);
  }
}

void decodeAddressCast(Decoder& decoder, const ptx::Instruction& instruction) {
  const ptx::Type type = typeOf(instruction);
  const Reg from = decoder.input(instruction.operands.at(1), type);
  const Reg to = decoder.output(instruction.operands.at(0), type).first;
  if (!inSharedSpace(instruction)) {
    return emitMove(decoder, to, from, planesFor(type));
  }
  emitMove(decoder, to, from, 1);
  const std::uint64_t window = instruction.has("to") ? 0 : bitsOf(kSharedBegin);
  if (planesFor(type) == 2) emitMove(decoder, to + 1, decoder.constant(window) + 1, 1);
}

void decodeSpaceTest(Decoder& decoder, const ptx::Instruction& instruction) {
  const std::string& modifier = instruction.modifiers.at(0);
  const std::string space = modifier.substr(0, modifier.find(':'));
  const bool ownBlock = modifier != "shared::cluster";
  const Reg from = decoder.input(instruction.operands.at(1), ptx::Type::U64);
  const Reg to = decoder.output(instruction.operands.at(0), ptx::Type::Pred).first;
  decoder.emitStep(Effect::None, [space, ownBlock, from, to](Cursor& cursor, LaneMask active) {
    forEachLane(active, [&](int lane) {
      const Address address{cursor.registers.wide(from, lane)};
      const bool another = cursor.execution.rankIn(address).value_or(cursor.block.clusterRank) !=
                           cursor.block.clusterRank;
      const bool holds = spaceOf(cursor, address) == space && !(ownBlock && another);
      cursor.registers.assign(to, lane, holds ? ~0U : 0U, 1);
    });
  });
  if (space == "shared" || space == "global")
    decoder.describe(meaning::SpaceTest{to, from, space == "shared"});
}

const Family kMoves = {
    {"mov", decodeMove}, {"cvta", decodeAddressCast}, {"isspacep", decodeSpaceTest}};

}  // namespace

void emitMove(Decoder& decoder, Reg to, Reg from, unsigned planes) {
  for (unsigned k = 0; k + 1 < planes; k += 2) emitCopy<2>(decoder, to + k, from + k);
  if (planes % 2 == 1) emitCopy<1>(decoder, to + planes - 1, from + planes - 1);
}

void emitExtract(Decoder& decoder, Reg to, Planes from, std::uint64_t offset, ptx::Type type) {
  requireInside(from, offset, type);
  const unsigned bytes = ptx::sizeOf(type);
  const Reg plane = from.first + offset / 4;
  if (bytes >= 4) return emitMove(decoder, to, plane, bytes / 4);
  emitField(decoder, to, 0, plane, offset % 4 * 8, bytes * 8, Field::Rest::Zero);
}

void emitInsert(Decoder& decoder, Planes to, std::uint64_t offset, Reg from, ptx::Type type) {
  requireInside(to, offset, type);
  const unsigned bytes = ptx::sizeOf(type);
  const Reg plane = to.first + offset / 4;
  if (bytes >= 4) return emitMove(decoder, plane, from, bytes / 4);
  emitField(decoder, plane, offset % 4 * 8, from, 0, bytes * 8, Field::Rest::Keep);
}

void emitWidening(Decoder& decoder, Planes reg, ptx::Type type) {
  const unsigned bytes = ptx::sizeOf(type);
  if (bytes < 4 && ptx::isSignedInteger(type)) {
    emitField(decoder, reg.first, 0, reg.first, 0, bytes * 8, Field::Rest::Sign);
  }
  if (bytes > 4 || reg.count < 2) return;
  if (ptx::isSignedInteger(type)) {
    emitField(decoder, reg.first + 1, 0, reg.first, 31, 1, Field::Rest::Sign);
  } else {
    emitMove(decoder, reg.first + 1, decoder.constant(0), 1);
  }
}

}  // namespace gridstride::device
