// Fourier transforms of up to three dimensions, in double, a line at a time. None is normalised.
#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>
#include <unsupported/Eigen/FFT>
#include <utility>
#include <vector>

#include "cuda/libraries/numerics/arrays.h"
#include "cuda/libraries/numerics/routines.h"

namespace gridstride::library {
namespace {

using Line = std::vector<Complex>;
using LineTransform = LineTransforms::mapped_type;

constexpr Word kLargestRadix = 64;
constexpr std::size_t kMostLengthsKept = 16;

LineTransform byRadices(Word length) {
  return [fft = Eigen::FFT<double>(), result = Line(length)](Line& line) mutable {
    fft.fwd(result.data(), line.data(), line.size());
    std::ranges::copy(result, line.begin());
  };
}

// Eigen takes time in the square of a large prime. Bluestein's convolution does not.
LineTransform byConvolution(Word length) {
  const Word size = std::bit_ceil(2 * length - 1);
  LineTransform inner = byRadices(size);
  Line chirp(length), filter(size);
  for (Word i = 0; i < length; ++i) {
    chirp[i] = std::polar(1.0, -std::numbers::pi * double(i * i % (2 * length)) / double(length));
    filter[i] = filter[(size - i) % size] = std::conj(chirp[i]) / double(size);
  }
  inner(filter);
  return [=](Line& line) {
    Line work(size);
    for (Word i = 0; i < length; ++i) work[i] = line[i] * chirp[i];
    inner(work);
    for (Word i = 0; i < size; ++i) work[i] = std::conj(work[i] * filter[i]);
    inner(work);
    for (Word i = 0; i < length; ++i) line[i] = std::conj(work[i]) * chirp[i];
  };
}

void transformLine(Line& line, LineTransforms& known) {
  const Word length = line.size();
  if (length == 1) return;
  if (!known.contains(length)) {
    if (known.size() == kMostLengthsKept) known.clear();
    Word rest = length;
    for (Word radix = 2; radix <= kLargestRadix; ++radix) {
      while (rest % radix == 0) rest /= radix;
    }
    known[length] = rest == 1 ? byRadices(length) : byConvolution(length);
  }
  known[length](line);
}

// Every line of `length` elements that lie `stride` apart.
void transformLines(Matrix<Complex>& data, Index length, Index stride, LineTransforms& known) {
  if (length == 1) return;
  Line line(length);
  for (Index block = 0; block < data.size(); block += length * stride) {
    for (Index first = block; first < block + stride; ++first) {
      for (Index i = 0; i < length; ++i) line[i] = data(first + i * stride);
      transformLine(line, known);
      for (Index i = 0; i < length; ++i) data(first + i * stride) = line[i];
    }
  }
}

}  // namespace

// The spectrum of real data holds only the first half of each line, which the rest mirrors.
void computeTransform(const Task& task, LineTransforms& known) {
  const Operand &in = task.job.operands[kA], &out = task.job.operands[kOut];
  const bool fromReal = !isComplex(in.type), toReal = !isComplex(out.type);
  const Index length = (toReal ? out : in).extent[0], half = length / 2 + 1;
  Matrix<Complex> data = stored<Complex>(task, kA);
  demand(data.size() != 0 && data.rows() == (toReal ? half : length) && !(fromReal && toReal) &&
         in.extent[1] == out.extent[1] && in.extent[2] == out.extent[2]);

  // The inverse is the forward transform between two conjugations.
  if (task.job.inverse != 0) data = data.conjugate();
  if (!toReal) transformLines(data, length, 1, known);
  if (fromReal) data = data.topRows(half).eval();
  transformLines(data, in.extent[1], data.rows(), known);
  transformLines(data, in.extent[2], data.rows() * in.extent[1], known);
  if (toReal) {
    Matrix<Complex> whole(length, data.cols());
    for (Index j = 0; j < data.cols(); ++j) {
      for (Index i = 0; i < length; ++i) {
        whole(i, j) = i < half ? data(i, j) : std::conj(data(length - i, j));
      }
    }
    data = std::move(whole);
    transformLines(data, length, 1, known);
  }
  if (task.job.inverse != 0) data = data.conjugate();
  store(task, kOut, data);
}

}  // namespace gridstride::library
