// The figures are fitted to testdata/library-times.txt.
#include "cuda/libraries/library_time.h"

#include <algorithm>
#include <cmath>

#include "cuda/libraries/operands.h"

namespace gridstride::cuda {
namespace {

using library::Number;
using library::Routine;

constexpr double kLibraryStartMs = 0.004, kProductStartMs = 0.001, kTransformPassMs = 0.003;
constexpr double kRandomNumberMs = 3.7e-9;
constexpr double kBitsOfAPass = 9, kBitsOfOnlyPass = 12;  // of a transform's length
constexpr double kDeepestWait = 1024;

// A product reaches a multiple of the single-precision peak, after a wait that grows with its
// depth.
struct ProductRate {
  double timesPeak, msForEachOfDepth;
};

ProductRate productRateOf(const library::Job& job) {
  const Number type = realOf(job.operands[library::kA].type);
  if (type == Number::Int8) return {24, 3e-6};
  if (type == Number::Half || type == Number::Bfloat16) return {11.7, 1.5e-6};
  if (type == Number::Double) return {0.93, 5e-6};
  return job.sums == library::Sums::Tf32 ? ProductRate{6.6, 5e-6} : ProductRate{0.78, 14e-6};
}

double depthOfProduct(const library::Job& job) {
  const library::Operand& a = job.operands[library::kA];
  if (job.routine == Routine::Solve) return double(a.extent[0]) / 2;
  return job.routine == Routine::Product ? double(a.extent[a.transposed != 0 ? 0 : 1]) : 0;
}

}  // namespace

double operationsOf(const library::Job& job) {
  const library::Operand& out = job.operands[library::kOut];
  const double results = elementsOf(out) * double(job.batch);
  if (job.routine == Routine::Transform) return 5 * results * std::log2(elementsOf(out) + 1);
  return (isComplex(out.type) ? 8 : 2) * results * std::max(depthOfProduct(job), 1.0);
}

double libraryMs(const library::Job& job, double bytes, const Target& target) {
  const library::Operand& out = job.operands[library::kOut];
  const double movingMs = bytes / (target.streamingGBs * 1e6);
  if (job.routine == Routine::RandomNumbers) {
    return kLibraryStartMs + std::max(movingMs, elementsOf(out) * kRandomNumberMs);
  }
  if (job.routine == Routine::Transform) {
    double passes = 0;
    for (const double length : out.extent) {
      const double bits = std::log2(length);
      passes += bits > kBitsOfOnlyPass ? std::ceil(bits / kBitsOfAPass) : length > 1 ? 1 : 0;
    }
    return kLibraryStartMs + std::max(passes, 1.0) * (kTransformPassMs + movingMs);
  }
  if (depthOfProduct(job) == 0 || out.extent[0] == 1 || out.extent[1] == 1) {
    return kLibraryStartMs + movingMs;
  }
  const auto [timesPeak, msForEachOfDepth] = productRateOf(job);
  return kLibraryStartMs + kProductStartMs +
         msForEachOfDepth * std::min(depthOfProduct(job), kDeepestWait) +
         std::max(movingMs, operationsOf(job) / (timesPeak * target.peakGflops * 1e6));
}

}  // namespace gridstride::cuda
