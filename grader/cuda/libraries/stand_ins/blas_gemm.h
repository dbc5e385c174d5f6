#pragma once

#include <optional>

#include "cuda/protocol/library.h"

namespace gridstride::library {

struct Arithmetic {
  Number scalar;  // of alpha and beta
  Sums sums;
};

// What a cublasComputeType_t means for these types of matrices. Nothing if cuBLAS has no such
// product.
std::optional<Arithmetic> arithmeticOf(int computeType, Number a, Number b, Number c);

}  // namespace gridstride::library
