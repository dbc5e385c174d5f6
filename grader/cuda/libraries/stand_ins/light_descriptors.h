#pragma once

#include <cstdint>

#include "cuda/libraries/stand_ins/blas_call.h"

// cuBLASLt's handle and descriptors. Each member has the type of the attribute that sets it.
namespace gridstride::library {

struct LightHandle {};

struct LightLayout {
  std::int32_t type = 0, order = 0;
  std::uint64_t rows = 0, columns = 0;
  std::int64_t leading = 0;
  std::int32_t batch = 1;
  std::int64_t batchStep = 0;
};

struct LightProduct {
  std::int32_t computeType = 0, scaleType = 0, pointerMode = 0, transA = 0, transB = 0;
  std::int32_t epilogue = 1;
  Word bias = 0, auxiliary = 0;
  std::int64_t biasStep = 0, auxiliaryLeading = 0, auxiliaryStep = 0;
  std::int32_t biasType = -1, auxiliaryType = -1;  // as the result's
  std::int32_t multiprocessors = 0;
  std::int8_t fastSums = 0;
};

// None of these changes a result.
struct LightPreference {
  std::uint64_t workspaceBytes = 0;
  std::uint32_t reductions = 7, alignments[4] = {256, 256, 256, 256};
};

template <class T>
Handles<T>& lightHandles() {
  static auto& handles = *new Handles<T>(0x5b17'0000'0000 + (sizeof(T) << 24));  // apart by kind
  return handles;
}

}  // namespace gridstride::library
