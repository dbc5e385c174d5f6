#pragma once

#include <array>
#include <cstdint>

#include "cuda/protocol/protocol.h"

// What the stand-ins for cuBLAS, cuRAND and cuFFT ask. Their hundreds of calls come down to a few
// routines on arrays whose layout is spelt out, so the grader checks them all in one way.
namespace gridstride::library {

using protocol::Flag;
using protocol::Word;
using Signed = std::int64_t;

enum class Number : Word {
  None,
  Int8,
  Int32,
  Int64,
  Half,
  Bfloat16,
  Float,
  Double,
  ComplexFloat,
  ComplexDouble,
};

constexpr Word sizeOf(Number type) {
  constexpr Word kSizes[] = {0, 1, 4, 8, 2, 2, 4, 8, 8, 16};
  return kSizes[static_cast<Word>(type)];
}
constexpr bool isComplex(Number type) { return type >= Number::ComplexFloat; }
constexpr Number realOf(Number type) {
  if (!isComplex(type)) return type;
  return type == Number::ComplexFloat ? Number::Float : Number::Double;
}

// The part that an operand plays. One that is read and written has two.
enum Slot : std::uint8_t { kAlpha, kBeta, kA, kB, kC, kExtra, kOut, kSecondOut, kSlots };

// An alpha or a beta that is absent is 1.
enum class Routine : Word {
  Product,       // Out = alpha A B + beta C, and then the epilogue
  Solve,         // A Out = alpha B for a triangular A, or Out A = alpha B on the right
  Sum,           // Out = alpha A + beta C
  Diagonal,      // Out = A with each row scaled by an element of B, or each column on the right
  Copy,          // Out = A
  Swap,          // Out = B and SecondOut = A
  Rotate,        // Out = alpha A + beta B and SecondOut = alpha B - conj(beta) A
  Norm,          // of A, as are the next three
  AbsoluteSum,   // of the real and imaginary parts
  Largest,       // its place, from 1
  Smallest,      // likewise
  Transform,     // Out = the Fourier transform of A
  RandomNumbers  // into Out
};

enum class Lies : Word {
  OnDevice,
  OnHost,
  Returned,  // a result that is copied to the host
};
enum class Mirror : Word { None, Symmetric, Hermitian };
enum class Unless : Word { Always, AlphaIsZero, BetaIsZero };  // when it goes unread

struct Operand {
  static constexpr Signed kWhole = Signed{1} << 60;

  std::array<char, 16> name{};  // of the call's parameter
  Number type = Number::None;   // which means that there is no such operand
  Word address = 0;
  Lies lies = Lies::OnDevice;
  Flag untyped = 0;  // the compiler has not seen to it that host memory is large enough

  // Element (i, j, k) is `start + i step[0] + j step[1] + k step[2]` elements from the address.
  std::array<Word, 3> extent{1, 1, 1};
  std::array<Signed, 3> step{1, 0, 0};
  Signed start = 0, batchStep = 0;
  Flag listed = 0;  // the address is that of a pointer for each member of the batch

  // Only so many diagonals are stored below and above the main one. With -1 that holds ones.
  Signed below = kWhole, above = kWhole;
  Flag packed = 0;  // the columns of a triangle, with nothing between them
  Mirror mirror = Mirror::None;
  Flag transposed = 0, conjugated = 0;

  Unless unless = Unless::Always;
  Flag inPlace = 0;  // an input that may be the very same array as an output

  bool operator==(const Operand&) const = default;
  bool valid() const {
    return name.back() == '\0' && type <= Number::ComplexDouble && lies <= Lies::Returned &&
           mirror <= Mirror::Hermitian && unless <= Unless::BetaIsZero && below >= -1 &&
           below <= kWhole && above >= -1 && above <= kWhole;
  }
};

// How the sums of a product are made.
enum class Sums : Word { Double, Float, Tf32, Half };

struct Epilogue {
  // Extra is added to each column first, but for GeluGradient, whose argument it is.
  enum class Function : Word { None, Relu, Gelu, GeluGradient } function = Function::None;
  enum class Second : Word { Argument, RowsOfOut, RowsOfA, ColumnsOfB } second = Second::Argument;

  bool operator==(const Epilogue&) const = default;
};

enum class Engine : Word { Xorwow, Philox, Mrg, LegacyMrg };
enum class Distribution : Word { Bits, Uniform, Normal, LogNormal, Poisson };

// A generator is many subsequences, which take turns. Their states stay with the grader.
struct Draw {
  Word generator = 0;
  Engine engine = Engine::Xorwow;
  Flag reseeds = 0;  // from these two
  Word seed = 0, offset = 0;
  Word cursor = 0;  // whose turn it is; Philox counts four to a turn
  Distribution distribution = Distribution::Bits;
  double mean = 0, deviation = 0;

  bool operator==(const Draw&) const = default;
};

struct Job {
  Routine routine = Routine::Product;
  std::array<Operand, kSlots> operands{};
  Word batch = 1;
  Sums sums = Sums::Double;
  Flag twice = 0;  // alpha A B is added to its own mirror image
  Flag onRight = 0;
  Flag inverse = 0;
  Epilogue epilogue;
  Draw draw;

  bool operator==(const Job&) const = default;
  bool valid() const {
    for (const Operand& operand : operands) {
      if (!operand.valid()) return false;
    }
    return routine <= Routine::RandomNumbers && sums <= Sums::Half &&
           epilogue.function <= Epilogue::Function::GeluGradient &&
           epilogue.second <= Epilogue::Second::ColumnsOfB && draw.engine <= Engine::LegacyMrg &&
           draw.distribution <= Distribution::Poisson;
  }
};

// Requests.

struct Compute {  // payload: a Job
  Word stream;
};
struct ForgetGenerator {
  Word generator;
};

enum class Reason : Word {
  Value,     // of the parameter
  TooSmall,  // a leading dimension
  Types,
  OddCount,
  NullHandle,
  UnknownHandle,
  DestroyedHandle,
  WrongPlan,  // the library does not notice this one
};
struct Refusal {  // a call that does nothing; payload: the name of its status
  Reason reason = Reason::Value;
  std::array<char, 16> parameter{};
  Signed value = 0, least = 0;
  Word output = 0;          // what it would have written
  Word file = 0, line = 0;  // where the handle was destroyed

  bool valid() const { return reason <= Reason::WrongPlan && parameter.back() == '\0'; }
};

}  // namespace gridstride::library
