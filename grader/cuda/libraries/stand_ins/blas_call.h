#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>

#include "cuda/libraries/stand_ins/requests.h"

namespace gridstride::library {

// The values of cublasStatus_t, and of the enums that the routines take.
enum BlasStatus : int {
  kBlasSuccess = 0,
  kNotInitialized = 1,
  kInvalidValue = 7,
  kMappingError = 11,
  kExecutionFailed = 13,
  kInternalError = 14,
  kNotSupported = 15,
};
inline constexpr int kPlain = 0, kTransposed = 1, kAdjoint = 2;  // cublasOperation_t
inline constexpr int kLower = 0, kUnitDiagonal = 1, kRight = 1;

const char* nameOfBlasStatus(int status);
const char* textOfBlasStatus(int status);
int refuseBlas(std::string_view call, const Refusal& refusal, int status = kInvalidValue);

// That of cuBLAS whose answers these are.
inline constexpr std::array<int, 3> kBlasVersion{13, 1, 0};
inline constexpr int kBlasVersionNumber =
    kBlasVersion[0] * 10000 + kBlasVersion[1] * 100 + kBlasVersion[2];

struct BlasHandle {
  Word stream = 0;
  int pointerMode = 0, mathMode = 0, atomicsMode = 0;
};
Handles<BlasHandle>& blasHandles();

// A parameter that is an int, and an int64_t in the routine's _64 form. A stride is a long long.
using Size = long;

Operand matrixAt(std::string_view name, Word address, Number type, Size rows, Size columns,
                 Size leading);

// One call of a routine, which fills in `job` and says what its arguments must be.
class BlasCall {
 public:
  BlasCall(std::string_view name, Word handle, Number type, bool conjugates);

  const std::string_view name;
  const Number type;
  const bool conjugates;  // as dotc, gerc and the Hermitian routines do
  const bool wide;        // it is the _64 form
  BlasHandle settings;
  Job job;

  Operand& operator[](Slot slot) { return job.operands[slot]; }
  Mirror mirror() const { return conjugates ? Mirror::Hermitian : Mirror::Symmetric; }

  // The first that fails decides. cuBLAS prints the parameter's position, unless that is 0 here.
  void require(bool holds, int position, std::string_view parameter, Signed value);
  void count(int position, std::string_view parameter, Size value);
  void choice(int position, std::string_view parameter, int value, int most = 1);
  void increment(int position, std::string_view parameter, Size value);
  void leading(int position, std::string_view parameter, Size value, Size least);
  void refuseTypes();

  // Alpha or beta, which lies where the pointer mode says.
  void scalar(Slot slot, Word address, Number ofType = Number::None);
  void result(Word address, Number ofType);
  Operand vector(std::string_view parameter, Word address, Size n, Size increment) const;
  // Of `rows` and `columns` once the operation has been applied.
  Operand matrix(std::string_view parameter, Word address, Size rows, Size columns, Size leading,
                 int operation = kPlain) const;
  // Out = alpha a b + beta Out, or the same without a beta.
  void product(const Operand& a, const Operand& b, const Operand& out);

  void strided(int position, Size batch, long long a, long long b, long long out);
  void listed(int position, Size batch);

  int submit();

 private:
  void fail(const Refusal& refusal, int position, int status = kInvalidValue);

  std::optional<Refusal> refusal_;
  int status_ = kBlasSuccess, position_ = 0;
};

// Keeps one triangle of a square matrix, or so many of its diagonals.
Operand triangle(Operand matrix, int fill, int diagonal = 0, Size width = Operand::kWhole);

// The function that a program calls: it has the routine's parameters after the handle.
template <std::size_t kLength>
struct EntryName {
  constexpr EntryName(const char (&name)[kLength]) { std::copy_n(name, kLength, letters); }
  char letters[kLength] = {};
};

template <EntryName kName, auto kRoutine, Number kType, bool kConjugates, class Int>
struct EntryPoint;

template <EntryName kName, class... Parameters, void (*kRoutine)(BlasCall&, Parameters...),
          Number kType, bool kConjugates, class Int>
struct EntryPoint<kName, kRoutine, kType, kConjugates, Int> {
  static int call(Word handle,
                  std::conditional_t<std::is_same_v<Parameters, Size>, Int, Parameters>... given) {
    BlasCall call(kName.letters, handle, kType, kConjugates);
    kRoutine(call, given...);
    return call.submit();
  }
};

// A template's instance cannot have a C name, so the loader is told where to find it.
#define GRIDSTRIDE_ENTRY(name, ...)                                             \
  extern "C" auto name##_address()->void (*)() {                                \
    return reinterpret_cast<void (*)()>(&EntryPoint<#name, __VA_ARGS__>::call); \
  }                                                                             \
  GRIDSTRIDE_EXPORT [[gnu::ifunc(#name "_address")]] void name();

// cublasNAME and cublasNAME_64; for the four types, the two real ones, or the two complex ones.
#define GRIDSTRIDE_BLAS(name, routine, type, conjugates)                 \
  GRIDSTRIDE_ENTRY(cublas##name, routine, Number::type, conjugates, int) \
  GRIDSTRIDE_ENTRY(cublas##name##_64, routine, Number::type, conjugates, Size)
#define GRIDSTRIDE_REAL(name, routine)            \
  GRIDSTRIDE_BLAS(S##name, routine, Float, false) \
  GRIDSTRIDE_BLAS(D##name, routine, Double, false)
#define GRIDSTRIDE_COMPLEX(name, routine, conjugates)         \
  GRIDSTRIDE_BLAS(C##name, routine, ComplexFloat, conjugates) \
  GRIDSTRIDE_BLAS(Z##name, routine, ComplexDouble, conjugates)
#define GRIDSTRIDE_EVERY_TYPE(name, routine) \
  GRIDSTRIDE_REAL(name, routine) GRIDSTRIDE_COMPLEX(name, routine, false)

}  // namespace gridstride::library
