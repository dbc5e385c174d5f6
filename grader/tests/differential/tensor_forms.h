#pragma once

#include <cstdint>
#include <vector>

#include "tests/differential/kernel.h"

namespace gridstride::differential {

// The tensor cores' forms. Only a card of compute capability 9.0 has them all.
std::vector<Form> tensorForms();

// Each block's matrices have another mix of sizes, zeros, subnormal numbers, infinities and NaNs.
Words matrixOperandsFor(const Form& form, std::uint64_t seed);

}  // namespace gridstride::differential
