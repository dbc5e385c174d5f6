#include "tests/differential/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "device/ops/reals.h"
#include "tests/differential/machines.h"
#include "tests/differential/operands.h"

namespace gridstride::differential {
namespace {

using ops::U64;
using ptx::Type;

constexpr std::size_t kCasesShown = 5;

// The simulator's result is the true value rounded, so it may itself be half a unit away.
bool isNear(const Tolerance& tolerance, Type type, U64 operand, U64 simulated, U64 real) {
  if (simulated == real) return true;
  const double size = std::abs(ops::realOf(operand, type));
  if (std::isfinite(size) && size != 0 && (size < tolerance.smallest || size > tolerance.largest))
    return true;
  const double expected = ops::realOf(simulated, type);
  const double actual = ops::realOf(real, type);
  if (std::isunordered(expected, actual)) return false;
  if (std::max(simulated, real) - std::min(simulated, real) <= tolerance.ulps) return true;
  if (!std::isfinite(expected)) return false;
  const double halfUnit = std::abs(ops::realOf(simulated ^ 1, type) - expected) / 2;
  return std::abs(actual - expected) <=
         std::max(tolerance.absolute, tolerance.relative * std::abs(expected)) + halfUnit;
}

bool agrees(const Form& form, U64 lastOperand, U64 simulated, U64 real) {
  if (!form.tolerance) return simulated == real;
  const Type type = form.outputs.front();
  if (!ops::contains(ops::kHalfPair, type))
    return isNear(*form.tolerance, type, lastOperand, simulated, real);
  return isNear(*form.tolerance, type, lastOperand & 0xffff, simulated & 0xffff, real & 0xffff) &&
         isNear(*form.tolerance, type, lastOperand >> 16, simulated >> 16, real >> 16);
}

}  // namespace

std::string describeMismatch(const Form& form, const Words& operands, const Words& simulated,
                             const Answer& answer) {
  if (digestOf(simulated) == answer.digest) return {};
  if (answer.results.size() != simulated.size()) return form.name + ": the digest differs\n";
  const unsigned threads = threadCount(form);
  std::size_t count = 0;
  std::string cases;
  for (std::size_t i = 0; i < simulated.size(); ++i) {
    const U64 lastOperand = operands[operands.size() - threads + i % threads];
    if (agrees(form, lastOperand, simulated[i], answer.results[i]) || ++count > kCasesShown)
      continue;
    cases += fmt::format("  thread {},", i % threads);
    for (std::size_t k = i % threads; k < operands.size(); k += threads)
      cases += fmt::format(" {:x}", operands[k]);
    cases += fmt::format(": {} is {:x}, and {:x} on the card\n", outputName(form, i / threads),
                         simulated[i], answer.results[i]);
  }
  return count == 0
             ? ""
             : fmt::format("{}: {} of {} differ\n{}", form.name, count, simulated.size(), cases);
}

std::vector<std::string> findMismatches(std::span<const Form> forms, const Answers& answers) {
  std::vector<std::string> mismatches;
  for (const Form& form : forms) {
    const auto answer = answers.byForm.find(form.name);
    if (answer == answers.byForm.end()) continue;
    const Words operands = operandsFor(form, answers.seed);
    try {
      std::string mismatch =
          describeMismatch(form, operands, runOnSimulator(form, operands), answer->second);
      if (!mismatch.empty()) mismatches.push_back(std::move(mismatch));
    } catch (const Error& error) {
      mismatches.push_back(fmt::format("{}: {}\n", form.name, error.what()));
    }
  }
  return mismatches;
}

}  // namespace gridstride::differential
