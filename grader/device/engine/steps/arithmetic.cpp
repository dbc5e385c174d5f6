// Runs the pure operations of ops/, and follows undefined bits through them.
#include <algorithm>

#include "device/engine/execution.h"
#include "device/engine/fusion.h"
#include "device/engine/steps/families.h"

namespace gridstride::device {
namespace {

constexpr int kMostInputs = ops::kMostInputs + 1;  // and the carry
using Results = std::array<Plane, ops::kMostOutputPlanes + 1>;

// The bits of each of a value's planes that belong to it.
std::uint32_t bitsOfType(ptx::Type type) {
  const unsigned bytes = ptx::sizeOf(type);
  return type == ptx::Type::Pred || bytes >= 4 ? ~0U : (1U << 8 * bytes) - 1;
}

class Arithmetic final : public PureStep {
 public:
  Arithmetic(ops::Compute compute, std::uint32_t flags) : compute_(compute), flags_(flags) {}

  void addInput(Reg reg, ptx::Type type, bool moved) {
    for (unsigned k = 0; k < planesFor(type); ++k) {
      read_.at(readCount_) = reg + k;
      roles_.at(readCount_++) = {inputCount_, static_cast<std::uint8_t>(k), moved,
                                 bitsOfType(type)};
    }
    inputs_.at(inputCount_++) = reg;
  }

  void addOutput(Reg reg, ptx::Type type) {
    for (Reg plane = reg; plane < reg + planesFor(type); ++plane) {
      const auto* end = read_.cbegin() + readCount_;
      inPlace_ = inPlace_ && std::find(read_.cbegin(), end, plane) == end &&
                 (writtenCount_ == 0 || plane == written_[writtenCount_ - 1] + 1);
      written_.at(writtenCount_++) = plane;
    }
  }

  void run(Cursor& cursor, LaneMask active) const override {
    Registers& registers = cursor.registers;
    LaneMask undefined = 0;
    for (unsigned k = 0; k < readCount_; ++k) undefined |= registers.undefinedLanes(read_[k]);
    std::array<const Plane*, kMostInputs> in;
    for (unsigned k = 0; k < inputCount_; ++k) in[k] = &registers[inputs_[k]];

    if ((undefined & active) != 0) {
      runOnUndefined(cursor, in, active, undefined & active);
    } else if (inPlace_ && active == cursor.warp.alive) {
      compute_(in.data(), &registers[written_[0]], active, flags_);
      for (unsigned k = 0; k < writtenCount_; ++k) registers.define(written_[k], active);
    } else {
      Results results;
      compute_(in.data(), results.data(), active, flags_);
      for (unsigned k = 0; k < writtenCount_; ++k)
        registers.assign(written_[k], results[k], active);
    }
  }

  meaning::Compute meaning(std::string spelling) const {
    std::vector<std::uint8_t> widths(inputCount_);
    for (unsigned k = 0; k < readCount_; ++k) ++widths[roles_[k].input];
    return {compute_,
            flags_,
            std::move(spelling),
            {read_.begin(), read_.begin() + readCount_},
            {written_.begin(), written_.begin() + writtenCount_},
            std::move(widths)};
  }

  bool spoilsWholeWords = false;  // see BuildPolicy
  // The first two inputs are integers that are multiplied, so a 0 in one hides the other.
  bool multiplies = false;

 private:
  struct Role {
    std::uint8_t input = 0, plane = 0;
    bool moved = false;
    std::uint32_t bits = 0;
  };

  bool isDefinedZero(const Registers& registers, unsigned input, int lane) const {
    for (unsigned k = 0; k < readCount_; ++k) {
      if (roles_[k].input != input) continue;
      const std::uint32_t bits =
          registers[read_[k]].lane[lane] | registers.undefinedBits(read_[k], lane).bits;
      if ((bits & roles_[k].bits) != 0) return false;
    }
    return true;
  }

  // Through an operation that only moves bits, the undefined ones are those that differ between
  // running it with them all 0 and all 1. Any other operation spoils its whole result.
  void runOnUndefined(Cursor& cursor, const std::array<const Plane*, kMostInputs>& in,
                      LaneMask active, LaneMask undefined) const {
    std::array<std::array<Plane, 2>, kMostInputs> low{}, high{};
    std::array<Origin, kWarpSize> origins;
    LaneMask spoiled = 0, touched = 0;
    for (unsigned k = 0; k < readCount_; ++k) {
      const Role& role = roles_[k];
      Plane& zeros = low[role.input][role.plane] = cursor.registers[read_[k]];
      Plane& ones = high[role.input][role.plane] = zeros;
      forEachLane(cursor.registers.undefinedLanes(read_[k]) & undefined & ~spoiled, [&](int lane) {
        const UndefinedBits shadow = cursor.undefinedBits(*this, read_[k], lane);
        if ((shadow.bits & role.bits) == 0) return;
        if (multiplies && role.input < 2 && isDefinedZero(cursor.registers, 1 - role.input, lane))
          return;
        const bool spoils = !role.moved || (spoilsWholeWords && shadow.bits == ~0U);
        if (spoils || (touched & laneBit(lane)) == 0) origins[lane] = shadow.origin;
        touched |= laneBit(lane);
        spoiled |= spoils ? laneBit(lane) : 0;
        zeros.lane[lane] &= ~shadow.bits;
        ones.lane[lane] |= shadow.bits;
      });
    }

    Results results, withZeros{}, withOnes{};
    compute_(in.data(), results.data(), active, flags_);
    if (touched != spoiled) {
      computeFrom(low, withZeros, touched);
      computeFrom(high, withOnes, touched);
    }
    for (unsigned k = 0; k < writtenCount_; ++k) {
      cursor.registers.assign(written_[k], results[k], active);
      forEachLane(touched, [&](int lane) {
        UndefinedBits shadow{withZeros[k].lane[lane] ^ withOnes[k].lane[lane], origins[lane]};
        if ((spoiled & laneBit(lane)) != 0) {
          shadow.bits = ~0U;
          shadow.origin.computed = true;
        }
        cursor.registers.setUndefined(written_[k], lane, shadow);
      });
    }
  }

  void computeFrom(const std::array<std::array<Plane, 2>, kMostInputs>& values, Results& results,
                   LaneMask lanes) const {
    std::array<const Plane*, kMostInputs> in{};
    for (unsigned k = 0; k < inputCount_; ++k) in[k] = values[k].data();
    compute_(in.data(), results.data(), lanes, flags_);
  }

  ops::Compute compute_;
  std::uint32_t flags_;
  std::uint8_t inputCount_ = 0, readCount_ = 0, writtenCount_ = 0;
  bool inPlace_ = true;  // the outputs are consecutive planes, and none is an input
  std::array<Reg, kMostInputs> inputs_{};
  std::array<Reg, std::tuple_size_v<Results>> written_{};
  std::array<Reg, 2 * kMostInputs> read_{};
  std::array<Role, 2 * kMostInputs> roles_{};
};

ops::Operation operationOf(const ptx::Instruction& instruction) {
  auto operation = ops::findOperation(instruction);
  if (!operation) throw Unsupported{};
  return *std::move(operation);
}

// False unless the instruction is a sum that a normal build would fuse with a product.
bool decodeFused(Decoder& decoder, const ptx::Instruction& sum) {
  const std::optional<Fusion> fusion = fusionOf(decoder.program(), decoder.function(), sum);
  if (!fusion || decoder.policy().isFoldedUnset(decoder.function(), sum, *fusion->addend))
    return false;
  if (decoder.category != Category::Glue) decoder.category = Category::Arithmetic;
  const ptx::Type type = typeOf(sum);
  const auto input = [&](const ptx::Operand* operand, bool negated) {
    const Reg reg = decoder.input(*operand, type);
    return negated ? emitOperation(decoder, "neg", {sum.modifiers.back()}, {reg}) : reg;
  };
  const std::array inputs = {input(fusion->left, fusion->negatesProduct),
                             input(fusion->right, false),
                             input(fusion->addend, fusion->negatesAddend)};
  ptx::Instruction fused{"fma", sum.modifiers, std::vector<ptx::Operand>(1 + inputs.size())};
  fused.modifiers.insert(fused.modifiers.begin(), "rn");
  const ops::Operation operation = operationOf(fused);
  auto& step = decoder.emit<Arithmetic>(operation.compute, operation.flags);
  step.flops = 1;  // the product has been counted
  for (const Reg reg : inputs) step.addInput(reg, type, false);
  step.addOutput(decoder.output(sum.operands[0], type).first, type);
  decoder.describe(step.meaning(fused.spelling()));
  return true;
}

// The frame pointer plus a constant is the address of one of the frame's variables.
bool decodeFrameAddress(Decoder& decoder, const ptx::Instruction& instruction) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  if (instruction.opcode != "add" || !decoder.isFramePointer(operands.at(1)) ||
      operands.at(2).kind != ptx::Operand::Kind::Integer) {
    return false;
  }
  const ptx::Operand address{ptx::Operand::Kind::Name, operands[1].name, operands[2].value};
  const Reg from = decoder.input(address, ptx::Type::U64);
  emitMove(decoder, decoder.output(operands[0], ptx::Type::U64).first, from, 2);
  return true;
}

}  // namespace

Reg emitOperation(Decoder& decoder, const char* opcode, std::vector<std::string> modifiers,
                  std::initializer_list<Reg> inputs) {
  const ptx::Instruction instruction{opcode, std::move(modifiers),
                                     std::vector<ptx::Operand>(1 + inputs.size())};
  const ops::Operation operation = operationOf(instruction);
  auto& step = decoder.emit<Arithmetic>(operation.compute, operation.flags);
  std::size_t k = 0;
  for (const Reg input : inputs) step.addInput(input, operation.inputs.at(k++), false);
  const Reg result = decoder.temporary(planesFor(operation.outputs.at(0)));
  step.addOutput(result, operation.outputs.at(0));
  decoder.describe(step.meaning(instruction.spelling()));
  return result;
}

Reg emitNegation(Decoder& decoder, Reg predicate) {
  return emitOperation(decoder, "not", {"pred"}, {predicate});
}

Reg emitSum(Decoder& decoder, const Pointer& address) {
  return emitOperation(decoder, "add", {"u64"}, {address.base, decoder.constant(address.offset)});
}

Reg emitChoice(Decoder& decoder, Reg predicate, Reg ifTrue, Reg ifFalse) {
  return emitOperation(decoder, "selp", {"b32"}, {ifTrue, ifFalse, predicate});
}

void decodeArithmetic(Decoder& decoder, const ptx::Instruction& instruction) {
  if (decodeFrameAddress(decoder, instruction) || decodeFused(decoder, instruction)) return;
  const ops::Operation operation = operationOf(instruction);
  const auto targets = elementsOf(instruction.operands.at(0));
  if (targets.size() != operation.outputs.size() ||
      instruction.operands.size() != 1 + operation.inputs.size()) {
    throw Unsupported{};
  }
  std::vector<Reg> inputs;
  for (std::size_t k = 0; k < operation.inputs.size(); ++k) {
    const ptx::Operand& operand = instruction.operands[k + 1];
    const bool unset = !decoder.inLibrary() &&
                       decoder.policy().isFoldedUnset(decoder.function(), instruction, operand);
    inputs.push_back(unset ? decoder.unset(operand.value)
                           : decoder.input(operand, operation.inputs[k]));
  }

  if (decoder.category != Category::Glue) decoder.category = Category::Arithmetic;
  auto& step = decoder.emit<Arithmetic>(operation.compute, operation.flags);
  step.flops = operation.flops;
  step.multiplies = (instruction.opcode == "mul" || instruction.opcode == "mad") &&
                    ptx::isInteger(operation.inputs[0]);
  step.spoilsWholeWords = decoder.policy().spoilsWholeWords(instruction);
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    step.addInput(inputs[k], operation.inputs[k], (operation.movedInputs >> k & 1) != 0);
  }
  if (operation.readsCarry) step.addInput(decoder.carry(), ptx::Type::B32, false);
  Planes result;
  for (std::size_t k = 0; k < targets.size(); ++k) {
    result = decoder.output(targets[k], operation.outputs[k]);
    step.addOutput(result.first, operation.outputs[k]);
  }
  if (operation.writesCarry) step.addOutput(decoder.carry(), ptx::Type::B32);
  decoder.describe(step.meaning(instruction.spelling()));
  if (instruction.opcode == "cvt") emitWidening(decoder, result, operation.outputs[0]);
}

}  // namespace gridstride::device
