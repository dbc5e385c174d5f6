// Decodes mma and wmma.mma, and counts them as the instructions that ptxas makes of them.
#include "device/engine/steps/mma.h"

#include <cstdio>
#include <string>
#include <utility>

namespace gridstride::device {
namespace {

using ops::Element;
using MmaRule = ops::Product::Rule;

MmaRule ruleOfMma(const ptx::Instruction& instruction, const ops::Product& product) {
  if (product.a == Element::B1) return instruction.has("xor") ? MmaRule::Xor : MmaRule::And;
  if (isInteger(product.a))
    return instruction.has("satfinite") ? MmaRule::Saturated : MmaRule::Plain;
  if (instruction.has("satfinite")) throw Unsupported{};
  if (instruction.has("rz")) return MmaRule::TowardZero;
  if (instruction.has("rm")) return MmaRule::Down;
  if (instruction.has("rp")) return MmaRule::Up;
  if (product.a == Element::TF32 && instruction.opcode == "wmma") return MmaRule::InHalves;
  return widthOf(product.a) == 8 ? MmaRule::Widened : MmaRule::Plain;
}

// Hopper has no unit for 4-bit integers or for xor, and takes two passes for each.
void countPasses(const ops::Product& product, TensorWork& work) {
  if (product.inQuads()) {
    work.instructions = 0;
    return;
  }
  work.instructions = (product.rowBlocks * product.columnBlocks + 1) / 2;
  const bool twice = product.rule == MmaRule::InHalves || product.rule == MmaRule::Widened ||
                     product.rule == MmaRule::Xor || widthOf(product.a) == 4;
  if (twice) work.instructions *= 2;
  if (product.rule == MmaRule::Xor) work.operations *= 2;
}

// For the form `op d, a, b, c`.
void emitMma(Decoder& decoder, const ptx::Instruction& instruction, const ops::Product& product,
             bool swapsFactors) {
  using enum ops::Matrix;
  emitWholeWarp(decoder);
  std::vector<Reg> inputs;
  for (const auto& [matrix, position] :
       {std::pair{A, swapsFactors ? 2 : 1}, {B, swapsFactors ? 1 : 2}, {C, 3}}) {
    const Element element = product.elementOf(matrix);
    const unsigned count = product.planesOf(matrix);
    // A fragment of halves repeats itself to fill eight registers. The card reads only the first.
    const bool repeats = instruction.opcode == "wmma" && matrix != C && element == Element::F16;
    const std::vector<Reg> planes = inputPlanes(decoder, instruction.operands.at(position),
                                                registerTypeOf(element), repeats ? 8 : count);
    inputs.insert(inputs.end(), planes.begin(), planes.begin() + count);
  }
  std::vector<Reg> outputs = outputPlanes(decoder, instruction.operands.at(0),
                                          registerTypeOf(product.d), product.planesOf(D));
  if (outputs.size() > 8) throw Unsupported{};
  countPasses(product, emitProduct(decoder, product, std::move(inputs), std::move(outputs)).tensor);
}

void decodeMma(Decoder& decoder, const ptx::Instruction& instruction) {
  const MatrixForm form(instruction);
  const std::vector<Element>& types = form.elements;
  if (instruction.operands.size() != 4 || types.size() != 4) throw Unsupported{};
  const bool quads = form.k == 4 && types[1] == Element::F16;
  ops::Product product =
      productOf(form.m, form.n, quads ? 8 : form.k, types[0], types[1], types[2], types[3]);
  product.rule = ruleOfMma(instruction, product);
  if (quads) {
    product.rule = static_cast<MmaRule>(static_cast<int>(MmaRule::QuadsColumnColumn) -
                                        2 * form.byRows.at(0) - form.byRows.at(1));
  }
  emitMma(decoder, instruction, product, false);
}

const Family kMma = {{"mma", decodeMma}};

}  // namespace

MatrixForm::MatrixForm(const ptx::Instruction& instruction) {
  for (const std::string& modifier : instruction.modifiers) {
    if (modifier == "sp" || modifier.starts_with("sp::") || modifier.starts_with("kind::")) {
      throw Unsupported{};
    }
    if (modifier == "row" || modifier == "col") byRows.push_back(modifier == "row");
    if (const auto element = ops::parseElement(modifier)) elements.push_back(*element);
    if (m == 0) std::sscanf(modifier.c_str(), "m%3un%3uk%3u", &m, &n, &k);
  }
}

ops::Product productOf(unsigned m, unsigned n, unsigned k, Element d, Element a, Element b,
                       Element c) {
  const unsigned depthOfABlock = 4 * ops::elementsOfALane(a);
  const auto fits = [](unsigned size, unsigned unit, unsigned most) {
    return size != 0 && size % unit == 0 && size / unit <= most;
  };
  const auto holdsSums = [&](Element sums) {
    return isInteger(a)        ? sums == Element::S32
           : a == Element::F64 ? sums == a
                               : sums == Element::F16 || sums == Element::F32;
  };
  if (!fits(m, 8, 4) || m == 24 || !fits(n, 8, m == 16 ? 32 : 1) ||
      !fits(k, depthOfABlock, a == Element::F64 ? 4 : 2) || widthOf(a) != widthOf(b) ||
      !holdsSums(c) || !holdsSums(d)) {
    throw Unsupported{};
  }
  return ops::Product{a, b, c, d, MmaRule::Plain, m / 8, n / 8, k / depthOfABlock};
}

// The card makes m8n32 as the transpose of m32n8.
void decodeFragmentProduct(Decoder& decoder, const ptx::Instruction& instruction) {
  MatrixForm form(instruction);
  std::vector<Element>& types = form.elements;
  if (types.size() == 2) types.insert(types.begin() + 1, 2, Element::F16);
  if (types.size() != 4) throw Unsupported{};
  const bool wide = form.n > form.m;
  if (wide) {
    std::swap(form.m, form.n);
    std::swap(types[1], types[2]);
  }
  ops::Product product = productOf(form.m, form.n, form.k, types[0], types[1], types[2], types[3]);
  product.rule = ruleOfMma(instruction, product);
  emitMma(decoder, instruction, product, wide);
}

}  // namespace gridstride::device
