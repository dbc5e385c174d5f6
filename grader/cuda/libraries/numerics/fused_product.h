#pragma once

#include <cstddef>

#include "cuda/libraries/numerics/numerics.h"

namespace gridstride::library {

struct ProductShape {
  std::ptrdiff_t rows, columns, depth;
};

// c = a b, for column-major matrices with no gaps. Each element is a chain of fused multiply-adds
// in the order of the depth, as in a plain kernel and in most of cuBLAS's. So it is the same on any
// processor and any number of threads.
void fusedProduct(const ProductShape& shape, const double* a, const double* b, double* c, Sums sums,
                  const Spread& spread);

}  // namespace gridstride::library
