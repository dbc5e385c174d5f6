#include "cuda/libraries/stand_ins/blas_call.h"

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace gridstride::library {
namespace {

struct BlasStatusText {
  int status;
  const char *name, *text;
};

// Programs print these, so they are what NVIDIA's library returns.
constexpr BlasStatusText kBlasStatuses[] = {
    {0, "CUBLAS_STATUS_SUCCESS", "success"},
    {1, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {3, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
    {7, "CUBLAS_STATUS_INVALID_VALUE",
     "an unsupported value or parameter was passed to the function"},
    {8, "CUBLAS_STATUS_ARCH_MISMATCH",
     "the function requires an architectural feature absent from the device"},
    {11, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {13, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
    {14, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
    {15, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"},
    {16, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"}};

BlasStatusText describeBlasStatus(int status) {
  for (const BlasStatusText& each : kBlasStatuses) {
    if (each.status == status) return each;
  }
  return {status, "unrecognized status", "unrecognized status"};
}

// As cuBLAS names the routine when it complains: "SGEMM ", "GEMM_EX ", "SgemmBatched".
std::string nameInComplaint(std::string_view call) {
  call.remove_prefix(std::string_view("cublas").size());
  std::string name(call.substr(0, call.find('_')));
  if (name.find("Batched") != name.npos) return name;
  if (name.ends_with("Ex")) name.replace(name.size() - 2, 2, "_EX ");
  for (char& letter : name) letter = std::toupper(letter);
  if (!name.ends_with("TRMM")) name.resize(std::max<std::size_t>(name.size(), 6), ' ');
  return name;
}

}  // namespace

const char* nameOfBlasStatus(int status) { return describeBlasStatus(status).name; }
const char* textOfBlasStatus(int status) { return describeBlasStatus(status).text; }

int refuseBlas(std::string_view call, const Refusal& refusal, int status) {
  refuse(call, nameOfBlasStatus(status), refusal);
  return status;
}

Handles<BlasHandle>& blasHandles() {
  static auto& handles = *new Handles<BlasHandle>(0x5b1a'0000'0000);
  return handles;
}

Operand matrixAt(std::string_view name, Word address, Number type, Size rows, Size columns,
                 Size leading) {
  return {.name = parameterName(name),
          .type = type,
          .address = address,
          .extent = {Word(std::max<Size>(rows, 0)), Word(std::max<Size>(columns, 0)), 1},
          .step = {1, leading, 0}};
}

Operand triangle(Operand matrix, int fill, int diagonal, Size width) {
  (fill == kLower ? matrix.above : matrix.below) = diagonal == kUnitDiagonal ? -1 : 0;
  (fill == kLower ? matrix.below : matrix.above) = std::min(width, Operand::kWhole);
  return matrix;
}

BlasCall::BlasCall(std::string_view name, Word handle, Number type, bool conjugates)
    : name(name), type(type), conjugates(conjugates), wide(name.ends_with("_64")) {
  const BlasHandle* found = blasHandles().find(handle, "handle", refusal_);
  if (found != nullptr) settings = *found;
  if (found == nullptr) status_ = kNotInitialized;
  if (type == Number::Float) job.sums = Sums::Float;
}

void BlasCall::fail(const Refusal& refusal, int position, int status) {
  if (refusal_) return;
  refusal_ = refusal;
  position_ = position;
  status_ = status;
}

void BlasCall::require(bool holds, int position, std::string_view parameter, Signed value) {
  if (!holds) fail(badValue(parameter, value), position);
}

void BlasCall::count(int position, std::string_view parameter, Size value) {
  require(value >= 0, position, parameter, value);
}

void BlasCall::choice(int position, std::string_view parameter, int value, int most) {
  require(value >= 0 && value <= most, position, parameter, value);
}

void BlasCall::increment(int position, std::string_view parameter, Size value) {
  require(value != 0, position, parameter, value);
}

void BlasCall::leading(int position, std::string_view parameter, Size value, Size least) {
  least = std::max<Size>(least, 1);
  if (value < least) fail({Reason::TooSmall, parameterName(parameter), value, least}, position);
}

void BlasCall::refuseTypes() { fail({Reason::Types}, 0, kNotSupported); }

void BlasCall::scalar(Slot slot, Word address, Number ofType) {
  const char* parameter = slot == kAlpha ? "alpha" : "beta";
  Operand& operand = job.operands[slot];
  operand = matrixAt(parameter, address, ofType != Number::None ? ofType : type, 1, 1, 1);
  if (settings.pointerMode == 0) operand.lies = Lies::OnHost;
}

void BlasCall::result(Word address, Number ofType) {
  job.operands[kOut] = matrixAt("result", address, ofType, 1, 1, 1);
  if (settings.pointerMode == 0) job.operands[kOut].lies = Lies::Returned;
}

// With a negative increment, the address is that of the last element.
Operand BlasCall::vector(std::string_view parameter, Word address, Size n, Size increment) const {
  Operand operand = matrixAt(parameter, address, type, n, 1, 0);
  operand.step[0] = increment;
  if (increment < 0) operand.start = Word(1 - n) * increment;
  return operand;
}

Operand BlasCall::matrix(std::string_view parameter, Word address, Size rows, Size columns,
                         Size leading, int operation) const {
  const bool plain = operation == kPlain;
  Operand operand =
      matrixAt(parameter, address, type, plain ? rows : columns, plain ? columns : rows, leading);
  operand.transposed = !plain;
  operand.conjugated = operation == kAdjoint;
  return operand;
}

void BlasCall::product(const Operand& a, const Operand& b, const Operand& out) {
  auto& operands = job.operands;
  operands[kA] = a;
  operands[kB] = b;
  operands[kC] = operands[kOut] = out;
  operands[kA].unless = operands[kB].unless = Unless::AlphaIsZero;
  operands[kC].unless = Unless::BetaIsZero;
  operands[kC].inPlace = true;
  operands[kC].mirror = Mirror::None;
}

void BlasCall::strided(int position, Size batch, long long a, long long b, long long out) {
  count(position, "batchCount", batch);
  job.batch *= batch;
  job.operands[kA].batchStep = a;
  job.operands[kB].batchStep = b;
  job.operands[kC].batchStep = job.operands[kOut].batchStep = out;
}

void BlasCall::listed(int position, Size batch) {
  strided(position, batch, 0, 0, 0);
  for (const Slot slot : {kA, kB, kC, kOut}) job.operands[slot].listed = true;
}

int BlasCall::submit() {
  const Operand& out = job.operands[kOut];
  const bool empty = job.batch == 0 || out.extent[0] == 0 || out.extent[1] == 0;
  for (const Slot slot : {kAlpha, kBeta}) {
    const Operand& operand = job.operands[slot];
    require(empty || operand.type == Number::None || operand.address != 0, 0, operand.name.data(),
            0);
  }
  if (refusal_) {
    if (position_ != 0) {
      std::printf(" ** On entry to %s parameter number %d had an illegal value\n",
                  nameInComplaint(name).c_str(), position_);
    }
    if (out.listed == 0) refusal_->output = out.address;
    return refuseBlas(name, *refusal_, status_);
  }
  if (empty) return kBlasSuccess;
  if (compute(name, job, settings.stream) != 0) return kExecutionFailed;
  if (out.lies != Lies::Returned) return kBlasSuccess;
  constexpr int kWaitsInCapture = 900;
  const int waited = send(name, protocol::StreamSync{{settings.stream}});
  if (waited == 0) return kBlasSuccess;
  return waited == kWaitsInCapture ? kInternalError : kMappingError;
}

}  // namespace gridstride::library
