// A caution: cudaMemset is given a number for each element, but sets each byte.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "cuda/checks/check.h"

namespace gridstride::cuda {
namespace {

// Zero, all ones, the bytes that make very large or small numbers, and the usual marks of memory
// that is not yet written.
constexpr std::array<std::uint8_t, 18> kMeantAsBytes = {0x00, 0xff, 0x3f, 0x7f, 0x80, 0xc0,
                                                        0xcf, 0x55, 0x5a, 0xa5, 0xaa, 0xab,
                                                        0xbe, 0xcc, 0xcd, 0xdd, 0xef, 0xfe};

bool isMeantAsByte(std::uint32_t value) {
  const std::uint8_t byte = value & 0xff;
  if (byte != 0 && value == byte * 0x0101'0101U) return true;  // the whole word is spelt out
  return value == byte && std::ranges::count(kMeantAsBytes, byte) != 0;
}

class FillValues : public Check {
 public:
  using Check::Check;

  void afterRun(const Call& call, const Operation& operation) override {
    const auto* fill = std::get_if<Fill>(&operation);
    if (fill == nullptr || fill->elementSize != 1 || isMeantAsByte(fill->value)) return;
    const std::uint64_t size = state_.elementSizeOf(*fill->to.allocation);
    if (size < 2 || fill->width < size) return;
    const std::uint8_t byte = fill->value & 0xff;
    const std::uint32_t word = byte * 0x0101'0101U;
    state_.report({.code = Code::Caution,
                   .message = msg("call.fill-value", {{"call", call.name},
                                                      {"name", state_.nameOf(*fill->to.allocation)},
                                                      {"byte", byte},
                                                      {"size", size},
                                                      {"value", fill->value}}),
                   .where = call.where,
                   .details = {msg("call.fill-result", {{"hex", fmt::format("{:#010x}", word)},
                                                        {"int", static_cast<std::int32_t>(word)}})},
                   .advice = msg("call.advice.fill-value")});
  }
};

const Registered<FillValues> kFillValues("fill-values");

}  // namespace
}  // namespace gridstride::cuda
