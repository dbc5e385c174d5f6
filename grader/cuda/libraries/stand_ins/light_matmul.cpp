// cuBLASLt's product, with its epilogues. The stand-in has one algorithm.
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "cuda/libraries/stand_ins/blas_gemm.h"
#include "cuda/libraries/stand_ins/light_descriptors.h"

namespace gridstride::library {
namespace {

// The bits of cublasLtEpilogue_t.
constexpr int kRelu = 2, kBias = 4, kReluGradient = 8, kBiasGradient = 16, kGelu = 32,
              kGeluGradient = 64, kAuxiliary = 128, kGradientOfA = 256, kGradientOfB = 512;
constexpr int kByRows = 1;  // cublasLtOrder_t

struct LightHeuristic {  // cublasLtMatmulHeuristicResult_t
  Word algorithm[8], workspaceBytes;
  int state;
  float waves;
  int reserved[4];
};

// D = alpha A B + beta C, without its addresses.
class LightCall {
 public:
  LightCall(std::string_view name, Word handle, Word product, std::array<Word, 4> layouts)
      : name_(name) {
    if (lightHandles<LightHandle>().find(handle, "lightHandle", refusal_) == nullptr) {
      status_ = kNotInitialized;
    }
    const LightProduct* found = lightHandles<LightProduct>().find(product, "computeDesc", refusal_);
    if (found == nullptr) return;
    product_ = *found;
    if (product_.pointerMode > 1) lacks("cuBLASLt's vectors of alpha and beta");
    describe(kA, "A", layouts[0], product_.transA);
    describe(kB, "B", layouts[1], product_.transB);
    describe(kC, "C", layouts[2], kPlain);
    describe(kOut, "D", layouts[3], kPlain);
    if (refusal_) return;
    matchShapes();
    chooseArithmetic();
    chooseEpilogue();
  }

  // Tells the grader, if it fails.
  int status() const { return refusal_ ? refuseBlas(name_, *refusal_, status_) : kBlasSuccess; }

  int submit(const std::array<Word, 6>& addresses, Word stream) {
    auto address = addresses.begin();
    for (const Slot slot : {kAlpha, kBeta, kA, kB, kC, kOut}) {
      Operand& operand = job_.operands[slot];
      operand.address = *address++;
      if (slot != kC) require(operand.address != 0, operand.name.data(), 0);
    }
    constexpr int kUsesBias = kBias | kBiasGradient | kGradientOfA | kGradientOfB;
    require(product_.bias == 0 || (product_.epilogue & kUsesBias) != 0, "epilogue",
            product_.epilogue);
    for (const Slot slot : {kExtra, kSecondOut}) {
      const Operand& operand = job_.operands[slot];
      require(operand.type == Number::None || operand.address != 0, operand.name.data(), 0);
    }
    if (refusal_) refusal_->output = addresses.back();
    if (refusal_) return status();
    return compute(name_, job_, stream) == 0 ? kBlasSuccess : kExecutionFailed;
  }

 private:
  void fail(const Refusal& refusal, int status = kInvalidValue) {
    if (refusal_) return;
    refusal_ = refusal;
    status_ = status;
  }

  void require(bool holds, std::string_view parameter, Signed value) {
    if (!holds) fail(badValue(parameter, value));
  }

  Size rowsOf(Slot slot) const {
    return job_.operands[slot].extent[job_.operands[slot].transposed];
  }
  Size columnsOf(Slot slot) const {
    return job_.operands[slot].extent[1 - job_.operands[slot].transposed];
  }

  static Number typeOf(int dataType) {
    const Number type = numberOf(dataType);
    if (type == Number::None) lacks("cuBLASLt's cudaDataType " + std::to_string(dataType));
    return type;
  }

  // A matrix that lies by rows is the transpose of one that lies by columns.
  void describe(Slot slot, const std::string& name, Word handle, int operation) {
    const LightLayout* layout = lightHandles<LightLayout>().find(handle, name + "desc", refusal_);
    if (layout == nullptr) return;
    if (layout->order != 0 && layout->order != kByRows) lacks("cuBLASLt's tiled orders");
    const bool byRows = layout->order == kByRows;
    const Size length = byRows ? layout->columns : layout->rows;
    Operand& operand = job_.operands[slot];
    operand = matrixAt(name, 0, typeOf(layout->type), length,
                       byRows ? layout->rows : layout->columns, layout->leading);
    operand.transposed = byRows != (operation != kPlain);
    operand.conjugated = operation == kAdjoint;
    operand.batchStep = layout->batchStep;
    if (slot == kA) job_.batch = layout->batch;
    require(layout->batch > 0 && Word(layout->batch) == job_.batch, "batch count", layout->batch);
    if (layout->leading < length) {
      fail({Reason::TooSmall, parameterName("ld of " + name), layout->leading, length});
    }
  }

  void matchShapes() {
    require(rowsOf(kB) == columnsOf(kA), "rows of op(B)", rowsOf(kB));
    for (const Slot slot : {kC, kOut}) {
      const std::string name = job_.operands[slot].name.data();
      require(rowsOf(slot) == rowsOf(kA), "rows of " + name, rowsOf(slot));
      require(columnsOf(slot) == columnsOf(kB), "cols of " + name, columnsOf(slot));
    }
    job_.operands[kC].unless = Unless::BetaIsZero;
    job_.operands[kC].inPlace = true;
  }

  void chooseArithmetic() {
    auto& operands = job_.operands;
    if (operands[kOut].type == Number::Int8) lacks("cuBLASLt's results in int8");
    const auto arithmetic = arithmeticOf(product_.computeType, operands[kA].type, operands[kB].type,
                                         operands[kOut].type);
    if (operands[kA].type != operands[kB].type) fail({Reason::Types});
    if (!arithmetic || arithmetic->scalar != numberOf(product_.scaleType)) {
      return fail({Reason::Types}, kNotSupported);
    }
    job_.sums = arithmetic->sums;
    for (const Slot slot : {kAlpha, kBeta}) {
      operands[slot] = matrixAt(slot == kAlpha ? "alpha" : "beta", 0, arithmetic->scalar, 1, 1, 1);
      operands[slot].lies = product_.pointerMode == 0 ? Lies::OnHost : Lies::OnDevice;
      operands[slot].untyped = true;
    }
  }

  Operand biasOf(Size length) const {
    const Number type =
        product_.biasType < 0 ? job_.operands[kOut].type : typeOf(product_.biasType);
    Operand bias = matrixAt("bias", product_.bias, type, length, 1, length);
    bias.batchStep = product_.biasStep;
    return bias;
  }

  Operand auxiliary() {
    const Number type =
        product_.auxiliaryType < 0 ? job_.operands[kOut].type : typeOf(product_.auxiliaryType);
    const Size leading = product_.auxiliaryLeading;
    if (leading < rowsOf(kOut)) {
      fail({Reason::TooSmall, parameterName("ld of aux"), leading, rowsOf(kOut)});
    }
    Operand matrix =
        matrixAt("aux", product_.auxiliary, type, rowsOf(kOut), columnsOf(kOut), leading);
    matrix.batchStep = product_.auxiliaryStep;
    matrix.inPlace = true;
    return matrix;
  }

  void chooseEpilogue() {
    using enum Epilogue::Function;
    using enum Epilogue::Second;
    const auto has = [&](int bits) { return (product_.epilogue & bits) != 0; };
    if (has(kReluGradient) || (has(kRelu) && has(kAuxiliary))) lacks("cuBLASLt's masks of ReLU");
    auto& operands = job_.operands;
    if (product_.epilogue != 1 &&
        (operands[kOut].transposed != 0 || isComplex(operands[kOut].type))) {
      fail(badValue("epilogue", product_.epilogue), kNotSupported);
    }
    job_.epilogue.function = has(kRelu)           ? Relu
                             : has(kGelu)         ? Gelu
                             : has(kGeluGradient) ? GeluGradient
                                                  : None;
    if (has(kBias)) operands[kExtra] = biasOf(rowsOf(kOut));
    if (has(kAuxiliary)) operands[has(kGelu) ? kSecondOut : kExtra] = auxiliary();
    if (!has(kBiasGradient | kGradientOfA | kGradientOfB)) return;
    operands[kSecondOut] = biasOf(has(kGradientOfB) ? columnsOf(kOut) : rowsOf(kOut));
    job_.epilogue.second = has(kBiasGradient)  ? RowsOfOut
                           : has(kGradientOfA) ? RowsOfA
                                               : ColumnsOfB;
  }

  std::string_view name_;
  LightProduct product_;
  Job job_;
  std::optional<Refusal> refusal_;
  int status_ = kInvalidValue;
};

}  // namespace

GRIDSTRIDE_EXPORT int cublasLtMatmul(Word handle, Word product, Word alpha, Word a, Word aLayout,
                                     Word b, Word bLayout, Word beta, Word c, Word cLayout, Word d,
                                     Word dLayout, Word /*algorithm*/, Word /*workspace*/,
                                     Word /*workspaceBytes*/, Word stream) {
  return LightCall(__func__, handle, product,
                   {aLayout, bLayout, cLayout != 0 ? cLayout : dLayout, dLayout})
      .submit({alpha, beta, a, b, c, d}, stream);
}

GRIDSTRIDE_EXPORT int cublasLtMatmulAlgoGetHeuristic(Word handle, Word product, Word aLayout,
                                                     Word bLayout, Word cLayout, Word dLayout,
                                                     Word preference, int wanted,
                                                     LightHeuristic* results, int* count) {
  std::optional<Refusal> why;
  if (lightHandles<LightPreference>().find(preference, "preference", why) == nullptr) {
    return refuseBlas(__func__, *why);
  }
  if (wanted <= 0 || results == nullptr || count == nullptr) {
    return refuseBlas(__func__, badValue("count", wanted));
  }
  const int status =
      LightCall(__func__, handle, product, {aLayout, bLayout, cLayout, dLayout}).status();
  *count = status == kBlasSuccess ? 1 : 0;
  if (status == kBlasSuccess) *results = {.waves = 1};
  return status;
}

}  // namespace gridstride::library
