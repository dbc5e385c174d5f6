// cuFFT, for one GPU.
#include <array>
#include <optional>
#include <string_view>

#include "cuda/libraries/stand_ins/requests.h"

namespace gridstride::library {
namespace {

struct FftStatus {
  int number;
  const char* name;
};
constexpr FftStatus kInvalidPlan{1, "CUFFT_INVALID_PLAN"}, kInvalidType{3, "CUFFT_INVALID_TYPE"},
    kInvalidFftValue{4, "CUFFT_INVALID_VALUE"}, kInvalidSize{8, "CUFFT_INVALID_SIZE"};
constexpr int kFftFailed = 6;

// The values of cufftType. The double ones have one more bit.
constexpr int kC2C = 0x29, kR2C = 0x2a, kC2R = 0x2c, kInDouble = 0x40;
constexpr int kForward = -1, kBackward = 1;

constexpr std::array<int, 3> kFftVersion{12, 0, 0};

using Extents = std::array<Word, 3>;  // the fastest first, where cuFFT gives it last

struct FftLayout {
  Extents embedding;
  Signed stride, distance;
};

struct FftPlan {
  int type = 0;  // until it has been made
  Extents size{};
  Word batch = 0, stream = 0;
  std::optional<FftLayout> in, out;

  Number numberFor(bool real) const {
    if ((type & kInDouble) != 0) return real ? Number::Double : Number::ComplexDouble;
    return real ? Number::Float : Number::ComplexFloat;
  }

  // Modelled: the stand-in needs none, and cuFFT at least as much as its data for a large plan.
  Word workBytes() const { return size[0] * size[1] * size[2] * batch * sizeOf(numberFor(false)); }
};

Handles<FftPlan>& fftPlans() {
  static auto& handles = *new Handles<FftPlan>(1);
  return handles;
}

int refuseFft(std::string_view call, const FftStatus& status, Refusal refusal, Word output = 0) {
  refusal.output = output;
  refuse(call, status.name, refusal);
  return status.number;
}

template <class Use>
int withPlan(std::string_view call, int handle, Use use, Word output = 0) {
  std::optional<Refusal> why;
  FftPlan* plan = fftPlans().find(handle == -1 ? 0 : handle, "plan", why);  // CUFFT_PLAN_NULL
  return plan != nullptr ? use(*plan) : refuseFft(call, kInvalidPlan, *why, output);
}

// The arguments of cufftPlanMany.
template <class Int>
struct FftShape {
  int rank;
  const Int* n;
  int type;
  Int batch = 1;
  const Int* inEmbedding = nullptr;
  Int inStride = 1, inDistance = 0;
  const Int* outEmbedding = nullptr;
  Int outStride = 1, outDistance = 0;

  Extents extentsOf(const Int* given) const {
    Extents extents{1, 1, 1};
    for (int i = 0; i < rank; ++i) extents[i] = given[rank - 1 - i];
    return extents;
  }

  int fill(std::string_view call, FftPlan& plan, Word* workBytes) const {
    if (rank < 1 || rank > 3 || n == nullptr) {
      return refuseFft(call, kInvalidFftValue, badValue("rank", rank));
    }
    if (const int kind = type & ~kInDouble; kind != kC2C && kind != kR2C && kind != kC2R) {
      return refuseFft(call, kInvalidType, badValue("type", type));
    }
    for (int i = 0; i < rank; ++i) {
      if (n[i] < 1) return refuseFft(call, kInvalidSize, badValue("a size", n[i]));
    }
    if (batch < 1) return refuseFft(call, kInvalidSize, badValue("batch", batch));
    if ((inEmbedding == nullptr) != (outEmbedding == nullptr)) {
      return refuseFft(call, kInvalidFftValue, badValue(inEmbedding ? "onembed" : "inembed", 0));
    }
    plan = {type, extentsOf(n), Word(batch), plan.stream};
    if (inEmbedding != nullptr) {
      plan.in = {extentsOf(inEmbedding), inStride, inDistance};
      plan.out = {extentsOf(outEmbedding), outStride, outDistance};
    }
    if (workBytes != nullptr) *workBytes = plan.workBytes();
    return 0;
  }

  int create(std::string_view call, int* handle) const {
    FftPlan plan;
    if (handle == nullptr) return refuseFft(call, kInvalidFftValue, badValue("plan", 0));
    const int status = fill(call, plan, nullptr);
    *handle = status == 0 ? fftPlans().make(plan) : 0;
    return status;
  }

  int make(std::string_view call, int handle, Word* workBytes) const {
    return withPlan(call, handle, [&](FftPlan& plan) { return fill(call, plan, workBytes); });
  }

  int estimate(std::string_view call, Word* workBytes) const {
    FftPlan plan;
    return fill(call, plan, workBytes);
  }
};

// Unless the plan has a layout, the data lie with no gaps. But in place, real lines are padded to
// the length of their spectra.
Operand dataOf(const FftPlan& plan, bool input, Word address, bool inPlace) {
  const int kind = plan.type & ~kInDouble;
  const bool real = kind == (input ? kR2C : kC2R);
  const Word half = plan.size[0] / 2 + 1;
  Operand data{.name = parameterName(input ? "idata" : "odata"),
               .type = plan.numberFor(real),
               .address = address,
               .extent = plan.size,
               .inPlace = true};
  if (kind != kC2C && !real) data.extent[0] = half;
  Extents room = data.extent;
  if (real && inPlace) room[0] = 2 * half;
  const auto [embedding, stride, distance] =
      (input ? plan.in : plan.out)
          .value_or(FftLayout{room, 1, Signed(room[0] * room[1] * room[2])});
  data.step = {stride, Signed(stride * embedding[0]), Signed(stride * embedding[0] * embedding[1])};
  data.batchStep = distance;
  return data;
}

int execute(std::string_view call, int handle, int type, Word input, Word output, int direction) {
  const auto use = [&](const FftPlan& plan) {
    if (plan.type == 0) return refuseFft(call, kInvalidPlan, badValue("plan", handle), output);
    if (direction != kForward && direction != kBackward) {
      return refuseFft(call, kInvalidFftValue, badValue("direction", direction), output);
    }
    if (plan.type != type) return refuseFft(call, {0, ""}, {Reason::WrongPlan});
    Job job{.routine = Routine::Transform, .batch = plan.batch, .inverse = direction == kBackward};
    job.operands[kA] = dataOf(plan, true, input, input == output);
    job.operands[kOut] = dataOf(plan, false, output, input == output);
    // Even real data must be aligned as complex data is.
    for (const Slot slot : {kA, kOut}) {
      const Operand& data = job.operands[slot];
      if (data.address % sizeOf(plan.numberFor(false)) == 0) continue;
      return refuseFft(call, kInvalidFftValue, badValue(data.name.data(), data.address), output);
    }
    return compute(call, job, plan.stream) == 0 ? 0 : kFftFailed;
  };
  return withPlan(call, handle, use, output);
}

// cuFFT takes a last size of 0 for a dimension that is not there.
FftShape<int> plainShape(const std::array<int, 3>& sizes, int type, int batch = 1) {
  return {sizes[2] != 0 ? 3 : sizes[1] != 0 ? 2 : 1, sizes.data(), type, batch};
}

template <class Int>
FftShape<Int> manyShape(int rank, const Int* n, const Int* inembed, Int istride, Int idist,
                        const Int* onembed, Int ostride, Int odist, int type, Int batch) {
  return {rank, n, type, batch, inembed, istride, idist, onembed, ostride, odist};
}

}  // namespace

// The four calls that take one kind of shape.
#define GRIDSTRIDE_PLANS(suffix, shape, ...)                                          \
  GRIDSTRIDE_EXPORT int cufftPlan##suffix(int* plan, __VA_ARGS__) {                   \
    return (shape).create(__func__, plan);                                            \
  }                                                                                   \
  GRIDSTRIDE_EXPORT int cufftMakePlan##suffix(int plan, __VA_ARGS__, Word* work) {    \
    return (shape).make(__func__, plan, work);                                        \
  }                                                                                   \
  GRIDSTRIDE_EXPORT int cufftEstimate##suffix(__VA_ARGS__, Word* work) {              \
    return (shape).estimate(__func__, work);                                          \
  }                                                                                   \
  GRIDSTRIDE_EXPORT int cufftGetSize##suffix(int /*plan*/, __VA_ARGS__, Word* work) { \
    return (shape).estimate(__func__, work);                                          \
  }

GRIDSTRIDE_PLANS(1d, plainShape({nx}, type, batch), int nx, int type, int batch)
GRIDSTRIDE_PLANS(2d, plainShape({nx, ny}, type), int nx, int ny, int type)
GRIDSTRIDE_PLANS(3d, plainShape({nx, ny, nz}, type), int nx, int ny, int nz, int type)
GRIDSTRIDE_PLANS(Many,
                 manyShape(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch),
                 int rank, const int* n, const int* inembed, int istride, int idist,
                 const int* onembed, int ostride, int odist, int type, int batch)

GRIDSTRIDE_EXPORT int cufftMakePlanMany64(int plan, int rank, const Signed* n,
                                          const Signed* inembed, Signed istride, Signed idist,
                                          const Signed* onembed, Signed ostride, Signed odist,
                                          int type, Signed batch, Word* work) {
  return manyShape(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch)
      .make(__func__, plan, work);
}

// It names the types as cudaDataTypes.
GRIDSTRIDE_EXPORT int cufftXtMakePlanMany(int plan, int rank, const Signed* n,
                                          const Signed* inembed, Signed istride, Signed idist,
                                          int inputType, const Signed* onembed, Signed ostride,
                                          Signed odist, int outputType, Signed batch, Word* work,
                                          int executionType) {
  const Number in = numberOf(inputType), out = numberOf(outputType), own = numberOf(executionType);
  if (own == Number::None) lacks("cufftXtMakePlanMany in half or bf16");
  const bool agree = isComplex(own) && realOf(in) == realOf(own) && realOf(out) == realOf(own);
  const int kind = !isComplex(in) ? (isComplex(out) ? kR2C : 0) : isComplex(out) ? kC2C : kC2R;
  const int type = agree ? kind | (own == Number::ComplexDouble ? kInDouble : 0) : 0;
  return manyShape(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch)
      .make(__func__, plan, work);
}

// Only a complex transform heeds the direction.
GRIDSTRIDE_EXPORT int cufftXtExec(int handle, Word input, Word output, int direction) {
  return withPlan(__func__, handle, [&](const FftPlan& plan) {
    const int kind = plan.type & ~kInDouble;
    return execute("cufftXtExec", handle, plan.type, input, output,
                   kind == kC2C   ? direction
                   : kind == kR2C ? kForward
                                  : kBackward);
  });
}

GRIDSTRIDE_EXPORT int cufftCreate(int* plan) {
  if (plan == nullptr) return refuseFft(__func__, kInvalidFftValue, badValue("handle", 0));
  *plan = fftPlans().make({});
  return 0;
}

// It frees device memory, which waits.
GRIDSTRIDE_EXPORT int cufftDestroy(int handle) {
  return withPlan(__func__, handle, [&](FftPlan& /*plan*/) {
    fftPlans().destroy(handle);
    send("cufftDestroy", protocol::DeviceSync{});
    return 0;
  });
}

GRIDSTRIDE_EXPORT int cufftSetStream(int handle, Word stream) {
  return withPlan(__func__, handle, [&](FftPlan& plan) {
    plan.stream = stream;
    return 0;
  });
}

GRIDSTRIDE_EXPORT int cufftGetSize(int handle, Word* work) {
  return withPlan(__func__, handle, [&](FftPlan& plan) {
    *work = plan.workBytes();
    return 0;
  });
}

GRIDSTRIDE_EXPORT int cufftSetWorkArea(int handle, Word /*area*/) {
  return withPlan(__func__, handle, [](FftPlan& /*plan*/) { return 0; });
}
GRIDSTRIDE_EXPORT int cufftSetAutoAllocation(int handle, int /*allocates*/) {
  return withPlan(__func__, handle, [](FftPlan& /*plan*/) { return 0; });
}

GRIDSTRIDE_EXPORT int cufftExecC2C(int plan, Word input, Word output, int direction) {
  return execute(__func__, plan, kC2C, input, output, direction);
}
GRIDSTRIDE_EXPORT int cufftExecR2C(int plan, Word input, Word output) {
  return execute(__func__, plan, kR2C, input, output, kForward);
}
GRIDSTRIDE_EXPORT int cufftExecC2R(int plan, Word input, Word output) {
  return execute(__func__, plan, kC2R, input, output, kBackward);
}
GRIDSTRIDE_EXPORT int cufftExecZ2Z(int plan, Word input, Word output, int direction) {
  return execute(__func__, plan, kC2C | kInDouble, input, output, direction);
}
GRIDSTRIDE_EXPORT int cufftExecD2Z(int plan, Word input, Word output) {
  return execute(__func__, plan, kR2C | kInDouble, input, output, kForward);
}
GRIDSTRIDE_EXPORT int cufftExecZ2D(int plan, Word input, Word output) {
  return execute(__func__, plan, kC2R | kInDouble, input, output, kBackward);
}

GRIDSTRIDE_EXPORT int cufftGetVersion(int* version) {
  if (version == nullptr) return refuseFft(__func__, kInvalidFftValue, badValue("version", 0));
  *version = kFftVersion[0] * 1000 + kFftVersion[1] * 100 + kFftVersion[2];
  return 0;
}
GRIDSTRIDE_EXPORT int cufftGetProperty(int part, int* value) {
  if (givePartOfVersion(kFftVersion, part, value)) return 0;
  return refuseFft(__func__, kInvalidType, badValue("type", part));
}

}  // namespace gridstride::library
