#include "device/engine/steps/bulk_reduction.h"

#include <cstddef>
#include <cstdint>

#include "device/engine/decoder.h"
#include "device/ops/reals.h"

namespace gridstride::device {
namespace {

template <ptx::Type kType, bool kGreatest>
std::uint64_t extremeHalf(std::uint64_t old, std::uint64_t b, std::uint64_t /*c*/,
                          bool /*shared*/) {
  return ops::bitsOf(ops::extreme(ops::realOf(old, kType), ops::realOf(b, kType), kGreatest, {}),
                     kType);
}

}  // namespace

BulkReduction reductionOf(const ptx::Instruction& instruction,
                          const std::optional<TensorMap>& map) {
  using enum ptx::Type;
  constexpr const char* kTypes[] = {"u8",  "u16", "u32",  "s32", "u64", "s64", "f16",
                                    "f32", "f64", "bf16", "f32", "f32", "f32"};
  ptx::Instruction typed{instruction.opcode, instruction.modifiers};
  if (map) typed.modifiers.emplace_back(kTypes[static_cast<std::size_t>(map->type)]);
  const ptx::Type type = typeOf(typed);
  // Unlike an atomic in global memory, it keeps subnormal numbers unless the map says otherwise.
  const bool flushes =
      map && (map->type == TensorMap::Type::F32Ftz || map->type == TensorMap::Type::Tf32Ftz);
  BulkReduction reduction{ops::findAtomic(typed), ptx::sizeOf(type), type == F32 && !flushes};
  if (type == F16 && typed.has("min")) reduction.combine = extremeHalf<F16, false>;
  if (type == F16 && typed.has("max")) reduction.combine = extremeHalf<F16, true>;
  if (type == BF16 && typed.has("min")) reduction.combine = extremeHalf<BF16, false>;
  if (type == BF16 && typed.has("max")) reduction.combine = extremeHalf<BF16, true>;
  return reduction;
}

}  // namespace gridstride::device
