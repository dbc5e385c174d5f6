#pragma once

#include <vector>

#include "device/engine/steps/whole_warp.h"
#include "device/ops/matrix.h"

namespace gridstride::device {

// What an instruction's modifiers say of its matrices.
struct MatrixForm {
  explicit MatrixForm(const ptx::Instruction& instruction);

  unsigned m = 0, n = 0, k = 0;
  std::vector<ops::Element> elements;
  std::vector<bool> byRows;
};

// A Product of that shape. Throws Unsupported if it is none that a tensor core has.
ops::Product productOf(unsigned m, unsigned n, unsigned k, ops::Element d, ops::Element a,
                       ops::Element b, ops::Element c);

// The type of the registers that hold such elements.
inline ptx::Type registerTypeOf(ops::Element element) {
  return element == ops::Element::F64 ? ptx::Type::F64 : ptx::Type::B32;
}

// The inputs are the planes of A, B and C. The step counts as one of the card's instructions.
Step& emitProduct(Decoder& decoder, ops::Product product, std::vector<Reg> inputs,
                  std::vector<Reg> outputs);

// wmma.mma
void decodeFragmentProduct(Decoder& decoder, const ptx::Instruction& instruction);

}  // namespace gridstride::device
