// Runs a product of matrices. An element of the result is undefined only if its own row of A, its
// column of B or its element of C is, so that rows of padding which nothing reads are no mistake.
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <optional>
#include <utility>

#include "device/engine/steps/mma.h"

namespace gridstride::device {
namespace {

using ops::Matrix;

TensorInput tensorInputOf(const ops::Product& product) {
  switch (product.a) {
    using enum ops::Element;
    case F16:
    case BF16: return TensorInput::Half;
    case TF32: return TensorInput::Tf32;
    case E4M3:
    case E5M2:
      return product.rule == ops::Product::Rule::Widened ? TensorInput::Half : TensorInput::Fp8;
    case F64: return TensorInput::Double;
    case B1: return TensorInput::Bit;
    default: return TensorInput::Int8;
  }
}

class ProductStep final : public Step {
 public:
  explicit ProductStep(meaning::Compute exchange)
      : exchange_(std::move(exchange)), product_(std::bit_cast<ops::Product>(exchange_.flags)) {}

  void run(Cursor& cursor, LaneMask active) const override {
    Registers& registers = cursor.registers;
    std::array<const Plane*, ops::kMostFactorPlanes + ops::kMostSumPlanes> in;
    LaneMask undefined = 0;
    for (std::size_t k = 0; k < exchange_.inputs.size(); ++k) {
      in[k] = &registers[exchange_.inputs[k]];
      undefined |= registers.undefinedLanes(exchange_.inputs[k]);
    }
    std::array<Plane, ops::kMostSumPlanes> out;
    ops::multiplyMatrices(in.data(), out.data(), active, exchange_.flags);
    const auto spoiled = undefined != 0 ? spoiledCells(cursor) : std::vector<Spoiled>();
    for (std::size_t k = 0; k < exchange_.outputs.size(); ++k) {
      registers.assign(exchange_.outputs[k], out[k], active);
    }
    for (const Spoiled& one : spoiled) {
      if ((active & laneBit(one.cell.lane)) != 0) spoil(registers, one);
    }
    cursor.execution.steps += tensor.steps();
  }

 private:
  struct Spoiled {
    ops::Cell cell;
    Origin origin;
  };
  // A row of A or a column of B. A defined integer 0 hides what it is multiplied by.
  struct Line {
    std::bitset<256> undefined, telling;
    Origin origin;
  };

  Reg planeOf(Matrix matrix, const ops::Cell& cell) const {
    const unsigned before = (matrix > Matrix::A ? product_.planesOf(Matrix::A) : 0) +
                            (matrix > Matrix::B ? product_.planesOf(Matrix::B) : 0);
    return exchange_.inputs[before + cell.plane];
  }

  // In each of the element's planes.
  std::uint32_t bitsOfCell(Matrix matrix, const ops::Cell& cell) const {
    return ~0U >> (32 - std::min(32U, widthOf(product_.elementOf(matrix)))) << cell.shift;
  }

  // Nothing if the element is defined.
  std::optional<Origin> originOf(const Cursor& cursor, Matrix matrix, const ops::Cell& cell) const {
    const Reg first = planeOf(matrix, cell);
    for (unsigned k = 0; k < planesFor(registerTypeOf(product_.elementOf(matrix))); ++k) {
      if ((cursor.registers.undefinedLanes(first + k) & laneBit(cell.lane)) == 0) continue;
      const UndefinedBits shadow = cursor.undefinedBits(*this, first + k, cell.lane);
      if ((shadow.bits & bitsOfCell(matrix, cell)) != 0) return shadow.origin;
    }
    return std::nullopt;
  }

  std::vector<Line> linesOf(const Cursor& cursor, Matrix matrix, unsigned copy) const {
    const bool zerosHide = isInteger(product_.a) && product_.rule != ops::Product::Rule::Xor;
    std::vector<Line> lines(matrix == Matrix::A ? product_.rows() : product_.columns());
    for (unsigned i = 0; i < lines.size(); ++i) {
      for (unsigned k = product_.depth(); k-- > 0;) {
        const ops::Cell cell = product_.cellOf(matrix, copy, i, k);
        const std::optional<Origin> origin = originOf(cursor, matrix, cell);
        if (origin) lines[i].origin = *origin;
        lines[i].undefined[k] = origin.has_value();
        lines[i].telling[k] = origin || !zerosHide ||
                              (cursor.registers[planeOf(matrix, cell)].lane[cell.lane] &
                               bitsOfCell(matrix, cell)) != 0;
      }
    }
    return lines;
  }

  std::vector<Spoiled> spoiledCells(const Cursor& cursor) const {
    std::vector<Spoiled> spoiled;
    for (unsigned copy = 0; copy < product_.copies(); ++copy) {
      const std::vector<Line> rows = linesOf(cursor, Matrix::A, copy),
                              columns = linesOf(cursor, Matrix::B, copy);
      for (unsigned i = 0; i < rows.size(); ++i) {
        for (unsigned j = 0; j < columns.size(); ++j) {
          auto origin = originOf(cursor, Matrix::C, product_.cellOf(Matrix::C, copy, i, j));
          if (!origin && (rows[i].undefined & columns[j].telling).any()) origin = rows[i].origin;
          if (!origin && (columns[j].undefined & rows[i].telling).any()) origin = columns[j].origin;
          if (origin) spoiled.push_back({product_.cellOf(Matrix::D, copy, i, j), *origin});
        }
      }
    }
    return spoiled;
  }

  void spoil(Registers& registers, Spoiled one) const {
    one.origin.computed = true;
    for (unsigned k = 0; k < planesFor(registerTypeOf(product_.d)); ++k) {
      const Reg reg = exchange_.outputs[one.cell.plane + k];
      const std::uint32_t bits =
          registers.undefinedBits(reg, one.cell.lane).bits | bitsOfCell(Matrix::D, one.cell);
      registers.setUndefined(reg, one.cell.lane, {bits, one.origin});
    }
  }

  meaning::Compute exchange_;
  ops::Product product_;
};

}  // namespace

Step& emitProduct(Decoder& decoder, ops::Product product, std::vector<Reg> inputs,
                  std::vector<Reg> outputs) {
  const meaning::Compute exchange =
      exchangeOf(ops::multiplyMatrices, std::bit_cast<std::uint32_t>(product), std::move(inputs),
                 std::move(outputs));
  Step& step = decoder.emit<ProductStep>(exchange);
  step.tensor = {
      .operations = 2 * product.copies() * product.rows() * product.columns() * product.depth(),
      .instructions = 1,
      .input = tensorInputOf(product)};
  decoder.describe(meaning::WholeWarp{exchange});
  return step;
}

}  // namespace gridstride::device
