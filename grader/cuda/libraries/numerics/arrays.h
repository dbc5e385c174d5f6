#pragma once

#include <Eigen/Core>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "cuda/libraries/numerics/numerics.h"

// Operands as matrices of double or Complex, and back.
namespace gridstride::library {

using Complex = std::complex<double>;
using Eigen::Index;

template <class S>
using Matrix = Eigen::Matrix<S, Eigen::Dynamic, Eigen::Dynamic>;

struct Senseless {};

inline void demand(bool condition) {
  if (!condition) throw Senseless{};
}

template <class Visit>
void withTypeOf(Number type, Visit visit) {
  switch (type) {
    case Number::Int8: return visit(std::int8_t{});
    case Number::Int32: return visit(std::int32_t{});
    case Number::Int64: return visit(std::int64_t{});
    case Number::Half: return visit(Eigen::half{0});
    case Number::Bfloat16: return visit(Eigen::bfloat16{0});
    case Number::Float: return visit(float{});
    case Number::Double: return visit(double{});
    case Number::ComplexFloat: return visit(std::complex<float>{});
    case Number::ComplexDouble: return visit(Complex{});
    case Number::None: throw Senseless{};
  }
}

// Integers wrap, and a NaN is the same one on every processor.
template <class To, class From>
To converted(From value) {
  if constexpr (Eigen::NumTraits<To>::IsComplex) {
    using Part = typename To::value_type;
    return {converted<Part>(Eigen::numext::real(value)),
            converted<Part>(Eigen::numext::imag(value))};
  } else if constexpr (Eigen::NumTraits<From>::IsComplex) {
    return converted<To>(value.real());
  } else if constexpr (std::is_integral_v<To>) {
    return static_cast<To>(std::abs(value) < 0x1p62 ? static_cast<std::int64_t>(value) : 0);
  } else {
    const auto wide = static_cast<double>(value);
    return static_cast<To>(std::isnan(wide) ? std::numeric_limits<double>::quiet_NaN() : wide);
  }
}

// As it is stored. A third index goes on from the second.
template <class S>
Matrix<S> stored(const Task& task, Slot slot) {
  const Operand& operand = task.job.operands[slot];
  const std::span<const std::byte> bytes = task.inputs[slot];
  if (bytes.empty()) return {};
  Matrix<S> matrix(operand.extent[0], operand.extent[1] * operand.extent[2]);
  withTypeOf(operand.type, [&](auto value) {
    for (Index i = 0; i < matrix.size(); ++i) {
      std::memcpy(static_cast<void*>(&value), &bytes[i * sizeof value], sizeof value);
      matrix(i) = converted<S>(value);
    }
  });
  return matrix;
}

template <class S>
void store(const Task& task, Slot slot, const Matrix<S>& matrix) {
  const std::span<std::byte> bytes = slot == kOut ? task.out : task.secondOut;
  withTypeOf(task.job.operands[slot].type, [&](auto value) {
    demand(bytes.size() == matrix.size() * sizeof value);
    for (Index i = 0; i < matrix.size(); ++i) {
      value = converted<decltype(value)>(matrix(i));
      std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
    }
  });
}

}  // namespace gridstride::library
