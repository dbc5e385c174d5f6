// The routines of BLAS. But for the sums of a product, they compute in double and round once. Of
// Eigen they use only what works element by element, whose results depend on no processor.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <type_traits>
#include <utility>

#include "cuda/libraries/numerics/arrays.h"
#include "cuda/libraries/numerics/fused_product.h"
#include "cuda/libraries/numerics/routines.h"

namespace gridstride::library {
namespace {

using Eigen::numext::conj;

// cuBLAS sums a longer depth in parts, so one chain of floats would be far less exact than it is.
constexpr Index kLongestChain = 8192;

// cuBLASLt's GELU is the approximation by tanh.
constexpr double kGeluCubic = 0.044715;
constexpr double kGeluScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;

double geluTanh(double x) { return std::tanh(kGeluScale * (x + kGeluCubic * x * x * x)); }
double gelu(double x) { return x / 2 * (1 + geluTanh(x)); }
double geluGradient(double x) {
  const double t = geluTanh(x);
  return (1 + t) / 2 + x / 2 * (1 - t * t) * kGeluScale * (1 + 3 * kGeluCubic * x * x);
}

double quotient(double a, double b) { return a / b; }
Complex quotient(Complex a, Complex b) {
  const double scale = std::max(std::abs(b.real()), std::abs(b.imag()));
  b /= scale;
  return a * conj(b) / (b.real() * b.real() + b.imag() * b.imag()) / scale;
}

template <class S>
double magnitude(S value) {
  return std::abs(std::real(value)) + std::abs(std::imag(value));
}

template <class S>
class Algebra {
 public:
  explicit Algebra(const Task& task)
      : task_(task), job_(task.job), alpha_(scalar(kAlpha)), beta_(scalar(kBeta)) {
    const Operand& out = job_.operands[kOut];
    rows_ = out.extent[out.transposed != 0 ? 1 : 0];
    columns_ = out.extent[out.transposed != 0 ? 0 : 1];
  }

  void compute() {
    switch (job_.routine) {
      case Routine::Product: return product();
      case Routine::Solve: return solve();
      case Routine::Sum: return give(kOut, plusScaledC(scaled(kA, alpha_)));
      case Routine::Diagonal: return diagonal();
      case Routine::Copy: return move(kA, task_.out);
      case Routine::Swap: return move(kB, task_.out), move(kA, task_.secondOut);
      case Routine::Rotate: return rotate();
      default: return give(kOut, Matrix<S>::Constant(1, 1, reduce(take(kA))));
    }
  }

 private:
  S scalar(Slot slot) const {
    return task_.inputs[slot].empty() ? S{1} : stored<S>(task_, slot)(0);
  }

  // The matrix that an input stands for.
  Matrix<S> take(Slot slot) const {
    const Operand& operand = job_.operands[slot];
    Matrix<S> matrix = stored<S>(task_, slot);
    if (operand.below < 0 || operand.above < 0) matrix.diagonal().setOnes();
    if (operand.mirror != Mirror::None) {
      const Matrix<S> image = mirrored(matrix, operand.mirror);
      matrix += image;
      matrix.diagonal() *= S{0.5};
    }
    if (operand.transposed != 0) matrix = transposed(matrix);
    if (operand.conjugated != 0) matrix = matrix.conjugate();
    return matrix;
  }

  void give(Slot slot, Matrix<S> matrix) const {
    const Operand& operand = job_.operands[slot];
    if (operand.mirror == Mirror::Hermitian) {
      for (S& value : matrix.diagonal()) value = std::real(value);
    }
    if (operand.transposed != 0) matrix = transposed(matrix);
    store(task_, slot, matrix);
  }

  static Matrix<S> transposed(const Matrix<S>& matrix) { return matrix.transpose(); }

  static Matrix<S> mirrored(const Matrix<S>& matrix, Mirror mirror) {
    demand(matrix.rows() == matrix.cols());
    Matrix<S> image = transposed(matrix);
    if (mirror == Mirror::Hermitian) image = image.conjugate();
    return image;
  }

  // An input of the output's shape. Zeros if it goes unread.
  Matrix<S> scaled(Slot slot, S factor) const {
    Matrix<S> matrix = take(slot);
    if (matrix.size() == 0) return Matrix<S>::Zero(rows_, columns_);
    demand(matrix.rows() == rows_ && matrix.cols() == columns_);
    if (factor != S{1}) matrix *= factor;
    return matrix;
  }

  Matrix<S> plusScaledC(Matrix<S> matrix) const {
    if (!task_.inputs[kC].empty()) matrix += scaled(kC, beta_);
    return matrix;
  }

  Matrix<double> multiply(const Matrix<double>& a, const Matrix<double>& b) const {
    const bool wide = std::is_same_v<S, Complex> || rows_ == 1 || columns_ == 1 ||
                      (a.cols() > kLongestChain && job_.sums == Sums::Float);
    Matrix<double> c(rows_, columns_);
    fusedProduct({rows_, columns_, a.cols()}, a.data(), b.data(), c.data(),
                 wide ? Sums::Double : job_.sums, task_.spread);
    return c;
  }

  Matrix<Complex> multiply(const Matrix<Complex>& a, const Matrix<Complex>& b) const {
    const Matrix<double> aReal = a.real(), aImaginary = a.imag();
    const Matrix<double> bReal = b.real(), bImaginary = b.imag();
    Matrix<Complex> c(rows_, columns_);
    c.real() = multiply(aReal, bReal) - multiply(aImaginary, bImaginary);
    c.imag() = multiply(aReal, bImaginary) + multiply(aImaginary, bReal);
    return c;
  }

  void product() const {
    const Matrix<S> a = take(kA), b = take(kB);
    Matrix<S> result;
    if (a.size() == 0 || b.size() == 0) {
      result = Matrix<S>::Zero(rows_, columns_);
    } else {
      demand(a.rows() == rows_ && a.cols() == b.rows() && b.cols() == columns_);
      result = multiply(a, b);
      if (alpha_ != S{1}) result *= alpha_;
    }
    if (job_.twice != 0) result += mirrored(result, job_.operands[kOut].mirror);
    result = plusScaledC(std::move(result));
    if constexpr (std::is_same_v<S, double>) finish(result, a, b);
    give(kOut, std::move(result));
  }

  // The epilogue.
  void finish(Matrix<double>& result, const Matrix<double>& a, const Matrix<double>& b) const {
    using enum Epilogue::Function;
    using enum Epilogue::Second;
    const auto [function, second] = job_.epilogue;
    const bool hasSecond = !task_.secondOut.empty();
    if (function == GeluGradient) {
      result = result.cwiseProduct(scaled(kExtra, 1).unaryExpr(&geluGradient));
    } else if (const Matrix<double> bias = take(kExtra); bias.size() != 0) {
      demand(bias.rows() == rows_);
      result.colwise() += bias.col(0);
    }
    if (hasSecond && second == Argument) give(kSecondOut, result);
    if (function == Relu) result = result.unaryExpr([](double x) { return x > 0 ? x : 0; });
    if (function == Gelu) result = result.unaryExpr(&gelu);
    if (!hasSecond || second == Argument) return;
    const Matrix<double> terms = second == RowsOfOut ? result
                                 : second == RowsOfA ? a
                                                     : transposed(b);
    Matrix<double> sums = Matrix<double>::Zero(second == ColumnsOfB ? columns_ : rows_, 1);
    for (Index j = 0; j < terms.cols(); ++j) {
      demand(terms.rows() == sums.rows());
      sums += terms.col(j);
    }
    give(kSecondOut, sums);
  }

  // By substitution. X A = B is the transpose of A' X' = B'.
  void solve() const {
    const Operand& triangle = job_.operands[kA];
    const bool right = job_.onRight != 0;
    const bool lower = ((triangle.above <= 0) != (triangle.transposed != 0)) != right;
    Matrix<S> a = take(kA), x = scaled(kB, alpha_);
    if (a.size() == 0) return give(kOut, std::move(x));
    if (right) a = transposed(a), x = transposed(x);
    const Index n = x.rows();
    demand(a.rows() == n && a.cols() == n);
    for (Index j = 0; j < x.cols(); ++j) {
      for (Index step = 0; step < n; ++step) {
        const Index i = lower ? step : n - 1 - step, first = lower ? i + 1 : 0, rest = n - 1 - step;
        const S solved = x(i, j) = quotient(x(i, j), a(i, i));
        x.col(j).segment(first, rest) -= solved * a.col(i).segment(first, rest);
      }
    }
    give(kOut, right ? transposed(x) : std::move(x));
  }

  void diagonal() const {
    Matrix<S> matrix = scaled(kA, 1);
    const Matrix<S> factors = take(kB);
    demand(factors.size() == (job_.onRight != 0 ? columns_ : rows_));
    for (Index j = 0; j < columns_; ++j) {
      for (Index i = 0; i < rows_; ++i) matrix(i, j) *= factors(job_.onRight != 0 ? j : i);
    }
    give(kOut, std::move(matrix));
  }

  void move(Slot from, std::span<std::byte> to) const {
    demand(task_.inputs[from].size() == to.size());
    std::ranges::copy(task_.inputs[from], to.begin());
  }

  void rotate() const {
    Matrix<S> x = scaled(kA, alpha_), y = scaled(kB, alpha_);
    x += scaled(kB, beta_);
    y += scaled(kA, -conj(beta_));
    give(kOut, std::move(x));
    give(kSecondOut, std::move(y));
  }

  double reduce(const Matrix<S>& x) const {
    const bool smallest = job_.routine == Routine::Smallest;
    double sum = 0;
    Index best = 0;
    for (Index i = 0; i < x.size(); ++i) {
      const double size = magnitude(x(i));
      sum += size;
      if (smallest ? size < magnitude(x(best)) : size > magnitude(x(best))) best = i;
    }
    if (job_.routine == Routine::AbsoluteSum || x.size() == 0) return sum;
    if (job_.routine != Routine::Norm) return best + 1;
    if (sum == 0 || !std::isfinite(magnitude(x(best)))) return sum;
    // Scaling by a power of two is exact, and keeps the squares in range.
    const double scale = std::ldexp(1, std::clamp(-std::ilogb(magnitude(x(best))), -1000, 1000));
    double squares = 0;
    for (Index i = 0; i < x.size(); ++i) squares += Eigen::numext::abs2(x(i) * scale);
    return std::sqrt(squares) / scale;
  }

  const Task& task_;
  const Job& job_;
  S alpha_, beta_;
  Index rows_, columns_;  // of the result
};

}  // namespace

void computeAlgebra(const Task& task) {
  const auto& operands = task.job.operands;
  if (std::ranges::any_of(operands, isComplex, &Operand::type)) {
    Algebra<Complex>(task).compute();
  } else {
    Algebra<double>(task).compute();
  }
}

}  // namespace gridstride::library
